//! `default-drift`.

use crate::behaviour::{Found, Sides};
use crate::flow::{Kind, Term};
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "default-drift",
    severity: Severity::Note,
    summary: "A default or a fallback value changed.",
    explanation: "\
Covers the defaults of parameters and of class fields, and the fallbacks of `.get`, `.pop`, `.setdefault`, \
`getattr`, `getenv`, `next` and `or`. Callers that relied on the old value change behaviour with no edit of \
their own.",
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
        Kind::Call => FALLBACKS.iter().find(|(name, _)| *name == old.name())?.1 + 1,
        Kind::Logical(crate::python::Op::Or)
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
    is_same_lookup.then(|| drift(sides, "the fallback", (old, old.parts.get(position)), (new, new.parts.get(position))))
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
