//! `guard-removed`.

use crate::behaviour::Found;
use crate::behaviour::guards::{
    atoms, behind, gives_up, has_stand_in, is_about_platform, is_check, is_logging, only_narrows, stops_when, survives,
};
use crate::behaviour::statements::Edit;
use crate::flow::{Condition, Exit, Kind, Step, Term};
use crate::project::mentions::occurrences;
use crate::python::{Op, Span, is_dunder};
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "guard-removed",
    severity: Severity::Warning,
    summary: "A check that stood in front of other code is gone.",
    explanation: "\
Covers a test whose other branch only raises, skips or gives up, one part of such a test, a comprehension's \
filter, an `assert`, a call of a validator, and a decorator such as `login_required`. A guard that moved into a \
helper counts for as long as the helper is called. A choice between two pieces of work is not a guard.",
    red: "
        #- bank.py
        def withdraw(balance, amount):
            if amount > balance:
                raise ValueError
            return balance - amount
        #+ bank.py
        def withdraw(balance, amount):
            return balance - amount",
    green: "
        #- bank.py
        def withdraw(balance, amount):
            if amount > balance:
                raise ValueError
            return balance - amount
        #+ bank.py
        def withdraw(balance, amount):
            if amount <= balance:
                return balance - amount
            raise ValueError",
};

pub(in crate::behaviour) fn in_removal(edit: &Edit, old: usize) -> Option<Found> {
    let (steps, sides) = (&edit.steps, edit.sides);
    let step = &steps.old.0[old];
    // Whether a step is still there, and no new test has taken this one's place in front of it.
    let is_exposed = |index: usize| {
        let is_old = |test: usize| steps.predecessors[test].is_some() || steps.new.0[test].term.kind == Kind::Handler;
        steps.successors[index].map(|new| {
            steps.new.0[new].path.conditions().all(|it| is_old(it.step) || is_unrelated(edit, it.step, step.term))
        })
    };
    let protects_kept_code = |stops: bool| {
        let protected: Vec<_> = behind(&steps.old, Condition { step: old, holds: !stops }).collect();
        let kept = protected.iter().filter(|(index, _)| is_exposed(*index) == Some(true)).count();
        kept > 0 && 2 * kept >= protected.len()
    };
    // Its `raise` now stands behind another test.
    let is_reworded = || {
        let mut raises =
            step.guard().into_iter().flat_map(|(holds, _)| behind(&steps.old, Condition { step: old, holds }));
        raises.any(|(index, inner)| {
            let test = steps.successors[index].and_then(|new| steps.new.0[new].path.conditions().next());
            inner.term.kind == Kind::Raise && test.is_some_and(|test| steps.predecessors[test.step].is_none())
        })
    };
    // `if n < 0: n = 0`.
    let is_clamp = |then: &Term| {
        matches!(then.parts.as_slice(), [only] if only.kind == Kind::Assign
            && only.parts[0].kind == Kind::Local
            && !only.has_effects()
            && step.term.uses(&only.parts[0].label) > 0
            && edit.new_body.uses(&only.parts[0].label) > 0)
    };
    let is_loop =
        || edit.old_body.all().any(|term| term.kind == Kind::While && std::ptr::eq(&term.parts[0], step.term));
    let is_guard = |then: &Term| {
        (is_check(step) || is_clamp(then) || stops_when(&steps.old, old).is_some_and(protects_kept_code))
            && !is_loop()
            && !has_stand_in(edit, old)
            && !is_reworded()
            && is_still_needed(edit, step.term)
    };
    // A `raise` that went, from under a test that stayed.
    let is_disarmed = || {
        let test = step.path.conditions().next().filter(|test| steps.old.0[test.step].branches.is_some());
        let only_makes_it = |stmt: &Term| {
            stmt.kind == Kind::Effect && step.term.parts.iter().any(|raised| raised.name() == stmt.name())
        };
        step.term.kind == Kind::Raise
            && test.and_then(|test| steps.translated(test)).is_some_and(|test| {
                !matches!(steps.new.0[test.step].guard(), Some((_, Exit::Raises)))
                    && behind(&steps.new, test).all(|(_, inner)| gives_up(inner.term) || only_makes_it(inner.term))
            })
    };
    let message = match (step.term.kind, step.branches) {
        _ if sides.is_test || went_with_its_branch(edit, step) => return None,
        _ if is_disarmed() => format!("the check no longer ends in {}", sides.was(step.term)),
        (_, Some((then, _))) if is_guard(then) => format!("the check {} was removed", sides.was(step.term)),
        (Kind::Assert, _) if !only_narrows(edit, step.term) && is_still_needed(edit, &step.term.parts[0]) => {
            format!("{} was removed", sides.was(step.term))
        }
        (Kind::Effect, _)
            if (is_check(step) || only_raises(edit, step.term))
                && !is_still_called(edit, step.term)
                && has_subject(edit, step.term) =>
        {
            format!("the check {} was removed", sides.was(step.term))
        }
        _ => return None,
    };
    Some(Found::new(&RULE, message, Some(step.term), None))
}

