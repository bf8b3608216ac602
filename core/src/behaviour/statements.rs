//! Names the differences between two bodies that do not mean the same.

use rustc_hash::FxHashSet;

use super::alignment::Alignment;
use super::rules::{
    behaviour_changed, default_drift, exception_swallowed, guard_bypassed, guard_removed, operation_dropped,
    operator_change, test_weakened,
};
use super::{Found, Sides, expressions};
use crate::flow::{Condition, Kind, Origin, Step, Steps, Term};
use crate::project::{FunctionRef, Member};

/// A body of more steps than this, or with more changed steps, is generated or rewritten. It gets one diagnostic.
const MAX_STEPS: usize = 1000;
const MAX_CHANGED_STEPS: usize = 200;

/// Two aligned bodies, for the rules to look at.
pub struct Edit<'a, 's, 't> {
    pub sides: Sides<'a, 's>,
    pub steps: Alignment<'t>,
    pub old_body: &'t Term,
    pub new_body: &'t Term,
    /// The new body with the functions that it newly calls put in place.
    pub expanded: Option<&'t Term>,
}

/// Never empty.
pub fn differences(sides: Sides, old: &Term, new: &Term, expanded: Option<&Term>) -> Vec<Found> {
    let (was, is) = (Steps::of(old), Steps::of(new));
    let steps = (was.0.len().max(is.0.len()) <= MAX_STEPS).then(|| Alignment::of(was, is));
    let changes = |steps: &Alignment| steps.removed().count() + steps.added().count() + steps.edited.len();
    let Some(steps) = steps.filter(|steps| changes(steps) <= MAX_CHANGED_STEPS) else {
        let (was, is) = old.parts.iter().zip(&new.parts).find(|(was, is)| was.hash != is.hash).unwrap_or((old, new));
        let message = "the code changed from here on, and there is too much of it to list the differences";
        return vec![Found::new(&behaviour_changed::RULE, message, Some(was), Some(is))];
    };
    let edit = Edit { sides, steps, old_body: old, new_body: new, expanded };
    let mut found = Vec::new();
    edit.steps.edited.iter().for_each(|&old| edit.edited(old, &mut found));
    edit.removed(&mut found);
    edit.added(&mut found);
    edit.rerouted(&mut found);
    edit.reordered(&mut found);
    if found.is_empty() {
        found.push(edit.unexplained());
    }
    found
}

