//! Both sides of a change as programs.

use std::cell::OnceCell;

use super::Change;
use super::edits::ModuleEdit;
use crate::project::{ModuleId, Project, Role};

pub struct Comparison<'s> {
    pub change: &'s Change,
    pub before: Project<'s>,
    pub after: Project<'s>,
    edits: OnceCell<Vec<ModuleEdit>>,
}

impl<'s> Comparison<'s> {
    pub fn new(change: &'s Change, before: Project<'s>, after: Project<'s>) -> Self {
        Self { change, before, after, edits: OnceCell::new() }
    }

    /// One for each module that was added, deleted, edited or given another name.
    pub fn edits(&self) -> &[ModuleEdit] {
        self.edits.get_or_init(|| {
            let (before, after) = (&self.before, &self.after);
            let is_same = |old: ModuleId, new: ModuleId| {
                let (old, new) = (before.info(old), after.info(new));
                old.path == new.path && old.name == new.name && !self.change.touches(&new.path)
            };
            let deleted = before
                .sources
                .layout
                .files()
                .filter(|&old| self.counterpart(before, old).is_none())
                .map(|old| (Some(old), None));
            let others = after.sources.layout.files().map(|new| (self.counterpart(after, new), Some(new)));
            let pairs =
                deleted.chain(others).filter(|&(old, new)| !old.zip(new).is_some_and(|(old, new)| is_same(old, new)));
            pairs.map(|(old, new)| ModuleEdit::new(self, old, new)).collect()
        })
    }

    /// The file with the same dotted name on the other side from `side`, wherever it has moved.
    pub fn counterpart(&self, side: &Project<'s>, module: ModuleId) -> Option<ModuleId> {
        let (info, other) = (side.info(module), self.opposite(side));
        // A package hides a file of its name, and so takes that file's place.
        let is_in_sight =
            |project: &Project, module| project.sources.layout.named(&project.info(module).name).contains(&module);
        let is_same = |&same: &ModuleId| {
            other.info(same).name == info.name && is_in_sight(other, same) == is_in_sight(side, module)
        };
        let is_unpaired = |&named: &ModuleId| {
            let twin = side.sources.layout.at_path(&other.info(named).path);
            other.info(named).has_source() && !twin.is_some_and(|twin| is_in_sight(side, twin))
        };
        let same_file = other.sources.layout.at_path(&info.path).filter(is_same);
        same_file.or_else(|| other.sources.layout.named(&info.name).iter().copied().find(is_unpaired))
    }

    pub fn opposite(&self, side: &Project<'s>) -> &Project<'s> {
        if std::ptr::eq(side, &self.before) { &self.after } else { &self.before }
    }

    /// The edited module on each side that has it, the earlier first.
    pub fn sides(&self, edit: &ModuleEdit) -> impl Iterator<Item = (&Project<'s>, ModuleId)> {
        [(&self.before, edit.before), (&self.after, edit.after)]
            .into_iter()
            .filter_map(|(project, module)| Some((project, module?)))
    }

    pub fn role(&self, edit: &ModuleEdit) -> Role {
        self.sides(edit).next().map_or(Role::Product, |(project, module)| project.sources.role(module))
    }
}
