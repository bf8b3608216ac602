//! Edits that belong together because their words do: one rewrite, code that moved, the same mend made twice.

use super::anchor::Anchor;
use super::clauses::{Clause, share};
use super::direct::{cites, slot};
use super::edit::{Edit, Shape, is_swap};
use super::site::Site;
use super::wording::{is_same_code, is_telling, mentions, words};
use crate::behaviour::Part;
use crate::project::known::is_builtin;
use crate::python::{StmtKind, is_dunder, is_identifier, is_keyword};

const CONTAINER_METHODS: &str = "append extend insert add update setdefault pop remove discard clear close set";

/// Whether the two are parts of one rewrite. A changed value never is: that would let it hide in any.
pub fn is_one_rewrite(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let is_code = matches!(other.part(), Part::Statement | Part::Definition) && fix.part() != Part::Import;
    if !is_code || !(fix.is_beside(other) || fix.path == other.path) {
        return is_code && other.shape == Shape::Added && fix.shape == Shape::Removed && has_moved(fix, other);
    }
    match other.shape {
        Shape::Tweaked | Shape::Displaced => false,
        Shape::Removed if other.weakens() || other.part() == Part::Definition => is_replaced(fix, other),
        // The words that changed are those of a whole statement, so two edits of one always agree.
        Shape::Rewritten if other.weakens() && fix.site().statement == other.site().statement => false,
        Shape::Added if is_stray_call(anchor, fix, other) => false,
        _ if fix.adjoins(other) && continues(anchor, fix, other) => true,
        Shape::Added if fix.is_beside(other) && maintains(fix, other) => true,
        _ => shares_news(anchor, fix, other),
    }
}

fn telling<'e>(words: &'e [&'e str]) -> impl Iterator<Item = &'e str> + Clone {
    words.iter().copied().filter(|word| is_telling(word))
}

/// What `other` took away, the fix put back or made needless.
fn is_replaced(fix: &Edit, other: &Edit) -> bool {
    if !fix.adjoins(other) {
        return has_moved(other, fix);
    }
    let (site, is_back) = (other.site(), |word: &str| fix.gained.contains(&word));
    let tests_what_is_gone = site.clause().is_some_and(Clause::is_compound)
        && share(&site.names.variables, &fix.site().names.writes)
        && fix.lost.iter().any(|word| mentions(site.text(), word) && !site.names.variables.contains(word));
    let mut dropped = site.names.calls.iter().filter(|call| !is_builtin(call));
    let is_duplicate = matches!(site.clause().map(|clause| &clause.stmt.kind), Some(StmtKind::Return(_)))
        && other.new_text.contains(site.statement_text());
    is_duplicate
        || ((telling(&other.lost).any(is_back) || tests_what_is_gone)
            && dropped.all(|call| is_back(call) || fix.lost.contains(call)))
}

/// Whether most of the words that one edit lost are now in the other.
fn has_moved(from: &Edit, to: &Edit) -> bool {
    let moved = telling(&from.lost).filter(|word| to.gained.contains(word)).count();
    moved > 1 && 3 * moved >= 2 * telling(&from.lost).count()
}

/// A new statement that only calls something of which neither the function, the fix nor the finding has heard.
pub fn is_stray_call(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let Some(clause) = other.site().clause().filter(|clause| matches!(clause.stmt.kind, StmtKind::Expr(_))) else {
        return false;
    };
    let is_known = |callee: &str| {
        is_container_method(callee)
            || mentions(other.old_text, callee)
            || fix.lost.contains(&callee)
            || anchor.wording.names(callee)
    };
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
            let writes_for_it = share(&other.site().names.writes, &fix.gained);
            fix.shape == Shape::Removed
                || is_moved
                || writes_for_it
                || (shares && is_named)
                || is_unremarkable(anchor, fix, other, shares)
        }
        Shape::Removed => shares || is_moved,
        _ => {
            is_moved
                || is_swap(&other.difference)
                || (shares && other.gained.is_empty() && share(&other.lost, &fix.lost) && !other.weakens())
                || (shares && is_named && !other.weakens())
        }
    }
}

