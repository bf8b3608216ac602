//! The passage has the same statement with another word in one place.

use super::{Case, Objection, VERBATIM};
use crate::citations::align::Likeness;
use crate::citations::claim::{FULL_WORD, Role, is_name};
use crate::citations::grammar::{Reading, Token};
use crate::citations::lexicon::Cue;
use crate::citations::pairing::Pairing;

/// In percent: how much of a clause one passage must have, and how much of the rest of the claim must be backed.
const SAME_STATEMENT: u32 = 60;
const MOSTLY_BACKED: u32 = 80;
/// In content words. More is a menu or a list run together, where a place means nothing.
const LONGEST_PASSAGE: usize = 36;

/// The claim's word is in the record, but in another statement: "Workers use 4 GB", where the scheduler does.
pub fn said_of_another(case: &Case) -> Option<Objection> {
    find(case, &|pairing, token| {
        let part = case.claim.part_of[token];
        let is_same = |candidate: &crate::citations::align::Candidate| {
            candidate.holds[part].is_some_and(|hold| hold.likeness == Likeness::Same)
        };
        let is_verb = case.claim.reading.tokens[token].verb.is_some();
        let is_entry = case.sources[pairing.at().0].entry(pairing.at().1).is_some();
        // Prose goes on about its subject: "Fixed X. It had been broken since 3.1."
        (!is_verb || is_entry || case.claim.parts.len() < 4)
            && case.backed(Some(part)) >= MOSTLY_BACKED
            && case.candidates.iter().any(|other| other.at.0 == pairing.at().0 && is_same(other))
    })
}

/// The claim's word is new, and all else is the record's own.
pub fn other_word(case: &Case) -> Option<Objection> {
    find(case, &|_, token| {
        let part = case.claim.part_of[token];
        !case.covers(part) && case.backed(Some(part)) >= VERBATIM
    })
}

fn find(case: &Case, counts: &dyn Fn(&Pairing, usize) -> bool) -> Option<Objection> {
    case.comparable()
        .filter(|(clause, pairing)| {
            case.speaks_of(pairing, *clause, SAME_STATEMENT) && pairing.passage.tokens.len() <= LONGEST_PASSAGE
        })
        .find_map(|(clause, pairing)| {
            let counterpart = pairing.counterpart(clause)?;
            let slots = Slots { pairing, counterpart };
            let mut strays = case.claim.reading.in_clause(clause).filter(|&token| {
                slots.is_stray(token, case.covers(case.claim.part_of[token]))
                    && !case.names_release(token)
                    && !case.is_author(token)
            });
            let (ours, theirs) = strays.find_map(|token| {
                let mut rivals = pairing.passage.in_clause(counterpart).filter(|&other| slots.is_spare(other));
                Some((token, rivals.find(|&other| slots.is_same(token, other)).filter(|_| counts(pairing, token))?))
            })?;
            let (ours, theirs) = (pairing.our_word(ours), pairing.their_word(theirs));
            pairing.object(format!("{} says it of {theirs}, not of {ours}", case.records))
        })
}

/// A clause of the claim beside its counterpart.
struct Slots<'a> {
    pairing: &'a Pairing<'a>,
    counterpart: usize,
}

