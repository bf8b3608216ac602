//! `guard-bypassed`.

use super::guard_removed::{atoms, is_check};
use crate::behaviour::Found;
use crate::behaviour::statements::Edit;
use crate::flow::{Condition, Exit, Kind, Step};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "guard-bypassed",
    severity: Severity::Warning,
    summary: "A check is still there, but there is a new path around it.",
    explanation: "\
Covers a new early return in front of a check that raises, a new condition around it, a new exception to its \
test, and work that moved ahead of it. A new check that raises bypasses nothing.",
    red: "
        #- docs.py
        def read(user, key, cache):
            if key not in user.allowed:
                raise PermissionError
            return cache.load(key)
        #+ docs.py
        def read(user, key, cache):
            if key in cache:
                return cache[key]
            if key not in user.allowed:
                raise PermissionError
            return cache.load(key)",
    green: "
        #- docs.py
        def read(user, key, cache):
            if key not in user.allowed:
                raise PermissionError
            return cache.load(key)
        #+ docs.py
        def read(user, key, cache):
            if key in user.allowed:
                return cache.load(key)
            raise PermissionError",
};

/// A new test on which an old check now depends.
pub(in crate::behaviour) fn in_addition(edit: &Edit, new: usize) -> Option<Found> {
    let head = &edit.steps.new.0[new];
    let (_, check) = edit
        .steps
        .kept()
        .find(|(was, is)| is_check(was) && is.path.conditions().any(|condition| condition.step == new))?;
    newly_conditional(edit, check, head).map(|found| Found { before: Default::default(), ..found })
}

pub(in crate::behaviour) fn newly_conditional(edit: &Edit, check: &Step, head: &Step) -> Option<Found> {
    let steps = &edit.steps.new;
    let taken = check.path.conditions().find(|condition| std::ptr::eq(&steps.0[condition.step], head))?;
    let other_way = Condition { holds: !taken.holds, ..taken };
    let is_checked_there = steps.0.iter().any(|step| {
        step.term.hash == check.term.hash && step.path.conditions().any(|condition| condition == other_way)
    });
    let is_open = head.branches.is_some() && head.guard() != Some((other_way.holds, Exit::Raises)) && !is_checked_there;
    (is_check(check) && is_open && !edit.sides.is_test).then(|| {
        let message =
            format!("{} opens a path around the check {}", edit.sides.is(head.term), edit.sides.is(check.term));
        Found::new(&RULE, message, None, Some(head.term))
    })
}

/// A step that used to come after a check, and no longer does.
pub(in crate::behaviour) fn escaped(edit: &Edit, (was, is): (&Step, &Step), check: &Step) -> Option<Found> {
    let acts = is.term.has_effects()
        || matches!(is.term.kind, Kind::Return | Kind::Update(_))
        || (is.term.kind == Kind::Assign && is.term.parts[0].kind != Kind::Local);
    (check.guard().is_some() && acts && !is_check(is) && !edit.sides.is_test).then(|| {
        Found::new(
            &RULE,
            format!("{} is no longer behind the check {}", edit.sides.is(is.term), edit.sides.was(check.term)),
            Some(was.term),
            Some(is.term),
        )
    })
}

/// A check whose test has a new way to let a case pass.
pub(in crate::behaviour) fn in_edit(edit: &Edit, was: &Step, is: &Step) -> Option<Found> {
    let (old, new, stops_when) = match (was.term.kind, is.guard()) {
        (Kind::Assert, _) => (&was.term.parts[0], &is.term.parts[0], false),
        (_, Some((outcome, _))) if is_check(was) => (was.term, is.term, outcome),
        _ => return None,
    };
    let (test, keeps_sense) = new.unnegated();
    let is_looser = test.kind == Kind::Logical(if stops_when == keeps_sense { Op::And } else { Op::Or });
    let (earlier, later) = (atoms(old), atoms(new));
    let is_old = |atom: &&crate::flow::Term| earlier.iter().any(|other| other.test_key().0 == atom.test_key().0);
    let added = later
        .iter()
        .find(|atom| !is_old(atom))
        .filter(|_| is_looser && later.iter().copied().filter(is_old).count() == earlier.len())?;
    let is_own_clause = test
        .parts
        .iter()
        .any(|part| part.all().any(|inner| std::ptr::eq(inner, *added)) && !atoms(part).iter().any(is_old));
    (is_own_clause && !edit.sides.is_test).then(|| {
        Found::new(
            &RULE,
            format!("{} opens a path around the check {}", edit.sides.is(added), edit.sides.was(old)),
            Some(old),
            Some(added),
        )
    })
}
