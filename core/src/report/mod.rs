//! What every gate returns. Gates never print: renderers read this one type.

mod diagnostic;
pub mod render;
mod rule;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use diagnostic::{Diagnostic, Evidence, Location, Severity, Side};
pub use rule::Rule;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Checked, and no error.
    Pass,
    /// At least one error.
    Fail,
    /// Nothing to check, or something that had to be checked could not be.
    Inconclusive,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Inconclusive => 3,
        }
    }
}

/// The fields that all reports share, followed by the command's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report<T> {
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(flatten)]
    pub detail: T,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outcome {
    pub status: Status,
    /// One sentence: what was checked, or why nothing could be and what to do next.
    pub summary: String,
    /// How many of each kind of thing were looked at.
    pub checked: BTreeMap<String, u32>,
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: Vec<Unchecked>,
}

/// Something that the run saw and could not judge.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Unchecked {
    pub path: String,
    pub reason: String,
}

impl Outcome {
    /// Puts the diagnostics in their stable order, and fails if any is an error.
    pub fn new(summary: impl Into<String>, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
        diagnostics.dedup();
        let failed = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        let status = if failed { Status::Fail } else { Status::Pass };
        Self { status, summary: summary.into(), checked: BTreeMap::new(), diagnostics, unchecked: Vec::new() }
    }

    /// Withdraws a pass. A failure stays one.
    pub fn inconclusive(mut self, reason: impl Into<String>) -> Self {
        if self.status != Status::Fail {
            self.status = Status::Inconclusive;
            self.summary = reason.into();
        }
        self
    }

    /// Files that had to be checked and could not be read withdraw a pass.
    pub fn with_unreadable(mut self, files: Vec<Unchecked>) -> Self {
        let Some(first) = files.first() else { return self };
        let reason = format!("{} could not be read. {}: {}.", plural(files.len(), "file"), first.path, first.reason);
        self.unchecked.extend(files);
        self.inconclusive(reason)
    }

    pub fn counted(mut self, what: &str, count: usize) -> Self {
        self.checked.insert(what.to_owned(), count as u32);
        self
    }

    pub fn with<T>(self, detail: T) -> Report<T> {
        Report { outcome: self, detail }
    }
}

/// "1 file", "2 files".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
