//! What a fix cannot do without. Each question is whether `other` belongs to a fix that `fix` is part of.

use super::anchor::Anchor;
use super::clauses::{Clause, share};
use super::direct::slot;
use super::edit::{Edit, Shape, Site, is_same_code, mentions};
use super::wording::{is_telling, words};
use super::{ChangeLink, callers};
use crate::behaviour::Part;
use crate::python::StmtKind;

pub fn link(anchor: &Anchor, fix: &Edit, other: &Edit) -> Option<ChangeLink> {
    match () {
        () if supplies(fix, other) || is_left_over(fix, other) => Some(ChangeLink::Needed),
        () if fix.is_beside(other) && is_part_of(anchor, fix, other) => Some(ChangeLink::Needed),
        () if callers::adapts(fix, other) => Some(ChangeLink::Caller),
        () => repeats(anchor, fix, other).then_some(ChangeLink::Repeat),
    }
}

/// The names that an edit binds.
fn bound<'e>(edit: &'e Edit, site: &'e Site) -> Vec<&'e str> {
    if edit.part() == Part::Definition { vec![edit.owner()] } else { site.names.writes.clone() }
}

/// `other` brings a name that the fix uses: an import, a helper, a constant, a parameter, a variable.
fn supplies(fix: &Edit, other: &Edit) -> bool {
    let Some((used, site)) = fix.after.as_ref().zip(other.after.as_ref()) else { return false };
    let is_used = |name: &str| mentions(used.statement_text(), name);
    let is_supplied = |name: &&str| match other.part() {
        Part::Import => used.module == site.module && (fix.gained.contains(name) || mentions(used.text(), name)),
        Part::Definition if other.shape != Shape::Added => false,
        Part::Definition if other.difference.rule.is_none() => is_used(name),
        Part::Definition => fix.gained.contains(name),
        _ if fix.is_beside(other) => is_used(name) && other.introduces(name),
        _ => fix.introduces(name) && other.introduces(name) && other.part() == Part::Statement && is_shared(site, name),
    };
    let is_in_new_module = fix.part() == Part::Definition
        && other.part() == Part::Statement
        && other.old_text.is_empty()
        && used.module == site.module;
    is_in_new_module || bound(other, site).iter().any(is_supplied)
}

/// Whether a statement binds the name where another function can see it.
fn is_shared(site: &Site, name: &str) -> bool {
    !site.path.iter().any(Clause::is_function) || site.statement_text().contains(&format!(".{name}"))
}

/// `other` removes what only the faulty code used.
fn is_left_over(fix: &Edit, other: &Edit) -> bool {
    let Some((user, site)) = fix.before.as_ref().zip(other.before.as_ref()) else { return false };
    let is_left = |name: &&str| match other.part() {
        Part::Import => user.module == site.module && (fix.lost.contains(name) || mentions(user.text(), name)),
        Part::Definition => fix.lost.contains(name),
        _ if fix.is_beside(other) => fix.lost.contains(name) && other.retires(name),
        _ => fix.retires(name) && other.retires(name) && is_shared(site, name),
    };
    bound(other, site).iter().any(is_left)
}

/// For two edits of one function.
fn is_part_of(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    if other.part() != Part::Statement {
        return is_sentinel(fix, other);
    }
    let follows = fix
        .after
        .iter()
        .flat_map(|site| &site.names.writes)
        .any(|name| fix.introduces(name) && other.gained.contains(name) && is_in_edit(other, name));
    let loses = fix
        .before
        .iter()
        .flat_map(|site| &site.names.writes)
        .any(|name| fix.retires(name) && other.lost.contains(name) && is_in_edit(other, name));
    follows
        || loses
        || is_sentinel(other, fix)
        || is_in_block(fix, other)
        || (other.shape == Shape::Displaced && is_displaced_by(fix, other))
        || (fix.adjoins(other) && is_same_rewrite(anchor, fix, other))
}

/// A statement can hold two edits, and a name that it gained belongs to only one of them.
fn is_in_edit(edit: &Edit, name: &str) -> bool {
    edit.shape != Shape::Tweaked || edit.sites().any(|site| mentions(site.text(), name))
}

/// A default became `None`, and the body now tests for that.
fn is_sentinel(test: &Edit, default: &Edit) -> bool {
    let is_none = default.part() == Part::Header && default.after.as_ref().is_some_and(|site| site.text() == "None");
    let handles = |name: &str| {
        let is_fallback = test.gained.iter().any(|word| matches!(*word, "None" | "or" | "not"));
        test.part() == Part::Statement && is_fallback && test.site().names.variables.contains(&name)
    };
    is_none && slot(default).is_some_and(handles)
}

