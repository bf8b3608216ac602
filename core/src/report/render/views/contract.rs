//! `contract write`, `verify` and `tests`, and the edits of contracts that `check` reports.

use super::View;
use crate::contract::{ContractEdit, FileAction, FileChanges, TestsDetail, VerifyDetail};
use crate::report::plural;
use crate::report::render::escape::{markdown, markdown_code};
use crate::report::render::page::{BOLD, DIM, GREEN, PLAIN, Page, RED};

/// Longer lists are folded unless the report is verbose.
const SHOWN: usize = 12;

impl View for FileChanges {
    fn command() -> &'static str {
        "contract write"
    }

    fn text(&self, page: &mut Page) {
        write_list(page, "", touched(self).map(|(done, file)| format!("{done} {file}")).collect());
    }

    fn markdown(&self) -> Vec<String> {
        let items: Vec<_> = touched(self).map(|(done, file)| format!("- {done} {}", markdown_code(file))).collect();
        (!items.is_empty()).then(|| items.join("\n")).into_iter().collect()
    }
}

impl View for TestsDetail {
    fn command() -> &'static str {
        "contract tests"
    }

    fn text(&self, page: &mut Page) {
        self.changes.text(page);
    }

    fn markdown(&self) -> Vec<String> {
        self.changes.markdown()
    }
}

impl View for VerifyDetail {
    fn command() -> &'static str {
        "contract verify"
    }

    fn text(&self, page: &mut Page) {
        for module in self.modules.iter().filter(|_| page.options.verbose) {
            let mark = if module.consistent { (GREEN, "holds  ") } else { (RED, "drifts ") };
            let counts = format!("  {} in the code, {} documented", module.code_api_count, module.doc_api_count);
            page.line(&[mark, (PLAIN, &module.module), (DIM, &counts)]);
        }
    }
}

pub fn write_edits(page: &mut Page, edits: &[ContractEdit]) {
    for edit in edits {
        page.line(&[(BOLD, "contract"), (PLAIN, &format!(": {} {}", edit.path, outcome(edit)))]);
        write_list(page, "  ", entries(edit).map(|(done, name)| format!("{done} {name}")).collect());
    }
}

pub fn edits_as_markdown(edits: &[ContractEdit]) -> Vec<String> {
    let item = |edit: &ContractEdit| {
        let listed = entries(edit).take(SHOWN).map(|(done, name)| format!("\n  - {done} {}", markdown_code(name)));
        format!("- {} {}{}", markdown_code(&edit.path), markdown(&outcome(edit)), listed.collect::<String>())
    };
    let items: Vec<_> = edits.iter().map(item).collect();
    if items.is_empty() { Vec::new() } else { vec!["### Contract edits".to_owned(), items.join("\n")] }
}

fn done(action: FileAction) -> &'static str {
    match action {
        FileAction::Created => "created",
        FileAction::Updated => "updated",
        FileAction::Deleted => "deleted",
    }
}

fn touched(changes: &FileChanges) -> impl Iterator<Item = (&str, &str)> {
    let written = changes.files.iter().map(|file| (done(file.action), &*file.path));
    written.chain(changes.deleted.iter().map(|file| (done(FileAction::Deleted), &**file)))
}

fn outcome(edit: &ContractEdit) -> String {
    let counts = [(edit.removed.len(), "removed"), (edit.changed.len(), "changed"), (edit.added.len(), "added")];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, done)| format!("{} {done}", plural(*count, "name"))).collect();
    let counts = if counts.is_empty() { "no entry changed".to_owned() } else { counts.join(", ") };
    let unmarked = if edit.unmarked { "; it is no longer marked as generated, so less of it is checked" } else { "" };
    format!("was {}: {counts}{unmarked}", done(edit.action))
}

/// Those of a file that came or went as a whole are not worth listing.
fn entries(edit: &ContractEdit) -> impl Iterator<Item = (&'static str, &String)> {
    let lists = [("removed", &edit.removed), ("changed", &edit.changed), ("added", &edit.added)];
    let lists = lists.into_iter().filter(|_| edit.action == FileAction::Updated);
    lists.flat_map(|(done, names)| names.iter().map(move |name| (done, name)))
}

pub fn write_list(page: &mut Page, indent: &str, lines: Vec<String>) {
    let shown = if page.options.verbose { lines.len() } else { lines.len().min(SHOWN) };
    lines[..shown].iter().for_each(|line| page.line(&[(PLAIN, indent), (PLAIN, line)]));
    if shown < lines.len() {
        page.line(&[(PLAIN, &format!("{indent}{} more", lines.len() - shown)), (DIM, "; --verbose shows them")]);
    }
}
