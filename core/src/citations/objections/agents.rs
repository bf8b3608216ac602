//! Who did it, and to what.

use super::{Case, Objection, VERBATIM};
use crate::citations::align::Likeness;
use crate::citations::claim::{FULL_WORD, Role as PartRole};
use crate::citations::grammar::{Reading, Role};
use crate::citations::pairing::Pairing;
use crate::citations::terms::Value;

/// The claim's doer is in the record, but the deed is another's.
pub fn someone_else(case: &Case) -> Option<Objection> {
    let (claim, reading) = (case.claim, &case.claim.reading);
    (0..reading.tokens.len()).filter(|_| case.backed(None) >= VERBATIM).find_map(|verb| {
        // A release or a commit does whatever is listed under it.
        let is_doer = |&token: &usize| {
            let part = claim.part(token);
            part.weight >= FULL_WORD
                && !case.names_release(token)
                && matches!(part.role, PartRole::Word | PartRole::Name | PartRole::Detail("name" | "identifier"))
        };
        let doers: Vec<usize> = agents(reading, verb).filter(is_doer).collect();
        let doer = *doers.first()?;
        let deeds = || {
            case.pairings.iter().filter_map(|pairing| {
                let link = pairing.link(verb).filter(|link| link.likeness != Likeness::Opposite)?;
                Some((pairing, link.token))
            })
        };
        let has_doer = |pairing: &Pairing, applies: &dyn Fn(usize) -> bool| {
            doers.iter().flat_map(|&token| &pairing.links[token]).any(|link| applies(link.token))
        };
        let takes_part = |(pairing, deed): (&Pairing, usize)| {
            let clause = pairing.theirs(deed).place.clause;
            has_doer(pairing, &|other| {
                pairing.theirs(other).role.map_or(pairing.theirs(other).place.clause == clause, |(of, _)| of == deed)
            })
        };
        let is_author = case.is_author(doer);
        let names_doer =
            |(pairing, deed): (&Pairing, usize)| pairing.theirs(deed).verb.is_some_and(|verb| verb.passive);
        if deeds().any(takes_part) || (is_author && !deeds().any(names_doer)) {
            return None;
        }
        let (pairing, deed) = deeds().next()?;
        let is_rival =
            |&other: &usize| pairing.weight(other) >= FULL_WORD && pairing.theirs(other).value.kind(None).is_none();
        let rival = agents(pairing.passage, deed).find(is_rival).filter(|_| {
            pairing.link(verb).is_some_and(|link| link.likeness == Likeness::Same)
                || pairing.theirs(deed).verb.is_some_and(|verb| !verb.finite)
                || reading.tokens[verb].verb.is_some_and(|verb| verb.passive)
        });
        // The deed has no doer, as in a commit's subject, and the claim's did something else further down.
        let did_other = |other: &Pairing| {
            let acts = |token: usize| {
                other.theirs(token).role.is_some_and(|(of, role)| {
                    role == Role::Agent
                        && of < other.passage.tokens.len()
                        && other.theirs(of).verb.is_some_and(|verb| verb.passive)
                        && !other.is_echoed(of)
                })
            };
            other.at().0 == pairing.at().0 && !pairing.candidate.backs(claim.part_of[doer]) && has_doer(other, &acts)
        };
        (rival.is_some() || case.pairings.iter().any(did_other)).then_some(())?;
        pairing.object(format!(
            "in {}, {} is not said of {}",
            case.records,
            pairing.our_word(verb),
            pairing.our_word(doer)
        ))
    })
}

/// "`b` is deprecated", from "This deprecates `a`, which is now an alias of `b`".
pub fn something_else(case: &Case) -> Option<Objection> {
    case.anchored().find_map(|(clause, pairing)| {
        let (token, other) = pairing.linked(clause).find_map(|(token, _)| {
            let (verb, _) =
                pairing.ours(token).role.filter(|&(verb, role)| role == Role::Patient && verb < pairing.links.len())?;
            let deeds = pairing.links[verb].iter().map(|link| link.token);
            let is_with = |deed: usize| {
                pairing.links[token]
                    .iter()
                    .any(|link| pairing.theirs(link.token).place.clause == pairing.theirs(deed).place.clause)
            };
            let is_rival = |&other: &usize| {
                let is_done_to = deeds.clone().any(|deed| pairing.theirs(other).role == Some((deed, Role::Patient)));
                is_done_to && pairing.theirs(other).value == Value::Identifier && !pairing.is_echoed(other)
            };
            (pairing.ours(token).value == Value::Identifier && !deeds.clone().any(is_with)).then_some(())?;
            Some((token, (0..pairing.passage.tokens.len()).find(is_rival)?))
        })?;
        pairing.object(format!(
            "{} says it of {}, not of {}",
            case.records,
            pairing.their_word(other),
            pairing.our_word(token)
        ))
    })
}

impl Case<'_> {
    /// The author of a commit does whatever it does.
    pub fn is_author(&self, token: usize) -> bool {
        self.pairings.iter().any(|pairing| pairing.passage.text.starts_with("Author:") && pairing.link(token).is_some())
    }
}

fn agents(reading: &Reading, verb: usize) -> impl Iterator<Item = usize> {
    (0..reading.tokens.len()).filter(move |&token| reading.tokens[token].role == Some((verb, Role::Agent)))
}
