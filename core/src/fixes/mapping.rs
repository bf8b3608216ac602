//! The table of finding to change.

use serde::{Deserialize, Serialize};

use crate::report::{Evidence, Location};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FixesDetail {
    /// One for each finding, in the order given. The changes that none explains are among the diagnostics.
    pub mapping: Vec<MappedFinding>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MappedFinding {
    /// Its id.
    pub finding: String,
    pub message: String,
    /// Where it points, before the fix.
    pub location: Location,
    /// The fix itself first, then what it needs. Empty for an orphan.
    pub changes: Vec<MappedChange>,
    /// Null unless the finding is of a kind that can be analysed.
    pub fault: Option<FaultCheck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MappedChange {
    /// After the fix, unless the code was removed.
    #[serde(flatten)]
    pub location: Location,
    /// The code that it replaced.
    pub before: Option<Location>,
    pub symbol: Option<String>,
    /// The behaviour rule that names it. Null for what changes nothing by itself, such as a new helper.
    pub rule: Option<String>,
    pub message: String,
    pub link: ChangeLink,
}

/// Why a change belongs to a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ChangeLink {
    /// It edits the statement that the finding points at.
    Direct,
    /// It guards that statement, feeds it, or is named by the finding.
    Related,
    /// The findings file says so, and the code agrees.
    Stated,
    /// The fix needs it: an import, a constant, a helper, a variable.
    Needed,
    /// It adapts a caller to the fix.
    Caller,
    /// It makes the same edit again.
    Repeat,
    /// It tests the fixed code.
    Test,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FaultCheck {
    pub state: FaultState,
    pub explanation: String,
    pub evidence: Vec<Evidence>,
    pub assumptions: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FaultState {
    /// Proven impossible after the fix, and not before it.
    Gone,
    /// Shown to be possible after the fix.
    Remains,
    /// Proven impossible on both sides: the finding was false.
    NeverThere,
    Unproven,
}

impl ChangeLink {
    pub fn label(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Related => "related",
            Self::Stated => "stated",
            Self::Needed => "needed",
            Self::Caller => "caller",
            Self::Repeat => "repeat",
            Self::Test => "test",
        }
    }
}

impl FaultState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Gone => "the fault is gone",
            Self::Remains => "the fault remains",
            Self::NeverThere => "the fault was never there",
            Self::Unproven => "the fault is not proven gone",
        }
    }
}
