//! What the public API is, and whether INTERFACE.md still says so.
//!
//! `markdown` and `document` read a file. `generated` and `handwritten` hold it against `code`, and give a `verdict`
//! for each module. `audit` does that for a project, on behalf of `verify`, `check`, `write` and `scaffold`.

mod audit;
mod check;
mod code;
mod declaration;
mod difference;
mod document;
mod edits;
mod generated;
mod handwritten;
mod markdown;
pub mod observe;
mod rules;
mod scaffold;
mod shelf;
mod show;
mod verdict;
mod verify;
mod write;

pub use check::{ContractCheck, check_change, check_tree};
pub use edits::{ContractEdit, FileAction};
pub use rules::drift::RULE as DRIFT_RULE;
pub use rules::missing::RULE as MISSING_RULE;
pub use scaffold::{TestsDetail, TestsOptions, tests};
pub use show::show;
pub use verify::{ChangedSignature, ModuleVerdict, VerifyDetail, VerifyOptions, verify};
pub use write::{FileChanges, WriteOptions, WrittenFile, with_contracts_of, write};
