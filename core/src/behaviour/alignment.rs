//! Matches the steps of two bodies: those that are the same, wherever they went, and then those that were edited.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::flow::{Condition, Kind, Step, Steps};

/// Past this many possible pairs, an edited step is looked for only in its own place.
const MAX_COMPARISONS: usize = 20_000;

pub struct Alignment<'t> {
    pub old: Steps<'t>,
    pub new: Steps<'t>,
    /// For each old step, the index of its new self, and the reverse.
    pub successors: Vec<Option<usize>>,
    pub predecessors: Vec<Option<usize>>,
    /// The old steps that are the same but out of order, and those that were edited.
    pub moved: Vec<usize>,
    pub edited: Vec<usize>,
    /// The `test_key` of each step, on each side.
    senses: [Vec<(u64, bool)>; 2],
}

/// The same for a test and its negation.
fn key(step: &Step) -> (u64, bool) {
    match step.term.kind {
        _ if step.branches.is_some() => (step.term.test_key().0, true),
        Kind::Handler => {
            (step.term.parts[0].hash ^ step.term.parts[1].hash.rotate_left(1) ^ step.term.label.len() as u64, false)
        }
        _ => (step.term.hash, false),
    }
}

impl<'t> Alignment<'t> {
    pub fn of(old: Steps<'t>, new: Steps<'t>) -> Self {
        let keys = [&old, &new].map(|steps| steps.0.iter().map(key).collect::<Vec<_>>());
        let (successors, predecessors) = (vec![None; old.0.len()], vec![None; new.0.len()]);
        let senses = [&old, &new].map(|steps| steps.0.iter().map(|step| step.term.test_key()).collect());
        let mut alignment = Self { old, new, successors, predecessors, moved: Vec::new(), edited: Vec::new(), senses };
        let mut hunks = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &keys[0], &keys[1]) {
            match operation {
                DiffOp::Equal { .. } => {
                    operation.old_range().zip(operation.new_range()).for_each(|(old, new)| alignment.join(old, new))
                }
                DiffOp::Replace { .. } => hunks.push((operation.old_range(), operation.new_range())),
                _ => {}
            }
        }
        // One step in place of one other was edited, even if either is also found elsewhere.
        for (olds, news) in hunks.iter().filter(|(olds, news)| olds.len() == 1 && news.len() == 1) {
            if is_same_sort(&alignment.old.0[olds.start], &alignment.new.0[news.start]) && hunks.len() == 1 {
                alignment.join(olds.start, news.start);
                alignment.edited.push(olds.start);
            }
        }
        let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        alignment
            .added()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .for_each(|new| waiting.entry(keys[1][new]).or_default().push(new));
        for old in alignment.removed().collect::<Vec<_>>() {
            if let Some(new) = waiting.get_mut(&keys[0][old]).and_then(Vec::pop) {
                alignment.join(old, new);
                alignment.moved.push(old);
            }
        }
        alignment.pair_edited(&hunks);
        alignment
    }

    pub fn removed(&self) -> impl Iterator<Item = usize> {
        (0..self.successors.len()).filter(|&old| self.successors[old].is_none())
    }

    pub fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.predecessors.len()).filter(|&new| self.predecessors[new].is_none())
    }

    /// Each old step that is still there, and its new self.
    pub fn kept(&self) -> impl Iterator<Item = (&Step<'t>, &Step<'t>)> {
        self.old.0.iter().zip(&self.successors).filter_map(|(old, new)| Some((old, &self.new.0[(*new)?])))
    }

    /// An old condition as the new body would have it, if its step is still there.
    pub fn translated(&self, condition: Condition) -> Option<Condition> {
        let step = self.successors[condition.step]?;
        let (old_key, new_key) = (self.senses[0][condition.step], self.senses[1][step]);
        let is_negated =
            self.old.0[condition.step].branches.is_some() && old_key.0 == new_key.0 && old_key.1 != new_key.1;
        Some(Condition { step, holds: condition.holds != is_negated })
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.successors[old], self.predecessors[new]) = (Some(new), Some(old));
    }

    fn pair_edited(&mut self, hunks: &[(std::ops::Range<usize>, std::ops::Range<usize>)]) {
        let olds: Vec<_> = self.removed().map(|old| (old, labels(&self.old.0[old]))).collect();
        let news: Vec<_> = self.added().map(|new| (new, labels(&self.new.0[new]))).collect();
        let is_small = olds.len() * news.len() <= MAX_COMPARISONS;
        let mut candidates = Vec::new();
        for (old, old_labels) in &olds {
            let hunk = hunks.iter().find(|(olds, _)| olds.contains(old));
            for (new, new_labels) in news.iter().filter(|(new, _)| is_same_sort(&self.old.0[*old], &self.new.0[*new])) {
                let offset = hunk
                    .filter(|(_, news)| news.contains(new))
                    .map(|(olds, news)| (old - olds.start).abs_diff(new - news.start));
                if !is_small && offset != Some(0) {
                    continue;
                }
                let shared = old_labels.iter().filter(|label| new_labels.binary_search(label).is_ok()).count();
                let likeness = 2.0 * shared as f64 / (old_labels.len() + new_labels.len()).max(1) as f64;
                let is_in_place = hunk.is_some_and(|(olds, news)| olds.len() == news.len())
                    && offset == Some(0)
                    && self.old.0[*old].term.kind == self.new.0[*new].term.kind;
                let score = likeness + if is_in_place { 0.6 } else { offset.map_or(0.0, |_| 0.25) };
                candidates.extend((score >= 0.6).then_some((score, *old, *new)));
            }
        }
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, old, new) in candidates {
            if self.successors[old].is_none() && self.predecessors[new].is_none() {
                self.join(old, new);
                self.edited.push(old);
            }
        }
        self.edited.sort_unstable();
    }
}

fn is_same_sort(old: &Step, new: &Step) -> bool {
    let sort = |step: &Step| match step.term.kind {
        _ if step.branches.is_some() => Kind::If,
        Kind::Effect if step.term.name().starts_with("assert") => Kind::Assert,
        Kind::Update(_) | Kind::Assign | Kind::Effect | Kind::Return => Kind::Effect,
        Kind::Break => Kind::Continue,
        kind => kind,
    };
    sort(old) == sort(new)
}

/// The names and literals of a step's own line, sorted.
fn labels<'t>(step: &Step<'t>) -> Vec<&'t str> {
    let own = if step.term.kind == Kind::Handler { &step.term.parts[0] } else { step.term };
    let mut labels: Vec<_> = own.all().map(|term| term.label.as_str()).filter(|label| !label.is_empty()).collect();
    labels.sort_unstable();
    labels.dedup();
    labels
}
