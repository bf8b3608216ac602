//! Whether a claim stands, given its alignment. A new test of meaning is one more entry in `OBJECTIONS`.

use super::Quote;
use super::align::{Alignment, align};
use super::answer::MAX_SENTENCE_BYTES;
use super::claim::{Claim, Part, Role};
use super::library::{Library, SourceId};
use super::terms::Stems;
use crate::report::plural;

/// A claim's passages must hold more than this share of its other words.
const TOO_FEW_PERCENT: usize = 50;
/// The share that a record must hold for its details to count, when several are cited.
const RELATED_PERCENT: usize = 20;
const MOST_LISTED: usize = 5;
const LONGEST_SHOWN: usize = 80;

/// In order; the first one raised is the reason.
const OBJECTIONS: &[fn(&Case) -> Option<String>] = &[missing_details, too_few_words, details_from_unrelated_record];

pub struct Judgement {
    pub supported: bool,
    pub reason: String,
    pub evidence: Vec<Quote>,
}

impl Judgement {
    pub fn withheld(reason: impl Into<String>) -> Self {
        Self { supported: false, reason: reason.into(), evidence: Vec::new() }
    }
}

struct Case<'a> {
    claim: &'a Claim,
    alignment: &'a Alignment,
    /// "[1]" or "[1, 2]".
    records: String,
}

/// `cited` is not empty.
pub fn judge(claim: Option<&Claim>, cited: &[SourceId], library: &Library, stems: &mut Stems) -> Judgement {
    let Some(claim) = claim else {
        return Judgement::withheld(format!(
            "longer than {MAX_SENTENCE_BYTES} bytes, too long to check as one sentence"
        ));
    };
    if claim.parts.is_empty() {
        return Judgement::withheld("has no detail or content word to compare");
    }
    let sources: Vec<_> = cited.iter().map(|&source| library.source(source, stems)).collect();
    let alignment = align(claim, &sources);
    let records = format!("[{}]", list(cited.iter().map(|&source| shorten(library.id(source)))));
    let case = Case { claim, alignment: &alignment, records };
    let objection = OBJECTIONS.iter().find_map(|objection| objection(&case));
    Judgement {
        supported: objection.is_none(),
        reason: objection.unwrap_or_else(|| support(&case)),
        evidence: alignment.passages.iter().map(|&(source, passage)| sources[source].quote(passage)).collect(),
    }
}

impl Case<'_> {
    fn details(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.claim.parts.iter().enumerate().filter(|(_, part)| part.role != Role::Word)
    }

    fn words(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.claim.parts.iter().enumerate().filter(|(_, part)| part.role == Role::Word)
    }

    /// How many of the claim's words are flagged, and how many it has.
    fn share(&self, flags: &[bool]) -> (usize, usize) {
        (self.words().filter(|(index, _)| flags[*index]).count(), self.words().count())
    }
}

fn missing_details(case: &Case) -> Option<String> {
    let missing: Vec<_> = case.details().filter(|(index, _)| !case.alignment.aligned[*index]).collect();
    let verb = if missing.len() == 1 { "is" } else { "are" };
    let named = list(missing.iter().map(|(_, part)| describe(part)));
    (!missing.is_empty()).then(|| format!("{named} {verb} not in {}", case.records))
}

fn too_few_words(case: &Case) -> Option<String> {
    let (shared, all) = case.share(&case.alignment.aligned);
    (all > 0 && shared * 100 <= all * TOO_FEW_PERCENT).then(|| {
        let missing = case.words().filter(|(index, _)| !case.alignment.aligned[*index]);
        let missing = list(missing.map(|(_, part)| shorten(&part.text)));
        format!(
            "the closest passages of {} have {shared} of its {}, and lack: {missing}",
            case.records,
            plural(all, "word")
        )
    })
}

fn details_from_unrelated_record(case: &Case) -> Option<String> {
    let is_related = |held: &&Vec<bool>| {
        let (shared, all) = case.share(held);
        shared * 100 >= all * RELATED_PERCENT
    };
    let related: Vec<_> = case.alignment.held.iter().filter(is_related).collect();
    let (_, stray) = case.details().find(|(index, _)| !related.iter().any(|held| held[*index]))?;
    Some(format!("{} is only in a cited record that is about something else", describe(stray)))
}

fn support(case: &Case) -> String {
    let (shared, all) = case.share(&case.alignment.aligned);
    let words = format!("{shared} of {}", plural(all, "word"));
    let found = match (case.details().count(), all) {
        (0, _) => words,
        (details, 0) => plural(details, "detail"),
        (details, _) => format!("{} and {words}", plural(details, "detail")),
    };
    format!("found in {}: {found}", case.records)
}

fn describe(part: &Part) -> String {
    let text = shorten(&part.text);
    match part.role {
        Role::Detail("quotation") => format!("the quotation \"{text}\""),
        Role::Detail(noun @ ("identifier" | "code")) => format!("the {noun} `{text}`"),
        Role::Detail(noun) => format!("the {noun} {text}"),
        Role::Name | Role::Word => format!("the name {text}"),
    }
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    if items.len() > MOST_LISTED + 1 {
        let more = items.drain(MOST_LISTED..).count();
        items.push(format!("{more} more"));
    }
    items.join(", ")
}

pub fn shorten(text: &str) -> String {
    text.char_indices().nth(LONGEST_SHOWN).map_or(text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}
