use crate::findings::FindingVerdict;
use crate::report::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "undecided-finding",
    severity: Severity::Warning,
    summary: "A reviewer's finding can be neither proven nor refuted.",
    explanation: "\
Most comments concern logic, races or design, which the code alone does not settle. The evidence gathers the \
function, its guards and its callers for a person to read. Until each such finding is decided, the run is \
inconclusive.

Run again with `--accept ID` or `--dismiss ID`; the answer is remembered. `--undecided drop` leaves them all out.",
    red: r#"
        #- review.json
        [{"path": "stock.py", "line": 2, "message": "Two workers can take the last item at once."}]
        #+ stock.py
        def take(stock, item):
            stock[item] -= 1"#,
    green: r#"
        #- review.json
        [{"path": "stock.py", "line": 2, "message": "The parameter `item` is unused."}]
        #+ stock.py
        def take(stock, item):
            stock[item] -= 1"#,
};

pub(in crate::findings) fn diagnose(verdict: &FindingVerdict, duplicates: &[&str]) -> Diagnostic {
    super::diagnose(&RULE, verdict, duplicates)
}
