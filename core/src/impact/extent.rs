//! How far an edit goes within its own module.

use rustc_hash::FxHashSet;

use crate::change::{Comparison, ModuleEdit};
use crate::project::mentions::occurrences;
use crate::project::{BindingKind, Project};
use crate::python::{Name, Span, Stmt, StmtKind, unparse};

/// The functions and statements that the change wrote. `None` if what it did to the module's names concerns them all.
pub fn written(comparison: &Comparison, edit: &ModuleEdit) -> Option<Vec<Span>> {
    let (before, after) = (&comparison.before, &comparison.after);
    let (old, new) = (edit.before?, edit.after?);
    let (was, is) = (before.module(old), after.module(new));
    let rebinds = |name: &Name| {
        before.scope(old).get(name).is_none() && was.may_mention(name) && occurrences(was.text(), name).next().is_some()
    };
    if edit.changes_stars
        || before.info(old).path != after.info(new).path
        || edit.names.iter().chain(&edit.members).any(|name| {
            rebinds(name) && !before.classes_in(old).iter().any(|&class| before.class(class).own(name).is_some())
        })
    {
        return None;
    }
    let known: FxHashSet<_> =
        units(was.top_level(), "").into_iter().map(|(owner, span)| (owner, was.source(span))).collect();
    Some(
        units(is.top_level(), "")
            .into_iter()
            .filter(|&(owner, span)| !known.contains(&(owner, is.source(span))))
            .map(|(_, span)| span)
            .collect(),
    )
}

/// Each statement of a module or class, and each class's header, with the name of the class that holds it.
fn units<'s>(block: &'s [Stmt], owner: &'s str) -> Vec<(&'s str, Span)> {
    let parts = block.iter().flat_map(|stmt| match &stmt.kind {
        StmtKind::Class(class) => {
            let header =
                Span { end: class.body.first().map_or(class.span.end, |first| first.span.start), ..class.span };
            [vec![(owner, header)], units(&class.body, &class.name)].concat()
        }
        _ => vec![(owner, stmt.span)],
    });
    parts.collect()
}

pub fn changes_only_parameters(comparison: &Comparison, edit: &ModuleEdit) -> bool {
    let (Some(old), Some(new)) = (edit.before, edit.after) else { return edit.before.is_none() };
    let results = |project: &Project, module| {
        let scopes =
            project.classes_in(module).into_iter().map(|class| std::rc::Rc::clone(&project.class(class).scope));
        let mut results = Vec::new();
        for scope in scopes.filter(|_| !edit.members.is_empty()).chain([std::rc::Rc::clone(project.scope(module))]) {
            for binding in edit.names.iter().chain(&edit.members).flat_map(|name| scope.history(name)) {
                match binding.kind {
                    BindingKind::Function(def) => {
                        results.push((def.name.clone(), def.decorators.len(), def.returns.as_ref().map(unparse)))
                    }
                    BindingKind::Class(_) => {}
                    _ => return None,
                }
            }
        }
        Some(results)
    };
    let is_defined = |name: &Name| {
        comparison.after.classes_in(new).iter().any(|class| {
            class.def.body.iter().any(|stmt| matches!(&stmt.kind, StmtKind::Function(def) if def.name == *name))
        })
    };
    !edit.changes_stars
        && edit.constructed.is_empty()
        && edit.members.iter().all(is_defined)
        && results(&comparison.before, old).is_some_and(|was| Some(was) == results(&comparison.after, new))
}
