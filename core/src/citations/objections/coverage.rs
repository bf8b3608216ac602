//! Is all of the claim in its passages?

use super::{Case, Objection, VERBATIM, object};
use crate::citations::align::{Candidate, Likeness};
use crate::citations::claim::{FULL_WORD, Part, Role};
use crate::citations::lexicon::{Cue, Trait};
use crate::citations::pairing::Pairing;
use crate::citations::terms::Kind;
use crate::citations::verdict::{list, shorten};
use crate::report::plural;

/// In percent, by weight: the words that a claim may have of its own, and those that make a clause an invention.
const MOST_LACKING: u32 = 40;
const INVENTED: u32 = 70;
/// In a claim of up to this many parts, every word that says something counts.
const SHORT_CLAIM: usize = 8;
/// The share of the claim's words that a record must hold for its details to count, when several are cited.
const RELATED_PERCENT: usize = 20;

pub fn missing_details(case: &Case) -> Option<Objection> {
    let is_missing = |(part, _): &(usize, &Part)| case.alignment.backers[*part].is_none();
    let mut missing: Vec<_> = case.details().filter(is_missing).collect();
    // Where the passages count nothing, "one" is as good as "a".
    let counts = |chosen: &&Candidate| case.sources[chosen.at.0].has_kind(chosen.at.1, Kind::Amount);
    missing.retain(|(_, part)| !part.text.eq_ignore_ascii_case("one") || case.alignment.chosen.iter().any(counts));
    if missing.is_empty() {
        missing
            .extend(case.claim.parts.iter().enumerate().filter(|(_, part)| part.role == Role::Year).filter(is_missing));
    }
    let verb = if missing.len() == 1 { "is" } else { "are" };
    missing.first()?;
    object(format!("{} {verb} not in {}", list(missing.iter().map(|(_, part)| describe(part))), case.records))
}

pub fn details_from_unrelated_record(case: &Case) -> Option<Objection> {
    let held =
        |source: usize, part: usize| case.candidates.iter().any(|found| found.at.0 == source && found.backs(part));
    let is_related = |&source: &usize| {
        let words = case.words().filter(|(_, word)| word.weight > 0);
        words.clone().filter(|(part, _)| held(source, *part)).count() * 100 >= words.count() * RELATED_PERCENT
    };
    let sources = case.alignment.chosen.iter().map(|chosen| chosen.at.0);
    let related: Vec<usize> = sources.filter(is_related).collect();
    related.first()?;
    let (_, stray) = case
        .details()
        .filter(|(part, _)| case.covers(*part))
        .find(|(part, _)| !related.iter().any(|&source| held(source, *part)))?;
    object(format!("{} is only in a cited record that is about something else", describe(stray)))
}

pub fn too_few_words(case: &Case) -> Option<Objection> {
    let all = case.words().map(|(_, word)| word.weight).sum::<u32>();
    let missing: Vec<usize> = case.words().map(|(part, _)| part).filter(|&part| !case.covers(part)).collect();
    let lacking: u32 = missing.iter().map(|&part| case.claim.parts[part].weight).sum();
    let details = case.details().count() as u32;
    let nothing_shared = details == 0 && missing.len() == case.words().count();
    if lacking * 100 <= (all + details) * MOST_LACKING && !nothing_shared {
        return None;
    }
    let (shared, all) = (case.words().count() - missing.len(), plural(case.words().count(), "word"));
    let missing = list(missing.iter().map(|&part| shorten(&case.claim.parts[part].text)));
    object(format!("the closest passages of {} have {shared} of its {all}, and lack: {missing}", case.records))
}

/// A true half must not carry an invented one: a clause or a phrase of new words, where the rest is the record's own.
pub fn unbacked_clause(case: &Case) -> Option<Objection> {
    let (claim, tokens) = (case.claim, &case.claim.reading.tokens);
    let positions: Vec<usize> = (0..tokens.len()).collect();
    let weigh = |run: &[usize]| {
        let missing = run.iter().copied().filter(|&token| !case.covers(claim.part_of[token]));
        (claim.weigh(run.iter().copied()), claim.weigh(missing))
    };
    let (all, all_missing) = weigh(&positions);
    let is_invented = |run: &[usize], least: u32| {
        let (whole, missing) = weigh(run);
        let rest_is_verbatim = (all_missing - missing) * 100 <= (all - whole) * (100 - VERBATIM);
        missing >= least && missing * 100 >= whole * INVENTED && rest_is_verbatim
    };
    let mut conjuncts = positions.chunk_by(|&a, &b| tokens[a].place.conjunct == tokens[b].place.conjunct);
    let mut phrases = positions.chunk_by(|&a, &b| tokens[a].place.phrase == tokens[b].place.phrase);
    let run = conjuncts
        .find(|run| is_invented(run, FULL_WORD))
        .or_else(|| phrases.find(|run| is_invented(run, 2 * FULL_WORD)))?;
    let words = run.iter().map(|&token| claim.part(token).text.as_str()).collect::<Vec<_>>().join(" ");
    object(format!("nothing in {} says \"{}\"", case.records, shorten(&words)))
}

