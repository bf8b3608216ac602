//! How much a test's assertions demand.

use super::guards::atoms;
use crate::flow::{Kind, Term};
use crate::project::known;
use crate::python::Op;

/// The larger, the looser.
const TOLERANCES: [&str; 7] = ["rel", "abs", "delta", "atol", "rtol", "rel_tol", "abs_tol"];
/// The smaller, the looser.
const PRECISIONS: [&str; 3] = ["places", "decimal", "significant"];

pub fn is_assertion(term: &Term) -> bool {
    let asserts = |name: &str| {
        name.trim_start_matches('_').starts_with("assert")
            || name.starts_with("check")
            || name.starts_with("verify")
            || matches!(name, "raises" | "warns" | "fail")
    };
    match term.kind {
        Kind::Assert => true,
        Kind::Effect => asserts(term.name()),
        Kind::Binding => term.label.ends_with("with") && asserts(term.parts[0].name()),
        _ => false,
    }
}

/// How many things a body, or one statement, asserts.
pub fn count(body: &Term) -> usize {
    let items = |atom: &&Term| match atom.kind {
        Kind::Compare(Op::Eq) if atom.parts.iter().all(|side| side.kind == Kind::Collection) => {
            atom.parts[0].parts.len()
        }
        _ => 1,
    };
    let parts = |term: &Term| if term.kind == Kind::Assert { atoms(&term.parts[0]).iter().map(items).sum() } else { 1 };
    body.all().filter(|term| is_assertion(term)).map(parts).sum()
}

/// Whether what took an assertion's place lets more pass.
pub fn is_looser(old: &Term, new: &Term) -> bool {
    match (old.kind, new.kind) {
        _ if !is_assertion(new) || strength(new) < strength(old) || tolerates_more(old, new) => true,
        (Kind::Assert, Kind::Assert) => implies(&old.parts[0], &new.parts[0]),
        (Kind::Binding, Kind::Binding) => expects_less(&old.parts[0], &new.parts[0]),
        _ => false,
    }
}

/// How much an assertion pins down: an exact value, a range, a mere trait, or nothing.
pub fn strength(term: &Term) -> u8 {
    let is_approximate = |term: &Term| term.all().any(|part| matches!(part.name(), "approx" | "ANY"));
    let measures = |term: &Term| {
        term.parts.iter().any(|operand| {
            operand.parts.len() > 1
                && operand.kind == Kind::Call
                && matches!(operand.name(), "len" | "type" | "bool" | "set" | "round")
        })
    };
    match term.kind {
        Kind::Assert => strength(&term.parts[0]),
        Kind::Literal => 0,
        Kind::Compare(_) if term.parts[0].hash == term.parts[1].hash => 0,
        Kind::Unary(Op::Not) if term.parts[0].kind != Kind::Call => 3,
        Kind::Compare(Op::Eq | Op::Is) if is_approximate(term) || measures(term) => 3,
        Kind::Compare(Op::Eq | Op::Is) => 4,
        Kind::Compare(Op::NotEq | Op::IsNot) => 1,
        Kind::Compare(_) => 2,
        Kind::Logical(Op::And) => term.parts.iter().map(strength).max().unwrap_or(0),
        Kind::Logical(_) => term.parts.iter().map(strength).min().unwrap_or(0).min(2),
        Kind::Effect | Kind::Call => match term.name() {
            "assert_called" | "assert_awaited" | "isinstance" | "hasattr" => 1,
            "assert_called_once"
            | "assert_any_call"
            | "assert_awaited_once"
            | "startswith"
            | "endswith"
            | "assertRegex" => 2,
            "assert_called_with" | "assertAlmostEqual" | "assertCountEqual" | "assert_allclose" | "isclose"
            | "allclose" => 3,
            name if name.starts_with("assert") => 4,
            _ => 2,
        },
        Kind::Binding => 4,
        _ => 1,
    }
}

/// Whether the new test holds wherever the old one did.
fn implies(old: &Term, new: &Term) -> bool {
    let has = |outer: &Term, inner: &Term| outer.parts.iter().any(|part| part.hash == inner.hash);
    match (old.kind, new.kind) {
        (Kind::Logical(Op::And), Kind::Logical(Op::And)) => {
            new.parts.iter().all(|is| old.parts.iter().any(|was| was.hash == is.hash || implies(was, is)))
        }
        (Kind::Logical(Op::And), _) => has(old, new),
        (_, Kind::Logical(Op::Or)) => has(new, old),
        (Kind::Compare(was @ (Op::Lt | Op::LtEq)), Kind::Compare(is @ (Op::Lt | Op::LtEq))) => {
            let order = |side: usize| match (old.parts[side].number(), new.parts[side].number()) {
                (Some(was), Some(is)) => is.partial_cmp(&was),
                _ => (old.parts[side].hash == new.parts[side].hash).then_some(std::cmp::Ordering::Equal),
            };
            order(0).zip(order(1)).is_some_and(|(low, high)| {
                low.is_le() && high.is_ge() && (low.is_lt() || high.is_gt() || (was, is) == (Op::Lt, Op::LtEq))
            })
        }
        (Kind::Compare(Op::In), Kind::Compare(Op::In)) => {
            let is_shorter = old.parts[0].kind == Kind::Literal
                && new.parts[0].kind == Kind::Literal
                && old.parts[0].label.contains(new.parts[0].label.trim_matches(['\'', '"']));
            let has_more_choices = new.parts[1].kind == Kind::Collection
                && new.parts[1].parts.len() > old.parts[1].parts.len()
                && old.parts[1].parts.iter().all(|choice| has(&new.parts[1], choice));
            (is_shorter && old.parts[1].hash == new.parts[1].hash)
                || (has_more_choices && old.parts[0].hash == new.parts[0].hash)
        }
        _ => false,
    }
}

fn tolerates_more(old: &Term, new: &Term) -> bool {
    let setting = |term: &Term, name: &str| {
        let by_keyword = term.all().find_map(|call| call.keyword(name)?.number());
        let by_position = |callee: &str, index: usize| {
            term.all().find(|call| call.kind == Kind::Call && call.name() == callee)?.parts.get(index)?.number()
        };
        by_keyword.or_else(|| match name {
            "places" => by_position("assertAlmostEqual", 3).or_else(|| by_position("round", 2)),
            "rel" => by_position("approx", 2),
            _ => None,
        })
    };
    // Where none is given, the libraries' own are about one in a million.
    let is_wider = |name: &&str| setting(new, name).is_some_and(|is| is > setting(old, name).unwrap_or(1e-6));
    let is_coarser = |name: &&str| setting(new, name).is_some_and(|is| is < setting(old, name).unwrap_or(7.0));
    TOLERANCES.iter().any(is_wider) || PRECISIONS.iter().any(is_coarser)
}

/// `raises(...)` for a broader exception, or without its pattern.
fn expects_less(old: &Term, new: &Term) -> bool {
    let (Some(was), Some(is)) = (old.parts.get(1), new.parts.get(1)) else { return false };
    let is_broader = matches!(is.name(), "Exception" | "BaseException")
        || known::exception_ancestry(was.name()).any(|ancestor| ancestor == is.name())
        || is.parts.iter().any(|choice| choice.hash == was.hash);
    (was.hash != is.hash && is_broader) || new.parts.len() < old.parts.len()
}
