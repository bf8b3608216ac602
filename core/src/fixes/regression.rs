//! The tests that come with a fix.

use super::anchor::Anchor;
use super::edit::{Edit, Shape};
use super::wording::{is_telling, mentions};
use crate::behaviour::Part;
use crate::behaviour::rules::test_weakened;
use crate::project::mentions::Words;
use crate::project::{Project, Role};
use crate::python::{StmtKind, is_dunder, visit};

/// How many calls may lie between a new test and the fixed code, and between an edited test and it.
const MAX_CALLS_TO_NEW: usize = 4;
const MAX_CALLS_TO_EDITED: usize = 1;

/// The definitions that lead to a fix, found by name and only as far as a question needs.
pub struct Reach<'p, 's> {
    project: &'p Project<'s>,
    /// The fixed definitions, then those that mention them, and so on.
    rings: Vec<Words>,
    /// The telling words that the fix added or removed.
    news: Vec<&'s str>,
}

impl<'p, 's> Reach<'p, 's> {
    pub fn of<'e>(project: &'p Project<'s>, fix: impl Iterator<Item = &'e Edit<'s>>) -> Self
    where
        's: 'e,
    {
        let (mut fixed, mut news) = (Words::default(), Vec::new());
        for edit in fix.filter(|edit| edit.part() != Part::Import) {
            let owners = edit.site().path.iter().filter_map(|clause| clause.defines());
            fixed.extend(owners.chain([edit.owner()]).filter(|name| !is_dunder(name)));
            news.extend(edit.gained.iter().chain(&edit.lost).filter(|word| is_telling(word)));
        }
        Self { project, rings: vec![fixed], news }
    }

    /// Whether an edit of a test file checks the fix. A test is never weakened on a fix's account.
    pub fn is_tested_by(&mut self, anchor: &Anchor, edit: &Edit) -> bool {
        if edit.has_rule(&test_weakened::RULE) || edit.part() == Part::Import {
            return false;
        }
        let text = match edit.site().path.first().filter(|_| is_set_up(edit)) {
            // It serves the tests beside it.
            Some(class) => edit.site().source.source(class.whole).to_owned(),
            None if edit.is_constant() && only_adds(edit) => edit.site().source.text().to_owned(),
            None => [edit.new_text, edit.old_text].concat(),
        };
        if only_adds(edit) || (edit.shape != Shape::Tweaked && !edit.weakens() && !is_assertion(edit)) {
            return self.is_within(MAX_CALLS_TO_NEW, &text);
        }
        let has_news = edit.gained.iter().chain(&edit.lost).any(|word| self.news.contains(word));
        // A module's or a class's text would reach whatever any test in it does.
        let is_in_function =
            edit.site().path.iter().any(|clause| clause.is_function()) || edit.part() == Part::Definition;
        let is_worded = anchor.wording.shared_with(edit.site().source.lines_of(edit.site().exact)) > 0;
        has_news
            || (is_in_function && self.is_within(if is_worded { MAX_CALLS_TO_NEW } else { MAX_CALLS_TO_EDITED }, &text))
    }

    fn is_within(&mut self, calls: usize, text: &str) -> bool {
        (0..=calls).any(|distance| {
            if distance == self.rings.len() {
                self.widen();
            }
            self.rings[distance].appear_in(text)
        })
    }

    fn widen(&mut self) {
        let (project, last, mut next) = (self.project, &self.rings[self.rings.len() - 1], Words::default());
        for module in project.sources.layout.files() {
            let source = project.module(module);
            if last.is_empty() || !last.appear_in(source.text()) {
                continue;
            }
            let is_test = project.sources.role(module) == Role::Test;
            visit::statements(source.top_level(), &mut |stmt| {
                let name = match &stmt.kind {
                    StmtKind::Function(def) => Some(def.name.as_str()),
                    StmtKind::Class(def) => Some(def.name.as_str()),
                    StmtKind::Assign { targets, .. } => targets.first().and_then(|target| target.as_name()),
                    _ => None,
                };
                let is_new = |name: &&str| {
                    let is_known = self.rings.iter().any(|ring| ring.contains(name));
                    !(is_known || is_dunder(name) || (is_test && name.to_lowercase().starts_with("test")))
                };
                next.extend(name.filter(is_new).filter(|_| last.appear_in(source.source(stmt.span))));
            });
        }
        self.rings.push(next);
    }
}

/// A new test that is named for the finding, and so may reach its fix in a way that names do not show.
pub fn is_named_for(anchor: &Anchor, edit: &Edit) -> bool {
    only_adds(edit) && edit.part() != Part::Import && anchor.wording.shared_with(edit.owner()) > 0
}

fn is_set_up(edit: &Edit) -> bool {
    ["setup", "teardown"].iter().any(|start| edit.owner().to_lowercase().starts_with(start))
}

fn is_assertion(edit: &Edit) -> bool {
    edit.site().statement_text().contains("assert")
}

/// A new test, a new assertion or a new row of test data. None of them can hide a fault.
pub fn only_adds(edit: &Edit) -> bool {
    let is_listed = (edit.part() == Part::Header && mentions(edit.site().statement_text(), "parametrize"))
        || (edit.is_constant() && edit.shape == Shape::Tweaked);
    let is_new_case = is_listed && edit.lost.is_empty() && !edit.gained.is_empty();
    let is_harmless = match edit.part() {
        Part::Definition => {
            edit.difference.rule.is_none() || edit.owner().to_lowercase().starts_with("test") || is_set_up(edit)
        }
        _ => !edit.weakens(),
    };
    edit.is_in_test && ((edit.shape == Shape::Added && is_harmless) || (is_new_case && !edit.weakens()))
}
