//! The citation check's diagnostics. Each rule's examples are a fixture of `answer.md` and `records.json`.

pub mod unknown_citation;
pub mod unsupported_claim;
