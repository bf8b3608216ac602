//! The reasons to withhold a claim. A new test of meaning is one more entry in `OBJECTIONS`.

mod agents;
mod api;
mod attachment;
mod causes;
mod coverage;
mod extent;
mod mood;
mod order;
mod polarity;
mod substitution;

pub use coverage::support;
pub use mood::RETRACTION_REACH;

use super::align::{Alignment, At, Candidate};
use super::claim::{Claim, FULL_WORD};
use super::grammar::Token;
use super::pairing::Pairing;
use super::source::Source;
use super::terms::Kind;

/// In order; the first one raised is the reason.
const OBJECTIONS: &[(Grounds, Test)] = &[
    (Grounds::Detail, api::contradicted),
    (Grounds::Detail, coverage::missing_details),
    (Grounds::Detail, |case| by_analogy(case, attachment::rival_detail)),
    (Grounds::Detail, attachment::under_another_heading),
    (Grounds::Detail, attachment::in_another_column),
    (Grounds::Detail, attachment::from_unrelated_entry),
    (Grounds::Detail, coverage::details_from_unrelated_record),
    (Grounds::Meaning, mood::retracted),
    (Grounds::Meaning, |case| by_analogy(case, mood::not_asserted)),
    (Grounds::Meaning, polarity::contradicted),
    (Grounds::Meaning, polarity::opposite_entry),
    (Grounds::Meaning, order::reversed),
    (Grounds::Meaning, order::swapped_roles),
    (Grounds::Meaning, order::exchanged),
    (Grounds::Meaning, order::superseded),
    (Grounds::Meaning, order::wrong_trend),
    (Grounds::Meaning, |case| by_analogy(case, agents::someone_else)),
    (Grounds::Meaning, |case| by_analogy(case, extent::overstated)),
    (Grounds::Meaning, |case| by_analogy(case, substitution::said_of_another)),
    (Grounds::Meaning, |case| by_analogy(case, extent::other_condition)),
    (Grounds::Meaning, agents::something_else),
    (Grounds::Meaning, attachment::joined_entries),
    (Grounds::Meaning, causes::invented),
    (Grounds::Wording, coverage::too_few_words),
    (Grounds::Wording, polarity::unbacked_denial),
    (Grounds::Wording, |case| by_analogy(case, coverage::unbacked_clause)),
    (Grounds::Wording, |case| by_analogy(case, substitution::other_word)),
    (Grounds::Wording, |case| by_analogy(case, coverage::unbacked_word)),
];

type Test = fn(&Case) -> Option<Objection>;

/// The percentage of a clause that a passage must speak of to be compared with it.
const COMPARABLE: u32 = 55;
/// A claim with this percentage in the record's own words is no paraphrase.
const VERBATIM: u32 = 90;
/// The least that a summary has: parts of its own, and content words in the prose that it draws on.
const SUMMARY_PARTS: usize = 6;
const SUMMARISED_WORDS: usize = 22;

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
    /// Sentences that take back what came shortly before them.
    pub retractions: Vec<At>,
    /// "[1]" or "[1, 2]".
    pub records: &'a str,
}

pub fn first(case: &Case) -> Option<(Grounds, Objection)> {
    OBJECTIONS.iter().find_map(|(grounds, test)| Some((*grounds, test(case)?)))
}

/// For a test that takes the claim to be one passage with something changed. A summary is not.
fn by_analogy(case: &Case, test: Test) -> Option<Objection> {
    test(case).filter(|objection| !case.sums_up() || objection.passage.is_some_and(|at| case.restates(at)))
}

impl<'a> Case<'a> {
    /// Each clause of the claim with each passage that is about the same thing.
    fn comparable(&self) -> impl Iterator<Item = (usize, &Pairing<'a>)> {
        (0..self.claim.reading.clauses.len()).flat_map(move |clause| {
            let anchor = self.alignment.anchors[clause];
            let own = move |position: usize, pairing: &Pairing| {
                let backs = |(token, _)| self.alignment.backers[self.claim.part_of[token]] == Some(position);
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

    /// The claim condenses several long sentences. Some of them will resemble it by chance, with other values.
    fn sums_up(&self) -> bool {
        let prose = self.pairings[..self.alignment.chosen.len()]
            .iter()
            .filter(|pairing| self.sources[pairing.at().0].entry(pairing.at().1).is_none());
        let words: usize = prose.clone().map(|pairing| pairing.passage.tokens.len()).sum();
        prose.count() > 1 && words >= SUMMARISED_WORDS && self.claim.parts.len() >= SUMMARY_PARTS
    }

    /// Half of a short claim is a word or two, and is enough.
    fn speaks_of(&self, pairing: &Pairing, clause: usize, share: u32) -> bool {
        pairing.share(clause) >= if self.claim.parts.len() < SUMMARY_PARTS { share.min(50) } else { share }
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

    /// The "Click" of "Click 8.1 added", where a heading has the version. A changelog seldom names its project.
    fn names_release(&self, token: usize) -> bool {
        let is_version = |next: &Token| next.value.kind(next.or.as_ref()) == Some(Kind::Version);
        let in_heading =
            |found: &&Candidate| found.holds[self.claim.part_of[1]].is_some_and(|hold| hold.passage != found.at.1);
        token == 0
            && self
                .claim
                .reading
                .tokens
                .get(1)
                .is_some_and(|next| is_version(next) && next.place.phrase == self.claim.reading.tokens[0].place.phrase)
            && self.alignment.chosen.iter().any(in_heading)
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
