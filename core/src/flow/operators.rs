//! One form for each way of writing an operation.

use super::{Kind, Origin, Term, order};
use crate::python::Op;

pub fn unary(op: Op, operand: Term, origin: Origin) -> Term {
    match (op, operand.kind) {
        (Op::Sub, Kind::Literal) if operand.number().is_some() && operand.label != "0" => Term::leaf(
            Kind::Literal,
            operand.label.strip_prefix('-').map_or_else(|| format!("-{}", operand.label), str::to_owned),
            origin,
        ),
        (Op::Not, Kind::Compare(op @ (Op::In | Op::NotIn | Op::Is | Op::IsNot | Op::Eq | Op::NotEq))) => {
            Term { kind: Kind::Compare(opposite(op)), origin, ..operand }
        }
        _ => Term::of(Kind::Unary(op), vec![operand], origin),
    }
}

/// The comparison that holds when this one does not, for values that are ordered.
pub fn opposite(op: Op) -> Op {
    let pairs = [
        (Op::Eq, Op::NotEq),
        (Op::Is, Op::IsNot),
        (Op::In, Op::NotIn),
        (Op::Lt, Op::GtEq),
        (Op::Gt, Op::LtEq),
        (Op::And, Op::Or),
    ];
    pairs
        .iter()
        .find_map(|&(one, other)| [(one, other), (other, one)].into_iter().find(|(from, _)| *from == op))
        .map_or(op, |(_, to)| to)
}

pub fn binary(first: Term, rest: Vec<(Op, Term)>, origin: Origin) -> Term {
    let precedence = rest[0].0.precedence();
    let continues = first.kind == Kind::Binary
        && matches!(first.parts[1].kind, Kind::Operator(op) if op.precedence() == precedence && op != Op::Pow);
    let mut parts = if continues { first.parts } else { vec![first] };
    for (op, operand) in rest {
        match parts.as_slice() {
            [left] if let Some(value) = folded(left, op, &operand) => {
                parts = vec![Term::leaf(Kind::Literal, value.to_string(), origin)]
            }
            _ => parts.extend([Term::of(Kind::Operator(op), Vec::new(), origin), operand]),
        }
    }
    match parts.as_mut_slice() {
        [_] => return parts.remove(0),
        [left, Term { kind: Kind::Operator(Op::Add | Op::Mul), .. }, right, ..]
            if left.number().is_some() && right.number().is_none() =>
        {
            std::mem::swap(left, right)
        }
        _ => {}
    }
    Term::of(Kind::Binary, parts, origin)
}

fn folded(left: &Term, op: Op, right: &Term) -> Option<i128> {
    let integer = |term: &Term| term.label.parse::<i128>().ok().filter(|_| term.kind == Kind::Literal);
    let (left, right) = (integer(left)?, integer(right)?);
    match op {
        Op::Add => left.checked_add(right),
        Op::Sub => left.checked_sub(right),
        Op::Mul => left.checked_mul(right),
        Op::Pow => left.checked_pow(right.try_into().ok()?),
        Op::ShiftLeft => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        _ => None,
    }
}

pub fn compare(left: Term, op: Op, right: Term, origin: Origin) -> Term {
    let can_swap = order::can_swap(&left, &right);
    match op {
        Op::Gt if can_swap => Term::of(Kind::Compare(Op::Lt), vec![right, left], origin),
        Op::GtEq if can_swap => Term::of(Kind::Compare(Op::LtEq), vec![right, left], origin),
        Op::In | Op::NotIn => Term::of(Kind::Compare(op), vec![left, iterated(right)], origin),
        _ => Term::of(Kind::Compare(op), vec![left, right], origin),
    }
}

/// `a < b < c` is `a < b and b < c`, if reading `b` twice does no harm.
pub fn chain(first: Term, rest: Vec<(Op, Term)>, origin: Origin) -> Term {
    if rest[..rest.len() - 1]
        .iter()
        .any(|(_, middle)| middle.has_effects() || middle.all().any(|part| matches!(part.kind, Kind::Logical(_))))
    {
        let rest =
            rest.into_iter().flat_map(|(op, operand)| [Term::of(Kind::Operator(op), Vec::new(), origin), operand]);
        return Term::new(Kind::Other, "comparison", [first].into_iter().chain(rest).collect(), origin);
    }
    let is_descending = rest.iter().all(|(op, _)| matches!(op, Op::Gt | Op::GtEq))
        && [&first, &rest[rest.len() - 1].1].iter().all(|end| end.parts.is_empty());
    let (mut left, mut links) = (first, Vec::new());
    let mut rest = rest.into_iter().peekable();
    while let Some((op, right)) = rest.next() {
        let next = if rest.peek().is_some() { right.clone() } else { Term::leaf(Kind::Literal, "", origin) };
        links.push(compare(std::mem::replace(&mut left, next), op, right, origin));
    }
    if is_descending {
        links.reverse();
    }
    logical(Op::And, links, origin)
}

pub fn logical(op: Op, mut operands: Vec<Term>, origin: Origin) -> Term {
    if operands.len() == 1 {
        return operands.remove(0);
    }
    let flat = operands
        .into_iter()
        .flat_map(|operand| if operand.kind == Kind::Logical(op) { operand.parts } else { vec![operand] });
    Term::of(Kind::Logical(op), flat.collect(), origin)
}

/// A list that is only searched or looped over could as well be a tuple.
pub fn iterated(mut items: Term) -> Term {
    if items.is(Kind::Collection, "list") {
        items.label = "tuple".into();
    }
    items
}

/// `class` is the one whose method makes the call.
pub fn call(mut parts: Vec<Term>, class: Option<&str>, origin: Origin) -> Term {
    match (parts[0].label.strip_prefix("builtins.").filter(|_| parts[0].kind == Kind::Global), &parts[1..]) {
        (Some(empty @ ("list" | "dict" | "tuple")), []) => return Term::leaf(Kind::Collection, empty, origin),
        (Some("dict"), args) if args.iter().all(|arg| arg.kind == Kind::Keyword) => {
            let item = |mut arg: Term| {
                arg.parts.insert(0, Term::leaf(Kind::Literal, crate::python::string_repr(&arg.label), arg.origin));
                Term::new(Kind::Other, "item", arg.parts, arg.origin)
            };
            return Term::new(Kind::Collection, "dict", parts.drain(1..).map(item).collect(), origin);
        }
        (Some("super"), [named, receiver])
            if Some(named.name()) == class
                && receiver.kind == Kind::Local
                && matches!(receiver.name(), "self" | "cls") =>
        {
            parts.truncate(1)
        }
        _ => {}
    }
    Term::of(Kind::Call, parts, origin)
}
