//! The citation check: is each sentence backed by what it cites?
//!
//! ```text
//! answer  -> text (blocks, sentences) -> markers -> claim  \
//!                    terms, phrases: typed values and words   align -> verdict -> rules
//! records -> library -> text -> source (indexed passages)  /
//! ```

mod align;
mod answer;
mod claim;
mod library;
mod markers;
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

pub use read::{read_batch, read_records};
use rustc_hash::FxHashSet;
pub use types::{BatchRow, CiteDetail, ClaimId, Quote, Record, SentenceVerdict};

use self::answer::{Answer, Statement};
use self::library::Library;
use self::rules::{unknown_citation, unsupported_claim};
use self::terms::Stems;
use self::text::{Span, one_line};
use self::verdict::{Judgement, judge, list, shorten};
use crate::report::{Diagnostic, Location, Outcome, Report, Unchecked, plural};
use crate::{Error, Result};

/// The answer when no sentence stands.
pub const REFUSAL: &str = "The supplied records do not support an answer.";
pub const MAX_ANSWER_BYTES: usize = 4 << 20;
/// A diagnostic on a longer line shows only its own sentence.
const LONGEST_SHOWN_LINE: usize = 1_000;

/// Checks each sentence of an answer against the records that it cites.
pub fn cite(answer: &str, records: &[Record]) -> Result<Report<CiteDetail>> {
    cite_file("answer", answer, records)
}

/// As [`cite`], with the path that diagnostics give for the answer.
pub fn cite_file(path: &str, answer: &str, records: &[Record]) -> Result<Report<CiteDetail>> {
    check_size(path, answer)?;
    let (library, mut stems) = (Library::new(records)?, Stems::default());
    let answer = Answer::new(answer, &library, &mut stems);
    let (mut verdicts, mut diagnostics, mut standing) = (Vec::new(), Vec::new(), Vec::new());
    for (number, statement) in (1..).zip(&answer.statements) {
        let verdict = check_statement(number, statement, &answer, &library, &mut stems);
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
    let mut outcome = outcome("sentence", &verdicts, diagnostics).counted("records", records.len());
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
    cite_batch_file("batch", rows)
}

/// As [`cite_batch`], with the path that diagnostics give. Their line is the row's number.
pub fn cite_batch_file(path: &str, rows: &[BatchRow]) -> Result<Report<CiteDetail>> {
    let (mut verdicts, mut diagnostics) = (Vec::new(), Vec::new());
    let (mut stems, mut seen) = (Stems::default(), FxHashSet::default());
    for (number, row) in (1..).zip(rows) {
        let in_row = |error: Error| Error { message: format!("{path}, row {number}: {error}"), ..error };
        if !seen.insert(&row.id) {
            return Err(in_row(Error::input(format!("the id {} is used twice; give each row its own", row.id))));
        }
        let verdict = check_row(row, &mut stems).map_err(in_row)?;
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

fn check_statement(
    number: i64,
    statement: &Statement,
    answer: &Answer,
    library: &Library,
    stems: &mut Stems,
) -> SentenceVerdict {
    let cited = answer.cited(statement);
    let dropped: Vec<String> = answer.dropped(statement).iter().map(|(_, target)| target.written.clone()).collect();
    let Judgement { supported, reason, evidence } = match (cited.is_empty(), dropped.is_empty()) {
        (true, true) => Judgement::withheld("cites no record"),
        (true, false) => Judgement::withheld(format!(
            "cites no supplied record, only [{}]",
            list(dropped.iter().map(|id| shorten(id)))
        )),
        (false, _) => judge(statement.claim.as_ref(), &cited, library, stems),
    };
    let sentence = answer.text[statement.span.clone()].replace("\r\n", "\n");
    let citations = cited.iter().map(|&source| library.id(source).to_owned()).collect();
    SentenceVerdict { id: ClaimId::Number(number), sentence, supported, reason, evidence, citations, dropped }
}

/// A row of several sentences stands only if each does, so that a true one cannot carry a false one.
fn check_row(row: &BatchRow, stems: &mut Stems) -> Result<SentenceVerdict> {
    check_size("the claim", &row.claim)?;
    let library = Library::new(&row.records)?;
    let (answer, cited) = (Answer::new(&row.claim, &library, stems), library.all());
    let labels: Vec<_> = answer.labels.iter().map(|label| answer.claim(label, stems)).collect();
    let claims = answer.statements.iter().map(|statement| &statement.claim).chain(&labels);
    let mut whole = Judgement::withheld(if cited.is_empty() { "has no records" } else { "has no sentence" });
    for claim in claims.filter(|_| !cited.is_empty()) {
        let part = judge(claim.as_ref(), &cited, &library, stems);
        if part.supported && whole.supported {
            whole.reason.extend(["; ", &part.reason]);
            whole.evidence.extend(part.evidence);
        } else {
            whole = part;
        }
        if !whole.supported {
            break;
        }
    }
    let Judgement { supported, reason, evidence } = whole;
    let citations = cited.iter().map(|&source| library.id(source).to_owned()).collect();
    let (id, sentence) = (row.id.clone(), row.claim.clone());
    Ok(SentenceVerdict { id, sentence, supported, reason, evidence, citations, dropped: Vec::new() })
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
        0 => format!("Found the details and wording of {checked} in the cited records"),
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
