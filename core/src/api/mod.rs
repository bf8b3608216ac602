//! What a project offers its users.

mod entry;

pub use entry::{Api, Entry, EntryKind, ModuleSummary, Parameter, ParameterKind};
