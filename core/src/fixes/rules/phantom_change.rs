//! `phantom-change`.

use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "phantom-change",
    severity: Severity::Error,
    summary: "No finding explains a change.",
    explanation: "\
Changes are matched statement by statement, so an edit beside a real fix is still reported. What a fix needs belongs \
to it: its import, constant, helper, updated callers and regression test. With `--scope`, each changed file outside \
the scope is reported too. A new test that does not reach the fixed code is only a warning.

Undo the change, move it to another commit, or add a finding that gives its reason.",
    red: r#"
        #- findings.json
        [{"id": "F1", "path": "ages.py", "line": 2, "message": "18-year-olds are turned away"}]
        #- ages.py
        def may_enter(age, has_ticket=False):
            return age > 18 and has_ticket
        #+ ages.py
        def may_enter(age, has_ticket=True):
            return age >= 18 and has_ticket"#,
    green: r#"
        #- findings.json
        [{"id": "F1", "path": "ages.py", "line": 2, "message": "18-year-olds are turned away"}]
        #- ages.py
        def may_enter(age, has_ticket=False):
            return age > 18 and has_ticket
        #+ ages.py
        ADULT = 18
        def may_enter(age, has_ticket=False):
            return age >= ADULT and has_ticket"#,
};
