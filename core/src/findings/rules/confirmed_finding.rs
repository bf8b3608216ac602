use crate::findings::FindingVerdict;
use crate::report::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "confirmed-finding",
    severity: Severity::Error,
    summary: "A reviewer's finding is real.",
    explanation: "\
The fault was derived again from the code, and the evidence shows the fact or the unguarded path. A finding that a \
person has accepted is reported too. Findings with one root cause are reported once.

Fix it, and check the fix with `greenproof fixes`. To overrule the verdict, run again with `--dismiss ID`.",
    red: r#"
        #- review.json
        [{"path": "price.py", "line": 2, "message": "`Decimal` is never imported."}]
        #+ price.py
        def price(cents):
            return Decimal(cents) / 100"#,
    green: r#"
        #- review.json
        [{"path": "price.py", "line": 3, "message": "`Decimal` is never imported."}]
        #+ price.py
        from decimal import Decimal
        def price(cents):
            return Decimal(cents) / 100"#,
};

pub(in crate::findings) fn diagnose(verdict: &FindingVerdict, duplicates: &[&str]) -> Diagnostic {
    let mut diagnostic = super::diagnose(&RULE, verdict, duplicates);
    if verdict.decision.is_some() {
        diagnostic.message.push_str(" (accepted by a person)");
    }
    diagnostic
}
