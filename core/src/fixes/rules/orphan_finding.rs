//! `orphan-finding`.

use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "orphan-finding",
    severity: Severity::Error,
    summary: "The change does not fix a finding that it is said to fix.",
    explanation: "\
Reported for a finding that no change of behaviour belongs to. Comments, formatting, renamed variables and new tests \
fix nothing. Also reported when the fault can be shown to remain after the fix, and when the findings file states a \
change that the diff does not have.

Fix it, or take it out of the findings file. Its lines must be those of the code before the fix.",
    red: r#"
        #- findings.json
        [{"id": "F1", "path": "ages.py", "line": 2, "message": "18-year-olds are turned away"}]
        #- ages.py
        def is_adult(age):
            return age > 18
        #+ ages.py
        def is_adult(age):
            return age > 18  # fixed"#,
    green: r#"
        #- findings.json
        [{"id": "F1", "path": "ages.py", "line": 2, "message": "18-year-olds are turned away"}]
        #- ages.py
        def is_adult(age):
            return age > 18
        #+ ages.py
        def is_adult(age):
            return age >= 18"#,
};
