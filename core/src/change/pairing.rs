//! Pairs the units of the edited modules across a change: by path, then by name, then by likeness.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Comparison;
use super::units::{self, Unit, UnitKind};
use crate::project::Project;
use crate::python::in_word;

/// The share of words that two definitions must have in common for one to be the other renamed.
const MIN_LIKENESS: f64 = 0.6;
/// Past this many possible pairs, renames are looked for only within a module.
const MAX_COMPARISONS: usize = 100_000;

#[derive(Default)]
pub struct Pairing<'s> {
    pub old: Vec<Unit<'s>>,
    pub new: Vec<Unit<'s>>,
    /// For each old unit, the index of its new self, and the reverse.
    pub successors: Vec<Option<usize>>,
    pub predecessors: Vec<Option<usize>>,
}

impl<'s> Pairing<'s> {
    /// Modules that do not parse on either side are left out.
    pub fn of(comparison: &Comparison<'s>) -> Self {
        let (mut pairing, mut modules) = (Self::default(), Vec::new());
        for edit in comparison.edits().iter().filter(|edit| {
            comparison.sides(edit).all(|(project, module)| project.module(module).outline_problem().is_none())
        }) {
            modules.extend(edit.before.and(edit.after).map(|_| (pairing.old.len(), pairing.new.len())));
            edit.before.into_iter().for_each(|module| units::collect(&comparison.before, module, &mut pairing.old));
            edit.after.into_iter().for_each(|module| units::collect(&comparison.after, module, &mut pairing.new));
        }
        (pairing.successors, pairing.predecessors) = (vec![None; pairing.old.len()], vec![None; pairing.new.len()]);
        modules.into_iter().for_each(|(old, new)| pairing.join(old, new));
        let is_container = |unit: &Unit| matches!(unit.kind, UnitKind::Module | UnitKind::Class(_));
        for stage in [|unit: &Unit| matches!(unit.kind, UnitKind::Module), is_container, |_: &Unit| true] {
            pairing.pair_members();
            pairing.pair_alike(comparison, stage);
        }
        pairing
    }

    /// Whether the two are in containers that are each other's.
    pub fn stayed(&self, old: usize, new: usize) -> bool {
        self.old[old].parent.and_then(|parent| self.successors[parent]) == self.new[new].parent
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.successors[old], self.predecessors[new]) = (Some(new), Some(old));
    }

    /// The same name in paired containers. Several definitions of one name pair in order.
    fn pair_members(&mut self) {
        let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (new, unit) in self.new.iter().enumerate().rev().filter(|&(new, _)| self.predecessors[new].is_none()) {
            waiting.entry((unit.parent, unit.name, std::mem::discriminant(&unit.kind))).or_default().push(new);
        }
        for old in 0..self.old.len() {
            let unit = &self.old[old];
            let Some(parent) =
                unit.parent.and_then(|parent| self.successors[parent]).filter(|_| self.successors[old].is_none())
            else {
                continue;
            };
            if let Some(new) =
                waiting.get_mut(&(Some(parent), unit.name, std::mem::discriminant(&unit.kind))).and_then(Vec::pop)
            {
                self.join(old, new);
            }
        }
    }

    fn pair_alike(&mut self, comparison: &Comparison<'s>, is_wanted: fn(&Unit) -> bool) {
        let unpaired = |project: &Project<'s>, units: &[Unit<'s>], partners: &[Option<usize>]| {
            let indices = (0..units.len()).filter(|&index| partners[index].is_none() && is_wanted(&units[index]));
            indices.map(|index| (index, words(project, &units[index]))).collect::<Vec<_>>()
        };
        let (olds, news) = (
            unpaired(&comparison.before, &self.old, &self.successors),
            unpaired(&comparison.after, &self.new, &self.predecessors),
        );
        let is_small = olds.len() * news.len() <= MAX_COMPARISONS;
        let mut candidates = Vec::new();
        for (old, old_words) in &olds {
            for (new, new_words) in news.iter().filter(|(new, _)| self.old[*old].is_like(&self.new[*new])) {
                let (was, is, stayed) = (&self.old[*old], &self.new[*new], self.stayed(*old, *new));
                if !is_small && !stayed && was.name != is.name {
                    continue;
                }
                let likeness = 2.0 * old_words.intersection(new_words).count() as f64
                    / (old_words.len() + new_words.len()).max(1) as f64;
                let is_top_level = was.env.is_module() && is.env.is_module();
                let needed = match was.kind {
                    UnitKind::Module => MIN_LIKENESS,
                    _ if was.name == is.name && is_top_level => 0.0,
                    _ if was.name == is.name => MIN_LIKENESS,
                    _ if !stayed && !is_top_level => continue,
                    UnitKind::Variable(_) => 1.0,
                    _ => MIN_LIKENESS,
                };
                let bonus = f64::from(u8::from(was.name == is.name)) + f64::from(u8::from(stayed)) / 10.0;
                candidates.extend((likeness >= needed).then_some((likeness + bonus, *old, *new)));
            }
        }
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, old, new) in candidates {
            if self.successors[old].is_none() && self.predecessors[new].is_none() {
                self.join(old, new);
            }
        }
    }
}

/// The words of a unit, without its own name and the keywords that all definitions have.
fn words<'s>(project: &Project<'s>, unit: &Unit<'s>) -> FxHashSet<&'s str> {
    let words = unit.text(project).split(|c: char| c.is_ascii() && !in_word(c as u8));
    words.filter(|word| !matches!(*word, "" | "def" | "class" | "self") && *word != unit.name).collect()
}
