//! The citation check: is each sentence backed by what it cites?

mod read;
mod types;

pub use read::{read_batch, read_records};
pub use types::{BatchRow, CiteDetail, ClaimId, Quote, Record, SentenceVerdict};

use crate::report::Report;
use crate::{Error, Result};

/// Checks each sentence of an answer against the records that it cites.
pub fn cite(answer: &str, records: &[Record]) -> Result<Report<CiteDetail>> {
    cite_file("answer", answer, records)
}

/// As [`cite`], with the path that diagnostics give for the answer.
pub fn cite_file(_path: &str, _answer: &str, _records: &[Record]) -> Result<Report<CiteDetail>> {
    Err(Error::usage("the citation check is not built yet"))
}

/// Gives one verdict for each row.
pub fn cite_batch(_rows: &[BatchRow]) -> Result<Report<CiteDetail>> {
    Err(Error::usage("the citation check is not built yet"))
}
