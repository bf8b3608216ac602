//! The edits of the very statements that a finding points at.

use super::anchor::{Anchor, Code};
use super::clauses::overlap;
use super::edit::{Edit, Shape};
use super::site::{Site, lines_of};
use super::wording::{mentions, words};
use crate::behaviour::Part;
use crate::change::lines::{Lines, meet};
use crate::python::{ExprKind, StmtKind};

/// Where the finding tells the edits on its lines apart, only those that it means.
pub fn edits(anchor: &Anchor, code: &Code, edits: &[Edit]) -> Vec<usize> {
    let found: Vec<usize> = (0..edits.len()).filter(|&index| is_on(anchor, code, &edits[index])).collect();
    let is_meant = |&index: &usize| {
        let edit = &edits[index];
        let is_outranked = |other: &usize| *other != index && outranks(anchor, &edits[*other], edit);
        !(edit.shape == Shape::Tweaked || edit.weakens() || edit.part() == Part::Header)
            || cites(anchor, edit)
            || !found.iter().any(is_outranked)
    };
    found.iter().copied().filter(is_meant).collect()
}

fn is_on(anchor: &Anchor, code: &Code, edit: &Edit) -> bool {
    if edit.part() == Part::Header {
        let holder = edit.difference.before.definition.filter(|holder| holder.module == code.module);
        let is_there = code.clauses.iter().any(|clause| holder.is_some_and(|holder| holder.span == clause.whole));
        // A finding on a `def` line is as often about the body.
        let is_asked = || match edit.shape {
            Shape::Tweaked => anchor.wording.speaks_of("default") && cites(anchor, edit),
            _ => cites(anchor, edit),
        };
        let is_on_its_line = |site: &Site| {
            let own = lines_of(site.source, site.exact);
            anchor.lines.as_ref() == Some(&own) && !mentions(site.source.lines_of(site.exact), edit.owner())
        };
        return is_there && (is_asked() || edit.before.as_ref().is_some_and(is_on_its_line));
    }
    // A `pass` is no step, so what replaces it was only added.
    if let ([only], Shape::Added, Some((module, lines))) = (&code.clauses[..], edit.shape, &code.successor)
        && matches!(only.stmt.kind, StmtKind::Pass)
    {
        return edit.site().module == *module && lines.contains(edit.site().lines().start());
    }
    let is_wide = code.is_broad && edit.part() == Part::Statement;
    let is_hit = |site: &Site| {
        site.module == code.module && code.clauses.iter().any(|clause| overlap(clause.head, site.statement))
    };
    let is_other_import = |site: &Site| {
        let named = code.names.writes.iter().any(|name| anchor.wording.has(name));
        edit.part() == Part::Import && named && !site.names.writes.iter().any(|name| anchor.wording.has(name))
    };
    // A finding on an inner line of a long statement, such as a table, is about that entry.
    let is_other_entry = |site: &Site| {
        let is_inner =
            |lines: &Lines| lines.start() > site.lines().start() && !meet(lines, &lines_of(site.source, site.exact));
        is_entry(edit) && anchor.lines.as_ref().is_some_and(is_inner) && !cites(anchor, edit)
    };
    !is_wide && edit.before.as_ref().is_some_and(|site| is_hit(site) && !is_other_import(site) && !is_other_entry(site))
}

/// A changed value that is an item of a collection, or goes by a name of its own.
fn is_entry(edit: &Edit) -> bool {
    let (site, mut is_item) = (edit.site(), false);
    site.clause().into_iter().for_each(|clause| {
        clause.each_expr(&mut |expr| {
            let is_collection = matches!(expr.kind, ExprKind::Dict(_) | ExprKind::List(_) | ExprKind::Set(_));
            is_item |= is_collection && expr.span.contains(site.exact);
        })
    });
    edit.shape == Shape::Tweaked && (is_item || slot(edit).is_some())
}

/// Whether the finding points at `one`, and so not at `other`.
fn outranks(anchor: &Anchor, one: &Edit, other: &Edit) -> bool {
    let Some((site, other_site)) = one.before.as_ref().zip(other.before.as_ref()) else { return false };
    let is_on_line =
        |site: &Site| anchor.lines.as_ref().is_some_and(|lines| meet(lines, &lines_of(site.source, site.exact)));
    if site.statement != other_site.statement {
        let score = |site: &Site| anchor.wording.shared_with(site.statement_text());
        return other.shape == Shape::Tweaked && score(site) > score(other_site);
    }
    (is_on_line(site) && !is_on_line(other_site) && is_entry(other))
        || (slot(other).is_some() && slot(one) != slot(other) && cites(anchor, one))
}

/// Whether the message has the value that the edit changed, or the name that the value goes by.
pub fn cites(anchor: &Anchor, edit: &Edit) -> bool {
    slot(edit).is_some_and(|slot| anchor.wording.names(slot)) || cites_value(anchor, edit)
}

pub fn cites_value(anchor: &Anchor, edit: &Edit) -> bool {
    let is_cited = |word: &str| anchor.wording.has(word) && !matches!(word, "0" | "1");
    let has_own_word = |site: &Option<Site>, changed: &[&str]| {
        site.as_ref().is_some_and(|site| words(site.text()).any(|word| changed.contains(&word) && is_cited(word)))
    };
    has_own_word(&edit.before, &edit.lost) || has_own_word(&edit.after, &edit.gained)
}

/// The parameter, keyword, key or variable whose value the edit is in.
pub fn slot<'s>(edit: &Edit<'s>) -> Option<&'s str> {
    let site = edit.site();
    if edit.part() == Part::Header {
        return site.names.writes.first().copied();
    }
    let keyword = site.text().split_once('=').filter(|(name, _)| crate::python::is_identifier(name));
    if let Some((name, _)) = keyword {
        return Some(name);
    }
    let lead = site.source.text().get(site.statement.start as usize..site.exact.start as usize)?.trim_end();
    let is_fallback = lead.ends_with("\",") || lead.ends_with("',");
    let is_assigned = lead.strip_suffix('=').is_some_and(|rest| !rest.ends_with(['=', '!', '<', '>']));
    (is_fallback || is_assigned || lead.ends_with(':')).then(|| words(lead).last())?
}
