//! Compares a module's public names.

use rustc_hash::FxHashSet;

use super::{Break, Differ, Path};
use crate::api::{Exposed, public_names};
use crate::project::mentions::Words;
use crate::project::{Form, Member, ModuleId, Project};
use crate::python::{Expr, Span, last_name};

/// What these make serves the module's own code, whatever its name.
const SCAFFOLDING: [&str; 4] = ["typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple", "logging.getLogger"];

impl<'s> Differ<'_, 's> {
    pub(super) fn module(&mut self, old: ModuleId, only: Option<&Words>) {
        let info = self.old.info(old);
        let names = offered_names(self.old, old);
        let same_name = || self.new.sources.layout.named(&info.name).first().copied();
        let Some(new) = self.comparison.counterpart(self.old, old).or_else(same_name) else {
            return self.module_removed(old, &names);
        };
        if self.new.module(new).outline_problem().is_some() || self.new.info(new).form == Form::Compiled {
            self.diff.unresolved += names.len();
            return;
        }
        let earlier: FxHashSet<&str> = names.iter().map(|exposed| exposed.name).collect();
        let is_added = |now: &Exposed| !earlier.contains(now.name);
        self.diff.has_additions = self.diff.has_additions || offered_names(self.new, new).iter().any(is_added);
        for exposed in names.into_iter().filter(|exposed| only.is_none_or(|words| words.contains(exposed.name))) {
            let (symbol, name) = (format!("{}.{}", info.name, exposed.name), exposed.name.to_owned());
            self.module_name(&Path { symbol, shown_in: old, local: name.clone(), usage: name }, exposed, new);
        }
    }

    fn module_removed(&mut self, old: ModuleId, names: &[Exposed]) {
        let (sources, name) = (self.old.sources, &self.old.info(old).name);
        let is_covered = sources.layout.parent(old).is_some_and(|parent| {
            match self.new.sources.layout.named(&self.old.info(parent).name).first() {
                Some(&parent) => self.new.may_register_modules(parent),
                // The package that went with it is reported instead.
                None => self.old.info(parent).has_source(),
            }
        });
        let is_inside = |module: ModuleId| sources.layout.parent(module) == Some(old) && sources.is_public(module);
        if !is_covered && (!names.is_empty() || sources.layout.files().any(is_inside)) {
            let (message, witness) = (format!("module `{name}` was removed"), format!("import {name}"));
            self.report_removal(Break { symbol: name.to_string(), message, witness }, (old, Span::default()));
        }
    }

    fn module_name(&mut self, path: &Path, exposed: Exposed<'s>, new: ModuleId) {
        self.diff.compared += 1;
        let (name, old, was) = (exposed.name, exposed.module, (exposed.module, exposed.span));
        let module = &self.old.info(old).name;
        let gone = |how: &str| path.broke(how, format!("from {module} import {name}"));
        let member = self.new.module_member(new, name);
        let is_dangling = || {
            matches!(self.new.definition(member.clone()), Member::Missing)
                && self.old.definition(exposed.member.clone()).exists()
        };
        match &member {
            _ if !exposed.member.exists() => self.diff.unresolved += 1,
            Member::Bound(symbol) if !is_bound_on_import(&member) && is_bound_on_import(&exposed.member) => {
                if self.new.scope(new).get("__getattr__").is_none() {
                    let found = gone("is no longer bound when the module is imported");
                    self.report(found, was, (symbol.module(), symbol.primary().span));
                }
            }
            Member::Bound(symbol) if symbol.bindings.len() == 1 && is_dangling() => {
                let found = gone("is gone from the module that it is imported from");
                self.report(found, was, (symbol.module(), symbol.primary().span));
            }
            _ if member.exists() => {
                if is_listed(self.old, old, name) == Some(true) && is_listed(self.new, new, name) == Some(false) {
                    let listing = self.new.scope(new).history("__all__").first().map(|binding| binding.span);
                    let found = path.broke("is no longer in `__all__`", format!("from {module} import *; {name}"));
                    self.report(found, was, (new, listing.unwrap_or_default()));
                }
                self.object(path, exposed.member, member);
            }
            _ if !self.comparison.is_gone_from_module(old, new, name, &member) => self.diff.unresolved += 1,
            _ if is_defined_here(&exposed) => self.report_removal(gone("was removed"), was),
            _ => self.report_removal(gone(&format!("is no longer exported by `{module}`")), was),
        }
    }
}

/// The public names, without the type variables and loggers that `__all__` does not list.
fn offered_names<'s>(project: &Project<'s>, module: ModuleId) -> Vec<Exposed<'s>> {
    let is_scaffolding = |exposed: &Exposed<'s>| {
        let Member::Bound(symbol) = &exposed.member else { return false };
        let maker = symbol.primary().value().and_then(Expr::as_call).map(|(callee, _)| callee);
        let may_be = |callee: &&Expr| SCAFFOLDING.iter().any(|path| Some(last_name(path)) == callee.last_name());
        maker.filter(may_be).is_some_and(|callee| SCAFFOLDING.contains(&project.eval(&symbol.env, callee).external()))
            && is_listed(project, symbol.module(), exposed.name) != Some(true)
    };
    let mut names = public_names(project, module);
    names.retain(|exposed| !is_scaffolding(exposed));
    names
}

/// `None` unless the module has an `__all__` that we can read in full.
fn is_listed(project: &Project, module: ModuleId, name: &str) -> Option<bool> {
    project.exports(module).filter(|exports| exports.is_complete).map(|exports| exports.lists(name))
}

fn is_bound_on_import(member: &Member) -> bool {
    !matches!(member, Member::Bound(symbol) if !symbol.primary().runs_on_import())
}

fn is_defined_here(exposed: &Exposed) -> bool {
    matches!(&exposed.member, Member::Bound(symbol) if symbol.module() == exposed.module && !symbol.primary().is_import())
}
