//! Can each gate, as it is configured here, go red?
//!
//! `ground` chooses where to plant, `transplant` and `special` make a red and a green `Trial` for a rule, and `judge`
//! runs them through the real gate. `harness` does the same for a mutation tool, which the host runs.

mod ground;
mod harness;
mod judge;
pub mod rules;
mod special;
mod transplant;
mod trial;

use serde::{Deserialize, Serialize};

pub use harness::{Ending, Harness, HarnessOptions};

use self::ground::Ground;
use crate::Result;
use crate::files::Tree;
use crate::project::Sources;
use crate::report::{Outcome, Report, Severity, plural};
use crate::settings::Settings;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProveDetail {
    pub proofs: Vec<Proof>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proof {
    /// The command that was run, such as `check --refactor`, or `harness`.
    pub gate: String,
    /// The rule. For a harness, `survivor` or `kill`.
    pub rule: String,
    pub state: ProofState,
    /// Where the fault was planted. Empty for a gate that reads no project.
    pub path: String,
    /// How the gate reported the fault, if it did.
    pub severity: Option<Severity>,
    /// What the gate said of the fault or, unless it is proven, why not.
    pub evidence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ProofState {
    /// Red with the fault, and green without it.
    Proven,
    /// A setting switches it off, or lowers it.
    Disabled,
    /// It does not see the fault.
    Blind,
    /// The gate says that the code is too dynamic for it to tell. No setting causes that, so it is only a warning.
    Undecided,
    /// It is red without the fault too.
    Stuck,
    /// The project has nothing of the kind that it guards.
    Unused,
}

pub fn prove(tree: &Tree) -> Result<Report<ProveDetail>> {
    let (settings, sources) = (Settings::read(tree)?, Sources::new(tree));
    let Some(ground) = Ground::survey(&sources, &settings) else {
        let reason = "There is no Python here to plant a fault in. Name the project's folder.";
        return Ok(Outcome::new("", Vec::new()).inconclusive(reason).with(ProveDetail::default()));
    };
    let (mut proofs, mut diagnostics) = (Vec::new(), Vec::new());
    for &(rule, scope) in crate::rules::ALL {
        if let Some((proof, fault)) = judge::prove_rule(&ground, rule, scope)? {
            proofs.push(proof);
            diagnostics.extend(fault);
        }
    }
    proofs.sort_by(|a, b| a.gate.cmp(&b.gate));
    let count = |state| proofs.iter().filter(|proof| proof.state == state).count();
    let (proven, tried) = (count(ProofState::Proven), proofs.len() - count(ProofState::Unused));
    let mut summary =
        format!("{proven} of {} went red on a planted fault, and green without it.", plural(tried, "rule"));
    let excluded = sources.layout.files().filter(|&module| sources.is_excluded(module)).count();
    if excluded > 0 {
        summary.push_str(&format!(" The settings exclude {}.", plural(excluded, "Python file")));
    }
    let outcome = Outcome::new(summary, diagnostics).counted("rules", tried).counted("proven", proven);
    Ok(outcome.counted("excluded", excluded).with(ProveDetail { proofs }))
}
