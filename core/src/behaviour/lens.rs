//! How the later side's names read in terms of the earlier side's.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::change::{Comparison, Pairing, Unit, UnitKind};
use crate::flow::Lens;
use crate::project::mentions::{Words, occurrences};
use crate::project::{BindingKind, ClassRef, FunctionRef, ModuleId, Project};
use crate::python::Name;

#[derive(Default)]
pub struct Translation<'s> {
    /// From the dotted path of what was moved or renamed to the one that it had.
    paths: FxHashMap<Name, Name>,
    /// Likewise for the names of members.
    members: FxHashMap<&'s str, &'s str>,
    /// The variables that are written differently. They are compared where they are defined, and not at each use.
    edited_variables: FxHashSet<Name>,
    /// The functions that are on one side only, and their names.
    helpers: Vec<FunctionRef<'s>>,
    helper_names: FxHashSet<&'s str>,
    /// For each edited module of the later side, the names that may stand for something else. `None` if any may.
    rebound: FxHashMap<ModuleId, Option<Words>>,
}

impl<'s> Translation<'s> {
    pub fn of(comparison: &Comparison<'s>, pairing: &Pairing<'s>) -> Self {
        let (before, after, mut translation) = (&comparison.before, &comparison.after, Self::default());
        for (was, is) in
            pairing.old.iter().zip(&pairing.successors).filter_map(|(was, new)| Some((was, &pairing.new[(*new)?])))
        {
            if was.path != is.path {
                translation.paths.insert(is.path.clone(), was.path.clone());
            }
            if was.name != is.name && was.env.class().is_some() {
                translation.members.insert(is.name, was.name);
            }
            match (was.kind, is.kind) {
                (UnitKind::Variable(old), UnitKind::Variable(new)) if value_text(old) != value_text(new) => {
                    translation.edited_variables.extend([was.path.clone(), is.path.clone()]);
                }
                (UnitKind::Class(old), UnitKind::Class(new)) if was.text(before) != is.text(after) => {
                    translation.members.extend(renamed_attributes(comparison, old, new))
                }
                _ => {}
            }
        }
        let unpaired = pairing
            .old
            .iter()
            .zip(&pairing.successors)
            .chain(pairing.new.iter().zip(&pairing.predecessors))
            .filter(|(_, partner)| partner.is_none());
        for (unit, _) in unpaired {
            if let UnitKind::Function(function) = unit.kind {
                translation.helpers.push(function);
                translation.helper_names.insert(unit.name);
            }
        }
        for (edit, old, new) in comparison.edits().iter().filter_map(|edit| Some((edit, edit.before?, edit.after?))) {
            let is_defined = |project: &Project, module, name| matches!(project.scope(module).history(name), [only] if matches!(only.kind, BindingKind::Function(_) | BindingKind::Class(_)));
            let mut words = Words::default();
            words.extend(
                edit.names.iter().filter(|name| !is_defined(before, old, name) || !is_defined(after, new, name)),
            );
            let is_in_place = !edit.changes_stars && before.info(old).form == after.info(new).form;
            translation.rebound.insert(new, is_in_place.then_some(words));
        }
        translation
    }

    /// Whether the same words in the two definitions are sure to stand for the same things.
    pub fn names_mean_the_same(&self, comparison: &Comparison<'s>, old: &Unit<'s>, new: &Unit<'s>) -> bool {
        let is_same_module = comparison.before.info(old.module()).name == comparison.after.info(new.module()).name;
        let rebound = self.rebound.get(&new.module()).and_then(Option::as_ref).filter(|_| is_same_module);
        rebound.is_some_and(|words| words.is_empty() || !words.appear_in(new.text(&comparison.after)))
    }

    pub fn earlier_name<'n>(&'n self, member: &'n str) -> &'n str {
        self.members.get(member).copied().unwrap_or(member)
    }
}

fn value_text(stmt: &crate::python::Stmt) -> Option<String> {
    match &stmt.kind {
        crate::python::StmtKind::Assign { value, .. } => value.as_ref().map(crate::python::unparse),
        _ => None,
    }
}

/// The private attributes that took over, in order, from ones that nothing mentions any more.
fn renamed_attributes<'s>(
    comparison: &Comparison<'s>,
    old: ClassRef<'s>,
    new: ClassRef<'s>,
) -> Vec<(&'s str, &'s str)> {
    let (before, after) = (&comparison.before, &comparison.after);
    let only_in = |(project, class): (&Project<'s>, ClassRef<'s>), (other, twin): (&Project<'s>, ClassRef<'s>)| {
        let (info, text) = (project.class(class), other.module(twin.module).source(twin.def.span));
        project
            .instance_scope(&info)
            .names()
            .filter(|name| name.starts_with('_') && occurrences(text, name).next().is_none())
            .collect::<Vec<_>>()
    };
    let (gone, added) = (only_in((before, old), (after, new)), only_in((after, new), (before, old)));
    let is_rename = gone.len() == added.len()
        && gone.iter().all(|name| after.mentioning(name).next().is_none())
        && added.iter().all(|name| before.mentioning(name).next().is_none());
    added.into_iter().zip(gone).filter(|_| is_rename).collect()
}

/// How hard to look. Each view costs more than the one before, and can show more rewrites to be harmless.
#[derive(Clone, Copy)]
pub enum View<'v, 's> {
    /// Names as they are written.
    Spelling,
    /// Names resolved, with the helpers that came or went put in place.
    Meaning(&'v Translation<'s>),
    /// Also with any function of these names put in place.
    Deep(&'v Translation<'s>, &'v FxHashSet<Name>),
}

impl<'v, 's> View<'v, 's> {
    fn translation(self) -> Option<&'v Translation<'s>> {
        match self {
            Self::Spelling => None,
            Self::Meaning(translation) | Self::Deep(translation, _) => Some(translation),
        }
    }

    fn inlines_any(self, name: &str) -> bool {
        matches!(self, Self::Deep(_, names) if names.contains(name))
    }
}

impl<'s> Lens<'s> for View<'_, 's> {
    fn resolves(&self) -> bool {
        self.translation().is_some()
    }

    fn may_inline(&self, name: &str) -> bool {
        self.inlines_any(name) || self.translation().is_some_and(|translation| translation.helper_names.contains(name))
    }

    fn inlines(&self, function: FunctionRef<'s>) -> bool {
        // An existing method may be overridden.
        (function.owner.is_none() && self.inlines_any(&function.def.name))
            || self.translation().is_some_and(|translation| translation.helpers.contains(&function))
    }

    fn substitutes(&self, path: &str) -> bool {
        self.translation().is_some_and(|translation| !translation.edited_variables.contains(path))
    }

    fn path(&self, path: Name) -> Name {
        self.translation().and_then(|translation| translation.paths.get(&path)).cloned().unwrap_or(path)
    }

    fn member<'n>(&'n self, name: &'n str) -> &'n str {
        self.translation().map_or(name, |translation| translation.earlier_name(name))
    }
}
