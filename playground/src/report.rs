//! The parts of Greenproof's JSON reports that the page shows. The page does not link the analyser's own types.

use std::rc::Rc;

use serde::Deserialize;

/// A report, or the message of the error that prevented one.
pub type Outcome = Result<Rc<Report>, String>;

/// Each call fills the shared fields and its own.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Report {
    pub status: Status,
    pub summary: String,
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked: Vec<Unchecked>,
    pub version_bump: Option<String>,
    pub entries: Vec<Entry>,
    pub files: Vec<WrittenFile>,
    pub deleted: Vec<String>,
    pub verdicts: Vec<Sentence>,
    pub answer: String,
}

impl Report {
    /// `check` passes such a change, with warnings, since a library may mean it.
    pub fn passes_but_breaks(&self) -> bool {
        self.status == Status::Pass && self.diagnostics.iter().any(|diagnostic| diagnostic.rule == "breaking-change")
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    #[default]
    Inconclusive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
    After,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Location {
    pub path: String,
    pub line: u32,
    pub side: Side,
    pub code: String,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Diagnostic {
    pub rule: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    pub symbol: Option<String>,
    pub message: String,
    pub evidence: Vec<Evidence>,
    pub witness: Option<String>,
    pub help: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Evidence {
    #[serde(flatten)]
    pub location: Location,
    pub note: String,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Unchecked {
    pub path: String,
    pub reason: String,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Entry {
    pub symbol: String,
    pub module: String,
    pub kind: String,
    pub path: String,
    pub line: u32,
    pub signature: String,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct WrittenFile {
    pub path: String,
    pub text: String,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Sentence {
    pub sentence: String,
    pub supported: bool,
    pub reason: String,
    pub evidence: Vec<Quote>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Quote {
    pub record: String,
    pub line: u32,
    pub text: String,
}
