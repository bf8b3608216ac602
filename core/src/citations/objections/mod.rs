//! What a claim must account for, and the objection when it cannot. A new test is one more entry in `TESTS`.

mod agents;
mod api;
mod attachment;
mod causes;
mod coverage;
mod equivalents;
mod limits;
mod marks;
mod mood;
mod order;
mod polarity;
mod seats;
mod words;

pub use coverage::support;
pub use mood::RETRACTION_REACH;

use self::Applies::*;
use self::Grounds::*;
use super::align::{Alignment, At, Candidate};
use super::claim::{Claim, FULL_WORD};
use super::pairing::Pairing;
use super::source::Source;
use super::terms::Kind;

/// In order; the first objection is the reason.
const TESTS: &[(Grounds, Applies, Test)] = &[
    (Detail, Always, api::contradicted),
    (Detail, Reworded, coverage::missing_details),
    (Detail, Close, attachment::rival_detail),
    (Detail, Reworded, attachment::under_another_heading),
    (Detail, Reworded, attachment::in_another_column),
    (Detail, Reworded, coverage::details_from_unrelated_record),
    (Meaning, Always, mood::retracted),
    (Meaning, Close, mood::not_asserted),
    (Meaning, Always, marks::still_to_do),
    (Meaning, Reworded, polarity::contradicted),
    (Meaning, Reworded, polarity::opposite_entry),
    (Meaning, Reworded, marks::ruled_out),
    (Meaning, Reworded, order::reversed),
    (Meaning, Reworded, order::swapped_roles),
    (Meaning, Reworded, order::superseded),
    (Meaning, Reworded, order::wrong_trend),
    (Meaning, Close, agents::someone_else),
    (Meaning, Reworded, agents::something_else),
    (Meaning, Close, limits::other_bound),
    (Meaning, Reworded, marks::other_symbol),
    (Meaning, Close, limits::overstated),
    (Meaning, Close, limits::condition_dropped),
    (Meaning, Reworded, seats::exchanged),
    (Meaning, Close, seats::misplaced),
    (Meaning, Close, words::from_another_entry),
    (Meaning, Reworded, causes::invented),
    (Wording, Reworded, coverage::too_few_words),
    (Wording, Close, seats::substituted),
    (Wording, Close, words::unaccounted),
    (Wording, Close, words::from_another_sentence),
];

/// The claims that a test is for.
#[derive(Clone, Copy)]
enum Applies {
    Always,
    /// All but a copy of a passage.
    Reworded,
    /// Nor a summary, which resembles some passages by chance; unless the one that objects has all of it but a word.
    Close,
}

type Test = fn(&Case) -> Option<Objection>;

/// The percentage of a clause that a passage must speak of to be compared with it.
const COMPARABLE: u32 = 55;
/// A claim with this percentage in the record's own words is no paraphrase.
const VERBATIM: u32 = 90;
/// In parts: the longest claim that half of it is enough to compare, and the shortest that can be a summary.
const SHORT_CLAIM: usize = 5;
const SHORTEST_SUMMARY: usize = 8;

/// What a record of changes is headed by.
const LABELS: [Kind; 3] = [Kind::Version, Kind::Commit, Kind::Issue];

/// How sure an objection is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grounds {
    /// A hard detail is missing, or belongs to something else.
    Detail,
    /// A passage says otherwise.
    Meaning,
    /// No passage says it in words known to mean the same. A paraphrase may be the cause.
    Wording,
}

pub struct Objection {
    pub reason: String,
    /// The passage that says otherwise.
    pub passage: Option<At>,
}

pub struct Case<'a> {
    pub claim: &'a Claim,
    pub sources: &'a [&'a Source<'a>],
    pub candidates: &'a [Candidate],
    pub alignment: &'a Alignment<'a>,
    /// One for each chosen passage, in the same order, then one for each title that the claim draws on.
    pub pairings: Vec<Pairing<'a>>,
    /// The best passage that was not chosen. A word may have taken another's place there too.
    pub runner_up: Option<Pairing<'a>>,
    /// Sentences that take back what came shortly before them.
    pub retractions: Vec<At>,
    /// "[1]" or "[1, 2]".
    pub records: &'a str,
}

