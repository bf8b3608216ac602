//! One fault, where it is, and the evidence for it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// Which state of a changed tree a location is in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
    #[default]
    After,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Location {
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// The first column, in characters from 1; 0 stands for the whole line.
    pub column: u32,
    /// The column just past the end, on the same line.
    pub end_column: u32,
    pub side: Side,
    /// The text of the line, so that a report can be shown without the files.
    pub code: String,
}

impl Location {
    /// A whole line.
    pub fn line(path: impl Into<String>, line: u32, code: impl Into<String>) -> Self {
        Self { path: path.into(), line, code: code.into(), ..Self::default() }
    }

    pub fn on(self, side: Side) -> Self {
        Self { side, ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Evidence {
    #[serde(flatten)]
    pub location: Location,
    pub note: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagnostic {
    pub rule: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    /// The dotted path of the object concerned.
    pub symbol: Option<String>,
    pub message: String,
    pub evidence: Vec<Evidence>,
    /// Python that worked before the change, and now fails or means something else.
    pub witness: Option<String>,
    /// The next step.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn symbol(self, symbol: impl Into<String>) -> Self {
        Self { symbol: Some(symbol.into()), ..self }
    }

    pub fn evidence(mut self, location: Location, note: impl Into<String>) -> Self {
        self.evidence.push(Evidence { location, note: note.into() });
        self
    }

    pub fn witness(self, code: impl Into<String>) -> Self {
        Self { witness: Some(code.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn sort_key(&self) -> impl Ord {
        (&self.location.path, self.location.line, self.location.column, &self.rule, &self.symbol, &self.message)
    }
}
