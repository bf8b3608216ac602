//! `exception-swallowed`.

use crate::behaviour::Found;
use crate::behaviour::statements::Edit;
use crate::flow::{Exit, Kind, Step, Term};
use crate::project::known;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "exception-swallowed",
    severity: Severity::Warning,
    summary: "An exception that used to reach the caller now stops here.",
    explanation: "\
Covers a new handler that does not raise, a handler that catches more than it did, a handler that lost its \
`raise`, code that moved under such a handler, a new `contextlib.suppress`, and a `return` in `finally`.",
    red: "
        #- save.py
        def save(path, text):
            path.write_text(text)
        #+ save.py
        def save(path, text):
            try:
                path.write_text(text)
            except OSError:
                pass",
    green: "
        #- save.py
        def save(path, text):
            path.write_text(text)
        #+ save.py
        def save(path, text):
            # The caller handles OSError.
            path.write_text(text)",
};

pub(in crate::behaviour) fn swallows(head: &Term) -> bool {
    match head.kind {
        Kind::Handler => head.parts[2].exit() != Some(Exit::Raises),
        kind => kind == Kind::Binding && head.parts[0].name() == "suppress",
    }
}

/// A new handler around code that was there before.
pub(in crate::behaviour) fn in_addition(edit: &Edit, new: usize) -> Option<Found> {
    let step = &edit.steps.new.0[new];
    let is_in_finally = || {
        edit.new_body
            .all()
            .filter(|term| term.kind == Kind::Try)
            .filter_map(|term| term.parts.last())
            .any(|finally| finally.all().any(|inner| std::ptr::eq(inner, step.term)))
    };
    if step.term.kind == Kind::Return && is_in_finally() {
        return Some(Found::new(&RULE, "a `return` in `finally` discards any exception", None, Some(step.term)));
    }
    let is_covered = |inner: &Step| {
        inner
            .path
            .conditions()
            .any(|condition| condition.step == new && condition.holds == (step.term.kind == Kind::Binding))
    };
    // `try: ... except E: pass` and `with suppress(E):` stand in for each other.
    let caught = |head: &Term| {
        if head.kind == Kind::Handler {
            caught_names(&head.parts[0]).join(" ")
        } else {
            head.parts[0].parts.iter().skip(1).map(Term::name).collect::<Vec<_>>().join(" ")
        }
    };
    let is_rewritten = || {
        edit.steps
            .removed()
            .map(|old| edit.steps.old.0[old].term)
            .any(|old| swallows(old) && caught(old) == caught(step.term))
    };
    let covers_old_code = edit.steps.kept().any(|(_, is)| is_covered(is));
    (swallows(step.term) && covers_old_code && !is_rewritten()).then(|| {
        Found::new(
            &RULE,
            format!("{} now swallows what used to reach the caller", edit.sides.is(step.term)),
            None,
            Some(step.term),
        )
    })
}

pub(in crate::behaviour) fn newly_covered(edit: &Edit, step: &Step, head: &Step) -> Option<Found> {
    let is_guarded = step.path.conditions().any(|condition| {
        std::ptr::eq(&edit.steps.new.0[condition.step], head) && condition.holds == (head.term.kind == Kind::Binding)
    });
    (swallows(head.term) && is_guarded).then(|| {
        Found::new(
            &RULE,
            format!("{} now swallows what {} raises", edit.sides.is(head.term), edit.sides.is(step.term)),
            None,
            Some(step.term),
        )
    })
}

/// A `raise` that went from a handler that stayed.
pub(in crate::behaviour) fn in_removal(edit: &Edit, step: &Step) -> Option<Found> {
    let steps = &edit.steps;
    let handler = step
        .path
        .conditions()
        .filter(|condition| condition.holds)
        .find(|condition| steps.old.0[condition.step].term.kind == Kind::Handler)?;
    let now = steps.new.0[steps.successors[handler.step]?].term;
    (step.term.kind == Kind::Raise && swallows(now)).then(|| {
        Found::new(
            &RULE,
            format!("{} no longer ends in {}", edit.sides.is(now), edit.sides.was(step.term)),
            Some(step.term),
            Some(now),
        )
    })
}

/// A handler that catches more than it did.
pub(in crate::behaviour) fn in_edit(edit: &Edit, old: &Term, new: &Term) -> Option<Found> {
    let names = |head| match head {
        &Term { kind: Kind::Handler, .. } => caught_names(&head.parts[0]),
        _ => head.parts[0].parts.iter().skip(1).map(Term::name).collect(),
    };
    if !swallows(new) || old.kind != new.kind {
        return None;
    }
    let (earlier, later) = (names(old), names(new));
    let is_caught_by = |name: &str, names: &[&str]| {
        names.iter().any(|other| {
            *other == "BaseException"
                || (*other == "Exception" && !matches!(name, "BaseException" | "KeyboardInterrupt" | "SystemExit"))
                || known::exception_ancestry(name).any(|ancestor| ancestor == *other)
        })
    };
    let is_wider =
        earlier.iter().all(|name| is_caught_by(name, &later)) && !later.iter().all(|name| is_caught_by(name, &earlier));
    is_wider.then(|| edit.sides.became(&RULE, old, new))
}

fn caught_names(caught: &Term) -> Vec<&str> {
    match caught.kind {
        Kind::Collection => caught.parts.iter().map(Term::name).collect(),
        Kind::Literal => vec!["BaseException"],
        _ => vec![caught.name()],
    }
}