/// A new statement that brings no value, attribute or variable of its own to the function.
fn is_unremarkable(anchor: &Anchor, fix: &Edit, other: &Edit, shares: bool) -> bool {
    let site = other.site();
    let is_familiar = |word: &str| {
        is_keyword(word)
            || is_builtin(word)
            || matches!(word, "0" | "1" | "self")
            || site.names.calls.contains(&word)
            || anchor.wording.names(word)
            || fix.sites().any(|site| mentions(site.statement_text(), word))
            || (is_identifier(word) && !other.introduces(word))
    };
    let is_bare_assignment = site.clause().is_some_and(|clause| {
        matches!(clause.stmt.kind, StmtKind::Assign { .. } | StmtKind::AugAssign { .. })
            || (matches!(clause.stmt.kind, StmtKind::Return(_)) && fix.shape != Shape::Added)
    });
    let fills = site.names.calls.iter().any(|call| is_container_method(call));
    (shares && fills) || (words(site.text()).all(is_familiar) && (shares || !(is_bare_assignment || other.weakens())))
}

/// `other` keeps up to date a collection or a flag that the fix began or ceased to read, lets the fix assign to a
/// variable of an outer scope, or gives a variable a value on the path that its assignment has left.
fn maintains(fix: &Edit, other: &Edit) -> bool {
    let names = &other.site().names;
    match other.site().clause().map(|clause| &clause.stmt.kind) {
        Some(StmtKind::Global(_) | StmtKind::Nonlocal(_)) => share(&names.writes, &fix.site().names.writes),
        Some(StmtKind::Assign { value: Some(value), .. }) if fix.shape == Shape::Displaced => {
            value.is_none() && share(&names.writes, &fix.site().names.writes)
        }
        Some(StmtKind::Expr(_)) if fix.shape == Shape::Rewritten => {
            names.calls.iter().all(|call| is_container_method(call))
                && (share(&names.writes, &fix.lost) || share(&names.writes, &fix.gained))
        }
        _ => false,
    }
}

pub fn is_container_method(name: &str) -> bool {
    CONTAINER_METHODS.split(' ').any(|method| method == name)
}

/// Whether both edits add or remove one word that is not just any variable of theirs.
fn shares_news(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    let is_beside = fix.is_beside(other);
    let is_striking = |word: &&str| {
        let is_variable = other.sites().any(|site| site.names.variables.contains(word));
        let stands_out = word.contains(char::is_uppercase) || (word.contains('_') && (!is_variable || !is_beside));
        let is_moved_call =
            other.shape == Shape::Rewritten && fix.gained.contains(word) && other.lost.contains(word) && !is_variable;
        let is_own_change = is_moved_call || (is_beside && (!is_variable || other.shape == Shape::Rewritten));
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
        true if other.part() == Part::Definition && other.difference.rule.is_none() => {
            fix.part() == Part::Statement && has_moved(fix, other)
        }
        true => moved > 1 || (moved > 0 && (is_plain_move() || other.site().names.writes.contains(&fix.owner()))),
        false => moved + alike > 0 || is_plain_move() || (is_beside && is_in_its_terms()),
    }
}

