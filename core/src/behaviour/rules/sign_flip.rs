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
    let is_opposite = old.number().zip(new.number()).is_some_and(|(old, new)| old == -new && old != 0.0);
    let has_one_target = matches!(old.kind, Kind::Update(_)) != matches!(new.kind, Kind::Update(_))
        && old.parts.first().map(|target| target.hash) == new.parts.first().map(|target| target.hash);
    let [was, is] = [old, new].map(|term| {
        let mut terms = Vec::new();
        let is_assignment = term.kind == Kind::Assign && has_one_target;
        summands(term.parts.last().filter(|_| is_assignment).unwrap_or(term), true, &mut terms);
        terms.sort_unstable();
        terms
    });
    let has_other_signs = was != is && was.iter().map(|(hash, _)| hash).eq(is.iter().map(|(hash, _)| hash));
    let times_minus_one = |product: &Term, other: &Term| match product.parts.as_slice() {
        [factors @ .., times, last] if times.kind == Kind::Operator(Op::Mul) && last.is(Kind::Literal, "-1") => {
            let others = if factors.len() == 1 { std::slice::from_ref(other) } else { &other.parts };
            factors.iter().map(|factor| factor.hash).eq(others.iter().map(|factor| factor.hash))
        }
        _ => false,
    };
    (is_opposite || has_other_signs || times_minus_one(old, new) || times_minus_one(new, old))
        .then(|| sides.became(&RULE, old, new))
}

/// The hash of each thing that is added up, and whether it counts as positive.
fn summands(term: &Term, is_positive: bool, found: &mut Vec<(u64, bool)>) {
    match term.kind {
        Kind::Unary(op @ (Op::Add | Op::Sub)) => summands(&term.parts[0], is_positive == (op == Op::Add), found),
        Kind::Update(op @ (Op::Add | Op::Sub)) => {
            found.push((term.parts[0].hash, true));
            summands(&term.parts[1], op == Op::Add, found);
        }
        Kind::Binary if matches!(term.parts[1].kind, Kind::Operator(Op::Add | Op::Sub)) => {
            summands(&term.parts[0], is_positive, found);
            for pair in term.parts[1..].chunks(2) {
                summands(&pair[1], is_positive == (pair[0].kind == Kind::Operator(Op::Add)), found);
            }
        }
        _ => found.push((term.hash, is_positive)),
    }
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
