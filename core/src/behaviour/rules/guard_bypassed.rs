//! `guard-bypassed`.

use crate::behaviour::Found;
use crate::behaviour::guards::{atoms, behind, is_about_access, is_check, is_logging, only_narrows, stops_when};
use crate::behaviour::statements::Edit;
use crate::flow::{Condition, Kind, Step, Term};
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
    let (steps, head) = (&edit.steps.new, &edit.steps.new.0[new]);
    let depends_on_it = |step: &Step| step.path.conditions().any(|condition| condition.step == new);
    let mut checks = edit.steps.kept().filter(|(was, is)| is_check(was) && depends_on_it(is));
    checks.find_map(|(_, check)| newly_conditional(edit, check, head)).or_else(|| {
        // A guard that only gives up is bypassed if the new branch does the very work that it protects.
        let early = Condition { step: new, holds: head.guard().filter(|_| !edit.sides.is_test)?.0 };
        let (test, check) = behind(steps, Condition { holds: !early.holds, ..early })
            .find(|(index, step)| step.branches.is_some() && edit.steps.predecessors[*index].is_some())?;
        let mut protected = behind(steps, Condition { step: test, holds: !stops_when(steps, test)? });
        let is_repeated = |work: &Term| behind(steps, early).any(|(_, step)| step.term.hash == work.hash);
        protected
            .any(|(_, work)| work.term.has_effects() && !is_logging(work.term) && is_repeated(work.term))
            .then(|| opens_a_path(edit, head, check))
    })
}

fn opens_a_path(edit: &Edit, head: &Step, check: &Step) -> Found {
    let message = format!("{} opens a path around the check {}", edit.sides.is(head.term), edit.sides.is(check.term));
    Found::new(&RULE, message, None, Some(head.term))
}

pub(in crate::behaviour) fn newly_conditional(edit: &Edit, check: &Step, head: &Step) -> Option<Found> {
    let steps = &edit.steps.new;
    let taken = check.path.conditions().find(|condition| std::ptr::eq(&steps.0[condition.step], head))?;
    let other_way = Condition { holds: !taken.holds, ..taken };
    let is_checked_there = steps.0.iter().any(|step| {
        step.term.hash == check.term.hash && step.path.conditions().any(|condition| condition == other_way)
    });
    let turns_away = is_check(head) && head.guard().is_some_and(|(outcome, _)| outcome == other_way.holds);
    let is_open = head.branches.is_some() && !turns_away && !is_checked_there;
    // A check of a result is not needed on a path that never makes that result.
    let is_made_later = |local: &Term| {
        behind(steps, taken).any(|(_, step)| {
            step.term.kind == Kind::Assign
                && step.term.has_effects()
                && step.term.uses(&local.label) == 1
                && step.term.parts[0].hash == local.hash
        })
    };
    let mut subjects = check.term.all().filter(|part| part.kind == Kind::Local).peekable();
    let checks_a_result = subjects.peek().is_some() && subjects.all(is_made_later) && !is_about_access(check.term);
    let is_needed = is_check(check) && !checks_a_result && !only_narrows(edit, check.term);
    (is_needed && is_open && head.term.kind != Kind::Literal && !edit.sides.is_test)
        .then(|| opens_a_path(edit, head, check))
}

/// A step that used to come after a check, and no longer does.
pub(in crate::behaviour) fn escaped(edit: &Edit, (was, is): (&Step, &Step), check: &Step) -> Option<Found> {
    let acts = (is.term.has_effects() && is.branches.is_none())
        || matches!(is.term.kind, Kind::Return | Kind::Update(_))
        || (is.term.kind == Kind::Assign && is.term.parts[0].kind != Kind::Local);
    (is_check(check) && acts && !is_check(is) && !is_logging(is.term) && !edit.sides.is_test).then(|| {
        Found::new(
            &RULE,
            format!("{} is no longer behind the check {}", edit.sides.is(is.term), edit.sides.was(check.term)),
            Some(was.term),
            Some(is.term),
        )
    })
}

/// A check whose test has a new way to let a case pass.
pub(in crate::behaviour) fn in_edit(edit: &Edit, was: &Step, index: usize) -> Option<Found> {
    let is = &edit.steps.new.0[index];
    let (old, new, stops) = match (was.term.kind, is.guard()) {
        (Kind::Assert, _) if is.term.kind == Kind::Assert => (&was.term.parts[0], &is.term.parts[0], false),
        (_, Some((outcome, _))) if is_check(was) => (was.term, is.term, outcome),
        _ if is_about_access(was.term) => (was.term, is.term, stops_when(&edit.steps.new, index)?),
        _ => return None,
    };
    let (test, keeps_sense) = new.unnegated();
    let is_looser = test.kind == Kind::Logical(if stops == keeps_sense { Op::And } else { Op::Or });
    let (earlier, later) = (atoms(old), atoms(new));
    let is_old = |atom: &&Term| earlier.iter().any(|other| other.test_key().0 == atom.test_key().0);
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