pub fn first(case: &Case) -> Option<(Grounds, Objection)> {
    let (is_copy, sums_up) = (case.is_copy(), case.sums_up());
    let is_close = !sums_up || case.pairings.iter().chain(&case.runner_up).any(|pairing| case.restates(pairing.at()));
    TESTS.iter().find_map(|&(grounds, applies, test)| {
        let objection = match applies {
            Always => test(case),
            Reworded if !is_copy => test(case),
            Close if !is_copy && is_close => {
                test(case).filter(|objection| !sums_up || objection.passage.is_some_and(|at| case.restates(at)))
            }
            _ => None,
        };
        Some((grounds, objection?))
    })
}

impl<'a> Case<'a> {
    pub fn is_copy(&self) -> bool {
        self.pairings.first().is_some_and(Pairing::is_copy)
    }

    /// Each clause of the claim with each passage that is about the same thing.
    fn comparable(&self) -> impl Iterator<Item = (usize, &Pairing<'a>)> {
        (0..self.claim.reading.clauses.len()).flat_map(move |clause| {
            let anchor = self.alignment.anchors[clause];
            let own = move |position: usize, pairing: &Pairing| {
                let backs = |(token, _)| self.lends(position, token);
                anchor == Some(position) || position >= self.alignment.chosen.len() || pairing.linked(clause).any(backs)
            };
            let close = self.pairings.iter().enumerate().filter(move |(position, pairing)| {
                (self.speaks_of(pairing, clause, COMPARABLE) || self.lends_much(*position, clause))
                    && pairing.linked(clause).next().is_some()
                    && own(*position, pairing)
            });
            close.map(move |(_, pairing)| (clause, pairing))
        })
    }

    /// A long claim about running prose, which has many ways to say one thing. In a record of changes, and in any
    /// talk of code, each word counts.
    fn sums_up(&self) -> bool {
        let is_exact = |chosen: &&Candidate| {
            let (source, passage) = (self.sources[chosen.at.0], chosen.at.1);
            let is_label = |above: u32| LABELS.iter().any(|&kind| source.has_kind(above, kind));
            source.entry(passage).is_some()
                || source.is_technical(passage)
                || source.in_context(passage).skip(1).any(is_label)
        };
        self.claim.parts.len() >= SHORTEST_SUMMARY && !self.alignment.chosen.iter().any(is_exact)
    }

    /// Half of a short claim is a word or two, and is enough.
    fn speaks_of(&self, pairing: &Pairing, clause: usize, share: u32) -> bool {
        pairing.share(clause) >= if self.claim.parts.len() <= SHORT_CLAIM { share.min(50) } else { share }
    }

    /// A short passage that gives a clause two words or more: "Includes unit tests."
    fn lends_much(&self, position: usize, clause: usize) -> bool {
        let lent = self.contribution(position, self.claim.reading.in_clause(clause));
        lent >= 2 * FULL_WORD && lent >= self.pairings[position].passage.tokens.len() as u32
    }

    /// One passage has all that the claim says, but for a word.
    fn restates(&self, at: At) -> bool {
        let parts = self.claim.parts.iter().enumerate();
        let lacks = |candidate: &Candidate| {
            parts.clone().filter(|(part, its)| its.weight >= FULL_WORD && candidate.holds[*part].is_none()).count()
        };
        self.candidates.iter().any(|candidate| candidate.at == at && lacks(candidate) <= 1)
    }

    /// Each clause of the claim with its closest passage, if that is about the same thing.
    fn anchored(&self) -> impl Iterator<Item = (usize, &Pairing<'a>)> {
        let is_anchor = |(clause, pairing): &(usize, &Pairing)| {
            self.alignment.anchors[*clause].is_some_and(|anchor| self.alignment.chosen[anchor].at == pairing.at())
        };
        self.comparable().filter(is_anchor)
    }
}

impl Pairing<'_> {
    fn object(&self, reason: String) -> Option<Objection> {
        Some(Objection { reason, passage: Some(self.at()) })
    }

    /// A token of the claim, for a message.
    fn our_word(&self, token: usize) -> String {
        format!("\"{}\"", super::verdict::shorten(&self.claim.part(token).text))
    }

    fn their_word(&self, token: usize) -> String {
        format!("\"{}\"", super::verdict::shorten(&super::text::one_line(self.passage.word(token))))
    }
}

fn object(reason: String) -> Option<Objection> {
    Some(Objection { reason, passage: None })
}