/// `other` came or went with a block whose header is the fix.
fn is_in_block(fix: &Edit, other: &Edit) -> bool {
    let holds = |header: &Option<Site>, inner: &Option<Site>| {
        header.as_ref().zip(inner.as_ref()).is_some_and(|(header, inner)| header.governs(inner.module, inner.exact))
    };
    // A block that also holds old code was put around it, and anything else could be put there too.
    let is_own =
        || fix.adjoins(other) || other.site().path.iter().any(|clause| is_handler(clause) || is_finally(clause, other));
    match (fix.shape, other.shape) {
        (Shape::Added, Shape::Added) => (holds(&fix.after, &other.after) && is_own()) || heads(other, fix),
        (Shape::Removed, Shape::Removed) => (holds(&fix.before, &other.before) && is_own()) || heads(other, fix),
        (Shape::Rewritten | Shape::Displaced, Shape::Added) => holds(&other.after, &fix.after) && !other.weakens(),
        (Shape::Rewritten | Shape::Displaced, Shape::Removed) => holds(&other.before, &fix.before) && !other.weakens(),
        _ => false,
    }
}

/// Whether `header` is that of a block which holds `inner` and adjoins it.
fn heads(header: &Edit, inner: &Edit) -> bool {
    let is_try = header.site().clause().is_some_and(|clause| matches!(clause.stmt.kind, StmtKind::Try { .. }));
    header.site().governs(inner.site().module, inner.site().exact) && (is_try || header.adjoins(inner))
}

fn is_handler(clause: &Clause) -> bool {
    matches!(clause.stmt.kind, StmtKind::Try { .. }) && clause.head.start > clause.stmt.span.start
}

fn is_finally(clause: &Clause, edit: &Edit) -> bool {
    matches!(&clause.stmt.kind, StmtKind::Try { finally, .. } if finally.iter().any(|stmt| stmt.span.contains(edit.site().exact)))
}

/// Code that is unchanged, but that the fix put under another condition or in another order.
fn is_displaced_by(fix: &Edit, other: &Edit) -> bool {
    let governs = |site: &Site| other.sites().any(|inner| site.governs(inner.module, inner.exact));
    let is_control = |site: &Site| site.clause().is_some_and(Clause::is_compound);
    fix.adjoins(other) || fix.sites().any(governs) || (fix.sites().any(is_control) && other.sites().any(is_control))
}

/// Two edits with no unchanged line between them.
fn is_same_rewrite(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let shares = fix.sites().any(|one| other.sites().any(|two| share(&one.names.variables, &two.names.variables)));
    let is_in =
        |site: &Option<Site>, word: &str| site.as_ref().is_some_and(|site| mentions(site.statement_text(), word));
    let moves = |changed: &[&str], to: &[&str]| changed.iter().any(|word| is_telling(word) && to.contains(word));
    let is_named = other.gained.iter().chain(&other.lost).any(|word| is_telling(word) && anchor.wording.has(word));
    let is_moved = moves(&other.lost, &fix.gained) || moves(&other.gained, &fix.lost);
    match other.shape {
        Shape::Tweaked | Shape::Displaced => false,
        _ if other.weakens() && other.shape != Shape::Added => is_moved,
        Shape::Added => {
            let writes_for_it = other.site().names.writes.iter().any(|name| fix.gained.contains(name));
            let is_familiar = |word: &str| {
                !is_telling(word) || is_in(&fix.before, word) || is_in(&fix.after, word) || anchor.wording.names(word)
            };
            is_moved || writes_for_it || (shares && (is_named || words(other.site().text()).all(is_familiar)))
        }
        Shape::Removed => shares || is_moved,
        Shape::Rewritten => {
            is_moved || (shares && (is_named || moves(&other.gained, &fix.gained) || moves(&other.lost, &fix.lost)))
        }
    }
}

/// The same edit again, in the same function, or wherever the finding's words reach.
fn repeats(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    if fix.shape != other.shape || fix.part() != other.part() || fix.part() == Part::Definition {
        return false;
    }
    let has_same = |text: fn(&Site) -> String| {
        fix.sites().zip(other.sites()).all(|(one, two)| is_same_code(&text(one), &text(two)))
    };
    let is_identical = has_same(|site| site.statement_text().to_owned()) && has_same(|site| site.text().to_owned());
    let is_alike = match fix.shape {
        Shape::Tweaked => has_same(|site| site.text().to_owned()) && words(fix.site().text()).any(is_name),
        _ => {
            let changed = fix.gained.iter().chain(&fix.lost).any(|word| is_telling(word));
            changed && fix.gained == other.gained && fix.lost == other.lost
        }
    };
    let is_named = || {
        let is_override = fix.owner() == other.owner() && !crate::python::is_dunder(fix.owner());
        let mut changed = other.gained.iter().chain(&other.lost);
        is_override
            || anchor.wording.names(other.owner())
            || (fix.shape != Shape::Added && changed.any(|word| is_telling(word) && anchor.wording.names(word)))
    };
    (is_identical || is_alike) && (fix.is_beside(other) || is_named())
}

fn is_name(word: &str) -> bool {
    crate::python::is_identifier(word) && !crate::python::is_keyword(word)
}
