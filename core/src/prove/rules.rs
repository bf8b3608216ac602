//! The rules of `prove`.

use crate::report::{Rule, Severity};

pub static GATE_RULE: Rule = Rule {
    id: "gate-unproven",
    severity: Severity::Error,
    summary: "A gate stayed green on a fault that was planted for it.",
    explanation: "\
Reported for a rule that the settings switch off or lower, for one that `exclude` keeps from most of the project's own \
code or tests, and for one that is red without the fault too. Only a warning where the gate itself says that the code \
is too dynamic for it.

Remove the setting that is shown, or narrow it. A waiver or the baseline quiets known faults and leaves the gate on.",
    red: r#"
        #- app.py
        def main(): ...
        #- greenproof.toml
        severity.broken-call = "warning""#,
    green: r#"
        #- app.py
        def main(): ...
        #- greenproof.toml
        severity.guard-removed = "error""#,
};

pub static HARNESS_RULE: Rule = Rule {
    id: "harness-unproven",
    severity: Severity::Error,
    summary: "The mutation harness cannot tell a tested guard from an untested one.",
    explanation: "\
`prove --harness` adds two guards to a copy of the project. A test asserts on one, and only calls the other. Reported \
unless the harness kills a mutant of the first, lets one of the second survive, and kills none of the second.

Timeouts point to the tool's time limit, kills of the untested guard to a test command that always fails, and a \
surviving tested guard to tests that import another copy of the code.",
    red: r#"
        #- cosmic-ray.toml
        test-command = "pytest --no-such-option""#,
    green: r#"
        #- cosmic-ray.toml
        test-command = "pytest -x""#,
};