/// Whether a new step reads none of the variables of an old test.
fn is_unrelated(edit: &Edit, new: usize, test: &Term) -> bool {
    let term = edit.steps.new.0[new].term;
    term.kind == Kind::Binding
        || (!term.is(Kind::Other, "case")
            && test.all().all(|part| part.kind != Kind::Local || term.uses(&part.label) == 0))
}

/// Whether a step was inside a branch that is gone whole, with its work or its reason.
fn went_with_its_branch(edit: &Edit, step: &Step) -> bool {
    let steps = &edit.steps;
    step.path.conditions().filter(|condition| steps.successors[condition.step].is_none()).any(|condition| {
        let (head, inside) = (steps.old.0[condition.step].term, || behind(&steps.old, condition));
        let is_work = |inner: &Step| inner.term.kind == Kind::Effect && !is_check(inner) && !is_logging(inner.term);
        is_about_platform(head)
            || (inside().all(|(index, _)| steps.successors[index].is_none())
                && (!has_subject(edit, head)
                    || (steps.old.0[condition.step].guard().is_none() && inside().any(|(_, inner)| is_work(inner)))))
    })
}

/// Whether what a test looked at is still there, and nothing else tests it instead.
fn is_still_needed(edit: &Edit, test: &Term) -> bool {
    has_subject(edit, test) && !survives(edit, test) && !has_moved_to_callers(edit, test)
}

fn has_subject(edit: &Edit, test: &Term) -> bool {
    let origin = edit.new_body.origin;
    let function = edit.sides.comparison.after.env_at(origin.module, origin.span).function();
    let is_there = |local: &Term| {
        edit.new_body.uses(&local.label) > 0
            || function.is_some_and(|function| function.def.params.iter().any(|param| param.name == local.label))
    };
    let mut locals = test.all().filter(|part| part.kind == Kind::Local && !part.label.starts_with('#')).peekable();
    locals.peek().is_none() || locals.any(is_there)
}

/// Whether each caller of a private function now makes the test itself.
fn has_moved_to_callers(edit: &Edit, test: &Term) -> bool {
    let (comparison, origin) = (edit.sides.comparison, edit.new_body.origin);
    let (project, module) = (&comparison.after, comparison.after.module(origin.module));
    let function = project.env_at(origin.module, origin.span).function();
    function.filter(|it| it.def.name.starts_with('_') && !is_dunder(&it.def.name)).is_some_and(|function| {
        let source = comparison.before.module(test.origin.module).source(test.origin.span);
        let mut calls = occurrences(module.text(), &function.def.name)
            .filter(|at| !function.def.span.range().contains(at))
            .peekable();
        calls.peek().is_some()
            && calls.all(|at| {
                let caller = project.env_at(origin.module, Span::new(at, at + 1)).function();
                caller
                    .is_some_and(|caller| module.source(Span::new(caller.def.span.range().start, at)).contains(source))
            })
    })
}

/// A guard that lost one of its parts, or that can now come out only one way.
pub(in crate::behaviour) fn in_edit(edit: &Edit, index: usize, is: &Step) -> Option<Found> {
    let was = &edit.steps.old.0[index];
    let (old, new, stops) = match was.term.kind {
        _ if edit.sides.is_test => return None,
        Kind::Assert if is.term.kind == Kind::Assert => (&was.term.parts[0], &is.term.parts[0], false),
        _ if was.branches.is_none() => return in_expression(edit, was.term, is.term),
        _ => (was.term, is.term, stops_when(&edit.steps.old, index)?),
    };
    let (earlier, later) = (atoms(old), atoms(new));
    let is_among = |atom: &Term, atoms: &[&Term]| atoms.iter().any(|other| other.test_key().0 == atom.test_key().0);
    let lost = earlier
        .iter()
        .find(|atom| !is_among(atom, &later) && !is_about_platform(atom) && is_still_needed(edit, atom))?;
    let is_narrowed = later.len() < earlier.len() && later.iter().all(|atom| is_among(atom, &earlier));
    // Only a reason to stop counts. With one reason fewer to let a case pass, a check is stricter.
    let (test, keeps_sense) = old.unnegated();
    let is_looser = test.kind == Kind::Logical(if stops == keeps_sense { Op::Or } else { Op::And });
    ((is_narrowed && is_looser) || new.kind == Kind::Literal || is_supplanted(edit, old, new))
        .then(|| lost_from(edit, lost, new))
}

