use crate::report::{Diagnostic, Location, Rule, Severity};

pub const RULE: Rule = Rule {
    id: "unknown-citation",
    severity: Severity::Warning,
    summary: "A citation names a record that was not supplied",
    explanation: "\
The citation is dropped from the answer, and the sentence is judged by its other citations.

Brackets in code, Markdown links and asides such as `[sic]` are not citations.

Supply the record, or cite one that was supplied.",
    red: r#"
#- answer.md
The SQLite backend was removed [1, 7].
#- records.json
{"1": "Removed the SQLite backend."}
"#,
    green: r#"
#- answer.md
The [SQLite](https://sqlite.org) backend was removed [1].
#- records.json
{"1": "Removed the SQLite backend."}
"#,
};

pub(in crate::citations) fn diagnose(location: Location, id: &str) -> Diagnostic {
    RULE.at(location, format!("[{id}] does not name one of the supplied records, so the citation is dropped"))
}
