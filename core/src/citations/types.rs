//! What goes into the citation check and what comes out.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

/// A source that an answer may cite: a commit, an issue, a page, a retrieved chunk.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "SourceRecord"))]
pub struct Record {
    /// What an answer writes between brackets.
    #[serde(deserialize_with = "id_as_text")]
    #[cfg_attr(test, ts(type = "string | number"))]
    pub id: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Passed on to the evidence; never fetched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Record {
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }
}

/// One claim that cites all of its records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BatchRow {
    pub id: ClaimId,
    pub claim: String,
    pub records: Vec<Record>,
}

/// A batch row's id as it was given, or a sentence's number, counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "an id must be a string or a whole number")]
pub enum ClaimId {
    Number(#[cfg_attr(test, ts(type = "number"))] i64),
    Text(String),
}

impl fmt::Display for ClaimId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

fn id_as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(ClaimId::deserialize(deserializer)?.to_string())
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CiteDetail {
    pub verdicts: Vec<SentenceVerdict>,
    /// The sentences that stand, in the answer's own layout, or a refusal. Empty for a batch.
    pub answer: String,
    /// No sentence stands.
    pub refused: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SentenceVerdict {
    pub id: ClaimId,
    /// As written, with its citations.
    pub sentence: String,
    pub supported: bool,
    pub reason: String,
    /// The passages that back the sentence or, if it is withheld, those that come closest.
    pub evidence: Vec<Quote>,
    /// The supplied records that it cites.
    pub citations: Vec<String>,
    /// Its citations of records that were not supplied.
    pub dropped: Vec<String>,
    /// If it is withheld: supplied records that it does not cite, and that would each support it.
    #[serde(default)]
    pub supported_by: Vec<String>,
    /// In percent, how likely the entailment model finds it. None if the model was not asked.
    #[serde(default)]
    pub entailment: Option<u8>,
}

/// A passage of a record, word for word.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Quote {
    /// The record's id.
    pub record: String,
    /// The line of the record's text, counted from 1; 0 for its title, author or date.
    pub line: u32,
    pub text: String,
    pub url: Option<String>,
}
