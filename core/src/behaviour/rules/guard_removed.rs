//! `guard-removed`.

use crate::behaviour::Found;
use crate::behaviour::statements::Edit;
use crate::flow::{Condition, Exit, Kind, Step, Term};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "guard-removed",
    severity: Severity::Warning,
    summary: "A check that stood in front of other code is gone.",
    explanation: "\
Covers a test in front of a `raise` or an early exit, a condition around code that still runs, one part of such \
a condition, an `assert`, a call of a validator, and a decorator such as `login_required`. A guard that moved \
into a helper counts for as long as the helper is called.",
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

const CHECKING_WORDS: [&str; 13] = [
    "check",
    "validate",
    "require",
    "ensure",
    "verify",
    "assert",
    "authori",
    "authenticat",
    "permission",
    "raise_for",
    "guard",
    "protect",
    "full_clean",
];

pub(in crate::behaviour) fn names_a_check(name: &str) -> bool {
    CHECKING_WORDS.iter().any(|word| name.contains(word))
}

/// Whether a step's purpose is to stop the function when something is wrong.
pub(in crate::behaviour) fn is_check(step: &Step) -> bool {
    matches!(step.guard(), Some((_, Exit::Raises)))
        || step.term.kind == Kind::Assert
        || (step.term.kind == Kind::Effect && names_a_check(step.term.name()))
}

pub(in crate::behaviour) fn in_removal(edit: &Edit, old: usize) -> Option<Found> {
    let (steps, sides) = (&edit.steps, edit.sides);
    let step = &steps.old.0[old];
    let protects_kept_code =
        || steps.kept().any(|(was, _)| was.path.conditions().any(|condition| condition.step == old));
    let is_loop =
        || edit.old_body.all().any(|term| term.kind == Kind::While && std::ptr::eq(&term.parts[0], step.term));
    // A `raise` that went, from under a test that stayed.
    let is_disarmed = || {
        step.term.kind == Kind::Raise
            && step.path.conditions().next().is_some_and(|Condition { step: test, .. }| {
                steps.old.0[test].branches.is_some()
                    && steps.successors[test]
                        .is_some_and(|new| !matches!(steps.new.0[new].guard(), Some((_, Exit::Raises))))
            })
    };
    let message = match step.term.kind {
        _ if sides.is_test => return None,
        _ if is_disarmed() => format!("the check no longer ends in {}", sides.was(step.term)),
        _ if step.branches.is_some()
            && (is_loop() || !(is_check(step) || protects_kept_code()) || survives(edit, step.term)) =>
        {
            return None;
        }
        _ if step.branches.is_some() => format!("the check {} was removed", sides.was(step.term)),
        Kind::Assert if !survives(edit, &step.term.parts[0]) => format!("{} was removed", sides.was(step.term)),
        Kind::Effect if (is_check(step) || only_raises(edit, step.term)) && !is_still_called(edit, step.term) => {
            format!("the check {} was removed", sides.was(step.term))
        }
        _ => return None,
    };
    Some(Found::new(&RULE, message, Some(step.term), None))
}

/// A test that lost one of its parts, or that can now come out only one way.
pub(in crate::behaviour) fn in_edit(edit: &Edit, was: &Step, is: &Step) -> Option<Found> {
    let (old, new) = match was.term.kind {
        _ if edit.sides.is_test => return None,
        Kind::Assert => (&was.term.parts[0], &is.term.parts[0]),
        _ => was.branches.map(|_| (was.term, is.term))?,
    };
    let (earlier, later) = (atoms(old), atoms(new));
    let is_among = |atom: &Term, atoms: &[&Term]| atoms.iter().any(|other| other.test_key().0 == atom.test_key().0);
    let lost = earlier.iter().find(|atom| !is_among(atom, &later) && !survives(edit, atom))?;
    let is_narrowed = later.len() < earlier.len() && later.iter().all(|atom| is_among(atom, &earlier));
    // With one reason fewer to let a case pass, a check is stricter and not weaker.
    let is_stricter = matches!((was.guard(), old.kind), (Some((true, Exit::Raises)), Kind::Logical(Op::And)))
        || (was.term.kind == Kind::Assert && old.kind == Kind::Logical(Op::Or));
    let is_fixed = new.kind == Kind::Literal;
    ((is_narrowed && !is_stricter) || is_fixed).then(|| {
        Found::new(
            &RULE,
            format!("the check {} was removed from the condition", edit.sides.was(lost)),
            Some(lost),
            Some(new),
        )
    })
}

