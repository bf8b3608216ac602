//! What `findings` takes and what it reports.

use serde::{Deserialize, Serialize};

use super::{Finding, ReviewFormat};
use crate::report::{Evidence, Location};

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct FindingsOptions {
    /// With `drop`, what nobody has decided is left out of `filtered` and does not hold up the gate.
    pub undecided: Option<UndecidedPolicy>,
    /// The ids of findings that a person says are real.
    pub accept: Option<Vec<String>>,
    /// The ids of findings that a person says need no fix.
    pub dismiss: Option<Vec<String>>,
    /// The absolute path of the project's folder, which tells the findings about it from those about other folders.
    pub root: Option<String>,
    /// Where that folder is in its repository, if it is not the top. Findings may give their paths from there.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum UndecidedPolicy {
    Keep,
    Drop,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FindingsDetail {
    /// What the input was recognised as.
    pub format: ReviewFormat,
    /// One for each finding, in the input's order.
    pub verdicts: Vec<FindingVerdict>,
    /// The confirmed and the accepted findings, one for each root cause, as `fixes` reads them.
    pub plan: Vec<Finding>,
    /// The input in its own format, without what was refuted or dismissed. What is pre-existing stays, labelled.
    pub filtered: String,
    /// The new text of `greenproof-decisions.jsonl`, if `accept` or `dismiss` was given.
    pub decisions: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FindingVerdict {
    pub id: String,
    pub verdict: Ruling,
    /// If refuted: `no-such-code`, `pre-existing`, `guarded`, `validated-upstream`, `key-defined`, `parameterized`,
    /// `symbol-exists` or `handled`. If confirmed: `unguarded` or `fact`. Otherwise `unproven`.
    pub reason: String,
    /// The proof in a sentence, or why there is none.
    pub explanation: String,
    /// The lines of the proof. For an undecided finding, the code, guards and callers that a person needs.
    pub evidence: Vec<Evidence>,
    /// What the proof takes for granted.
    pub assumptions: Vec<String>,
    /// The earlier finding with the same root cause.
    pub duplicate_of: Option<String>,
    /// What the message was read as claiming, such as `division-by-zero` or `unused`.
    pub claims: Vec<String>,
    /// As the reviewer gave it.
    pub finding: Finding,
    /// Where the code is. Null if there is no such code.
    pub location: Option<Location>,
    /// Whether `location` is not the place that the finding gave.
    pub relocated: bool,
    /// What a person said of it, now or earlier.
    pub decision: Option<Decision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Confirmed,
    Refuted,
    Undecided,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accepted,
    Dismissed,
}

pub(super) const PRE_EXISTING: &str = "pre-existing";
pub(super) const NO_SUCH_CODE: &str = "no-such-code";

impl FindingsDetail {
    /// The plan as a file.
    pub fn plan_text(&self) -> String {
        serde_json::to_string_pretty(&self.plan).expect("findings have only string keys") + "\n"
    }
}

impl FindingVerdict {
    /// Whether it is in the plan, itself or through the finding that it duplicates.
    pub fn needs_fix(&self) -> bool {
        self.decision.map_or(self.verdict == Ruling::Confirmed, |decision| decision == Decision::Accepted)
    }

    /// Whether it waits for a person.
    pub fn is_open(&self) -> bool {
        self.verdict == Ruling::Undecided && self.decision.is_none()
    }

    /// The id that it shares with its duplicates.
    pub fn cause(&self) -> &str {
        self.duplicate_of.as_deref().unwrap_or(&self.id)
    }

    pub fn is_pre_existing(&self) -> bool {
        self.reason == PRE_EXISTING
    }
}
