use crate::findings::PlantedResult;
use crate::report::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "missed-bug",
    severity: Severity::Error,
    summary: "A review of a planted change does not report one of its real bugs.",
    explanation: "\
A finding reports a bug if it is in the bug's function, after any near miss is relocated, and speaks of that kind of \
fault. A comment on the right line about something else does not count.",
    red: r#"
        #- review.json
        [{"path": "sizer.py", "line": 9, "message": "This could have a clearer name."}]"#,
    green: r#"
        #- review.json
        [{"path": "sizer.py", "line": 9, "message": "Basis points are treated as a percentage."}]"#,
};

pub(in crate::findings) fn diagnose(bug: &PlantedResult) -> Diagnostic {
    RULE.at(bug.location.clone(), format!("not reported: {}", bug.description))
}
