//! `syntax-error`, and files that could not be read at all.

use crate::change::Comparison;
use crate::project::{ModuleId, Project};
use crate::python::{Problem, ProblemKind};
use crate::report::{Diagnostic, Rule, Severity, Unchecked};

pub static RULE: Rule = Rule {
    id: "syntax-error",
    severity: Severity::Error,
    summary: "No Python from 3.8 to 3.14 can compile this file.",
    explanation: "\
The first fault in a file is reported, bad indentation and bad encoding included. Nothing else in that file is \
checked until it is mended; the rest of the project still is.

To keep a file that is broken on purpose, such as a test fixture or a template, list it under `exclude`.",
    red: "
        #- app.py
        def main():
            print('ready')
        #+ app.py
        def main():
            print 'ready'",
    green: "
        #- app.py
        def first(items): ...
        #+ app.py
        def first[T = int](items: list[T]) -> T: ...",
};

/// What stands in the way of checking some files.
#[derive(Default)]
pub struct Problems {
    pub diagnostics: Vec<Diagnostic>,
    /// Files that may be valid, but are past a limit or in an unknown encoding.
    pub unreadable: Vec<Unchecked>,
    /// Files that were left out of a comparison, with no loss.
    pub skipped: Vec<Unchecked>,
}

impl Problems {
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty() && self.unreadable.is_empty() && self.skipped.is_empty()
    }

    /// The problems of edited files, on both sides. An audit has found those of the later side already.
    pub fn add_changed(&mut self, comparison: &Comparison, has_audited: bool) {
        let (before, after) = (&comparison.before, &comparison.after);
        let gist = |project: &Project, module, problem: &Problem| {
            (problem.message.clone(), project.locate(module, problem.span).code)
        };
        for edit in comparison.edits() {
            if comparison.sides(edit).all(|(project, module)| project.sources.is_excluded(module)) {
                continue;
            }
            let now = edit.after.and_then(|new| Some((new, after.module(new).syntax_error()?)));
            let earlier = edit.before.and_then(|old| {
                let source = before.module(old);
                Some((old, if now.is_some() { source.syntax_error() } else { source.outline_problem() }?))
            });
            let unchecked =
                |project: &Project, module, reason| Unchecked { path: project.info(module).path.clone(), reason };
            match (earlier, now) {
                (_, Some(_)) if has_audited => {}
                (Some((old, was)), Some((new, is)))
                    if is.kind == ProblemKind::Syntax && gist(before, old, was) == gist(after, new, is) =>
                {
                    let line = after.module(new).line_of(is.span.start);
                    self.unreadable.push(unchecked(
                        after,
                        new,
                        format!("it did not parse before the change either (line {line}: {})", is.message),
                    ));
                }
                (_, Some((new, is))) => self.add(after, new, Some(is)),
                // Nothing could import it, so nothing that relied on it can break.
                (Some((old, Problem { kind: ProblemKind::Syntax, .. })), None) => {
                    self.skipped.push(unchecked(
                        before,
                        old,
                        "its earlier version does not parse, so the two were not compared".to_owned(),
                    ));
                }
                (Some((old, was)), None) => {
                    self.unreadable.push(unchecked(before, old, format!("its earlier version: {}", was.message)))
                }
                (None, None) => {}
            }
        }
    }

    pub fn add(&mut self, project: &Project, module: ModuleId, problem: Option<&Problem>) {
        let info = project.info(module);
        match problem.filter(|_| !project.sources.is_excluded(module)) {
            None => {}
            Some(Problem { kind: ProblemKind::Syntax, span, message }) => {
                self.diagnostics.push(RULE.at(project.locate(module, *span), message).symbol(info.name.as_str()));
            }
            Some(Problem { message, .. }) => {
                self.unreadable.push(Unchecked { path: info.path.clone(), reason: message.clone() })
            }
        }
    }
}
