//! Picks the few passages that bear on a claim. It decides nothing.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::claim::{Claim, Role};
use super::source::Source;

/// A sentence may join this many passages. With no limit, a long record would have the words of any sentence.
const MOST_PASSAGES: usize = 3;
/// Passages weighed for each source, those with the claim's rarest terms first. This keeps time linear.
const MOST_CANDIDATES: usize = 128;

pub struct Alignment {
    /// For each part of the claim: whether the chosen passages hold it.
    pub aligned: Vec<bool>,
    /// For each source, for each part: whether it is anywhere in that source.
    pub held: Vec<Vec<bool>>,
    /// Source and passage, best first, each followed by the headings that it relies on.
    pub passages: Vec<(usize, u32)>,
}

struct Candidate {
    source: usize,
    passage: u32,
    /// Each part that it holds, and where: in the passage itself or in its context.
    parts: Vec<(usize, u32)>,
}

pub fn align(claim: &Claim, sources: &[&Source]) -> Alignment {
    let mut alignment = Alignment { aligned: vec![false; claim.parts.len()], held: vec![], passages: vec![] };
    let mut candidates = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let found: Vec<_> = claim.parts.iter().map(|part| source.find(&part.need)).collect();
        alignment.held.push(found.iter().map(|passages| !passages.is_empty()).collect());
        candidates.extend(shortlist(&found).into_iter().map(|passage| {
            let place = |passages: &[u32]| source.in_context(passage).find(|at| passages.binary_search(at).is_ok());
            let parts = found.iter().enumerate().filter_map(|(part, passages)| Some((part, place(passages)?)));
            Candidate { source: index, passage, parts: parts.collect() }
        }));
    }
    // Past the limit, passages are added only to show where a detail is.
    for round in 0.. {
        let counts = |part: usize| round < MOST_PASSAGES || claim.parts[part].role != Role::Word;
        let new = |part: usize| !alignment.aligned[part] && counts(part);
        let gain = |candidate: &Candidate| candidate.parts.iter().filter(|(part, _)| new(*part)).count();
        candidates.retain(|candidate| gain(candidate) > 0);
        let rank = |candidate: &&Candidate| {
            (gain(candidate), candidate.parts.len(), Reverse((candidate.source, candidate.passage)))
        };
        let Some(best) = candidates.iter().max_by_key(rank) else { break };
        let mut added: Vec<_> = best.parts.iter().copied().filter(|(part, _)| new(*part)).collect();
        added.sort_by_key(|(_, passage)| Reverse(*passage));
        for (part, passage) in added {
            alignment.aligned[part] = true;
            if !alignment.passages.contains(&(best.source, passage)) {
                alignment.passages.push((best.source, passage));
            }
        }
    }
    alignment
}

fn shortlist(found: &[Cow<[u32]>]) -> Vec<u32> {
    let mut by_rarity: Vec<&[u32]> = found.iter().map(|passages| &**passages).collect();
    by_rarity.sort_by_key(|passages| passages.len());
    let mut shortlist: Vec<u32> = by_rarity.iter().copied().flatten().copied().take(MOST_CANDIDATES).collect();
    shortlist.extend(by_rarity.iter().filter_map(|passages| passages.first()));
    shortlist.sort();
    shortlist.dedup();
    shortlist
}
