//! `syntax-error`, and files that could not be read at all.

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
}

impl Problems {
    pub fn add(&mut self, project: &Project, module: ModuleId, problem: Option<&Problem>) {
        let info = project.info(module);
        match problem {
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
