//! Gives each finding its edits: the fix itself, on the closest evidence there is, and then what that needs.

use super::anchor::Anchor;
use super::edit::{Edit, Edits, Shape};
use super::regression::{Reach, is_named_for};
use super::related::{self, Closeness, Target};
use super::site::Site;
use super::{ChangeLink, FaultCheck, FaultState, direct, fault, needs, stated};
use crate::behaviour::Part;
use crate::change::lines::meet;

/// One finding's edits, by their indices.
#[derive(Default)]
pub struct Fix {
    pub edits: Vec<(usize, ChangeLink)>,
    /// Edits that fit the finding as well as its fix does, though they have nothing to do with each other.
    pub rivals: Vec<usize>,
    /// Its fix is only the likeliest edit, and nothing in the finding points to it.
    pub is_guess: bool,
}

impl Fix {
    pub fn has(&self, edit: usize) -> bool {
        self.edits.iter().any(|&(own, _)| own == edit)
    }

    fn add(&mut self, edits: impl IntoIterator<Item = usize>, link: ChangeLink) {
        for edit in edits {
            if !self.has(edit) {
                self.edits.push((edit, link));
            }
        }
    }

    /// Adds what its edits need, and what that needs.
    fn complete(&mut self, anchor: &Anchor, edits: &[Edit], is_free: &dyn Fn(usize) -> bool) {
        let mut next = 0;
        while let Some(&(own, own_link)) = self.edits.get(next) {
            for (index, other) in edits.iter().enumerate() {
                // The product needs nothing from a test, and a test is no reason to change the product.
                if other.is_in_test != edits[own].is_in_test || self.has(index) || !is_free(index) {
                    continue;
                }
                if let Some(link) = needs::link(anchor, &edits[own], other) {
                    self.edits.push((index, if own_link == ChangeLink::Test { own_link } else { link }));
                }
            }
            next += 1;
        }
    }
}

pub fn attribute(edits: &Edits, anchors: &[Anchor], faults: &[Option<FaultCheck>]) -> Vec<Fix> {
    let all = &edits.all;
    let mut fixes: Vec<Fix> = anchors.iter().zip(faults).map(|(anchor, fault)| evident(edits, anchor, fault)).collect();
    let mut is_direct = vec![false; all.len()];
    for &(edit, link) in fixes.iter().flat_map(|fix| &fix.edits) {
        is_direct[edit] |= link == ChangeLink::Direct;
    }
    for (fix, anchor) in fixes.iter_mut().zip(anchors) {
        fix.complete(anchor, all, &|edit| !is_direct[edit]);
    }
    // Looser evidence is for a finding that has no fix yet, and an edit that is not another's on better evidence.
    for closeness in related::ALL.into_iter().skip(1) {
        let mut is_taken = vec![false; all.len()];
        fixes.iter().flat_map(|fix| &fix.edits).for_each(|&(edit, _)| is_taken[edit] = true);
        for (fix, anchor) in fixes.iter_mut().zip(anchors) {
            if fix.edits.is_empty() && stated::of(anchor.finding).is_empty() && anchor.edits_of_form.is_empty() {
                *fix = inferred(all, anchor, closeness, &|edit| !is_taken[edit]);
            }
        }
    }
    for (fix, anchor) in fixes.iter_mut().zip(anchors).filter(|(fix, _)| !fix.edits.is_empty()) {
        let mut reach = Reach::of(&edits.comparison.after, fix.edits.iter().map(|&(edit, _)| &all[edit]));
        let tests = (0..all.len()).filter(|&edit| all[edit].is_in_test && !is_direct[edit]);
        fix.add(tests.filter(|&edit| reach.is_tested_by(anchor, &all[edit])).collect::<Vec<_>>(), ChangeLink::Test);
    }
    let untied: Vec<_> =
        (0..all.len()).filter(|&edit| all[edit].is_in_test && !fixes.iter().any(|fix| fix.has(edit))).collect();
    for (fix, anchor) in fixes.iter_mut().zip(anchors).filter(|(fix, _)| !fix.edits.is_empty()) {
        fix.add(untied.iter().copied().filter(|&edit| is_named_for(anchor, &all[edit])), ChangeLink::Test);
        fix.complete(anchor, all, &|edit| all[edit].is_in_test && !all[edit].weakens());
    }
    fixes
}

