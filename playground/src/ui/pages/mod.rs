//! One page for each check.

mod citations;
mod contracts;
mod diff;

pub use citations::CitationsPage;
pub use contracts::ContractsPage;
pub use diff::DiffPage;
