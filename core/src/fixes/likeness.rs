//! Edits that belong together because their words do: one rewrite, code that moved, the same mend made twice.

use super::anchor::Anchor;
use super::clauses::share;
use super::edit::{Edit, Shape, Site, is_same_code, mentions};
use super::wording::{is_telling, words};
use crate::behaviour::Part;
use crate::project::known::is_builtin;
use crate::python::{StmtKind, is_dunder, is_identifier, is_keyword};

/// Whether the two are parts of one rewrite. A changed value never is: that would let it hide in any.
pub fn is_one_rewrite(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let is_statement =
        other.part() == Part::Statement || (other.part() == Part::Definition && other.difference.rule.is_some());
    if !is_statement
        || fix.part() == Part::Import
        || fix.site().module != other.site().module
            && !fix.is_beside(other)
            && fix.after.is_some() == other.after.is_some()
    {
        return false;
    }
    match other.shape {
        Shape::Tweaked | Shape::Displaced => false,
        Shape::Removed if other.weakens() || other.part() == Part::Definition => is_replaced(fix, other),
        Shape::Added if is_stray_call(anchor, fix, other) => false,
        _ if fix.adjoins(other) && continues(anchor, fix, other) => true,
        _ => shares_news(anchor, fix, other),
    }
}

fn telling<'e>(words: &'e [&'e str]) -> impl Iterator<Item = &'e str> + Clone {
    words.iter().copied().filter(|word| is_telling(word))
}

/// What `other` took away, the fix put back.
fn is_replaced(fix: &Edit, other: &Edit) -> bool {
    let is_back = |word: &&str| fix.gained.contains(word);
    let mut dropped = other.site().names.calls.iter().filter(|call| !is_builtin(call));
    let (back, all) = (telling(&other.lost).filter(is_back).count(), telling(&other.lost).count());
    match fix.adjoins(other) {
        true => back > 0 && dropped.all(|call| is_back(call) || fix.lost.contains(call)),
        false => back > 1 && 3 * back >= 2 * all,
    }
}

/// A new statement that only calls something of which neither the function, the fix nor the finding has heard.
fn is_stray_call(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let Some(clause) = other.site().clause().filter(|clause| matches!(clause.stmt.kind, StmtKind::Expr(_))) else {
        return false;
    };
    let is_known =
        |callee: &str| mentions(other.old_text, callee) || fix.lost.contains(&callee) || anchor.wording.names(callee);
    let acts_on_the_fix = fix.sites().any(|site| share(&site.names.variables, &other.site().names.writes));
    let takes_its_place = fix.shape == Shape::Removed && fix.adjoins(other) && share(&fix.lost, &other.gained);
    !acts_on_the_fix && !takes_its_place && clause.calls().first().is_some_and(|(callee, _)| !is_known(callee))
}

/// For two edits with no unchanged line between them.
fn continues(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let shares = fix.sites().any(|one| other.sites().any(|two| share(&one.names.variables, &two.names.variables)));
    let is_moved = telling(&other.lost).any(|word| fix.gained.contains(&word))
        || telling(&other.gained).any(|word| fix.lost.contains(&word));
    let is_named = telling(&other.gained).any(|word| other.introduces(word) && anchor.wording.has(word));
    match other.shape {
        Shape::Added => {
            let is_familiar = |word: &str| {
                is_keyword(word)
                    || is_builtin(word)
                    || matches!(word, "0" | "1" | "self")
                    || anchor.wording.names(word)
                    || fix.sites().any(|site| mentions(site.statement_text(), word))
            };
            let writes_for_it = share(&other.site().names.writes, &fix.gained);
            is_moved || writes_for_it || (shares && (is_named || words(other.site().text()).all(is_familiar)))
        }
        Shape::Removed => shares || is_moved,
        _ => is_moved || (shares && is_named && !other.weakens()),
    }
}

/// Whether both edits add or remove one word that is not just any variable of theirs.
fn shares_news(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let is_beside = fix.is_beside(other);
    let is_striking = |word: &&str| {
        let is_variable = other.sites().any(|site| site.names.variables.contains(word));
        let stands_out = word.contains(char::is_uppercase) || (word.contains('_') && (!is_variable || !is_beside));
        let is_own_change = is_beside && (!is_variable || other.shape == Shape::Rewritten);
        (stands_out || is_own_change || (anchor.wording.has(word) && !is_variable))
            && !matches!(*word, "ValueError" | "TypeError" | "Exception")
    };
    let count =
        |own: &[&str], theirs: &[&str]| telling(own).filter(|word| theirs.contains(word)).filter(is_striking).count();
    let moved = count(&other.gained, &fix.lost) + count(&other.lost, &fix.gained);
    let alike = count(&other.gained, &fix.gained) + count(&other.lost, &fix.lost);
    let is_whole = fix.part() == Part::Definition || other.part() == Part::Definition;
    let is_in_its_terms = || {
        let is_there = |word: &&str| mentions(fix.site().statement_text(), word);
        other.shape == Shape::Rewritten
            && !other.weakens()
            && share(&other.gained, &fix.gained)
            && other.gained.iter().all(is_there)
    };
    let is_plain_move = || telling(&other.gained).filter(|word| fix.lost.contains(word)).count() > 1;
    match is_whole {
        true => moved > 1 || (moved > 0 && (is_plain_move() || other.site().names.writes.contains(&fix.owner()))),
        false => moved + alike > 0 || is_plain_move() || (is_beside && is_in_its_terms()),
    }
}

/// The same edit again: in the same function, in a statement much like the first, or where the finding's words reach.
pub fn repeats(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    if fix.shape != other.shape || fix.part() != other.part() || fix.part() == Part::Definition {
        return false;
    }
    let pairs = || fix.sites().zip(other.sites());
    let has_same_text = pairs().all(|(one, two)| is_same_code(one.text(), two.text()));
    let has_same_statement = pairs().all(|(one, two)| is_same_code(one.statement_text(), two.statement_text()));
    let has_same_words = fix.gained == other.gained && fix.lost == other.lost;
    let changed = || other.gained.iter().chain(&other.lost);
    let is_alike = (has_same_words && changed().any(|word| is_telling(word)))
        || (has_same_text
            && (has_same_statement || words(fix.site().text()).any(|word| is_identifier(word) && !is_keyword(word))));
    let is_named = || {
        (fix.owner() == other.owner() && !is_dunder(fix.owner()))
            || anchor.wording.names(other.owner())
            || (fix.shape != Shape::Added && changed().any(|word| is_telling(word) && anchor.wording.names(word)))
    };
    let is_text = |edit: &Edit| edit.sites().all(|site| site.text().ends_with(['"', '\'']));
    let is_in_same_file = fix.site().module == other.site().module;
    match other.shape {
        _ if is_alike && (fix.is_beside(other) || is_named()) => true,
        Shape::Tweaked => {
            is_in_same_file && has_same_words && changed().next().is_some() && is_text(fix) && is_text(other)
        }
        Shape::Rewritten => {
            is_in_same_file
                && fix.is_beside(other)
                && pairs().all(|(one, two)| are_similar(one, two))
                && share(&fix.gained, &other.gained)
        }
        Shape::Displaced => {
            fix.is_beside(other) && pairs().all(|(one, two)| share(&one.names.variables, &two.names.variables))
        }
        Shape::Added | Shape::Removed => false,
    }
}

/// Whether at least half of each statement's words are in the other.
fn are_similar(one: &Site, two: &Site) -> bool {
    [(one, two), (two, one)].iter().all(|(own, other)| {
        let all = || words(own.statement_text());
        2 * all().filter(|word| mentions(other.statement_text(), word)).count() >= all().count()
    })
}
