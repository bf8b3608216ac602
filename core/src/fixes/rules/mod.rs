//! The two ways in which a diff and its findings can disagree.

pub mod orphan_finding;
pub mod phantom_change;
