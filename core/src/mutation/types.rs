//! What the gate takes and returns.

use serde::{Deserialize, Serialize};

use super::mutant::{Claim, Fate, Mutant, weight};

/// A report or a baseline. Messages call it `name`.
#[derive(Debug, Clone)]
pub struct ReportFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct MutationOptions {
    /// The run covers only part of the code, such as a diff, so its kills are not held against the baseline's.
    pub partial: Option<bool>,
    /// Make this run the baseline.
    pub save: Option<bool>,
    /// The id of one mutant whose timeout or crash is understood. `reason` is the evidence.
    pub excuse: Option<String>,
    /// The name of one package to leave out from now on.
    pub exclude: Option<String>,
    /// Recorded beside whatever makes the baseline looser.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MutationDetail {
    /// The formats that were read.
    pub tools: Vec<String>,
    /// Without the excluded packages.
    pub counts: MutantCounts,
    /// What `counts.other` is made of.
    pub other: OtherCounts,
    /// The percentage of judged mutants that a test failed on. Null when nothing was judged.
    pub score: Option<f64>,
    /// The percentage by the tool's own formula, over the whole report. Null where the tool gives none.
    pub claimed_score: Option<f64>,
    /// Empty for a report that has only totals.
    pub files: Vec<FileScore>,
    pub excused: Vec<ExcusedMutant>,
    pub excluded: Vec<ExcludedPackage>,
    /// The text of the baseline to keep, after `save`, `excuse` or `exclude`.
    pub baseline: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MutantCounts {
    pub killed: u32,
    pub survived: u32,
    pub timeout: u32,
    pub no_coverage: u32,
    pub other: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OtherCounts {
    /// Called killed, though no test failed.
    pub false_kills: u32,
    pub crashed: u32,
    pub unviable: u32,
    pub skipped: u32,
    pub pending: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileScore {
    pub path: String,
    pub counts: MutantCounts,
    pub score: Option<f64>,
    pub claimed_score: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExcusedMutant {
    pub id: String,
    pub path: String,
    pub line: u32,
    pub change: String,
    pub evidence: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExcludedPackage {
    pub package: String,
    pub reason: String,
    pub counts: MutantCounts,
}

pub(super) fn count(mutants: &[Mutant], fate: Fate) -> u32 {
    weight(mutants.iter().filter(|mutant| mutant.fate == fate))
}

pub(super) fn judged(mutants: &[Mutant]) -> u32 {
    weight(mutants.iter().filter(|mutant| mutant.fate.is_judged()))
}

pub(super) fn honest_score(mutants: &[Mutant]) -> Option<f64> {
    percentage(count(mutants, Fate::Killed), judged(mutants))
}

pub(super) fn claimed_score(mutants: &[Mutant]) -> Option<f64> {
    let caught = weight(mutants.iter().filter(|mutant| mutant.claim == Claim::Caught));
    percentage(caught, weight(mutants.iter().filter(|mutant| mutant.claim != Claim::Uncounted)))
}

/// To two decimals, and 100 only if nothing is missing.
fn percentage(part: u32, whole: u32) -> Option<f64> {
    let rounded = (f64::from(part) * 10_000.0 / f64::from(whole)).round() / 100.0;
    (whole > 0).then(|| if part < whole { rounded.min(99.99) } else { rounded })
}

impl MutantCounts {
    pub(crate) fn of(mutants: &[Mutant]) -> Self {
        let named = [Fate::Killed, Fate::Survived, Fate::Timeout, Fate::NoCoverage];
        let [killed, survived, timeout, no_coverage] = named.map(|fate| count(mutants, fate));
        let other = weight(mutants.iter().filter(|mutant| !named.contains(&mutant.fate)));
        Self { killed, survived, timeout, no_coverage, other }
    }
}

impl OtherCounts {
    pub(super) fn of(mutants: &[Mutant]) -> Self {
        let [false_kills, crashed, unviable, skipped, pending] =
            [Fate::FalseKill, Fate::Crashed, Fate::Unviable, Fate::Skipped, Fate::Pending].map(|f| count(mutants, f));
        Self { false_kills, crashed, unviable, skipped, pending }
    }
}

impl std::fmt::Display for MutantCounts {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { killed, survived, timeout, no_coverage, other } = self;
        write!(f, "{killed} killed, {survived} survived, {timeout} timed out, {no_coverage} uncovered, {other} other")
    }
}
