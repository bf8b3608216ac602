//! The contract rules of `check`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::audit::Audit;
use super::code::Code;
use super::document::Contract;
use super::edits::ContractEdit;
use super::generated::sections;
use super::rules::missing;
use super::shelf::{Shelf, Unit};
use crate::change::Comparison;
use crate::project::{ModuleId, Project};
use crate::python::Name;
use crate::report::{Diagnostic, Unchecked};

#[derive(Debug, Default)]
pub struct ContractCheck {
    pub diagnostics: Vec<Diagnostic>,
    /// Contracts that had to be read and could not be. These withdraw a pass.
    pub unreadable: Vec<Unchecked>,
    pub unchecked: Vec<Unchecked>,
    pub edits: Vec<ContractEdit>,
    /// How many modules were held against a contract.
    pub modules: usize,
}

impl ContractCheck {
    /// Joins what a change caused to what the whole tree shows, saying nothing twice.
    pub fn merge(&mut self, other: Self) {
        let key = |found: &Diagnostic| (found.rule.clone(), found.symbol.clone(), found.location.clone());
        let known: FxHashSet<_> = self.diagnostics.iter().map(key).collect();
        self.diagnostics.extend(other.diagnostics.into_iter().filter(|found| !known.contains(&key(found))));
        for (own, others) in [(&mut self.unreadable, other.unreadable), (&mut self.unchecked, other.unchecked)] {
            own.extend(others);
            own.sort_unstable();
            own.dedup();
        }
        self.edits.extend(other.edits);
        self.modules = self.modules.max(other.modules);
    }
}

/// Every fault, whatever caused it.
pub fn check_tree(project: &Project) -> ContractCheck {
    let (code, shelf) = (Code::new(project), Shelf::new(project.sources));
    if shelf.paths().next().is_none() {
        return ContractCheck::default();
    }
    let audit = Audit::new(&code, &shelf, None).of(shelf.paths());
    let (gaps, left_out) = audit.gaps(&audit.uncovered());
    ContractCheck {
        diagnostics: [audit.drift(), gaps].concat(),
        unchecked: [audit.unchecked(), left_out].concat(),
        modules: audit.verdicts.len(),
        unreadable: audit.unreadable,
        edits: Vec::new(),
    }
}

/// The faults that a change caused. `affected` names the modules whose API it may have touched.
pub fn check_change(comparison: &Comparison, affected: &BTreeSet<Name>) -> ContractCheck {
    let change = comparison.change;
    let new_shelf = Shelf::new(comparison.after.sources);
    let old_shelf = Shelf::new(comparison.before.sources).sharing(&new_shelf, |file| !change.touches(file));
    let files: BTreeSet<&str> = old_shelf.paths().chain(new_shelf.paths()).collect();
    if files.is_empty() {
        return ContractCheck::default();
    }
    let edited = || comparison.edits().iter();
    let old = Side {
        code: Code::new(&comparison.before).suspecting(edited().filter_map(|edit| edit.before)),
        shelf: old_shelf,
    };
    let new = Side {
        code: Code::new(&comparison.after).suspecting(edited().filter_map(|edit| edit.after)),
        shelf: new_shelf,
    };

    let mut wanted: BTreeSet<String> =
        affected.iter().filter(|name| !offers_the_same(&old, &new, name)).map(Name::to_string).collect();
    let mut edits = Vec::new();
    for &file in files.iter().filter(|file| change.touches(file)) {
        let (edit, modules) = ContractEdit::of(file, &old.shelf, &new.shelf);
        for side in [&old, &new] {
            wanted.extend(side.modules_of(file, modules.as_ref()));
        }
        edits.push(edit);
    }
    let is_needed = |file: &&str| change.touches(file) || [&old, &new].iter().any(|side| side.is_about(file, &wanted));
    let needed: Vec<&str> = files.iter().copied().filter(is_needed).collect();
    let after = Audit::new(&new.code, &new.shelf, Some(&wanted)).of(needed.iter().copied());
    let (mut diagnostics, uncovered, mut unchecked) = (after.drift(), after.uncovered(), after.unchecked());
    if !diagnostics.is_empty() || !uncovered.is_empty() {
        let before = Audit::new(&old.code, &old.shelf, Some(&wanted)).of(needed.iter().copied());
        let key = |found: &Diagnostic| (found.symbol.clone(), found.message.clone());
        let known: FxHashSet<_> = before.drift().iter().map(key).collect();
        diagnostics.retain(|found| !known.contains(&key(found)));
        let (gaps, left_out) = new_gaps(comparison, &before, &after, &uncovered);
        diagnostics.extend(gaps);
        unchecked.extend(left_out);
    }
    ContractCheck { diagnostics, unchecked, edits, modules: after.verdicts.len(), unreadable: after.unreadable }
}

struct Side<'p, 's> {
    code: Code<'p, 's>,
    shelf: Shelf<'s>,
}

impl Side<'_, '_> {
    fn contract(&self, file: &str) -> Option<Rc<Contract>> {
        self.shelf.get(file)?.ok()
    }

