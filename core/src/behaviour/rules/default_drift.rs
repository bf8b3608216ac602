//! `default-drift`.

use crate::behaviour::statements::Edit;
use crate::behaviour::{Found, Sides};
use crate::flow::{Kind, Step, Term};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "default-drift",
    severity: Severity::Note,
    summary: "A default or a fallback value changed.",
    explanation: "\
Covers the defaults of parameters and of class fields, and the fallbacks of `.get`, `.pop`, `.setdefault`, \
`getattr`, `getenv`, `next`, `or` and `if x is None`. Callers that relied on the old value change behaviour with \
no edit of their own.",
    red: "
        #- tls.py
        def verifies(options):
            return options.get('verify', True)
        #+ tls.py
        def verifies(options):
            return options.get('verify', False)",
    green: "
        #- tls.py
        def verifies(options):
            return options.get('verify', True)
        #+ tls.py
        VERIFY = True
        def verifies(options):
            return options.get('verify', VERIFY)",
};

/// A function, and how many arguments come before its fallback.
const FALLBACKS: [(&str, usize); 6] =
    [("get", 1), ("pop", 1), ("setdefault", 1), ("getenv", 1), ("next", 1), ("getattr", 2)];
const FALLBACK_KEYWORDS: [&str; 4] = ["default", "default_factory", "fallback", "factory"];

pub(in crate::behaviour) fn between(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let position = match old.kind {
        _ if old.kind != new.kind => return None,
        Kind::Keyword if old.label == new.label && FALLBACK_KEYWORDS.contains(&old.label.as_str()) => 0,
        // A parameter of a nested function.
        Kind::Keyword if old.label == new.label && old.parts.len().max(new.parts.len()) == 2 => {
            return of_parameter(sides, old, new);
        }
        Kind::Conditional if old.parts[0].hash == new.parts[0].hash => {
            let (subject, is_missing) = missing(&old.parts[0])?;
            let (fallback, given) = if is_missing { (1, 2) } else { (2, 1) };
            let is_same_choice = [old, new].iter().all(|term| term.parts[given].hash == subject.hash);
            return is_same_choice
                .then(|| drift(sides, "the fallback", (old, old.parts.get(fallback)), (new, new.parts.get(fallback))));
        }
        Kind::Call => FALLBACKS.iter().find(|(name, _)| *name == old.name())?.1 + 1,
        Kind::Logical(Op::Or)
            if old.parts.len() == new.parts.len()
                && [old, new].iter().all(|term| {
                    term.parts.last().is_some_and(|last| matches!(last.kind, Kind::Literal | Kind::Collection))
                }) =>
        {
            old.parts.len() - 1
        }
        _ => return None,
    };
    let is_same_lookup = [old, new].iter().all(|term| (position..=position + 1).contains(&term.parts.len()))
        && old.parts.iter().zip(&new.parts).take(position).all(|(was, is)| was.hash == is.hash);
    // `None` is what these give anyway, if they are the usual ones.
    let is_spelt_out = matches!(old.name(), "get" | "getenv" | "setdefault")
        && [old, new].iter().all(|call| call.parts.get(position).is_none_or(|it| it.is(Kind::Literal, "None")));
    (is_same_lookup && !is_spelt_out)
        .then(|| drift(sides, "the fallback", (old, old.parts.get(position)), (new, new.parts.get(position))))
}

/// `if size is None: size = 10`.
pub(in crate::behaviour) fn in_edit(edit: &Edit, was: &Step, is: &Step) -> Option<Found> {
    let ([target, old], [same, new]) = (was.term.parts.as_slice(), is.term.parts.as_slice()) else { return None };
    let condition = was.path.conditions().next()?;
    let (subject, is_missing) = missing(edit.steps.old.0[condition.step].term)?;
    let is_filled_in = [was, is].iter().all(|step| step.term.kind == Kind::Assign)
        && [same, subject].iter().all(|term| term.hash == target.hash)
        && is_missing == condition.holds
        && !old.has_effects();
    is_filled_in.then(|| drift(edit.sides, "the fallback", (old, Some(old)), (new, Some(new))))
}

/// What a test asks about, and whether it holds when that is missing.
fn missing(test: &Term) -> Option<(&Term, bool)> {
    let (test, keeps_sense) = test.unnegated();
    match test.kind {
        Kind::Compare(op @ (Op::Is | Op::IsNot)) => Some((&test.parts[0], (op == Op::Is) == keeps_sense)),
        Kind::Local | Kind::Attribute => Some((test, !keeps_sense)),
        _ => None,
    }
}

/// A parameter holds its kind, then its default.
pub(in crate::behaviour) fn of_parameter(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let (was, is) = (old.parts.get(1), new.parts.get(1));
    (was.map(|default| default.hash) != is.map(|default| default.hash))
        .then(|| drift(sides, &format!("the default of `{}`", new.label), (old, was), (new, is)))
}

fn drift(sides: Sides, what: &str, (old, was): (&Term, Option<&Term>), (new, is): (&Term, Option<&Term>)) -> Found {
    let message = match (was, is) {
        (Some(was), Some(is)) => format!("{what} was {} and is now {}", sides.was(was), sides.is(is)),
        (Some(was), None) => format!("{what}, {}, was removed", sides.was(was)),
        (None, _) => format!("{what} is now {}, where there was none", sides.is(is.unwrap_or(new))),
    };
    Found::new(&RULE, message, Some(was.unwrap_or(old)), Some(is.unwrap_or(new)))
}
