//! The rules of `mutation`.

pub mod false_kill;
pub mod kills_collapsed;
pub mod no_kills;
pub mod surviving_mutant;
pub mod unexplained_timeout;

use super::mutant::Mutant;
use crate::report::Diagnostic;

/// A fault of the whole run shows this many of its mutants.
const EXAMPLES: usize = 3;

fn with_examples(diagnostic: Diagnostic, mutants: &[&Mutant]) -> Diagnostic {
    mutants.iter().filter(|mutant| mutant.total.is_none()).take(EXAMPLES).fold(diagnostic, |diagnostic, mutant| {
        let remark = if mutant.remark.is_empty() { String::new() } else { format!(": {}", mutant.remark) };
        diagnostic.evidence(mutant.location.clone(), format!("mutant {} ({}){remark}", mutant.id, mutant.change))
    })
}
