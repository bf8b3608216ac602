//! Which modules and definitions are put under question: all of a tree's, or those that a change adds.

use rustc_hash::FxHashSet;

use super::conventions;
use super::graph::{Definition, Item};
use crate::change::{Comparison, ModuleEdit};
use crate::project::{Binding, BindingKind, ClassRef, ModuleId, Project, Role, Scope};
use crate::python::is_dunder;

pub fn modules<'s>(project: &Project<'s>) -> impl Iterator<Item = Item<'s>> {
    project.sources.layout.files().filter(|&module| project.sources.role(module) != Role::Test).map(Item::module)
}

pub fn all<'s>(project: &Project<'s>, is_application: bool) -> Vec<Item<'s>> {
    let inner = modules(project).flat_map(|item| judged_definitions(project, item.module, is_application));
    modules(project).chain(inner).collect()
}

/// What the change wrote, as opposed to what it moved or renamed.
pub fn added<'s>(comparison: &Comparison<'s>, is_application: bool) -> Vec<Item<'s>> {
    let (before, after) = (&comparison.before, &comparison.after);
    let removed = std::cell::LazyCell::new(|| removed_definitions(comparison));
    let mut items = Vec::new();
    for edit in comparison.edits() {
        let Some(module) = edit.after.filter(|&module| after.sources.role(module) != Role::Test) else { continue };
        if edit.before.is_some_and(|old| edit.names.is_empty() || before.module(old).outline_problem().is_some()) {
            continue;
        }
        let was_elsewhere = |item: &Item<'s>| removed.iter().any(|old| is_same_code(comparison, old, item));
        if edit.before.is_none() && !is_moved_module(comparison, module, &was_elsewhere) {
            items.push(Item::module(module));
        }
        let definitions = judged_definitions(after, module, is_application).into_iter();
        items.extend(definitions.filter(|item| is_absent(before, edit.before, item) && !was_elsewhere(item)));
    }
    items
}

/// Leaves out a library's API, and what tools and tests are meant to call.
fn judged_definitions<'s>(project: &Project<'s>, module: ModuleId, is_application: bool) -> Vec<Item<'s>> {
    if conventions::is_foreign(project, module) || conventions::is_test_support(project, module) {
        return Vec::new();
    }
    let offers_names = match project.sources.role(module) {
        Role::Script => project.info(module).short_name() != "__main__",
        _ => !is_application && project.sources.is_public(module),
    };
    let is_judged = |definition: Definition| {
        let name = definition.name;
        !is_dunder(name) && !conventions::is_named_for_tests(name) && (name.starts_with('_') || !offers_names)
    };
    definitions(project, module).into_iter().filter(|item| item.definition.is_some_and(is_judged)).collect()
}

fn definitions<'s>(project: &Project<'s>, module: ModuleId) -> Vec<Item<'s>> {
    let mut found = defined_in(project.scope(module), None);
    for outer in found.clone() {
        if let BindingKind::Class(def) = outer.kind {
            let methods = defined_in(&Scope::of_block(&def.body), Some(ClassRef { module, def }));
            // Names such as `_repr_html_` belong to protocols.
            let is_private = |name: &str| name.starts_with('_') && !name.ends_with('_');
            let is_method = |member: &Definition| matches!(member.kind, BindingKind::Function(_));
            found.extend(methods.into_iter().filter(|member| is_method(member) && is_private(member.name)));
        }
    }
    found.into_iter().map(|definition| Item { module, definition: Some(definition) }).collect()
}

/// Of overloads, or of definitions in several branches, the last stands for all.
fn defined_in<'s>(scope: &Scope<'s>, owner: Option<ClassRef<'s>>) -> Vec<Definition<'s>> {
    let is_definition = |binding: &&Binding| matches!(binding.kind, BindingKind::Function(_) | BindingKind::Class(_));
    let last = |name| {
        let binding = scope.history(name).iter().rfind(is_definition)?;
        Some(Definition { name, kind: binding.kind, name_span: binding.span, span: binding.statement, owner })
    };
    scope.names().filter_map(last).collect()
}

/// Whether `module`, which is on the other side from `item`, binds no such name.
fn is_absent(project: &Project, module: Option<ModuleId>, item: &Item) -> bool {
    let Some((module, definition)) = module.zip(item.definition) else { return true };
    let scope = project.scope(module);
    match definition.owner {
        None => scope.history(definition.name).iter().all(Binding::is_import),
        Some(owner) => !scope.history(&owner.def.name).iter().any(|binding| {
            matches!(binding.kind, BindingKind::Class(def) if project.class(ClassRef { module, def }).own(definition.name).is_some())
        }),
    }
}

fn removed_definitions<'s>(comparison: &Comparison<'s>) -> Vec<Item<'s>> {
    let of_edit = |edit: &ModuleEdit| {
        let old = edit.before.filter(|_| !edit.names.is_empty());
        let mut found = old.map_or_else(Vec::new, |old| definitions(&comparison.before, old));
        found.retain(|item| is_absent(&comparison.after, edit.after, item));
        found
    };
    comparison.edits().iter().flat_map(of_edit).collect()
}

fn is_same_code<'s>(comparison: &Comparison<'s>, old_item: &Item<'s>, new_item: &Item<'s>) -> bool {
    let Some((old, new)) = old_item.definition.zip(new_item.definition) else { return false };
    if old.name.trim_start_matches('_') == new.name.trim_start_matches('_') {
        return true;
    }
    let old_text = comparison.before.module(old_item.module).source(old.name_span.to(old.span));
    let new_text = comparison.after.module(new_item.module).source(new.name_span.to(new.span));
    is_mostly_same(&old_text.replace(old.name, new.name), new_text, 1)
}

fn is_moved_module<'s>(
    comparison: &Comparison<'s>,
    module: ModuleId,
    was_elsewhere: &dyn Fn(&Item<'s>) -> bool,
) -> bool {
    let (before, after) = (&comparison.before, &comparison.after);
    let mut deleted = comparison.edits().iter().filter(|edit| edit.after.is_none()).filter_map(|edit| edit.before);
    let is_same = |old| {
        before.info(old).short_name() == after.info(module).short_name()
            || is_mostly_same(before.module(old).text(), after.module(module).text(), 0)
    };
    deleted.any(is_same) || {
        let own = definitions(after, module);
        2 * own.iter().filter(|item| was_elsewhere(item)).count() > own.len()
    }
}

/// Whether two texts have half of their lines in common, leaving out the lines of a header if there are others.
fn is_mostly_same(old: &str, new: &str, header_lines: usize) -> bool {
    let lines = |text| -> FxHashSet<&str> {
        let all = str::lines(text).skip(if str::contains(text, '\n') { header_lines } else { 0 }).map(str::trim);
        all.filter(|line| !line.is_empty() && !line.starts_with("import ") && !line.starts_with("from ")).collect()
    };
    let (old, new) = (lines(old), lines(new));
    !old.is_empty() && 2 * old.intersection(&new).count() >= old.len().max(new.len())
}
