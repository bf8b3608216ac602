//! The public modules whose API a change can have touched. Only these need comparing.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::surface::KEEP_MARKS;
use crate::change::Comparison;
use crate::project::mentions::Words;
use crate::project::{BindingKind, Form, ModuleId, Project, Role};
use crate::python::{Name, last_name, visit};

#[derive(Default)]
pub struct Affected {
    /// By name, since a module may be on one side only.
    pub modules: BTreeSet<Name>,
    /// The names in them that may stand for something else now. `None` if any may.
    pub names: Option<Words>,
}

pub fn affected(comparison: &Comparison) -> Affected {
    let edits = comparison.edits();
    let mut affected: BTreeSet<Name> = BTreeSet::new();
    let mut names = Words::default();
    // Classes whose subclasses may show a change as their own: a new field, or a member of a private base.
    let mut bases = Words::default();
    for edit in edits.iter().filter(|edit| comparison.role(edit) == Role::Product) {
        affected.extend(comparison.sides(edit).map(|(project, module)| project.info(module).name.clone()));
        names.extend(&edit.names);
        for (project, module) in comparison.sides(edit) {
            let is_inherited =
                |name: &&Name| edit.constructed.contains(*name) || !is_plainly_public(project, module, name);
            bases.extend(edit.names.iter().filter(is_inherited));
            if edit.changes_stars {
                let starred = starred_names(project, module);
                names.extend(&starred);
                bases.extend(&starred);
            }
            if edit.after.is_none() {
                names.insert(project.info(module).short_name());
            }
        }
    }
    let project = &comparison.after;
    let candidates: Vec<_> =
        project.sources.layout.files().filter(|&module| project.sources.role(module) == Role::Product).collect();
    let mut is_growing = !names.is_empty() || !affected.is_empty() && edits.iter().any(|edit| edit.changes_stars);
    let mut reached: FxHashSet<ModuleId> = FxHashSet::default();
    while std::mem::take(&mut is_growing) {
        for &module in &candidates {
            if reached.contains(&module)
                || may_expose(project, module, &names, &bases)
                || stars_from(project, module, &affected)
            {
                reached.insert(module);
                is_growing |= affected.insert(project.info(module).name.clone());
                is_growing |= add_derived_names(project, module, &mut names, &mut bases);
            }
        }
    }
    let is_narrow = edits.iter().all(|edit| !edit.changes_stars && edit.after.is_some());
    Affected { modules: affected, names: is_narrow.then_some(names) }
}

/// Every name that a module's star imports may bring in.
fn starred_names<'s>(project: &Project<'s>, module: ModuleId) -> Vec<&'s str> {
    let mut modules = vec![module];
    let mut next = 0;
    while let Some(&importer) = modules.get(next) {
        for source in project.scope(importer).stars.iter().filter_map(|star| project.star_source(importer, star)) {
            if !modules.contains(&source) {
                modules.push(source);
            }
        }
        next += 1;
    }
    modules[1..].iter().flat_map(|&source| project.scope(source).names()).collect()
}

fn is_plainly_public(project: &Project, module: ModuleId, name: &str) -> bool {
    project.sources.is_public(module)
        && project.exports(module).map_or(!name.starts_with('_'), |exports| exports.lists(name))
}

/// Judges by the text around each mention, so that modules that only call a name are never parsed.
fn may_expose(project: &Project, module: ModuleId, names: &Words, bases: &Words) -> bool {
    let text = project.text_for(module, names);
    let mut has_marks = None;
    names.any(text, |at, word| {
        let source = project.module(module);
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        project.info(module).form == Form::Package
            || bases.contains(word)
            || after.trim_start_matches(' ').starts_with("as ")
            || (line.contains('=') && !after.starts_with(['(', '.']))
            || (before.ends_with(['"', '\'', ' ']) && !after.starts_with(['(', '.']) && source.mentions("__all__"))
            || *has_marks.get_or_insert_with(|| KEEP_MARKS.iter().any(|mark| source.mentions(mark)))
    })
}

fn stars_from(project: &Project, module: ModuleId, affected: &BTreeSet<Name>) -> bool {
    let may_name = |line: &str| line.contains(". import") || affected.iter().any(|name| line.contains(last_name(name)));
    project.sources.star_imports(module).any(may_name)
        && project.scope(module).stars.iter().any(|star| {
            let BindingKind::From(import) = star.kind else { return false };
            let source = project.star_source(module, star).map(|source| project.info(source).name.clone());
            affected.contains(&source.unwrap_or_else(|| project.absolute_name(module, import.level, import.module)))
        })
}

/// Adds the module's aliases and subclasses of changed names.
fn add_derived_names(project: &Project, module: ModuleId, names: &mut Words, bases: &mut Words) -> bool {
    let scope = project.scope(module);
    let mut has_grown = false;
    for name in scope.names() {
        for binding in scope.history(name) {
            let mut origins = Vec::new();
            match binding.kind {
                BindingKind::From(import) => origins.push(import.alias.name.as_str()),
                BindingKind::Import(alias) => origins.extend([last_name(&alias.name)]),
                BindingKind::Variable { value: Some(value), .. } => {
                    origins.extend(value.without_subscript().last_name())
                }
                BindingKind::Class(class) => {
                    class
                        .args
                        .iter()
                        .for_each(|base| visit::expressions(&base.value, &mut |part| origins.extend(part.last_name())));
                    origins.retain(|base| bases.contains(base));
                }
                _ => {}
            }
            if origins.iter().any(|origin| names.contains(origin)) {
                has_grown |= names.insert(name);
            }
            if origins.iter().any(|origin| bases.contains(origin)) {
                has_grown |= bases.insert(name);
            }
        }
    }
    has_grown
}
