//! Callers that a fix obliges to change.

use super::clauses::{Names, share};
use super::edit::{Edit, Shape};
use super::site::Site;
use super::wording::{is_telling, mentions};
use crate::behaviour::Part;
use crate::python::{Span, StmtKind};

/// Whether `other` adapts a caller to what `fix` did to a function.
pub fn adapts(fix: &Edit, other: &Edit) -> bool {
    if fix.part() == Part::Header && other.part() == Part::Header {
        return fix.owner() == other.owner()
            && fix.difference.message == other.difference.message
            && !fix.is_beside(other)
            && fix.shape != Shape::Tweaked;
    }
    let callee = match fix.owner() {
        "__init__" | "__new__" => fix.difference.symbol.rsplit('.').nth(1).unwrap_or_default(),
        name => name,
    };
    if other.part() != Part::Statement || !(mentions(other.new_text, callee) || mentions(other.old_text, callee)) {
        return false;
    }
    match fix.part() {
        Part::Header => follows_signature(fix, other, callee),
        Part::Statement => !fix.is_beside(other) && follows_result(fix, other, callee),
        Part::Definition | Part::Import => false,
    }
}

fn calls(site: &Site, callee: &str) -> Vec<Span> {
    let calls = site.clause().map(|clause| clause.calls()).unwrap_or_default();
    calls.into_iter().filter(|(name, _)| *name == callee).map(|(_, span)| span).collect()
}

fn follows_signature(fix: &Edit, other: &Edit, callee: &str) -> bool {
    let Some((old, new)) = other.before.as_ref().zip(other.after.as_ref()) else { return false };
    let is_in_call = |site: &Site| calls(site, callee).iter().any(|call| call.contains(site.exact));
    let is_awaited = other.gained.iter().chain(&other.lost).all(|word| matches!(*word, "await" | "asyncio" | "run"));
    // A new parameter or default is no reason to pass another value for an old one.
    let may_change_values = matches!(fix.shape, Shape::Removed | Shape::Rewritten);
    match other.shape {
        Shape::Tweaked => may_change_values && is_in_call(old) && is_in_call(new),
        _ => {
            !calls(new, callee).is_empty()
                && ((is_in_call(old) && is_in_call(new)) || (is_awaited && other.gained != other.lost))
        }
    }
}

/// The function returns or raises something new, and the caller's edit is about that very thing.
fn follows_result(fix: &Edit, other: &Edit, callee: &str) -> bool {
    let is_result = |site: &Site| ["return", "raise", "yield"].iter().any(|word| mentions(site.statement_text(), word));
    let agree = |one: &[&str], two: &[&str], is_enough: fn(&str) -> bool| {
        one.iter().any(|word| is_enough(word) && two.contains(word))
    };
    let is_value = |word: &str| {
        matches!(word, "None" | "True" | "False") || (is_telling(word) && word.starts_with(char::is_uppercase))
    };
    let is_same_news = agree(&fix.gained, &other.gained, is_value) || agree(&fix.lost, &other.lost, is_value);
    let is_unpacked = || {
        let returns_tuple = |site: &Site| {
            site.clause().is_some_and(
                |clause| matches!(&clause.stmt.kind, StmtKind::Return(Some(value)) if value.as_items().is_some()),
            )
        };
        let writes = |site: &Option<Site>| site.as_ref().map(|site| site.names.writes.len());
        fix.sites().any(returns_tuple)
            && other.shape == Shape::Rewritten
            && writes(&other.before) != writes(&other.after)
    };
    fix.sites().any(is_result) && (is_same_news || is_unpacked()) && other.sites().any(|site| handles(site, callee))
}

/// Whether the statement makes the call, is a `try` around it, or reads a variable that holds its result.
fn handles(site: &Site, callee: &str) -> bool {
    let Some((own, function)) = site.clause().zip(site.path.iter().rfind(|clause| clause.is_function())) else {
        return !calls(site, callee).is_empty();
    };
    let is_try = matches!(own.stmt.kind, StmtKind::Try { .. });
    super::clauses::around(site.source, function.whole).iter().any(|clause| {
        clause.calls().iter().any(|(name, _)| *name == callee)
            && (clause.head == own.head
                || (is_try && own.stmt.span.contains(clause.head))
                || share(&Names::of(&[*clause], clause.head).writes, &site.names.variables))
    })
}
