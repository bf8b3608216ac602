//! `exception-swallowed`.

use crate::behaviour::Found;
use crate::behaviour::guards::{is_logging, stand_ins};
use crate::behaviour::statements::Edit;
use crate::flow::{Exit, Kind, Step, Term};
use crate::project::known;
use crate::report::{Rule, Severity};
use crate::spelling::lists;

pub static RULE: Rule = Rule {
    id: "exception-swallowed",
    severity: Severity::Warning,
    summary: "An exception that used to reach the caller now stops here.",
    explanation: "\
Covers a new handler that does not raise, a handler that catches more than it did, a handler that lost its \
`raise`, code that moved under such a handler, a new `contextlib.suppress`, and a `return` in `finally`. A new handler \
of one kind of exception that hands it on, or repairs something, is not counted.",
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

/// Whether a handler of a chosen exception does something about it, beyond logging it and making do.
fn handles(head: &Term) -> bool {
    let [caught, variable, block] = head.parts.as_slice() else { return false };
    let is_broad = caught_names(caught).iter().any(|name| matches!(*name, "Exception" | "BaseException"));
    let work: Vec<_> = block.parts.iter().filter(|stmt| !is_logging(stmt)).collect();
    let repairs = |stmt: &&Term| {
        (variable.kind == Kind::Local && stmt.uses(&variable.label) > 0)
            || (stmt.kind == Kind::Assign && stmt.parts.iter().rev().skip(1).any(|target| target.kind != Kind::Local))
    };
    !is_broad && (work.len() > 2 || work.iter().any(repairs))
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
    let mut around = step.path.conditions().filter(|condition| condition.holds && step.branches.is_some());
    let handler = around.find(|condition| edit.steps.new.0[condition.step].term.kind == Kind::Handler);
    if let Some((now, was)) = handler.and_then(|head| Some((head.step, edit.steps.predecessors[head.step]?)))
        && swallows(edit.steps.new.0[now].term)
        && !swallows(edit.steps.old.0[was].term)
    {
        let message = format!(
            "whether {} raises now depends on {}",
            edit.sides.is(edit.steps.new.0[now].term),
            edit.sides.is(step.term)
        );
        return Some(Found::new(&RULE, message, None, Some(step.term)));
    }
    let is_covered = |inner: &Step| {
        inner
            .path
            .conditions()
            .any(|condition| condition.step == new && condition.holds == (step.term.kind == Kind::Binding))
    };
    // `try: ... except E: pass` and `with suppress(E):` stand in for each other.
    let is_rewritten = || {
        let mut removed = edit.steps.removed().map(|old| edit.steps.old.0[old].term);
        let is_tested_for = |old: &Term| {
            step.term.kind == Kind::Handler
                && caught_names(&step.term.parts[0]).iter().all(|name| !name.is_empty() && lists(stand_ins(old), name))
        };
        removed.any(|old| (swallows(old) && catches_all_of(old, step.term)) || is_tested_for(old))
    };
    let covers_old_code = edit.steps.kept().any(|(_, is)| is_covered(is));
    (swallows(step.term) && !handles(step.term) && covers_old_code && !is_rewritten()).then(|| {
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
    (swallows(head.term) && !handles(head.term) && is_guarded).then(|| {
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
    let is_wider = swallows(new) && old.kind == new.kind && catches_all_of(new, old) && !catches_all_of(old, new);
    is_wider.then(|| edit.sides.became(&RULE, old, new))
}

/// Each is a handler or a `suppress`.
fn catches_all_of(head: &Term, other: &Term) -> bool {
    fn names(head: &Term) -> Vec<&str> {
        match head.kind {
            Kind::Handler => caught_names(&head.parts[0]),
            _ => head.parts[0].parts.iter().skip(1).map(Term::name).collect(),
        }
    }
    names(other).into_iter().all(|name| {
        names(head).into_iter().any(|caught| match caught {
            "BaseException" => true,
            "Exception" => !matches!(name, "BaseException" | "KeyboardInterrupt" | "SystemExit"),
            _ => caught == name || known::exception_ancestry(name).any(|ancestor| ancestor == caught),
        })
    })
}

fn caught_names(caught: &Term) -> Vec<&str> {
    match caught.kind {
        Kind::Collection => caught.parts.iter().map(Term::name).collect(),
        Kind::Literal => vec!["BaseException"],
        _ => vec![caught.name()],
    }
}
