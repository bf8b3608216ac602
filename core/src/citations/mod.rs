//! The citation check: is each sentence backed by what it cites?
//!
//! ```text
//! answer          -> text (blocks, sentences) -> markers -> claim \
//!     terms, phrases, lexicon, grammar: what a sentence says       align -> pairing -> objections -> verdict -> rules
//! records or code -> library -> passages -> source (indexed)      /                       entail, elsewhere
//! ```

mod align;
mod answer;
mod checker;
mod claim;
mod code;
mod elsewhere;
mod entail;
mod grammar;
mod lexicon;
mod library;
mod markers;
mod objections;
mod pairing;
mod passages;
mod phrases;
mod read;
pub mod rules;
mod source;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod types;
mod verdict;

pub use entail::Model;
pub use read::{read_batch, read_records};
use rustc_hash::FxHashSet;
pub use types::{BatchRow, CiteDetail, ClaimId, Quote, Record, SentenceVerdict};

use self::answer::Answer;
use self::checker::Checker;
use self::library::Library;
use self::rules::{unknown_citation, unsupported_claim};
use self::terms::Stems;
use self::text::{Span, one_line};
use crate::files::Tree;
use crate::report::{Diagnostic, Location, Outcome, Report, Unchecked, plural};
use crate::{Error, Result};

/// The answer when no sentence stands.
pub const REFUSAL: &str = "The supplied records do not support an answer.";
pub const MAX_ANSWER_BYTES: usize = 4 << 20;
/// A diagnostic on a longer line shows only its own sentence.
const LONGEST_SHOWN_LINE: usize = 1_000;

/// What the check may use besides the records.
#[derive(Clone, Copy, Default)]
pub struct Aids<'a> {
    /// Makes `[path.py:10-20]` and `[pkg.mod.func]` records.
    pub repository: Option<&'a Tree>,
    pub model: Option<&'a dyn Model>,
}

/// Checks each sentence of an answer against the records that it cites.
pub fn cite(answer: &str, records: &[Record]) -> Result<Report<CiteDetail>> {
    cite_with("answer", answer, records, Aids::default())
}

/// As [`cite`], with the path that diagnostics give for the answer.
pub fn cite_with(path: &str, answer: &str, records: &[Record], aids: Aids) -> Result<Report<CiteDetail>> {
    check_size(path, answer)?;
    let code = aids.repository.map_or(Ok(Vec::new()), |tree| code::resolve(answer, tree, records))?;
    let mut stems = Stems::default();
    let mut checker = Checker::new(Library::new(records, &code)?, aids, &mut stems);
    let answer = Answer::new(answer, &checker.library, checker.stems);
    let (mut verdicts, mut diagnostics, mut standing) = (Vec::new(), Vec::new(), Vec::new());
    for (number, statement) in (1..).zip(&answer.statements) {
        let verdict = checker.statement(number, statement, &answer)?;
        for (span, target) in answer.dropped(statement) {
            diagnostics.push(unknown_citation::diagnose(locate(path, &answer, span), &target.written));
        }
        if verdict.supported {
            standing.push(statement);
        } else {
            diagnostics.push(unsupported_claim::diagnose(locate(path, &answer, &statement.span), &verdict));
        }
        verdicts.push(verdict);
    }
    let mut outcome = outcome("sentence", &verdicts, diagnostics).counted("records", records.len() + code.len());
    outcome.unchecked.extend(answer.labels.iter().map(|label| Unchecked {
        path: path.to_owned(),
        reason: format!("line {} is a heading or label, not a claim", answer.lines.number(label.start)),
    }));
    let refused = standing.is_empty();
    let answer = if refused { REFUSAL.to_owned() } else { answer.keep(&standing) };
    Ok(outcome.with(CiteDetail { verdicts, answer, refused }))
}

/// Gives one verdict for each row.
pub fn cite_batch(rows: &[BatchRow]) -> Result<Report<CiteDetail>> {
    cite_batch_with("batch", rows, Aids::default())
}

/// As [`cite_batch`], with the path that diagnostics give. Their line is the row's number.
pub fn cite_batch_with(path: &str, rows: &[BatchRow], aids: Aids) -> Result<Report<CiteDetail>> {
    let (mut verdicts, mut diagnostics) = (Vec::new(), Vec::new());
    let (mut stems, mut seen) = (Stems::default(), FxHashSet::default());
    for (number, row) in (1..).zip(rows) {
        let in_row = |error: Error| Error { message: format!("{path}, row {number}: {error}"), ..error };
        if !seen.insert(&row.id) {
            return Err(in_row(Error::input(format!("the id {} is used twice; give each row its own", row.id))));
        }
        let verdict = check_row(row, aids, &mut stems).map_err(in_row)?;
        if !verdict.supported {
            let location = Location::line(path, number, one_line(&row.claim));
            diagnostics.push(unsupported_claim::diagnose(location, &verdict).symbol(row.id.to_string()));
        }
        verdicts.push(verdict);
    }
    let records = rows.iter().map(|row| row.records.len()).sum();
    let refused = !verdicts.iter().any(|verdict| verdict.supported);
    let outcome = outcome("claim", &verdicts, diagnostics).counted("records", records);
    Ok(outcome.with(CiteDetail { verdicts, answer: String::new(), refused }))
}

fn check_row(row: &BatchRow, aids: Aids, stems: &mut Stems) -> Result<SentenceVerdict> {
    check_size("the claim", &row.claim)?;
    let code = aids.repository.map_or(Ok(Vec::new()), |tree| code::resolve(&row.claim, tree, &row.records))?;
    Checker::new(Library::new(&row.records, &code)?, aids, stems).row(row)
}

fn check_size(name: &str, text: &str) -> Result<()> {
    if text.len() > MAX_ANSWER_BYTES {
        return Err(Error::limit(format!("{name} is larger than {} MiB; split it", MAX_ANSWER_BYTES >> 20)));
    }
    Ok(())
}

fn outcome(noun: &str, verdicts: &[SentenceVerdict], diagnostics: Vec<Diagnostic>) -> Outcome {
    let withheld = verdicts.iter().filter(|verdict| !verdict.supported).count();
    let checked = plural(verdicts.len(), noun);
    let summary = match withheld {
        0 => format!("Found support for {checked} in the cited records"),
        _ => format!("Withheld {withheld} of {checked}"),
    };
    let outcome = Outcome::new(summary, diagnostics).counted(&format!("{noun}s"), verdicts.len());
    if verdicts.is_empty() { outcome.inconclusive(format!("There is no {noun} to check")) } else { outcome }
}

fn locate(path: &str, answer: &Answer, span: &Span) -> Location {
    let (line, number) = (answer.lines.span(span.start), answer.lines.number(span.start));
    if line.len() > LONGEST_SHOWN_LINE {
        return Location::line(path, number, answer.text[span.start..span.end.min(line.end)].trim_end());
    }
    let code = answer.text[line.clone()].trim_end();
    let column = |offset: usize| code[..(offset - line.start).min(code.len())].chars().count() as u32 + 1;
    Location { column: column(span.start), end_column: column(span.end), ..Location::line(path, number, code) }
}
