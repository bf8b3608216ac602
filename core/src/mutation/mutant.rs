//! One mutant of any tool, and what a test run did to it.

use super::output::TestOutput;
use crate::report::Location;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tool {
    Mutmut,
    CosmicRay,
    Stryker,
    Gremlins,
    CargoMutants,
    Pit,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mutmut => "mutmut",
            Self::CosmicRay => "cosmic-ray",
            Self::Stryker => "stryker",
            Self::Gremlins => "gremlins",
            Self::CargoMutants => "cargo-mutants",
            Self::Pit => "pit",
        }
    }

    /// What the tool prints when its formula would divide by zero.
    pub fn score_of_nothing(self) -> Option<f64> {
        match self {
            Self::CosmicRay | Self::Pit => Some(100.0),
            Self::Gremlins => Some(0.0),
            Self::Mutmut | Self::Stryker | Self::CargoMutants => None,
        }
    }
}

/// Where two reports hold the same mutant, the later of these stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// Left out on purpose.
    Skipped,
    /// The run ended before it.
    #[default]
    Pending,
    /// It does not compile or type-check, so no test could run.
    Unviable,
    /// A test failed.
    Killed,
    /// The harness or the test process broke down.
    Crashed,
    Timeout,
    /// The tool calls it killed, and its record shows that no test failed.
    FalseKill,
    NoCoverage,
    Survived,
}

impl Fate {
    /// Whether it counts in the honest score.
    pub fn is_judged(self) -> bool {
        self >= Self::Killed
    }

    pub fn is_missed(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

/// What the mutant does to the tool's own score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Claim {
    Caught,
    Missed,
    #[default]
    Uncounted,
}

#[derive(Debug, Clone, Default)]
pub struct Mutant {
    /// A hash of `identity`, set once the reports are merged.
    pub id: String,
    /// What tells it from other mutants, without its line where the format allows.
    pub identity: String,
    /// Orders mutants that share an identity and a line.
    pub rank: u32,
    pub location: Location,
    /// The package, where the format names one that the path does not.
    pub package: String,
    /// The change, in a few words.
    pub change: String,
    /// Lines that start with `-` or `+`, where the format has the source.
    pub diff: String,
    pub fate: Fate,
    pub claim: Claim,
    /// What the tests printed, if the format keeps it.
    pub output: Option<TestOutput>,
    /// Why a kill is false, what crashed, or where a timeout hung.
    pub remark: String,
    /// For a report that has only totals: how many mutants this stands for.
    pub total: Option<u32>,
}

impl Mutant {
    pub fn weight(&self) -> u32 {
        self.total.unwrap_or(1)
    }
}

pub fn weight<'a>(mutants: impl IntoIterator<Item = &'a Mutant>) -> u32 {
    mutants.into_iter().fold(0, |sum, mutant| sum.saturating_add(mutant.weight()))
}

/// One part of a run that `--shard` split.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
    pub run: String,
}

/// What one report file holds.
#[derive(Debug, Default)]
pub struct Batch {
    pub tool: Option<Tool>,
    pub mutants: Vec<Mutant>,
    /// Why the report is not of a whole run, apart from any pending mutants.
    pub unfinished: Option<String>,
    pub shard: Option<Shard>,
    /// The run says that it covers only some lines.
    pub is_partial: bool,
}

impl Batch {
    pub fn of(tool: Tool, mutants: Vec<Mutant>) -> Self {
        Self { tool: Some(tool), mutants, ..Self::default() }
    }
}
