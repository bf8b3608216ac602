//! What the public API is, and whether INTERFACE.md still says so.

mod show;

pub use show::show;
