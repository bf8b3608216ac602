//! Do the tests really catch faults? Only a test that failed is a kill.
//!
//! `formats` reads each tool's report, `merge` makes one run of them, and `gate` holds it against the `baseline`.

mod amend;
pub(crate) mod baseline;
mod formats;
mod gate;
pub(crate) mod merge;
pub(crate) mod mutant;
pub mod mutants;
mod output;
pub mod rules;
pub mod run;
mod types;

pub use baseline::FILE as BASELINE_FILE;
pub use formats::reports_among;
pub use gate::gate;
pub use types::{
    ExcludedPackage, ExcusedMutant, FileScore, MutantCounts, MutationDetail, MutationOptions, OtherCounts, ReportFile,
};