/// The same edit again: in the same file, or wherever the finding's words reach.
pub fn repeats(anchor: &Anchor, fix: &Edit, other: &Edit) -> bool {
    if fix.shape != other.shape || fix.part() != other.part() || fix.part() == Part::Definition {
        return false;
    }
    let pairs = || fix.sites().zip(other.sites());
    let changed = || other.gained.iter().chain(&other.lost);
    let has_name = |text| words(text).any(|word| is_identifier(word) && !is_keyword(word));
    let has_same_text = pairs().all(|(one, two)| is_same_code(one.text(), two.text()));
    let has_same_statement = pairs().all(|(one, two)| is_same_code(one.statement_text(), two.statement_text()));
    let has_same_words = fix.gained == other.gained && fix.lost == other.lost;
    let is_copy =
        has_same_text && (has_name(fix.site().text()) || (has_same_statement && has_name(fix.site().statement_text())));
    let is_alike = is_copy || (has_same_words && changed().any(|word| is_telling(word)));
    let is_named = || {
        (fix.owner() == other.owner() && !is_dunder(fix.owner()))
            || anchor.wording.names(other.owner())
            || (fix.shape != Shape::Added && changed().any(|word| is_telling(word) && anchor.wording.names(word)))
    };
    let is_text = |edit: &Edit| edit.sites().all(|site| site.text().ends_with(['"', '\'']));
    // `not port` became `port is None` here, and `self.port` became `self.port is not None` there.
    let is_same_test = || {
        let is_subject = |word: &str| is_telling(word) && anchor.wording.has(word) && mentions(fix.site().text(), word);
        !other.weakens()
            && other.gained.contains(&"None")
            && fix.gained.contains(&"None")
            && words(other.site().text()).any(is_subject)
    };
    let is_twin = || {
        let calls = &fix.site().names.calls;
        pairs().all(|(one, two)| are_similar(one, two)) && share(calls, &other.site().names.calls)
    };
    let is_in_same_file = fix.path == other.path;
    match other.shape {
        // A default is repeated only for the same parameter.
        Shape::Tweaked if other.part() == Part::Header => {
            has_same_text && slot(fix) == slot(other) && (cites(anchor, other) || is_named())
        }
        _ if is_alike && (fix.is_beside(other) || is_named()) => true,
        Shape::Tweaked if is_text(fix) && is_text(other) => {
            is_in_same_file && ((has_same_words && changed().next().is_some()) || is_same_respelling(fix, other))
        }
        Shape::Tweaked => {
            (is_in_same_file && is_copy && has_same_statement)
                || (is_twin() && fix.adjoins(other) && is_same_step(fix, other))
        }
        Shape::Rewritten => {
            let is_parallel = pairs().all(|(one, two)| are_similar(one, two)) && share(&fix.gained, &other.gained);
            (is_in_same_file && is_alike)
                || (fix.is_beside(other) && is_parallel)
                || (has_same_words && is_twin())
                || is_same_test()
        }
        Shape::Displaced => {
            fix.is_beside(other) && pairs().all(|(one, two)| share(&one.names.variables, &two.names.variables))
        }
        Shape::Added | Shape::Removed => false,
    }
}

/// Two whole numbers that moved by the same amount, as a run of indices does.
fn is_same_step(fix: &Edit, other: &Edit) -> bool {
    let step = |edit: &Edit| {
        let number = |site: &Option<Site>| site.as_ref()?.text().parse::<i32>().ok().map(i64::from);
        Some(number(&edit.after)? - number(&edit.before)?)
    };
    step(fix).is_some() && step(fix) == step(other) && fix.site().statement != other.site().statement
}

/// Two strings that are passed to the same calls, and that gained the same characters.
fn is_same_respelling(fix: &Edit, other: &Edit) -> bool {
    let gained = |edit: &Edit| -> Vec<char> {
        let was = edit.before.as_ref().map_or("", Site::text);
        edit.site().text().chars().filter(|c| !was.contains(*c)).collect()
    };
    let (own, theirs, calls) = (gained(fix), gained(other), &fix.site().names.calls);
    !own.is_empty() && own.iter().all(|c| theirs.contains(c)) && !calls.is_empty() && *calls == other.site().names.calls
}

/// Whether at least half of each statement's words are in the other.
fn are_similar(one: &Site, two: &Site) -> bool {
    [(one, two), (two, one)].iter().all(|(own, other)| {
        let all = || words(own.statement_text());
        2 * all().filter(|word| mentions(other.statement_text(), word)).count() >= all().count()
    })
}