    fn named(&self, name: &str) -> impl Iterator<Item = ModuleId> {
        let project = self.code.project;
        project.sources.layout.named(name).iter().copied().filter(|&module| project.info(module).has_source())
    }

    fn is_about(&self, file: &str, names: &BTreeSet<String>) -> bool {
        names.iter().any(|name| self.named(name).any(|module| self.shelf.may_cover(file, module)))
    }

    /// The names of the modules that an edit of `file` bears on: those of these sections, or else all within its reach.
    fn modules_of(&self, file: &str, edited: Option<&BTreeSet<String>>) -> Vec<String> {
        let project = self.code.project;
        let name = |module: ModuleId| project.info(module).name.to_string();
        let (contract, mut names) = (self.contract(file), Vec::new());
        if edited.is_none() {
            names.extend(project.sources.layout.files().filter(|&module| self.shelf.may_cover(file, module)).map(name));
        }
        if let Some((contract, marker)) =
            contract.as_ref().and_then(|contract| Some((contract, contract.marker.as_ref()?)))
        {
            for section in
                sections(contract).iter().filter(|section| edited.is_none_or(|edited| edited.contains(section.name)))
            {
                names.push(section.name.to_owned());
                names.extend(section.module(project, contract, marker).map(name));
            }
        }
        names
    }
}

/// Most edits leave the API as it was, and then no contract need be read.
fn offers_the_same(old: &Side, new: &Side, name: &str) -> bool {
    let public = |side: &Side| {
        side.named(name).filter(|&module| side.code.project.sources.is_public(module)).collect::<Vec<_>>()
    };
    let is_handwritten_about = |side: &Side, module| {
        let mut files = side.shelf.paths().filter(|file| side.shelf.may_cover(file, module));
        files.any(|file| side.shelf.is_handwritten(file))
    };
    // A hand-written contract may also speak of private and inherited names.
    if new.named(name).any(|module| is_handwritten_about(new, module)) {
        return false;
    }
    let (before, after) = (public(old), public(new));
    before.len() == after.len()
        && before.iter().zip(&after).all(|(&before, &after)| {
            old.code.project.info(before).path == new.code.project.info(after).path
                && old.code.offers(before).is_same(&new.code.offers(after))
        })
}

/// Of the modules that no contract covers, those of which that was not so before.
fn new_gaps(
    comparison: &Comparison,
    before: &Audit,
    after: &Audit,
    uncovered: &[ModuleId],
) -> (Vec<Diagnostic>, Vec<Unchecked>) {
    let (old, new) = (&comparison.before, &comparison.after);
    let was_uncovered: FxHashSet<ModuleId> = before.uncovered().into_iter().collect();
    let (mut diagnostics, mut others) = (Vec::new(), Vec::new());
    let mut by_deleted: BTreeMap<&str, (&Contract, Vec<ModuleId>)> = BTreeMap::new();
    for &module in uncovered {
        let earlier = comparison.counterpart(new, module);
        let covering = before
            .verdicts
            .iter()
            .find(|verdict| earlier.is_some() && verdict.module == earlier)
            .map(|verdict| &verdict.contract);
        match covering {
            Some(contract) if !after.shelf.contains(&contract.path) => {
                by_deleted.entry(&contract.path).or_insert((contract, Vec::new())).1.push(module);
            }
            Some(contract) => {
                let contract =
                    after.shelf.get(&contract.path).and_then(Result::ok).unwrap_or_else(|| Rc::clone(contract));
                diagnostics.push(missing::uncovered(new, module, &contract));
            }
            None if earlier.is_some_and(|earlier| was_uncovered.contains(&earlier)) => {
                let was_expected = earlier.is_some_and(|earlier| before.precedent(earlier).is_some());
                others.extend(after.precedent(module).filter(|_| !was_expected).map(|_| module));
            }
            None => match after.precedent(module).or_else(|| neighbour(old, after, module)) {
                Some(contract) => diagnostics.push(missing::uncovered(new, module, &contract)),
                None => others.push(module),
            },
        }
    }
    diagnostics.extend(by_deleted.values().map(|(contract, modules)| missing::deleted(new, modules, contract)));
    let (gaps, left_out) = after.gaps(&others);
    ([diagnostics, gaps].concat(), left_out)
}

/// A contract that a new module should have followed: a hand-written one above it or, for a new package, any.
fn neighbour(old: &Project, after: &Audit, module: ModuleId) -> Option<Rc<Contract>> {
    let (project, shelf) = (after.code.project, after.shelf);
    let unit = Unit::of(project, module);
    let is_new_unit =
        || !old.sources.layout.files().any(|other| old.sources.is_public(other) && Unit::of(old, other) == unit);
    let root = &project.info(module).root;
    let file = shelf
        .paths()
        .find(|file| shelf.may_cover(file, module) && shelf.is_handwritten(file))
        .or_else(|| shelf.in_unit(&unit).next())
        .or_else(|| {
            shelf.paths().find(|file| crate::files::path::relative_to(file, root).is_some()).filter(|_| is_new_unit())
        });
    shelf.get(file?)?.ok()
}