/// The tests that `and`, `or` and `not` combine.
pub(in crate::behaviour) fn atoms(test: &Term) -> Vec<&Term> {
    match test.unnegated().0 {
        logical @ Term { kind: Kind::Logical(_), .. } => logical.parts.iter().flat_map(atoms).collect(),
        atom => vec![atom],
    }
}

/// Whether each part of a test is still tested in code that is new, in whatever form and with whatever variables.
fn survives(edit: &Edit, test: &Term) -> bool {
    let steps = &edit.steps;
    let rewritten =
        steps.added().chain(steps.edited.iter().filter_map(|&old| steps.successors[old])).map(|new| &steps.new.0[new]);
    let mut tests = Vec::new();
    for step in rewritten {
        tests.extend(step.branches.map(|_| step.term));
        tests.extend(step.term.all().flat_map(tests_in));
    }
    let has_more = |atom: &Term| {
        let count = |body: &Term| {
            body.all().flat_map(tests_in).flat_map(atoms).filter(|other| gist(other) == gist(atom)).count()
        };
        edit.expanded.is_some_and(|expanded| count(expanded) >= count(edit.old_body))
    };
    let others: Vec<_> = tests.into_iter().flat_map(atoms).collect();
    let is_same = |atom: &Term, other: &Term| {
        gist(atom) == gist(other)
            && (atom.all().filter(|part| part.kind == Kind::Local).all(|local| other.uses(&local.label) > 0)
                || other.all().any(|part| part.label.starts_with('#')))
    };
    atoms(test).into_iter().all(|atom| others.iter().any(|other| is_same(atom, other)) || has_more(atom))
}

fn tests_in(term: &Term) -> Vec<&Term> {
    match term.kind {
        Kind::If => term.parts.iter().filter(|part| part.kind != Kind::Block).collect(),
        Kind::Conditional | Kind::Assert => vec![&term.parts[0]],
        Kind::Other if term.label == "if" => vec![&term.parts[0]],
        Kind::Logical(_) | Kind::Compare(_) => vec![term],
        _ => Vec::new(),
    }
}

/// A test without its variables and its sense.
fn gist(test: &Term) -> Vec<&str> {
    let mut labels: Vec<_> = test
        .all()
        .filter(|part| part.kind != Kind::Local)
        .map(|part| match part.kind {
            Kind::Compare(Op::Eq | Op::NotEq | Op::Is | Op::IsNot) => "==",
            Kind::Compare(Op::In | Op::NotIn) => "in",
            Kind::Compare(_) => "<",
            _ => part.label.as_str(),
        })
        .collect();
    labels.sort_unstable();
    labels
}

fn is_still_called(edit: &Edit, call: &Term) -> bool {
    let count = |body: &Term| body.all().filter(|term| term.kind == Kind::Call && term.name() == call.name()).count();
    count(edit.new_body).max(edit.expanded.map_or(0, count)) >= count(edit.old_body)
}

/// Whether a call is of one of the project's functions that can raise and returns nothing.
fn only_raises(edit: &Edit, effect: &Term) -> bool {
    let (project, name) = (&edit.sides.comparison.before, effect.name());
    let definitions = project
        .env_at(effect.origin.module, effect.origin.span)
        .function()
        .and_then(|function| function.owner)
        .map(|class| project.instance_member(class, name));
    let member = definitions
        .filter(crate::project::Member::exists)
        .unwrap_or_else(|| project.global(effect.origin.module, name, u32::MAX));
    let crate::project::Value::Function(function) = project.value_of(member) else { return false };
    let is_guard = |stmt: &crate::python::Stmt| match &stmt.kind {
        crate::python::StmtKind::If { branches, .. } => {
            branches[0].body.iter().any(|inner| matches!(inner.kind, crate::python::StmtKind::Raise { .. }))
        }
        crate::python::StmtKind::Expr(docstring) => docstring.as_str().is_some(),
        kind => matches!(kind, crate::python::StmtKind::Assert { .. }),
    };
    project.module(function.module).body(function.def).iter().all(is_guard)
}
