//! A question, a wish, a guess, a plan or a withdrawn statement, reported as fact.

use super::{Case, Objection, VERBATIM};
use crate::citations::align::At;
use crate::citations::claim::FULL_WORD;
use crate::citations::grammar::Mood;
use crate::citations::lexicon::{Cue, Trait};
use crate::citations::pairing::{Link, Pairing};

/// How many passages back a retraction reaches: the sentence before it, and a byline or two.
pub const RETRACTION_REACH: u32 = 2;

pub fn not_asserted(case: &Case) -> Option<Objection> {
    let reading = &case.claim.reading;
    if is_report(case) {
        return None;
    }
    case.pairings.iter().enumerate().find_map(|(position, pairing)| {
        (0..reading.clauses.len()).find_map(|clause| {
            let compared = case.comparable().any(|(its, other)| its == clause && other.at() == pairing.at());
            // A passage that only lends a name is enough, if that name is what was suspected.
            let lends =
                case.contribution(position, reading.in_clause(clause)) > FULL_WORD && case.backed(None) > VERBATIM;
            let what = (compared || lends).then(|| unasserted(pairing, clause))??;
            pairing.object(format!("{} has it only as {what}", case.records))
        })
    })
}

/// The claim itself says that somebody asked, guessed or took something back.
pub fn is_report(case: &Case) -> bool {
    let reading = &case.claim.reading;
    let reports = |token: usize| {
        // A request is most often an HTTP one.
        let is_message = matches!(&*reading.word(token).to_lowercase(), "request" | "requests")
            && reading.tokens.get(token + 1).is_none_or(|next| next.place.preposition != Some(Cue::For));
        reading.tokens[token].meaning.is(Trait::Reporting) && !is_message
    };
    (0..reading.tokens.len()).any(reports) || reading.has(&[Cue::Wish, Cue::Doubt, Cue::Question, Cue::Retraction])
}

fn unasserted(pairing: &Pairing, clause: usize) -> Option<&'static str> {
    let (claim, ours) = (pairing.claim, &pairing.claim.reading.clauses[clause]);
    let linked = pairing.linked(clause);
    let mostly = |applies: &dyn Fn(usize) -> bool| {
        let under = linked.clone().filter(|(_, link)| applies(link.token));
        let is_verb = under.clone().any(|(token, _)| pairing.ours(token).verb.is_some_and(|verb| verb.finite));
        is_verb || claim.weigh(under.map(|(token, _)| token)) * 2 > claim.weigh(linked.clone().map(|(token, _)| token))
    };
    let in_mood = |mood| mostly(&|other| pairing.theirs(other).place.mood == Some(mood));
    let is_main = matches!(ours.opener, None | Some(Cue::And | Cue::Comma | Cue::But | Cue::Because));
    let hedged = claim.reading.has(&[Cue::Can, Cue::If, Cue::Will, Cue::Must]) || !is_main;
    let is_condition = |(_, link): (usize, Link)| pairing.passage.clause_of(link.token).opener == Some(Cue::If);
    let is_attempt = |(token, link): (usize, Link)| {
        pairing.ours(token).verb.is_some_and(|verb| verb.finite)
            && pairing.theirs(link.token).follows(&[Cue::Infinitive, Cue::To])
            && link.token.checked_sub(1).is_some_and(|before| {
                pairing.theirs(before).meaning.synonyms().any(|word| word == "effort") && !pairing.is_echoed(before)
            })
    };
    let is_former = |other: usize| {
        let theirs = pairing.passage.clause_of(other);
        theirs.has(&[Cue::Formerly]) && !theirs.has(&[Cue::Now]) && theirs.past
    };
    let is_current = is_main
        && claim
            .reading
            .in_clause(clause)
            .all(|token| pairing.ours(token).verb.is_none_or(|verb| !verb.finite) || pairing.link(token).is_some())
        && !claim.reading.clauses.iter().any(|clause| clause.past)
        && !claim.reading.has(&[Cue::Formerly, Cue::Before, Cue::NoLonger, Cue::Not, Cue::Instead])
        && !claim.reading.has_word(Trait::Ending)
        && !claim.reading.has_word(Trait::Mending);
    let is_future =
        |other: usize| pairing.passage.clause_of(other).has(&[Cue::Will]) && pairing.theirs(other).verb.is_some();
    let done = (ours.past && !ours.has(&[Cue::Will])) || (ours.has(&[Cue::Auxiliary]) && ours.has(&[Cue::Was]));
    let reverts = (0..claim.part_of.len()).any(|token| {
        (pairing.ours(token).meaning.synonyms().any(|word| word == "revert")
            && (pairing.ours(token).place.clause == clause || !is_main))
            || (pairing.ours(token).meaning.is(Trait::Ending) && pairing.ours(token).place.clause == clause)
    });
    if in_mood(Mood::Retracted) && !reverts {
        Some("something that it takes back")
    } else if in_mood(Mood::Question) {
        Some("a question")
    } else if in_mood(Mood::Wish) && !(hedged && pairing.passage.text.contains("should")) {
        Some("a wish or a plan")
    } else if in_mood(Mood::Doubt) && is_main && !claim.reading.has(&[Cue::Can]) {
        Some("a possibility")
    } else if !hedged
        && !claim.reading.has(&[Cue::When])
        && linked.clone().filter(|&link| is_condition(link)).count() * 4 > linked.clone().count() * 3
    {
        Some("a condition")
    } else if !hedged && linked.clone().any(is_attempt) {
        Some("an attempt")
    } else if is_current && mostly(&is_former) {
        Some("how it was before")
    } else {
        (done && is_main && mostly(&is_future)).then_some("something still to come")
    }
}

/// "It is the cache. Never mind, I was wrong."
pub fn retracted(case: &Case) -> Option<Objection> {
    if is_report(case) {
        return None;
    }
    case.anchored().find_map(|(_, pairing)| {
        let (source, passage): At = pairing.at();
        let follows = |&&(its, later): &&At| its == source && later > passage && later - passage <= RETRACTION_REACH;
        let at = case.retractions.iter().find(follows)?;
        Some(Objection { reason: format!("{} takes it back afterwards", case.records), passage: Some(*at) })
    })
}
