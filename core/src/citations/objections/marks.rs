//! What a record says without a sentence: by a table's cell, a list's heading, an empty box or a symbol.

use super::mood::is_report;
use super::{Case, Objection};
use crate::citations::align::Likeness;
use crate::citations::grammar::Reading;
use crate::citations::lexicon::Cue;
use crate::citations::pairing::{Link, Pairing};

const REFUSALS: [&str; 9] = ["no", "not yet", "❌", "✗", "✘", "✖", "×", ":x:", "🚫"];
/// Each with its other spellings. Longer signs come first.
const COMPARISONS: [&[&str]; 6] = [&[">=", "≥"], &["<=", "≤"], &["!=", "≠"], &["=="], &[">"], &["<"]];
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];

/// "Redis is supported", where Redis is listed under "Not supported" or has "No" in that column.
pub fn ruled_out(case: &Case) -> Option<Objection> {
    let reading = &case.claim.reading;
    if reading.has(&[Cue::Not, Cue::NoLonger, Cue::Without, Cue::NotAnywhere]) {
        return None;
    }
    case.pairings.iter().take(case.alignment.chosen.len()).find_map(|pairing| {
        let heading = pairing.heading?;
        let is_refused = |word: usize| match pairing.passage.text.contains('|') {
            true => cell(pairing.passage, column(heading, word)).is_some_and(|cell| REFUSALS.contains(&&*cell)),
            false => heading.tokens[word].place.denial.is_some(),
        };
        let token = (0..reading.tokens.len()).filter(|&token| pairing.link(token).is_none()).find(|&token| {
            let (ours, part) = (reading.word(token).to_lowercase(), case.claim.part(token));
            (0..heading.tokens.len()).any(|word| {
                let (value, theirs) = (&heading.tokens[word].value, heading.word(word).to_lowercase());
                let is_same = *value == reading.tokens[token].value || part.synonyms.contains(value);
                (is_same && is_refused(word)) || (theirs.strip_prefix("un") == Some(&ours) && !is_refused(word))
            })
        })?;
        pairing.object(format!("{} rules out {} for it", case.records, pairing.our_word(token)))
    })
}

/// Of a token in a table's row, from 0.
pub fn column(row: &Reading, token: usize) -> usize {
    row.text[..row.tokens[token].span.start].trim_start_matches('|').matches('|').count()
}

fn cell(row: &Reading, column: usize) -> Option<String> {
    let cell = row.text.trim_start_matches('|').split('|').nth(column)?;
    Some(cell.trim_matches([' ', '*', '_', '.', '\u{fe0f}']).to_lowercase())
}

/// "Redis support was added", from "- [ ] Add Redis support".
pub fn still_to_do(case: &Case) -> Option<Objection> {
    if is_report(case) || case.claim.reading.has(&[Cue::Will, Cue::Must, Cue::Not, Cue::Still]) {
        return None;
    }
    let (_, pairing) = case.anchored().find(|(_, pairing)| case.sources[pairing.at().0].is_to_do(pairing.at().1))?;
    pairing.object(format!("{} has it only as a task that is not ticked", case.records))
}

/// `> 3.8` for `>= 3.8`, $5 for €5, C++ for C#, or 5 for 5-10.
pub fn other_symbol(case: &Case) -> Option<Objection> {
    case.anchored().find_map(|(clause, pairing)| {
        let (token, _) = pairing.linked(clause).find(|&(token, _)| {
            let clashes = |link: &Link| {
                let (ours, theirs) =
                    (Symbols::of(&case.claim.reading, token), Symbols::of(pairing.passage, link.token));
                link.likeness == Likeness::Same && (ours.clash(&theirs) || ends_a_range(pairing, token, link.token))
            };
            pairing.links[token].iter().all(clashes)
        })?;
        pairing.object(format!("{} writes {} with another symbol", case.records, pairing.our_word(token)))
    })
}

struct Symbols {
    comparison: Option<usize>,
    currency: Option<char>,
    /// Of a language's name.
    suffix: Option<&'static str>,
}

impl Symbols {
    fn of(reading: &Reading, token: usize) -> Self {
        let span = &reading.tokens[token].span;
        let (before, after) = (reading.text[..span.start].trim_end(), &reading.text[span.end..]);
        let is_arrow = before.ends_with("->") || before.ends_with("=>");
        let precedes = |signs: &&[&str]| signs.iter().any(|sign| before.ends_with(sign)) && !is_arrow;
        let beside = before.chars().next_back().into_iter().chain(after.trim_start().chars().next());
        Self {
            comparison: COMPARISONS.iter().position(precedes),
            currency: beside.into_iter().find(|sign| CURRENCIES.contains(sign)),
            suffix: ["++", "#"].into_iter().find(|suffix| span.len() == 1 && after.starts_with(suffix)),
        }
    }

    /// A comparison or a currency that one side lacks may be in words there.
    fn clash(&self, other: &Self) -> bool {
        self.comparison.zip(other.comparison).is_some_and(|(ours, theirs)| ours != theirs)
            || self.currency.zip(other.currency).is_some_and(|(ours, theirs)| ours != theirs)
            || self.suffix != other.suffix
    }
}

/// The passage has the number as one end of a range, and the claim has it as the whole.
fn ends_a_range(pairing: &Pairing, token: usize, other: usize) -> bool {
    let passage = pairing.passage;
    let is_range = |low: usize, high: usize| {
        let (Some(from), Some(to)) = (passage.tokens.get(low), passage.tokens.get(high)) else { return false };
        let is_number = |end: usize| passage.word(end).starts_with(|c: char| c.is_ascii_digit());
        is_number(low)
            && is_number(high)
            && matches!(passage.text.get(from.span.end..to.span.start), Some("-" | "–"))
            && !(pairing.is_echoed(low) && pairing.is_echoed(high))
    };
    pairing.ours(token).place.quantifier.is_none()
        && (is_range(other, other + 1) || other.checked_sub(1).is_some_and(|low| is_range(low, other)))
}
