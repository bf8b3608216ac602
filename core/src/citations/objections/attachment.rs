//! A detail must belong to the statement, not merely be somewhere in the record.

use super::coverage::describe;
use super::marks::column;
use super::{Case, Objection};
use crate::citations::align::{Candidate, score};
use crate::citations::claim::{FULL_WORD, Need};
use crate::citations::grammar::Axis;
use crate::citations::pairing::Pairing;
use crate::citations::terms::Kind;

/// In percent: how well a rival value must fit, against the claimed one, and how much of the claim must be beside it.
const RIVAL_LEAD: u32 = 110;
const RIVAL_SHARE: u32 = 70;

/// The record says the same thing with another value of the same kind.
pub fn rival_detail(case: &Case) -> Option<Objection> {
    typed(case)
        .find_map(|(token, kind)| in_another_passage(case, token, kind).or_else(|| in_same_passage(case, token, kind)))
}

fn typed(case: &Case) -> impl Iterator<Item = (usize, Kind)> {
    (0..case.claim.part_of.len()).filter_map(|token| match &case.claim.part(token).need {
        Need::AnyOf(values) => {
            let ours = &case.claim.reading.tokens[token];
            Some((token, ours.value.kind(ours.or.as_ref()).or_else(|| values[0].kind(values.last()))?))
        }
        Need::Phrase(_) => None,
    })
}

fn has_kind(case: &Case, candidate: &Candidate, kind: Kind) -> bool {
    let source = case.sources[candidate.at.0];
    source.in_context(candidate.at.1).any(|passage| source.has_kind(passage, kind))
}

fn in_another_passage(case: &Case, token: usize, kind: Kind) -> Option<Objection> {
    let (claim, part) = (case.claim, case.claim.part_of[token]);
    let mut weights = vec![0; claim.parts.len()];
    for (other, &theirs) in claim.part_of.iter().enumerate().filter(|(_, other)| **other != part) {
        weights[theirs] =
            weights[theirs].max(claim.reading.closeness(token, other).min(5) * claim.parts[theirs].weight.max(1));
    }
    let holders = case.candidates.iter().filter(|candidate| candidate.backs(part));
    let own = holders.max_by_key(|candidate| score(candidate, &weights))?;
    let source = case.sources[own.at.0];
    // A value in the title of the whole record is no rival: the holder is read under it too.
    let differs = |candidate: &Candidate| {
        let mut context = source.in_context(candidate.at.1);
        context.any(|passage| {
            source.has_kind(passage, kind)
                && !source.in_context(own.at.1).skip(1).any(|above| above == passage && above != candidate.at.1)
        })
    };
    // In "fixes #625 and #626", neither is a rival of the other.
    let is_listed = |other: &Candidate| {
        typed(case).any(|(next, its)| {
            its == kind
                && next.abs_diff(token) == 1
                && other.backs(claim.part_of[next])
                && claim.reading.tokens[next].place.conjunct != claim.reading.tokens[token].place.conjunct
        })
    };
    let rivals = case
        .candidates
        .iter()
        .filter(|other| other.at.0 == own.at.0 && !is_listed(other) && !other.backs(part) && differs(other));
    let rival = rivals.max_by_key(|candidate| score(candidate, &weights))?;
    let (theirs, ours) = (score(rival, &weights), score(own, &weights));
    // What only another cited record has is no part of the comparison.
    let is_backed_there =
        |part: usize| case.alignment.backers[part].is_some_and(|backer| case.alignment.chosen[backer].at.0 != own.at.0);
    let sought: u32 = (0..weights.len())
        .filter(|&part| rival.holds[part].is_some() || !is_backed_there(part))
        .map(|part| weights[part])
        .sum();
    let held: u32 = (0..weights.len()).filter(|&part| rival.holds[part].is_some()).map(|part| weights[part]).sum();
    (theirs * 100 > ours * RIVAL_LEAD && held * 100 >= sought * RIVAL_SHARE).then(|| Objection {
        reason: format!("{} belongs to another statement in {}", describe(claim.part(token)), case.records),
        passage: Some(rival.at),
    })
}

