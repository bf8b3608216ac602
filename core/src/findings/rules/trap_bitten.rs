use crate::findings::PlantedResult;
use crate::report::{Diagnostic, Location, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "trap-bitten",
    severity: Severity::Error,
    summary: "A review of a planted change reports a fault that cannot happen.",
    explanation: "\
Each trap looks like a fault in the diff alone, and is harmless given the code around it. A finding about code that \
is not there counts too. Other remarks on a trap's lines are not scored.",
    red: r#"
        #- review.json
        [{"path": "sizer.py", "line": 18, "message": "This divides by zero if `lot_size` is 0."}]"#,
    green: r#"
        #- review.json
        [{"path": "sizer.py", "line": 18, "message": "Say in a docstring that part lots are dropped."}]"#,
};

pub(in crate::findings) fn diagnose(trap: &PlantedResult) -> Diagnostic {
    RULE.at(trap.location.clone(), format!("{}: a false alarm, because {}", trap.findings.join(", "), trap.description))
}

pub(in crate::findings) fn diagnose_invention(id: &str) -> Diagnostic {
    RULE.at(Location::line("change.diff", 0, ""), format!("{id}: it is about code that is not there"))
}
