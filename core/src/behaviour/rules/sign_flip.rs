//! `sign-flip`.

use crate::behaviour::{Found, Sides};
use crate::flow::{Kind, Term};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "sign-flip",
    severity: Severity::Note,
    summary: "A value now has the opposite sign.",
    explanation: "\
A minus sign came or went, `+` and `-` changed places, or the operands of a subtraction did.",
    red: "
        #- pnl.py
        def profit(bought, sold):
            return sold - bought
        #+ pnl.py
        def profit(bought, sold):
            return bought - sold",
    green: "
        #- pnl.py
        def profit(bought, sold):
            return sold - bought
        #+ pnl.py
        def profit(bought, sold):
            return (sold) - (bought)",
};

pub(in crate::behaviour) fn between(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let negates = |outer: &Term, inner: &Term| {
        outer.kind == Kind::Unary(Op::Sub)
            && (outer.parts[0].hash == inner.hash
                || (inner.kind == Kind::Unary(Op::Add) && outer.parts[0].hash == inner.parts[0].hash))
    };
    let is_reversed = matches!((old.parts.as_slice(), new.parts.as_slice()), ([a, minus, b], [c, same, d])
        if minus.kind == Kind::Operator(Op::Sub) && same.kind == minus.kind && a.hash == d.hash && b.hash == c.hash);
    let is_opposite = old.number().zip(new.number()).is_some_and(|(old, new)| old == -new && old != 0.0);
    let has_other_sign = std::ptr::eq(for_operators(old.kind, new.kind), &RULE) || sum_with_other_sign(old, new);
    (negates(old, new) || negates(new, old) || is_reversed || is_opposite || has_other_sign)
        .then(|| sides.became(&RULE, old, new))
}

/// `1 + x` is kept as `x + 1`, so beside `1 - x` its operands are the other way round.
fn sum_with_other_sign(old: &Term, new: &Term) -> bool {
    matches!((old.parts.as_slice(), new.parts.as_slice()), ([a, was, b, ..], [c, is, d, ..])
        if old.kind == Kind::Binary && a.hash == d.hash && b.hash == c.hash && std::ptr::eq(for_operators(was.kind, is.kind), &RULE))
}

/// The rule for one operator taking the place of another.
pub(in crate::behaviour) fn for_operators(old: Kind, new: Kind) -> &'static Rule {
    match (old, new) {
        (Kind::Operator(Op::Add), Kind::Operator(Op::Sub)) | (Kind::Operator(Op::Sub), Kind::Operator(Op::Add)) => {
            &RULE
        }
        (Kind::Update(Op::Add), Kind::Update(Op::Sub)) | (Kind::Update(Op::Sub), Kind::Update(Op::Add)) => &RULE,
        _ => &super::operator_change::RULE,
    }
}