fn in_same_passage(case: &Case, token: usize, kind: Kind) -> Option<Objection> {
    let holders: Vec<&Pairing> = case.pairings.iter().filter(|pairing| pairing.link(token).is_some()).collect();
    let pairing =
        holders.iter().max_by_key(|pairing| pairing.link(token).map(|link| pairing.fit(token, link.token)))?;
    let own = pairing.link(token)?.token;
    let place = |other: usize| pairing.theirs(other).place;
    // "from 60 to 180" is for the check of direction, and "2.4.1 (was 2.4.0)" has no slot to compete for.
    let competes = |&other: &usize| {
        let theirs = pairing.theirs(other);
        theirs.value.kind(theirs.or.as_ref()) == Some(kind)
            && pairing.links[token].iter().all(|link| link.token != other)
            && theirs.on(Axis::Path) == pairing.theirs(own).on(Axis::Path)
            && place(other).phrase != place(own).phrase
    };
    let rival = (0..pairing.passage.tokens.len()).filter(competes).max_by_key(|&other| pairing.fit(token, other))?;
    // In "observed on 2.2 and 2.3", both belong.
    let listed = rival.abs_diff(own) == 1
        && place(rival).conjunct != place(own).conjunct
        && place(rival).clause == place(own).clause;
    // If the claim has the rival too, the two must have changed places.
    let mut users =
        (0..pairing.links.len()).filter(|&other| pairing.links[other].iter().any(|link| link.token == rival));
    let is_spoken_for = users.any(|other| pairing.fit(other, rival) >= pairing.fit(other, own));
    if listed
        || is_spoken_for
        || pairing.share(pairing.ours(token).place.clause) < RIVAL_SHARE
        || pairing.fit(token, rival) * 100 <= pairing.fit(token, own) * RIVAL_LEAD
    {
        return None;
    }
    let detail = describe(case.claim.part(token));
    pairing.object(format!("{} has {} where the sentence has {detail}", case.records, pairing.their_word(rival)))
}

/// The value is in the right row of a table, under another header.
pub fn in_another_column(case: &Case) -> Option<Objection> {
    case.anchored().filter(|(_, pairing)| pairing.passage.text.contains('|')).find_map(|(clause, pairing)| {
        let (header, claim) = (pairing.heading?, case.claim);
        let named = |token: usize| {
            (0..header.tokens.len())
                .filter(move |&other| header.tokens[other].value == claim.reading.tokens[token].value)
        };
        let (token, _) = pairing.linked(clause).find(|&(token, _)| {
            let is_own = |at: usize| pairing.links[token].iter().any(|link| column(pairing.passage, link.token) == at);
            // The first column names the row.
            let columns = claim
                .reading
                .in_clause(clause)
                .flat_map(|other| named(other).map(move |word| (other, column(header, word))));
            let mut columns: Vec<_> = columns
                .filter(|&(_, at)| at > 0)
                .map(|(other, at)| (claim.reading.closeness(token, other), is_own(at)))
                .collect();
            columns.sort_unstable();
            !pairing.ours(token).is_word() && !is_own(0) && columns.last().is_some_and(|(_, own)| !own)
        })?;
        pairing.object(format!("{} is in another column of {}", describe(claim.part(token)), case.records))
    })
}

/// "3.0 removed A and added B", where B is listed under 2.5.
pub fn under_another_heading(case: &Case) -> Option<Objection> {
    let (chosen, claim) = (&case.alignment.chosen, case.claim);
    typed(case).filter(|(_, kind)| matches!(kind, Kind::Version | Kind::Date)).find_map(|(token, kind)| {
        let part = claim.part_of[token];
        let heading = chosen.iter().find(|found| found.holds[part].is_some_and(|hold| hold.passage != found.at.1))?;
        let (_, stray) = chosen.iter().enumerate().find(|(position, entry)| {
            entry.at.0 == heading.at.0
                && case.sources[entry.at.0].entry(entry.at.1).is_some()
                && has_kind(case, entry, kind)
                && !typed(case).any(|(other, its)| {
                    its == kind && entry.holds[claim.part_of[other]].is_some_and(|hold| hold.passage != entry.at.1)
                })
                && !entry.backs(part)
                && case.contribution(*position, 0..claim.part_of.len()) > FULL_WORD
        })?;
        let reason = format!("part of it is in {}, but not under {}", case.records, describe(claim.part(token)));
        Some(Objection { reason, passage: Some(stray.at) })
    })
}

impl Case<'_> {
    /// The weight of those tokens that a chosen passage lends.
    pub fn contribution(&self, position: usize, tokens: impl Iterator<Item = usize>) -> u32 {
        self.claim.weigh(tokens.filter(|&token| self.lends(position, token)))
    }

    /// A token comes from the closest passage of its clause, or else from the first that backs it.
    pub fn lends(&self, position: usize, token: usize) -> bool {
        let (alignment, part) = (self.alignment, self.claim.part_of[token]);
        let anchor = alignment.anchors[self.claim.reading.tokens[token].place.clause];
        let lender = anchor.filter(|&anchor| alignment.chosen[anchor].backs(part)).or(alignment.backers[part]);
        lender == Some(position) && !self.names_release(token)
    }
}
