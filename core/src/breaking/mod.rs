//! `breaking-change`: compares the public API on both sides of a change.

mod bases;
mod classes;
mod defaults;
mod functions;
mod modules;
mod objects;
mod parameters;
mod protocols;
mod variadics;
mod witness;

use serde::{Deserialize, Serialize};

use crate::api::Affected;
use crate::change::Comparison;
use crate::project::{ModuleId, Project};
use crate::python::{Span, last_name};
use crate::report::{Diagnostic, Rule, Severity, Unchecked};

pub static RULE: Rule = Rule {
    id: "breaking-change",
    severity: Severity::Warning,
    summary: "Code outside the repository that used the public API can now fail, or mean something else.",
    explanation: "\
Reported at each public path, with code that worked before the change: a module, name, member, base class, \
setter, protocol method or re-export that is gone; a changed kind of object; a function that became async, \
or stopped being; a new abstract method; a parameter that is removed, moved, renamed, newly required, \
keyword-only or positional-only; and a changed default.

Silent on a move behind a re-export, a method pulled up to a base, a renamed positional-only parameter, a \
name that `__getattr__` may supply, a signature behind an unknown decorator, and an annotation.

Keep the old name or signature working, or release a major version. A project with `application = true` has \
no outside callers, and never gets this rule.",
    red: "
        #- shop/tax.py
        def add_tax(amount, rate=0.2): ...
        #+ shop/tax.py
        def add_tax(amount, percent=0.2): ...",
    green: "
        #- shop/tax.py
        def add_tax(amount, rate=0.2): ...
        #+ shop/tax.py
        def add_tax(amount, rate=0.2, *, rounded=False): ...",
};

/// The smallest step of semantic versioning that a change allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

#[derive(Debug, Default)]
pub struct ApiDiff {
    pub diagnostics: Vec<Diagnostic>,
    pub has_additions: bool,
    /// How many public objects were compared, and for how many there was no telling.
    pub compared: usize,
    pub unresolved: usize,
    /// Edits that may be breaks.
    pub unchecked: Vec<Unchecked>,
}

pub fn diff(comparison: &Comparison, affected: &Affected) -> ApiDiff {
    let (old, new) = (&comparison.before, &comparison.after);
    let mut differ = Differ { comparison, old, new, diff: ApiDiff::default() };
    for name in &affected.modules {
        for module in public_files(old, name) {
            differ.module(module, affected.names.as_ref());
        }
        differ.diff.has_additions |=
            public_files(new, name).any(|module| comparison.counterpart(new, module).is_none());
    }
    differ.diff
}

fn public_files(project: &Project, name: &str) -> impl Iterator<Item = ModuleId> {
    project
        .sources
        .layout
        .named(name)
        .iter()
        .copied()
        .filter(|&module| project.info(module).has_source() && project.sources.is_public(module))
}

struct Differ<'c, 's> {
    comparison: &'c Comparison<'s>,
    old: &'c Project<'s>,
    new: &'c Project<'s>,
    diff: ApiDiff,
}

/// A public path, and how a user's code writes it.
#[derive(Clone)]
struct Path {
    symbol: String,
    /// The module that it is reached through, on the earlier side.
    shown_in: ModuleId,
    /// From the module down: `Store.read`.
    local: String,
    /// In a witness: `store.read`.
    usage: String,
}

impl Path {
    /// A member of this class, reached through an instance.
    fn member(&self, name: &str) -> Self {
        let usage = format!("{}.{name}", self.instance());
        Self { symbol: format!("{}.{name}", self.symbol), local: format!("{}.{name}", self.local), usage, ..*self }
    }

    /// The same member, reached through its class.
    fn on_class(&self) -> Self {
        Self { usage: self.local.clone(), ..self.clone() }
    }

    fn name(&self) -> &str {
        last_name(&self.local)
    }

    /// A variable that holds an instance of this class.
    fn instance(&self) -> String {
        witness::instance_name(self.name())
    }

    /// `how` continues a sentence that starts with the object's name.
    fn broke(&self, how: impl std::fmt::Display, witness: impl Into<String>) -> Break {
        Break { symbol: self.symbol.clone(), message: format!("`{}` {how}", self.local), witness: witness.into() }
    }
}

/// One break, before it is placed.
struct Break {
    symbol: String,
    message: String,
    witness: String,
}

type Place = (ModuleId, Span);

impl Differ<'_, '_> {
    fn report(&mut self, found: Break, was: Place, is: Place) {
        let diagnostic = RULE.at(self.new.locate(is.0, is.1), found.message).symbol(found.symbol);
        let before = self.old.locate(was.0, was.1);
        self.diff.diagnostics.push(diagnostic.evidence(before, "before the change").witness(found.witness));
    }

    fn report_removal(&mut self, found: Break, was: Place) {
        let diagnostic = RULE.at(self.old.locate(was.0, was.1), found.message);
        self.diff.diagnostics.push(diagnostic.symbol(found.symbol).witness(found.witness));
    }
}