/// The edits on the finding's lines, its guards, what the proof that it is gone cites, and what its file states.
fn evident(edits: &Edits, anchor: &Anchor, fault: &Option<FaultCheck>) -> Fix {
    let (mut fix, all) = (Fix::default(), &edits.all);
    let Some(code) = &anchor.code else { return fix };
    let target = Target::new(anchor, code);
    let chosen = |accept: &dyn Fn(&Edit) -> bool| (0..all.len()).filter(|&edit| accept(&all[edit])).collect::<Vec<_>>();
    let proof = fault.iter().filter(|fault| fault.state == FaultState::Gone).flat_map(|fault| &fault.evidence);
    let is_in_proof = |site: &Site| {
        let path = &edits.comparison.after.info(site.module).path;
        let lines = site.lines();
        proof
            .clone()
            .any(|step| step.location.path == *path && meet(&lines, &(step.location.line..=step.location.line)))
    };
    let related = chosen(&|edit| {
        target.closeness(edit) == Some(Closeness::Guards)
            || (edit.shape != Shape::Tweaked
                && edit.part() != Part::Header
                && !target.costs_another_check(edit)
                && edit.after.as_ref().is_some_and(is_in_proof))
    });
    let mut own = direct::edits(anchor, code, all);
    let has_other_fix = own.iter().chain(&related).any(|&edit| all[edit].shape != Shape::Tweaked);
    if has_other_fix && fault::needs_more_than_a_value(anchor) {
        own.retain(|&edit| !is_arithmetic_tweak(&all[edit]) || direct::cites(anchor, &all[edit]));
    }
    fix.add(own, ChangeLink::Direct);
    fix.add(related, ChangeLink::Related);
    let is_stated = |edit: &Edit| stated::covers(edits.comparison, anchor.finding, edit) && target.is_connected(edit);
    fix.add(chosen(&is_stated), ChangeLink::Stated);
    fix
}

fn is_arithmetic_tweak(edit: &Edit) -> bool {
    edit.shape == Shape::Tweaked && !edit.site().text().ends_with(['"', '\''])
}

fn inferred(all: &[Edit], anchor: &Anchor, closeness: Closeness, is_free: &dyn Fn(usize) -> bool) -> Fix {
    let mut fix = Fix::default();
    let Some(code) = &anchor.code else { return fix };
    let target = Target::new(anchor, code);
    // One wrong constant can lie behind several findings.
    let is_open = |edit: usize| is_free(edit) || (closeness == Closeness::Remote && all[edit].is_constant());
    let fitting = (0..all.len()).filter(|&edit| is_open(edit) && target.closeness(&all[edit]) == Some(closeness));
    let ranked: Vec<_> =
        fitting.map(|edit| (edit, (target.is_convincing(&all[edit]), target.score(&all[edit])))).collect();
    let best = ranked.iter().map(|&(_, rank)| rank).max();
    for (index, rank @ (is_convincing, _)) in ranked {
        let edit = &all[index];
        let is_named = is_convincing
            && (closeness == Closeness::Named
                || (edit.part() == Part::Definition && anchor.wording.names(edit.owner())));
        if fix.has(index) || !(is_named || Some(rank) == best) {
            continue;
        }
        fix.rivals.extend((!is_named && !fix.edits.is_empty()).then_some(index));
        fix.is_guess |= !is_convincing;
        fix.add([index], ChangeLink::Related);
        fix.complete(anchor, all, is_free);
    }
    fix
}