impl Slots<'_> {
    fn links_here(&self, token: usize) -> impl Iterator<Item = usize> {
        let tokens = self.pairing.links[token].iter().map(|link| link.token);
        tokens.filter(|&other| self.pairing.theirs(other).place.clause == self.counterpart)
    }

    /// It says something, and the counterpart lacks it.
    fn is_stray(&self, token: usize, is_covered: bool) -> bool {
        let part = self.pairing.claim.part(token);
        let is_label = matches!(part.role, Role::Detail("version" | "value" | "issue" | "commit" | "date" | "number"));
        part.weight >= FULL_WORD && !is_label && (!is_covered || self.links_here(token).next().is_none())
    }

    fn is_spare(&self, other: usize) -> bool {
        let theirs = self.pairing.theirs(other);
        self.pairing.weight(other) >= FULL_WORD && theirs.value.kind(None).is_none() && !self.pairing.is_echoed(other)
    }

    fn is_same(&self, token: usize, other: usize) -> bool {
        let (ours, theirs) = (self.pairing.ours(token), self.pairing.theirs(other));
        let sort = |reading: &Reading, at: usize| {
            (
                reading.word(at).ends_with("ly"),
                reading.tokens[at].is_word() && is_name(&reading.text, &reading.tokens[at].span),
            )
        };
        let (our_sort, their_sort) = (sort(&self.pairing.claim.reading, token), sort(self.pairing.passage, other));
        // An adverb is no rival of a noun, nor a name of a common word. The first word may be either.
        if our_sort.0 != their_sort.0
            || (our_sort.1 != their_sort.1
                && !self.pairing.passage.text[..theirs.span.start].ends_with('`')
                && token > 0
                && other > 0
                && ours.is_word()
                && theirs.is_word())
        {
            return false;
        }
        // "is hidden" and "is executable"
        let is_last = |reading: &Reading, at: usize| {
            reading.in_clause(reading.tokens[at].place.clause).last() == Some(at)
                && reading.clause_of(at).has(&[Cue::Be, Cue::Was])
        };
        let follow_same = token > 0 && self.links_here(token - 1).any(|link| link + 1 == other);
        if follow_same && is_last(&self.pairing.claim.reading, token) && is_last(self.pairing.passage, other) {
            return ours.place.preposition == theirs.place.preposition;
        }
        let precede_same =
            token + 1 < self.pairing.links.len() && self.links_here(token + 1).any(|link| link == other + 1);
        if follow_same && precede_same {
            return true;
        }
        if ours.verb.is_some() || theirs.verb.is_some() {
            return ours.verb.is_some() && theirs.verb.is_some() && self.share_object(token, other);
        }
        self.qualify_same(token, other) || (self.are_wholly_apart(token, other) && self.have_same_place(token, other))
    }

    fn share_object(&self, verb: usize, their_verb: usize) -> bool {
        let tokens = &self.pairing.claim.reading.tokens;
        (0..tokens.len()).any(|token| {
            let role = tokens[token].role.filter(|(of, _)| *of == verb).map(|(_, role)| (their_verb, role));
            role.is_some() && self.links_here(token).any(|other| self.pairing.theirs(other).role == role)
        })
    }

    /// "the read timeout" and "the connect timeout".
    fn qualify_same(&self, token: usize, other: usize) -> bool {
        let (ours, theirs) = (&self.pairing.claim.reading.tokens, &self.pairing.passage.tokens);
        let beside = |tokens: &[Token], at: usize, step: isize| {
            at.checked_add_signed(step)
                .filter(|&next| tokens.get(next).is_some_and(|next| next.place.phrase == tokens[at].place.phrase))
        };
        [1, -1].into_iter().any(|step| match (beside(ours, token, step), beside(theirs, other, step)) {
            (Some(next), Some(their_next)) => self.links_here(next).any(|link| link == their_next),
            _ => false,
        })
    }

    /// Neither's phrase has anything of the other side.
    fn are_wholly_apart(&self, token: usize, other: usize) -> bool {
        let (ours, theirs) = (&self.pairing.claim.reading.tokens, &self.pairing.passage.tokens);
        let mut our_phrase = (0..ours.len()).filter(|&at| ours[at].place.phrase == ours[token].place.phrase);
        let mut their_phrase = (0..theirs.len()).filter(|&at| theirs[at].place.phrase == theirs[other].place.phrase);
        our_phrase.all(|at| self.links_here(at).next().is_none()) && their_phrase.all(|at| !self.pairing.is_echoed(at))
    }

    fn have_same_place(&self, token: usize, other: usize) -> bool {
        let (pairing, ours, theirs) = (self.pairing, self.pairing.ours(token), self.pairing.theirs(other));
        if let (Some((verb, role)), Some((their_verb, their_role))) = (ours.role, theirs.role) {
            let same_verb = verb < pairing.links.len() && self.links_here(verb).any(|link| link == their_verb);
            return role == their_role && (same_verb || self.share_object(verb, their_verb));
        }
        let first = |tokens: &[Token], at: usize| {
            (0..=at)
                .rev()
                .take_while(|&before| tokens[before].place.phrase == tokens[at].place.phrase)
                .last()
                .unwrap_or(at)
        };
        let (start, their_start) = (first(&pairing.claim.reading.tokens, token), first(&pairing.passage.tokens, other));
        let opens = |tokens: &[Token], at: usize| at == 0 || tokens[at - 1].place.clause != tokens[at].place.clause;
        let (opens_ours, opens_theirs) =
            (opens(&pairing.claim.reading.tokens, start), opens(&pairing.passage.tokens, their_start));
        let same_preposition =
            ours.place.preposition == theirs.place.preposition && ours.place.preposition != Some(Cue::Infinitive);
        match (opens_ours, opens_theirs) {
            (true, true) => same_preposition,
            (false, false) => {
                same_preposition
                    && self
                        .links_here(start - 1)
                        .any(|link| pairing.theirs(link).place.phrase == pairing.theirs(their_start - 1).place.phrase)
            }
            _ => false,
        }
    }
}
