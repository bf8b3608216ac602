//! "All" for "some", "only" where the record sets no limit, "at least" for "at most".

use super::{Case, Objection};
use crate::citations::claim::FULL_WORD;
use crate::citations::grammar::Reading;
use crate::citations::lexicon::Cue::{self, *};

pub fn overstated(case: &Case) -> Option<Objection> {
    case.anchored().find_map(|(clause, pairing)| {
        let ours = &pairing.claim.reading.clauses[clause];
        let theirs = &pairing.passage.clauses[pairing.counterpart(clause)?];
        let bound = pairing.linked(clause).find(|&(token, link)| {
            let denied =
                pairing.ours(token).place.denial.is_some() != pairing.theirs(link.token).place.denial.is_some();
            let clash =
                |other: usize| clashes(pairing.ours(token).place.quantifier, pairing.theirs(other).place.quantifier);
            !denied && pairing.links[token].iter().all(|link| clash(link.token))
        });
        if let Some((token, _)) = bound {
            return pairing.object(format!("{} sets another limit on {}", case.records, pairing.our_word(token)));
        }
        let anywhere = |cues: &[Cue]| case.pairings.iter().any(|pairing| pairing.passage.has(cues));
        let limited =
            theirs.has(&[Several, Only]) || pairing.passage.has(&[Without]) && pairing.passage.text.contains("except");
        let word = if ours.has(&[All])
            && !ours.has(&[Only, Not])
            && !theirs.has(&[All])
            && (limited || !anywhere(&[All, Not, NoLonger]))
        {
            "all or always"
        } else if ours.has(&[Only])
            && !anywhere(&[Only, Not, AtMost, Without, If, Instead])
            && pairing.share(clause) > 80
        {
            "only"
        } else {
            return None;
        };
        pairing.object(format!("the sentence says \"{word}\", and {} does not", case.records))
    })
}

/// "The tests pass when run by tox", where they pass when run by hand and tox is in another sentence.
pub fn other_condition(case: &Case) -> Option<Objection> {
    let is_condition = |reading: &Reading, token: usize| matches!(reading.clause_of(token).opener, Some(If | When));
    let (claim, reading) = (case.claim, &case.claim.reading);
    case.anchored().filter(|(clause, _)| reading.clauses[*clause].opener.is_none()).find_map(|(_, pairing)| {
        let is_borrowed = |&token: &usize| {
            let backer = case.alignment.backers[claim.part_of[token]].map(|backer| case.alignment.chosen[backer]);
            let is_elsewhere = !pairing.candidate.backs(claim.part_of[token])
                && backer
                    .is_some_and(|backer| backer.at.0 == pairing.at().0 && backer.grip(claim.part_of[token]) == 10);
            is_condition(reading, token) && claim.part(token).weight >= FULL_WORD && is_elsewhere
        };
        let ours = (0..reading.tokens.len()).find(is_borrowed)?;
        let is_spare = |&other: &usize| {
            is_condition(pairing.passage, other) && pairing.weight(other) >= FULL_WORD && !pairing.is_echoed(other)
        };
        let theirs = (0..pairing.passage.tokens.len()).find(is_spare)?;
        pairing.object(format!(
            "in {} the condition is {}, not {}",
            case.records,
            pairing.their_word(theirs),
            pairing.our_word(ours)
        ))
    })
}

fn clashes(ours: Option<Cue>, theirs: Option<Cue>) -> bool {
    matches!(
        (ours, theirs),
        (Some(AtLeast), Some(AtMost))
            | (Some(AtMost), Some(AtLeast))
            | (Some(Exactly | Only), Some(AtLeast | About))
            | (Some(Exactly), Some(AtMost))
            | (Some(All), Some(Several))
    )
}
