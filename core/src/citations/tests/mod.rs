mod answers;
mod citations;
mod details;
mod files;
mod properties;
mod sentences;

use super::{CiteDetail, Record, SentenceVerdict, cite};
use crate::report::Report;

fn check(answer: &str, records: &[(&str, &str)]) -> Report<CiteDetail> {
    let records: Vec<_> = records.iter().map(|&(id, text)| Record::new(id, text)).collect();
    cite(answer, &records).unwrap()
}

/// The verdict on one sentence that cites one record.
#[track_caller]
fn judge(sentence: &str, record: &str) -> SentenceVerdict {
    let mut verdicts = check(&format!("{sentence} [1]"), &[("1", record)]).detail.verdicts;
    assert_eq!(verdicts.len(), 1, "{verdicts:#?}");
    verdicts.remove(0)
}

#[track_caller]
fn stands(sentence: &str, record: &str) {
    let verdict = judge(sentence, record);
    assert!(verdict.supported, "{sentence} / {record}: {}", verdict.reason);
}

#[track_caller]
fn withheld(sentence: &str, record: &str, reason: &str) {
    let verdict = judge(sentence, record);
    assert!(!verdict.supported && verdict.reason.contains(reason), "{sentence} / {record}: {}", verdict.reason);
}