impl<'s> Edit<'_, 's, '_> {
    /// The method of the same class, or the function of the same module, that an old call names.
    pub fn callee(&self, call: &Term) -> Option<FunctionRef<'s>> {
        let (project, Origin { module, span }) = (&self.sides.comparison.before, call.origin);
        let class = project.env_at(module, span).function().and_then(|function| function.owner);
        let method = class.map(|class| project.instance_member(class, call.name())).filter(Member::exists);
        project.function_in(method.unwrap_or_else(|| project.global(module, call.name(), u32::MAX)))
    }

    fn edited(&self, old: usize, found: &mut Vec<Found>) {
        let Some(new) = self.steps.successors[old] else { return };
        let (was, is, start) = (&self.steps.old.0[old], &self.steps.new.0[new], found.len());
        let whole = test_weakened::in_edit(self, was.term, is.term)
            .or_else(|| default_drift::in_edit(self, was, is))
            .or_else(|| exception_swallowed::in_edit(self, was.term, is.term))
            .or_else(|| guard_removed::in_edit(self, old, is))
            .or_else(|| guard_bypassed::in_edit(self, was, new));
        match whole {
            Some(whole) => found.push(whole),
            // Its variable comes and goes with the statements that use it.
            None if was.term.kind == Kind::Handler => {
                expressions::differences(self.sides, &was.term.parts[0], &is.term.parts[0], found)
            }
            None => expressions::differences(self.sides, was.term, is.term, found),
        }
        for found in &mut found[start..] {
            operation_dropped::confirm(self, found);
            // Inside a nested function, the statement that was found there stands.
            let within = |known: Option<Origin>, step: &Step| {
                known
                    .filter(|_| step.term.all().any(|part| part.kind == Kind::Block) && step.term.kind != Kind::Handler)
                    .or(Some(step.term.origin))
            };
            (found.before.statement, found.after.statement) =
                (within(found.before.statement, was), within(found.after.statement, is));
        }
    }

    fn removed(&self, found: &mut Vec<Found>) {
        let mut absorbed = FxHashSet::default();
        for old in self.steps.removed() {
            let step = &self.steps.old.0[old];
            if absorbed.contains(&old) || is_implicit(step.term) {
                continue;
            }
            let as_a_whole = test_weakened::in_removal(self, step)
                .or_else(|| exception_swallowed::in_removal(self, step))
                .or_else(|| guard_removed::in_removal(self, old));
            let inside = if as_a_whole.is_some() {
                exit_block(&self.steps.old, old, &self.steps.successors)
            } else {
                Vec::new()
            };
            let mut one = as_a_whole.or_else(|| operation_dropped::in_removal(self, step)).unwrap_or_else(|| {
                Found::new(
                    &behaviour_changed::RULE,
                    format!("{} was removed", self.sides.was(step.term)),
                    Some(step.term),
                    None,
                )
            });
            one.before.statement = Some(extent(&self.steps.old, old, &inside));
            absorbed.extend(inside);
            found.push(one);
        }
    }

    fn added(&self, found: &mut Vec<Found>) {
        let mut absorbed = FxHashSet::default();
        for new in self.steps.added() {
            let step = &self.steps.new.0[new];
            if absorbed.contains(&new) {
                continue;
            }
            let named = test_weakened::in_addition(self, new)
                .or_else(|| exception_swallowed::in_addition(self, new))
                .or_else(|| guard_bypassed::in_addition(self, new));
            if named.is_none() && is_implicit(step.term) {
                continue;
            }
            let mut one = named.unwrap_or_else(|| {
                Found::new(
                    &behaviour_changed::RULE,
                    format!("{} was added", self.sides.is(step.term)),
                    None,
                    Some(step.term),
                )
            });
            let inside = exit_block(&self.steps.new, new, &self.steps.predecessors);
            one.after.statement = Some(extent(&self.steps.new, new, &inside));
            absorbed.extend(inside);
            found.push(one);
        }
    }

    /// Steps that are still there, but no longer run under the same conditions. Each condition is reported once.
    fn rerouted(&self, found: &mut Vec<Found>) {
        let (steps, mut seen) = (&self.steps, FxHashSet::default());
        // An exit that came or went changes the conditions of all that follows it, and has been reported.
        let is_exit = |step: &&Step| {
            matches!(step.term.kind, Kind::Raise | Kind::Return | Kind::Break | Kind::Continue)
                && !is_implicit(step.term)
        };
        let edited =
            steps.edited.iter().map(|&old| &steps.old.0[old]).filter(|was| {
                steps.kept().any(|(old, new)| std::ptr::eq(old, *was) && old.term.exit() != new.term.exit())
            });
        seen.extend(
            steps
                .removed()
                .map(|old| &steps.old.0[old])
                .filter(is_exit)
                .chain(edited)
                .flat_map(|step| step.path.conditions())
                .filter_map(|condition| steps.successors[condition.step]),
        );
        seen.extend(
            steps
                .added()
                .map(|new| &steps.new.0[new])
                .filter(is_exit)
                .flat_map(|step| step.path.conditions())
                .map(|condition| condition.step),
        );
        // After an edit, there is no telling which outcome of a test is which.
        seen.extend(steps.edited.iter().filter_map(|&old| steps.successors[old]));
        for (was, is) in steps.kept() {
            let earlier: Vec<_> = was.path.conditions().filter_map(|condition| steps.translated(condition)).collect();
            let later: Vec<_> =
                is.path.conditions().filter(|condition| steps.predecessors[condition.step].is_some()).collect();
            if earlier == later {
                continue;
            }
            let (lost, gained) = (
                earlier.iter().filter(|condition| !later.contains(condition)),
                later.iter().filter(|condition| !earlier.contains(condition)),
            );
            for &condition in lost.chain(gained).filter(|condition| seen.insert(condition.step)).collect::<Vec<_>>() {
                let head = &steps.new.0[condition.step];
                let old_head = steps.predecessors[condition.step].map_or(head, |old| &steps.old.0[old]);
                let (is_gained, is_inverted) =
                    (later.contains(&condition), later.contains(&Condition { holds: !condition.holds, ..condition }));
                let named = match () {
                    () if is_inverted && head.branches.is_some() => {
                        Some(operator_change::inverted(self.sides, old_head.term, head.term))
                    }
                    () if is_gained => test_weakened::newly_conditional(self, is, head)
                        .or_else(|| exception_swallowed::newly_covered(self, is, head))
                        .or_else(|| guard_bypassed::newly_conditional(self, is, head)),
                    () => guard_bypassed::escaped(self, (was, is), old_head),
                };
                found.push(named.unwrap_or_else(|| {
                    let message = format!(
                        "{} {} depends on {}",
                        self.sides.is(is.term),
                        if is_gained { "now" } else { "no longer" },
                        self.sides.is(head.term)
                    );
                    Found::new(&behaviour_changed::RULE, message, Some(was.term), Some(is.term))
                }));
            }
        }
    }

    fn reordered(&self, found: &mut Vec<Found>) {
        let steps = &self.steps;
        for (old, new) in steps.moved.iter().filter_map(|&old| Some((old, steps.successors[old]?))) {
            let (was, is) = (&steps.old.0[old], &steps.new.0[new]);
            let is_crossed = |&other: &usize| {
                steps.successors[other].is_some_and(|later| (other < old) != (later < new) && other != old)
                    && was.path.is_compatible(&steps.old.0[other].path, &steps.old)
                    && !was.path.conditions().any(|condition| condition.step == other)
                    && !steps.old.0[other].path.conditions().any(|condition| condition.step == old)
            };
            let is_reported = found.iter().any(|found| found.after.exact == Some(is.term.origin));
            if let Some(other) = (0..steps.old.0.len()).find(is_crossed).filter(|_| !is_reported) {
                let (check, work) = (old.min(other), old.max(other));
                let bypass = steps.successors[work].filter(|_| steps.old.0[check].branches.is_none()).and_then(|now| {
                    guard_bypassed::escaped(self, (&steps.old.0[work], &steps.new.0[now]), &steps.old.0[check])
                });
                let message = format!(
                    "{} and {} now run in the other order",
                    self.sides.is(is.term),
                    self.sides.was(steps.old.0[other].term)
                );
                found.push(
                    bypass.unwrap_or_else(|| {
                        Found::new(&behaviour_changed::RULE, message, Some(was.term), Some(is.term))
                    }),
                );
            }
        }
    }

    /// The bodies differ only in which paths lead where.
    fn unexplained(&self) -> Found {
        let steps = &self.steps;
        if let Some((was, is)) =
            steps.kept().find(|(was, is)| was.branches.is_some() && was.term.test_key().1 != is.term.test_key().1)
        {
            return operator_change::inverted(self.sides, was.term, is.term);
        }
        let (removed, added) = (
            steps.removed().next().map(|old| steps.old.0[old].term),
            steps.added().next().map(|new| steps.new.0[new].term),
        );
        let message = match (removed, added) {
            (Some(old), Some(new)) => return self.sides.became(&operator_change::RULE, old, new),
            (Some(old), None) => format!("{} was removed", self.sides.was(old)),
            (None, Some(new)) => format!("{} was added", self.sides.is(new)),
            (None, None) => "its statements run under other conditions".to_owned(),
        };
        let first_change =
            || self.old_body.parts.iter().zip(&self.new_body.parts).find(|(old, new)| old.hash != new.hash);
        let (old, new) = first_change().filter(|_| removed.or(added).is_none()).unzip();
        Found::new(&behaviour_changed::RULE, message, removed.or(old), added.or(new))
    }
}