/// Whether a test of some parameters gave way to another kind of test, of other parameters only.
fn is_supplanted(edit: &Edit, old: &Term, new: &Term) -> bool {
    let origin = edit.new_body.origin;
    let Some(function) = edit.sides.comparison.after.env_at(origin.module, origin.span).function() else {
        return false;
    };
    let reads_only_its_own = |test: &Term, other: &Term| {
        let is_parameter = |local: &Term| function.def.params.iter().any(|param| param.name == local.label);
        let mut locals = test.all().filter(|part| part.kind == Kind::Local).peekable();
        locals.peek().is_some() && locals.all(|local| is_parameter(local) && other.uses(&local.label) == 0)
    };
    // The same test of another variable mends a slip.
    !old.all().map(|part| part.kind).eq(new.all().map(|part| part.kind))
        && reads_only_its_own(old, new)
        && reads_only_its_own(new, old)
}

/// `a / b if b else 0`, `a and a.b`, or a comprehension's `if`, without its test.
fn in_expression<'t>(edit: &Edit, mut old: &'t Term, mut new: &'t Term) -> Option<Found> {
    while old.kind == new.kind && old.parts.len() == new.parts.len() {
        let mut differing = old.parts.iter().zip(&new.parts).filter(|(was, is)| was.hash != is.hash);
        (old, new) = differing.next().filter(|_| differing.next().is_none())?;
    }
    let guards = |test: &Term| test.all().any(|part| part.kind == Kind::Local && new.uses(&part.label) > 0);
    let lost = match (old.kind, old.parts.as_slice()) {
        (Kind::Conditional, [test, one, other]) => [(one, other), (other, one)]
            .iter()
            .any(|(work, fallback)| work.hash == new.hash && !work.parts.is_empty() && fallback.parts.is_empty())
            .then_some(test),
        (Kind::Logical(Op::And), [test, work]) => (work.hash == new.hash).then_some(test),
        (Kind::Deferred, parts) if old.label == new.label && parts.len() == new.parts.len() + 1 => {
            let filter = parts.iter().find(|part| new.parts.iter().all(|kept| kept.hash != part.hash));
            filter.filter(|part| part.is(Kind::Other, "if")).map(|filter| &filter.parts[0])
        }
        _ => None,
    };
    lost.filter(|test| guards(test) && !survives(edit, test)).map(|test| lost_from(edit, test, new))
}

fn lost_from(edit: &Edit, test: &Term, rest: &Term) -> Found {
    let message = format!("the check {} was removed, which leaves {}", edit.sides.was(test), edit.sides.is(rest));
    Found::new(&RULE, message, Some(test), Some(rest))
}

fn is_still_called(edit: &Edit, call: &Term) -> bool {
    let count = |body: &Term| body.all().filter(|term| term.kind == Kind::Call && term.name() == call.name()).count();
    count(edit.new_body).max(edit.expanded.map_or(0, count)) >= count(edit.old_body)
}

/// Whether a call is of one of the project's functions that can raise and returns nothing.
fn only_raises(edit: &Edit, effect: &Term) -> bool {
    let project = &edit.sides.comparison.before;
    let Some(function) = edit.callee(effect) else { return false };
    let is_guard = |stmt: &crate::python::Stmt| match &stmt.kind {
        crate::python::StmtKind::If { branches, .. } => {
            branches[0].body.iter().any(|inner| matches!(inner.kind, crate::python::StmtKind::Raise { .. }))
        }
        crate::python::StmtKind::Expr(docstring) => docstring.as_str().is_some(),
        kind => matches!(kind, crate::python::StmtKind::Assert { .. }),
    };
    project.module(function.module).body(function.def).iter().all(is_guard)
}
