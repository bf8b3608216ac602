//! `operator-change`.

use crate::behaviour::{Found, Sides};
use crate::flow::{Kind, Term};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "operator-change",
    severity: Severity::Note,
    summary: "An operator changed, or a condition was inverted.",
    explanation: "\
Also reported: operands that changed places, a `not` that came or went, `break` for `continue`, and a function \
swapped for its opposite, such as `min` for `max`. A mirrored comparison (`a < b` for `b > a`) is silent.",
    red: "
        #- ship.py
        def is_free(total):
            return total >= 50
        #+ ship.py
        def is_free(total):
            return total > 50",
    green: "
        #- ship.py
        def is_free(total):
            return total >= 50
        #+ ship.py
        def is_free(total):
            return 50 <= total",
};

const OPPOSITES: [[&str; 2]; 8] = [
    ["min", "max"],
    ["any", "all"],
    ["floor", "ceil"],
    ["startswith", "endswith"],
    ["lower", "upper"],
    ["lstrip", "rstrip"],
    ["find", "rfind"],
    ["split", "rsplit"],
];

pub(in crate::behaviour) fn between(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let operands = |term: &Term| {
        let mut hashes: Vec<_> =
            term.parts.iter().filter(|part| !matches!(part.kind, Kind::Operator(_))).map(|part| part.hash).collect();
        hashes.sort_unstable();
        hashes
    };
    let wraps = |outer: &Term, inner: &Term| {
        matches!(outer.kind, Kind::Unary(Op::Not | Op::Invert)) && outer.parts[0].hash == inner.hash
    };
    let is_operation =
        |term: &Term| matches!(term.kind, Kind::Binary | Kind::Compare(_) | Kind::Logical(_) | Kind::Unary(_));
    let is_changed = match (old.kind, new.kind) {
        _ if wraps(old, new) || wraps(new, old) => true,
        // Mirrored, but its two calls now run in the other order.
        (Kind::Compare(Op::Gt), Kind::Compare(Op::Lt))
        | (Kind::Compare(Op::Lt), Kind::Compare(Op::Gt))
        | (Kind::Compare(Op::GtEq), Kind::Compare(Op::LtEq))
        | (Kind::Compare(Op::LtEq), Kind::Compare(Op::GtEq))
            if old.parts[0].hash == new.parts[1].hash && old.parts[1].hash == new.parts[0].hash =>
        {
            return Some(sides.became(&super::behaviour_changed::RULE, old, new));
        }
        (Kind::Break, Kind::Continue) | (Kind::Continue, Kind::Break) => true,
        (Kind::Update(_), Kind::Update(_) | Kind::Assign) | (Kind::Assign, Kind::Update(_)) => {
            old.kind != new.kind && operands(old) == operands(new)
        }
        (Kind::Global | Kind::Attribute, _) => {
            OPPOSITES
                .iter()
                .any(|pair| old.name() != new.name() && pair.contains(&old.name()) && pair.contains(&new.name()))
                && operands(old) == operands(new)
        }
        (Kind::Conditional, Kind::Conditional) => operands(old) == operands(new),
        // Another operator may also group the same operands in another way.
        _ if is_operation(old) && is_operation(new) => {
            operands(old) == operands(new) || (leaves(old) == leaves(new) && !differs_inside(old, new))
        }
        _ => false,
    };
    is_changed.then(|| sides.became(&RULE, old, new))
}

/// Whether the two have one shape, so that the difference can be narrowed further.
fn differs_inside(old: &Term, new: &Term) -> bool {
    old.kind == new.kind
        && old.parts.len() == new.parts.len()
        && old.parts.iter().zip(&new.parts).filter(|(was, is)| was.hash != is.hash).count() == 1
}

fn leaves(term: &Term) -> Vec<&str> {
    let mut labels: Vec<_> = term.all().map(|part| part.label.as_str()).filter(|label| !label.is_empty()).collect();
    labels.sort_unstable();
    labels
}

pub(in crate::behaviour) fn inverted(sides: Sides, old: &Term, new: &Term) -> Found {
    let mut found = sides.became(&RULE, old, new);
    if sides.was(old) == sides.is(new) {
        found.message = format!("the branches of {} changed places", sides.is(new));
    }
    found
}