/// A bare `return` or `continue` may only spell out what running off the end does.
fn is_implicit(term: &Term) -> bool {
    term.kind == Kind::Continue || (term.kind == Kind::Return && term.parts[0].is(Kind::Literal, "None"))
}

/// The unmatched steps in the block of a guard or a handler, which came or went with it.
fn exit_block(steps: &Steps, head: usize, partners: &[Option<usize>]) -> Vec<usize> {
    let step = &steps.0[head];
    let stops = super::guards::stops_when(steps, head).or(step.guard().map(|(outcome, _)| outcome));
    let Some(holds) = stops.or((step.term.kind == Kind::Handler).then_some(true)) else {
        return Vec::new();
    };
    let inside = super::guards::behind(steps, Condition { step: head, holds });
    inside.map(|(index, _)| index).filter(|&index| partners[index].is_none()).collect()
}

fn extent(steps: &Steps, head: usize, inside: &[usize]) -> Origin {
    let origin = steps.0[head].term.origin;
    let ends = inside
        .iter()
        .map(|&index| steps.0[index].term.origin)
        .filter(|inner| inner.module == origin.module)
        .map(|inner| inner.span.end);
    Origin { span: crate::python::Span { end: ends.fold(origin.span.end, u32::max), ..origin.span }, ..origin }
}
