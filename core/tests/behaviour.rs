//! The behaviour diff, on the tables in `behaviour/`.
//!
//! A table is a title after `==`, a fixture, a line `-`, and rows. Each row in turn takes the place of the fixture's
//! `$`, at its indent. `«old→new»` is an edit. A row starts with its verdict and a colon:
//!
//! - `same`: nothing is reported, in either direction unless the row says `# one way`;
//! - rule names: these are reported, and no other but `behaviour-changed`; `# <- text` is in a message on that line;
//! - `differs`: something is reported, so `--refactor` fails;
//! - `notes`: something is reported, and none of it is a warning.

use std::collections::BTreeSet;
use std::fs;

use greenproof_core::change::Comparison;
use greenproof_core::project::{Project, Sources};
use greenproof_core::report::{Diagnostic, Severity};
use greenproof_core::{behaviour, fixture};

/// The text with one side of each `«old→new»`.
fn side(text: &str, is_new: bool) -> String {
    let parts = text.split(['«', '→', '»']).enumerate();
    parts.filter(|(index, _)| index % 3 != if is_new { 1 } else { 2 }).map(|(_, part)| part).collect()
}

/// The change from one side of the text to the other. An edit may add or remove a whole file.
fn change(text: &str, is_forward: bool) -> String {
    let (before, after) = (side(text, !is_forward), side(text, is_forward));
    let gone = before.lines().filter(|line| line.starts_with("#- ") && !after.lines().any(|kept| kept == *line));
    let gone: String = gone.map(|line| line.replace("#- ", "\n#x ")).collect();
    format!("{before}\n{}{gone}", after.replace("#- ", "#+ "))
}

fn check(fixture: &str) -> Vec<Diagnostic> {
    let change = fixture::change(fixture);
    let after = Sources::new(&change.after);
    let before = after.before(&change);
    let comparison = Comparison::new(&change, Project::new(&before), Project::new(&after));
    for (project, module) in comparison.edits().iter().flat_map(|edit| comparison.sides(edit)) {
        assert!(project.module(module).syntax_error().is_none(), "a case does not parse:\n{fixture}");
    }
    let differences = behaviour::diff(&comparison).differences;
    differences.iter().filter_map(|found| found.diagnostic(&comparison, found.rule?)).collect()
}

fn check_row(verdict: &str, text: &str) -> Result<(), String> {
    let (found, undone) = (check(&change(text, true)), check(&change(text, false)));
    let is_as_marked = text.lines().filter_map(|line| line.split_once("# <- ")).all(|(_, said)| {
        let said = said.split(['→', '»']).next().unwrap_or_default();
        let is_marked = |one: &Diagnostic| {
            one.evidence.iter().map(|it| &it.location).chain([&one.location]).any(|at| at.code.contains("# <- "))
        };
        found.iter().any(|one| is_marked(one) && one.message.contains(said))
    });
    let is_right = match verdict {
        "same" => found.is_empty() && (undone.is_empty() || text.contains("# one way")),
        "differs" => !found.is_empty(),
        "notes" => !found.is_empty() && found.iter().all(|one| one.severity == Severity::Note),
        "behaviour-changed" => !found.is_empty() && found.iter().all(|one| one.rule == verdict),
        rule => {
            let named: BTreeSet<&str> =
                found.iter().map(|one| &*one.rule).filter(|&it| it != "behaviour-changed").collect();
            named == rule.split(' ').collect()
        }
    };
    if is_right && is_as_marked {
        return Ok(());
    }
    let list = |found: &[Diagnostic]| {
        found.iter().map(|one| format!("\n    {} {}: {}", one.rule, one.location.line, one.message)).collect::<String>()
    };
    Err(format!("  found:{}\n  undone:{}", list(&found), list(&undone)))
}

fn check_tables(name: &str) {
    let tables = fs::read_to_string(format!("{}/tests/behaviour/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut failures = Vec::new();
    for table in format!("\n{tables}").split("\n== ").skip(1) {
        let (head, body) = table.split_once("\n-\n").expect("a line `-` before the rows");
        let (_title, files) = head.split_once('\n').expect("a title");
        let indent = files.lines().find(|line| line.trim() == "$").expect("a line `$`").trim_end_matches('$');
        let mut rows: Vec<(&str, String)> = Vec::new();
        for line in body.lines().filter(|line| !line.is_empty()) {
            match (line.strip_prefix("  "), rows.last_mut()) {
                (Some(code), Some((_, row))) => *row += &format!("\n{code}"),
                _ => rows.push(line.split_once(':').map(|(verdict, code)| (verdict, code.trim().to_owned())).unwrap()),
            }
        }
        for (verdict, row) in rows {
            let code = row.trim_start_matches('\n').replace('\n', &format!("\n{indent}"));
            let failure = check_row(verdict, &files.replace('$', &code)).err();
            failures.extend(failure.map(|failure| format!("{verdict}: {row}\n{failure}\n")));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn each_rule_names_its_kind_of_change() {
    check_tables("rules");
}

#[test]
fn harmless_rewrites_are_silent() {
    check_tables("harmless");
}

#[test]
fn lookalikes_of_harmless_rewrites_are_reported() {
    check_tables("lookalikes");
}

#[test]
fn weakened_tests() {
    check_tables("tests");
}
