//! The order in which parts are evaluated, and when it can be changed unnoticed.

use super::{Kind, Term};
use crate::python::Op;

/// Calls of these change nothing that a neighbouring operand could read.
const QUIET_BUILTINS: [&str; 8] = ["min", "max", "round", "int", "float", "str", "repr", "getattr"];

pub enum Search<'t> {
    Found(&'t mut Term),
    /// Nothing here reads the variable or has an effect.
    Clear,
    Blocked,
}

/// Follows the order of evaluation. With `is_fragile`, reading an object is too much to come first.
pub fn first_use<'t>(term: &'t mut Term, local: &str, is_fragile: bool) -> Search<'t> {
    if term.is(Kind::Local, local) {
        return Search::Found(term);
    }
    let count = term.parts.len();
    let (evaluated, is_clear) = match (term.kind, term.label.as_str()) {
        (Kind::Local | Kind::Global | Kind::Literal | Kind::Operator(_), _) => return Search::Clear,
        (Kind::Assign, _) => (count - 1..count, false),
        (Kind::Update(_), _) if term.parts[0].kind == Kind::Local => (1..2, false),
        (Kind::Binding, "with" | "async with")
        | (Kind::If | Kind::For | Kind::With | Kind::Match | Kind::Assert, _) => (0..1, false),
        (Kind::Binding, _) => (1..2, false),
        (Kind::Logical(_) | Kind::Conditional, _) => (0..1, false),
        (Kind::Deferred, label) if label.starts_with(char::is_uppercase) => (0..1, false),
        (Kind::Return | Kind::Effect | Kind::Raise | Kind::Call, _)
        | (Kind::Other, "await" | "yield" | "yield from") => (0..count, false),
        (Kind::Other, ":=" | "comparison") => return Search::Blocked,
        (Kind::Attribute | Kind::Subscript, _) => (0..count, !is_fragile),
        (Kind::Keyword | Kind::Unary(_) | Kind::Binary | Kind::Compare(_) | Kind::Collection | Kind::Other, _) => {
            (0..count, true)
        }
        _ => return Search::Blocked,
    };
    let is_call = term.kind == Kind::Call;
    for (index, part) in term.parts[evaluated].iter_mut().enumerate() {
        // Looking a method up reads nothing that the value's effects would change.
        match first_use(
            part,
            local,
            is_fragile && !(is_call && index == 0 && part.parts.iter().all(|owner| owner.parts.is_empty())),
        ) {
            Search::Clear => {}
            found => return found,
        }
    }
    if is_clear { Search::Clear } else { Search::Blocked }
}

/// Whether two operands give the same values whichever is evaluated first.
pub fn can_swap(left: &Term, right: &Term) -> bool {
    let disturbs = |actor: &Term, other: &Term| {
        let shares_an_object = || other.all().any(|part| part.kind == Kind::Local && actor.uses(&part.label) > 0);
        acts(actor) && !other.parts.is_empty() && (acts(other) || shares_an_object() || other.all().any(divides))
    };
    !disturbs(left, right) && !disturbs(right, left)
}

pub fn divides(term: &Term) -> bool {
    matches!(term.kind, Kind::Operator(Op::Div | Op::FloorDiv | Op::Mod))
}

fn acts(term: &Term) -> bool {
    term.all().any(is_action)
}

/// Whether the term itself, apart from its parts, may change something.
fn is_action(term: &Term) -> bool {
    match (term.kind, term.label.as_str()) {
        (Kind::Call, _) => {
            let is_quiet =
                term.parts[0].label.strip_prefix("builtins.").is_some_and(|name| QUIET_BUILTINS.contains(&name));
            !is_quiet && !term.parts[0].is_pure_function()
        }
        (kind, label) => kind == Kind::Other && matches!(label, "await" | "yield" | "yield from" | ":="),
    }
}

/// Whether no call can come before a read of the variable.
pub fn is_read_before_actions(body: &Term, local: &str) -> bool {
    fn visit(term: &Term, local: &str, has_acted: &mut bool) -> bool {
        let earlier = *has_acted;
        *has_acted |= matches!(term.kind, Kind::For | Kind::While | Kind::Deferred) && acts(term);
        let is_safe =
            !(*has_acted && term.is(Kind::Local, local)) && term.parts.iter().all(|part| visit(part, local, has_acted));
        *has_acted = if term.exit().is_some() { earlier } else { *has_acted || is_action(term) };
        is_safe
    }
    visit(body, local, &mut false)
}

/// Whether a function or a generator holds on to the variable, and may read it later.
pub fn is_captured(body: &Term, local: &str) -> bool {
    let is_lazy = |term: &&Term| term.kind == Kind::Deferred && !matches!(term.label.as_str(), "List" | "Set" | "Dict");
    let is_consumed = |lazy: &Term| {
        body.all().any(|call| {
            call.kind == Kind::Call
                && matches!(
                    call.name(),
                    "sum" | "any" | "all" | "min" | "max" | "sorted" | "join" | "list" | "tuple" | "set" | "next"
                )
                && call.all().any(|inner| std::ptr::eq(inner, lazy))
        })
    };
    body.all().filter(is_lazy).any(|lazy| lazy.uses(local) > 0 && !is_consumed(lazy))
}
