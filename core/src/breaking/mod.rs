//! `breaking-change`: compares the public API on both sides of a change.

mod classes;
mod defaults;
mod objects;
mod parameters;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::api::{Exposed, public_names};
use crate::change::Comparison;
use crate::project::{Form, Member, ModuleId, Project};
use crate::python::{Name, Span};
use crate::report::{Diagnostic, Location, Rule, Severity};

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
}

/// Compares the modules with these names.
pub fn diff(comparison: &Comparison, modules: &BTreeSet<Name>) -> ApiDiff {
    let (old, new) = (&comparison.before, &comparison.after);
    let mut differ = Differ { comparison, old, new, diff: ApiDiff::default() };
    for name in modules {
        for module in public_files(old, name) {
            differ.module(module);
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
    fn member(&self, name: &str, usage: String) -> Self {
        Self { symbol: format!("{}.{name}", self.symbol), local: format!("{}.{name}", self.local), usage, ..*self }
    }
}

/// One break, before it is placed.
struct Break {
    message: String,
    witness: String,
}

impl<'s> Differ<'_, 's> {
    fn module(&mut self, old: ModuleId) {
        let names = public_names(self.old, old);
        let info = self.old.info(old);
        let successor = self
            .comparison
            .counterpart(self.old, old)
            .or_else(|| self.new.sources.layout.named(&info.name).first().copied());
        let Some(new) = successor else { return self.module_removed(old, &names) };
        if self.new.module(new).outline_problem().is_some() || self.new.info(new).form == Form::Compiled {
            self.diff.unresolved += names.len();
            return;
        }
        self.diff.has_additions |=
            public_names(self.new, new).iter().any(|added| !names.iter().any(|exposed| exposed.name == added.name));
        for exposed in names {
            let path = Path {
                symbol: format!("{}.{}", info.name, exposed.name),
                shown_in: old,
                local: exposed.name.to_owned(),
                usage: exposed.name.to_owned(),
            };
            self.module_name(&path, exposed, new);
        }
    }

    fn module_removed(&mut self, old: ModuleId, names: &[Exposed]) {
        let (layout, info) = (&self.old.sources.layout, self.old.info(old));
        let parent = layout
            .parent(old)
            .map(|parent| (parent, self.new.sources.layout.named(&self.old.info(parent).name).first()));
        let is_covered = match parent {
            // The package that went with it is reported instead.
            Some((parent, None)) => self.old.info(parent).has_source(),
            Some((_, Some(&parent))) => self.new.may_register_modules(parent),
            None => false,
        };
        let has_submodules = || layout.files().any(|module| layout.parent(module) == Some(old));
        if !is_covered && (!names.is_empty() || has_submodules()) {
            let message = format!("module `{}` was removed", info.name);
            let diagnostic = RULE.at(self.old.locate(old, Span::default()), message).symbol(info.name.as_str());
            self.diff.diagnostics.push(diagnostic.witness(format!("import {}", info.name)));
        }
    }

    fn module_name(&mut self, path: &Path, exposed: Exposed<'s>, new: ModuleId) {
        self.diff.compared += 1;
        let (name, module) = (exposed.name, &self.old.info(exposed.module).name);
        let was_here = self.old.locate(exposed.module, exposed.span);
        let import = format!("from {module} import {name}");
        let gone = |how: &str| Break { message: format!("`{name}` {how}"), witness: import.clone() };
        let is_reexport = !matches!(&exposed.member, Member::Bound(symbol) if symbol.module() == exposed.module && !symbol.primary().is_import());
        match self.new.module_member(new, name) {
            _ if !exposed.member.exists() => self.diff.unresolved += 1,
            Member::Bound(symbol) if !symbol.primary().runs_on_import() && self.old_runs(&exposed) => {
                if self.new.scope(new).get("__getattr__").is_none() {
                    self.report(
                        path,
                        gone("is no longer bound when the module is imported"),
                        self.new.locate(symbol.module(), symbol.primary().span),
                        was_here,
                    );
                }
            }
            member if member.exists() => {
                let is_listed = |project: &Project, module| {
                    project.exports(module).filter(|exports| exports.is_complete).map(|exports| exports.lists(name))
                };
                if is_listed(self.old, exposed.module) == Some(true) && is_listed(self.new, new) == Some(false) {
                    let listing =
                        self.new.scope(new).history("__all__").first().map_or(Span::default(), |binding| binding.span);
                    let dropped = Break {
                        witness: format!("from {module} import *; {name}"),
                        ..gone("is no longer in `__all__`")
                    };
                    self.report(path, dropped, self.new.locate(new, listing), was_here);
                }
                self.object(path, exposed.member, member);
            }
            member if self.comparison.is_gone_from_module(exposed.module, new, name, &member) => {
                let how =
                    if is_reexport { format!("is no longer exported by `{module}`") } else { "was removed".to_owned() };
                self.report_removal(path, gone(&how), was_here);
            }
            _ => self.diff.unresolved += 1,
        }
    }

    fn old_runs(&self, exposed: &Exposed) -> bool {
        !matches!(&exposed.member, Member::Bound(symbol) if !symbol.primary().runs_on_import())
    }

    fn report(&mut self, path: &Path, found: Break, now: Location, before: Location) {
        self.diff.diagnostics.push(
            RULE.at(now, found.message)
                .symbol(&path.symbol)
                .evidence(before, "before the change")
                .witness(found.witness),
        );
    }

    fn report_removal(&mut self, path: &Path, found: Break, before: Location) {
        self.diff.diagnostics.push(RULE.at(before, found.message).symbol(&path.symbol).witness(found.witness));
    }
}
