//! Can it happen? Judges a claim that some code can fail in one of a few known ways.

use std::ops::RangeInclusive;

use crate::project::{ModuleId, Project};
use crate::report::{Evidence, Location};

/// What a reviewer says about some lines.
#[derive(Debug, Clone)]
pub struct Claim<'c> {
    pub module: ModuleId,
    pub lines: RangeInclusive<u32>,
    pub message: &'c str,
    pub category: Option<&'c str>,
    pub quote: Option<&'c str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hazard {
    DivisionByZero,
    NoneDereference,
    MissingKey,
    IndexOutOfRange,
    SqlInjection,
    ShellInjection,
    MissingAwait,
    UnclosedResource,
    UnhandledException,
    UnitMismatch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Confirmed,
    Refuted,
    Undecided,
}

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// If refuted: `guarded`, `validated-upstream`, `key-defined`, `parameterized`, `handled` or `no-such-code`.
    /// If confirmed: `unguarded`. Otherwise `unproven`.
    pub reason: &'static str,
    pub explanation: String,
    pub evidence: Vec<Evidence>,
    pub assumptions: Vec<String>,
    /// The faulty expression. Findings that share it are one fault.
    pub root: Option<Location>,
}

pub fn kind_of(_claim: &Claim) -> Option<Hazard> {
    None
}

/// `None` if the claim is of no known kind.
pub fn judge(_project: &Project, _claim: &Claim) -> Option<Judgement> {
    None
}
