//! `operation-dropped`.

use crate::behaviour::statements::Edit;
use crate::behaviour::{Found, Sides};
use crate::flow::{Kind, Step, Term};
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "operation-dropped",
    severity: Severity::Note,
    summary: "A rewrite lost a call, a write or a step of a chain.",
    explanation: "\
Reported when the function makes the call, or writes to the attribute or item, fewer times than it did. Also \
covers a lost decorator, `with` block or `await`, and an import that was there for its effects. Moving an \
operation into a helper that is called is silent.",
    red: "
        #- names.py
        def clean(name):
            return name.strip().lower()
        #+ names.py
        def clean(name):
            return name.lower()",
    green: "
        #- names.py
        def clean(name):
            return name.strip().lower()
        #+ names.py
        def clean(name):
            bare = name.strip()
            return bare.lower()",
};

/// With these, a loop fills what a comprehension can build.
const FILLERS: [&str; 3] = ["append", "add", "extend"];

/// `a.strip().lower()` to `a.lower()`, `round(x)` to `x`, or a sum that lost a term.
pub(in crate::behaviour) fn from_chain(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let is_step = matches!(old.kind, Kind::Call | Kind::Binary | Kind::Subscript | Kind::Logical(_))
        || old.is(Kind::Other, "await");
    let lost_terms = || {
        old.kind == Kind::Binary
            && new.kind == Kind::Binary
            && new.parts.len() < old.parts.len()
            && new.parts.iter().all(|is| old.parts.iter().any(|was| was.hash == is.hash))
    };
    // The receiver of a method, or an argument, takes the place of the call.
    let is_unwrapped = || old.all().skip(1).any(|inner| inner.hash == new.hash && new.kind != Kind::Literal);
    let is_shortened = || matches!((old.parts.first(), new.parts.first()), (Some(was), Some(is)) if old.kind == Kind::Call && new.kind == Kind::Call && was.name() != is.name() && old.all().skip(1).any(|inner| inner.hash == new.hash));
    (is_step && !sides.is_test && (is_unwrapped() || lost_terms() || is_shortened()))
        .then(|| sides.became(&RULE, old, new))
}

/// A term with effects that gave way to something else. `confirm` checks that they are really lost.
pub(in crate::behaviour) fn of(sides: Sides, old: &Term, new: Option<&Term>) -> Found {
    match new {
        Some(new) => sides.became(&RULE, old, new),
        None => Found::new(&RULE, format!("{} was dropped", sides.was(old)), Some(old), None),
    }
}

/// Takes the rule back if all that the old term did is still done somewhere in the body.
pub(in crate::behaviour) fn confirm(edit: &Edit, found: &mut Found) {
    let Some(old) = edit
        .old_body
        .all()
        .find(|term| Some(term.origin) == found.before.exact)
        .filter(|_| std::ptr::eq(found.rule, &RULE))
    else {
        return;
    };
    if edit.sides.is_test
        || (old.has_effects() && !matches!(old.kind, Kind::Binary | Kind::Subscript) && !loses_an_operation(edit, old))
    {
        found.rule = &super::behaviour_changed::RULE;
    }
}

pub(in crate::behaviour) fn in_removal(edit: &Edit, step: &Step) -> Option<Found> {
    (!edit.sides.is_test && step.term.kind != Kind::Handler && loses_an_operation(edit, step.term))
        .then(|| of(edit.sides, step.term, None))
}

fn loses_an_operation(edit: &Edit, old: &Term) -> bool {
    let count = |body: &Term, wanted: (Kind, &str)| body.all().filter(|term| operation(term) == Some(wanted)).count();
    let comprehensions = |body: &Term| {
        body.all()
            .filter(|term| {
                term.kind == Kind::Deferred
                    || term.kind == Kind::Call && matches!(term.name(), "sum" | "join" | "list" | "any" | "all")
            })
            .count()
    };
    let is_rebuilt = |term: &Term| {
        let filled = match term.kind {
            Kind::Call if FILLERS.contains(&term.name()) => term.parts[0].parts.first(),
            Kind::Assign if term.parts[0].kind == Kind::Subscript => term.parts[0].parts.first(),
            Kind::Update(_) => term.parts.first(),
            _ => None,
        };
        let is_built_here = |local: &Term| {
            edit.old_body.all().any(|stmt| stmt.kind == Kind::Assign && stmt.parts[0].hash == local.hash)
        };
        filled.is_some_and(|local| local.kind == Kind::Local && is_built_here(local))
            && comprehensions(edit.new_body) > comprehensions(edit.old_body)
    };
    old.all().filter(|term| !is_rebuilt(term)).filter_map(operation).any(|wanted| {
        let remaining = count(edit.new_body, wanted).max(edit.expanded.map_or(0, |body| count(body, wanted)));
        // What several branches each did may now be done once.
        let needed = if edit
            .steps
            .old
            .0
            .iter()
            .filter(|step| step.term.kind != Kind::Handler && count(step.term, wanted) > 0)
            .all(|step| step.path.conditions().next().is_some())
            && edit.steps.added().any(|new| count(edit.steps.new.0[new].term, wanted) > 0)
        {
            1
        } else {
            count(edit.old_body, wanted)
        };
        remaining < needed
    })
}

/// What a term does, if it is a call or a write, and to what.
fn operation(term: &Term) -> Option<(Kind, &str)> {
    let target = || {
        let is_step = |local: &Term| term.kind != Kind::Assign || (term.uses(&local.label) > 1 && !term.has_effects());
        term.parts.first().filter(|target| target.kind != Kind::Local || is_step(target))
    };
    match term.kind {
        Kind::Call if term.has_effects() => Some((Kind::Call, term.name())),
        Kind::Assign | Kind::Update(_) => target().map(|target| {
            (Kind::Assign, if target.kind == Kind::Subscript { target.parts[0].name() } else { target.name() })
        }),
        Kind::Binding if term.label.ends_with("with") => Some((Kind::With, term.parts[0].name())),
        Kind::Statement | Kind::Other if matches!(term.label.as_str(), "del" | "await" | "yield" | "yield from") => {
            Some((term.kind, term.label.as_str()))
        }
        _ => None,
    }
}
