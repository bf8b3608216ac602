//! Greenproof's analyses: text in, data out. No files, clock, network, processes or JavaScript types.
//!
//! Data flows one way: `files -> python -> project, change -> a gate -> report`.

pub mod api;
pub mod breaking;
pub mod change;
pub mod check;
pub mod citations;
pub mod contract;
pub mod error;
pub mod files;
pub mod fixture;
pub mod impact;
pub mod project;
pub mod python;
pub mod report;
pub mod settings;
pub mod syntax_error;
#[cfg(test)]
mod typescript;

pub use error::{Error, ErrorKind, Result};
