//! What a fix cannot do without. Each question is whether `other` belongs to a fix that `fix` is part of.

use super::anchor::Anchor;
use super::clauses::Clause;
use super::direct::slot;
use super::edit::{Edit, Shape};
use super::site::Site;
use super::wording::mentions;
use super::{ChangeLink, callers, likeness};
use crate::behaviour::Part;
use crate::behaviour::rules::{operator_change, sign_flip};
use crate::python::StmtKind;

pub fn link(anchor: &Anchor, fix: &Edit, other: &Edit) -> Option<ChangeLink> {
    match () {
        () if supplies(fix, other)
            || is_left_over(fix, other)
            || is_same_helper(fix, other)
            || echoes(fix, other)
            || declares(fix, other)
            || is_superseded(fix, other) =>
        {
            Some(ChangeLink::Needed)
        }
        () if fix.is_beside(other) && is_part_of(anchor, fix, other) => Some(ChangeLink::Needed),
        () if callers::adapts(fix, other) => Some(ChangeLink::Caller),
        () if likeness::repeats(anchor, fix, other) => Some(ChangeLink::Repeat),
        () => likeness::is_one_rewrite(anchor, fix, other).then_some(ChangeLink::Related),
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
        _ if fix.is_beside(other) => {
            (is_used(name) && other.introduces(name))
                || (other.new_locals.contains(name) && used.names.locals.contains(name))
        }
        _ => fix.introduces(name) && other.introduces(name) && other.part() == Part::Statement && is_shared(site, name),
    };
    let is_in_new_module = fix.part() == Part::Definition
        && other.part() == Part::Statement
        && other.old_text.is_empty()
        && used.module == site.module;
    is_in_new_module || bound(other, site).iter().any(is_supplied)
}

/// The behaviour diff looks inside a new helper, so its statements are edits, and so is the helper itself.
fn is_same_helper(fix: &Edit, other: &Edit) -> bool {
    let holds = |helper: &Edit, inner: &Edit| {
        let (outer, site) = (helper.site(), inner.site());
        helper.part() == Part::Definition
            && helper.shape == Shape::Added
            && inner.after.is_some()
            && outer.module == site.module
            && outer.statement.contains(site.exact)
    };
    let is_imported =
        fix.part() == Part::Definition && other.part() == Part::Import && other.site().names.writes == [fix.owner()];
    holds(other, fix) || (holds(fix, other) && other.shape == Shape::Added) || is_imported
}

/// `other` is unchanged, and means something else because the fix changed an import or a definition.
fn echoes(fix: &Edit, other: &Edit) -> bool {
    other.shape == Shape::Displaced
        && matches!(fix.part(), Part::Import | Part::Definition)
        && bound(fix, fix.site()).iter().any(|name| mentions(other.site().text(), name))
}

/// The fix has a new definition, and `other` starts to use it, or stops setting an attribute of its name.
fn is_superseded(fix: &Edit, other: &Edit) -> bool {
    let name = fix.owner();
    let is_concerned = match other.shape {
        Shape::Added | Shape::Rewritten => other.introduces(name) && mentions(other.site().text(), name),
        Shape::Removed => other.site().names.writes == [name] && other.path == fix.path,
        Shape::Tweaked | Shape::Displaced => false,
    };
    fix.part() == Part::Definition && fix.shape == Shape::Added && other.part() == Part::Statement && is_concerned
}

/// `other` adds to `setup.py` the package that the fix imports.
fn declares(fix: &Edit, other: &Edit) -> bool {
    let package = fix.after.as_ref().and_then(|site| match &site.clause()?.stmt.kind {
        StmtKind::Import(aliases) => aliases.first()?.name.split('.').next(),
        StmtKind::ImportFrom { level: 0, module, .. } => module.split('.').next(),
        _ => None,
    });
    other.difference.symbol == "setup"
        && other.lost.is_empty()
        && package.is_some_and(|name| other.gained.contains(&name))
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
        let is_coroutine = other.site().text() == other.owner() && other.gained == ["async"];
        return is_sentinel(fix, other)
            || (is_coroutine && fix.gained.iter().any(|word| matches!(*word, "await" | "async")));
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
    let reads_new_local = other.shape != Shape::Tweaked
        && other.after.as_ref().is_some_and(|site| {
            fix.new_locals.iter().any(|name| mentions(site.text(), name) && site.names.locals.contains(name))
        });
    follows
        || reads_new_local
        || loses
        || is_sentinel(other, fix)
        || ends_loop(fix, other)
        || is_in_block(anchor, fix, other)
        || (other.shape == Shape::Displaced && is_displaced_by(fix, other))
}

/// A statement can hold two edits, and a name that it gained belongs to only one of them.
fn is_in_edit(edit: &Edit, name: &str) -> bool {
    let is_operator =
        (edit.has_rule(&sign_flip::RULE) || edit.has_rule(&operator_change::RULE)) && edit.lost.is_empty();
    edit.shape != Shape::Tweaked || (!is_operator && edit.sites().any(|site| mentions(site.text(), name)))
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

/// The fix gave a loop an end, and `other` says what happens there.
fn ends_loop(fix: &Edit, other: &Edit) -> bool {
    let Some((header, exit)) = fix.after.as_ref().and_then(Site::clause).zip(other.site().clause()) else {
        return false;
    };
    let between = other.site().source.text().get(header.whole.end as usize..exit.head.start as usize);
    other.shape == Shape::Added
        && matches!(header.stmt.kind, StmtKind::For { .. } | StmtKind::While { .. })
        && matches!(exit.stmt.kind, StmtKind::Raise { .. } | StmtKind::Return(_))
        && between.is_some_and(|text| text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')))
}

/// `other` came or went with a block whose header is the fix.
fn is_in_block(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let holds = |header: &Option<Site>, inner: &Option<Site>| {
        header.as_ref().zip(inner.as_ref()).is_some_and(|(header, inner)| header.governs(inner.module, inner.exact))
    };
    // A block that also holds old code was put around it, and anything else could be put there too.
    let is_own =
        || fix.adjoins(other) || other.site().path.iter().any(|clause| is_handler(clause) || is_finally(clause, other));
    match (fix.shape, other.shape) {
        (Shape::Added, Shape::Added) => {
            (holds(&fix.after, &other.after) && (is_own() || !likeness::is_stray_call(anchor, fix, other)))
                || heads(other, fix)
        }
        (Shape::Removed, Shape::Removed) => {
            let is_still_done = other.site().names.calls.iter().all(|call| mentions(other.new_text, call));
            (holds(&fix.before, &other.before) && (is_own() || is_still_done)) || heads(other, fix)
        }
        (Shape::Rewritten, Shape::Added) if fix.site().clause().is_some_and(is_handler) => {
            holds(&fix.after, &other.after)
        }
        (Shape::Rewritten | Shape::Displaced, Shape::Added) => holds(&other.after, &fix.after) && !other.weakens(),
        (Shape::Rewritten | Shape::Displaced, Shape::Removed) => holds(&other.before, &fix.before) && !other.weakens(),
        _ => false,
    }
}

fn heads(header: &Edit, inner: &Edit) -> bool {
    header.site().governs(inner.site().module, inner.site().exact)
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
    let depths: Vec<_> = other.sites().map(|site| site.path.len()).collect();
    let is_in_place = depths[0] == depths[1] && !other.difference.message.contains("order");
    fix.adjoins(other) || fix.sites().any(governs) || (fix.sites().any(is_control) && is_in_place)
}
