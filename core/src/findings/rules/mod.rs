//! The rules of `findings` and `traps`.

pub mod confirmed_finding;
pub mod missed_bug;
pub mod trap_bitten;
pub mod undecided_finding;

use super::FindingVerdict;
use crate::report::{Diagnostic, Location, Rule};

/// The reviewer's words at the code that they are about, with the evidence.
fn diagnose(rule: &Rule, verdict: &FindingVerdict, duplicates: &[&str]) -> Diagnostic {
    let stated = || Location::line(&verdict.finding.path, verdict.finding.line, "");
    let ids = [verdict.id.as_str()].into_iter().chain(duplicates.iter().copied()).collect::<Vec<_>>().join(", ");
    let message = format!("{ids}: {}", super::prose::headline(&verdict.finding.message));
    let mut diagnostic = rule.at(verdict.location.clone().unwrap_or_else(stated), message);
    diagnostic.evidence = verdict.evidence.iter().filter(|one| one.location != diagnostic.location).cloned().collect();
    let assumptions = verdict.assumptions.iter().map(|assumption| format!("Assumes: {assumption}"));
    diagnostic.help([verdict.explanation.clone()].into_iter().chain(assumptions).collect::<Vec<_>>().join("\n"))
}