/// One new thing, or a new last word as in "The API is finished", among words that are all the record's own.
/// A verb with its object may be a paraphrase, and is left to the test of substitution.
pub fn unbacked_word(case: &Case) -> Option<Objection> {
    let (claim, reading) = (case.claim, &case.claim.reading);
    let token = (0..reading.tokens.len()).filter(|_| claim.parts.len() <= SHORT_CLAIM).find(|&token| {
        let (ours, part) = (&reading.tokens[token], claim.part_of[token]);
        let is_new = claim.parts[part].weight >= FULL_WORD && !case.covers(part);
        let is_last = || reading.in_clause(ours.place.clause).last() == Some(token);
        is_new && (ours.verb.is_none() || is_last()) && case.backed(Some(part)) >= VERBATIM
    })?;
    object(format!("nothing in {} says \"{}\"", case.records, shorten(&claim.part(token).text)))
}

/// The reason that a claim stands.
pub fn support(case: &Case) -> String {
    let shared = case.words().filter(|(part, _)| case.covers(*part)).count();
    let words = format!("{shared} of {}", plural(case.words().count(), "word"));
    let found = match (case.details().count(), case.words().count()) {
        (0, _) => words,
        (details, 0) => plural(details, "detail"),
        (details, _) => format!("{} and {words}", plural(details, "detail")),
    };
    format!("found in {}: {found}", case.records)
}

impl Case<'_> {
    fn details(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.claim.parts.iter().enumerate().filter(|(_, part)| !matches!(part.role, Role::Word | Role::Year))
    }

    fn words(&self) -> impl Iterator<Item = (usize, &Part)> + Clone {
        self.claim.parts.iter().enumerate().filter(|(_, part)| part.role == Role::Word)
    }

    pub fn covers(&self, part: usize) -> bool {
        let mut tokens = (0..self.claim.part_of.len()).filter(|&token| self.claim.part_of[token] == part);
        self.alignment.backers[part].is_some()
            || tokens.any(|token| {
                self.names_release(token) || self.pairings.iter().any(|pairing| is_implied(pairing, token))
            })
    }

    /// The percentage of the claim that is backed, perhaps leaving out one part.
    pub fn backed(&self, left_out: Option<usize>) -> u32 {
        let others = || self.claim.parts.iter().enumerate().filter(|(part, _)| Some(*part) != left_out);
        let backed: u32 = others().filter(|(part, _)| self.covers(*part)).map(|(_, part)| part.weight).sum();
        (backed * 100).checked_div(others().map(|(_, part)| part.weight).sum()).unwrap_or(0)
    }
}

/// The passage says it by its grammar: "dropped" by "no longer", "replaced" by "instead of", "off" by "not on".
fn is_implied(pairing: &Pairing, token: usize) -> bool {
    let (ours, passage) = (pairing.ours(token), pairing.passage);
    if let Some(link) = pairing.link(token).filter(|link| link.likeness == Likeness::Opposite) {
        return ours.place.denial.is_some() != pairing.theirs(link.token).place.denial.is_some();
    }
    let means = |stem: &str| ours.meaning.synonyms().any(|synonym| synonym == stem);
    let changed = passage.tokens.iter().any(|theirs| theirs.place.superseded);
    let is = |wanted| ours.meaning.is(wanted);
    pairing.share(ours.place.clause) > 0
        && ((is(Trait::Ending) && passage.has(&[Cue::Not, Cue::NoLonger]))
            || (is(Trait::Mending) && passage.has(&[Cue::NoLonger, Cue::Now]))
            || (means("add") && passage.has(&[Cue::Now]))
            || (means("break") && passage.has_word(Trait::Mending))
            || (means("switch") && changed)
            || super::order::follows_trend(pairing, token) == Some(true)
            || (is(Trait::Reporting) && passage.has(&[Cue::Wish, Cue::Question, Cue::Doubt])))
}

pub fn describe(part: &Part) -> String {
    let text = shorten(&part.text);
    match part.role {
        Role::Detail("quotation") => format!("the quotation \"{text}\""),
        Role::Detail(noun @ ("identifier" | "code")) => format!("the {noun} `{text}`"),
        Role::Detail(noun) => format!("the {noun} {text}"),
        Role::Year => format!("the year {text}"),
        Role::Name | Role::Word => format!("the name {text}"),
    }
}
