//! One run of a real gate on an altered copy of the project.

use std::collections::BTreeMap;

use crate::change::Change;
use crate::check::{self, CheckOptions, Subject};
use crate::files::Tree;
use crate::findings::{self, FindingsOptions, Review};
use crate::fixes::{self, FixesOptions};
use crate::mutation::{self, MutationOptions, ReportFile};
use crate::report::Outcome;
use crate::{Result, citations};

/// New content by path. `None` deletes a file.
pub type Edits = BTreeMap<String, Option<Vec<u8>>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    Check,
    Refactor,
    Fixes,
    Findings,
    Cite,
    Mutation,
}

impl Gate {
    pub fn command(self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Refactor => "check --refactor",
            Self::Fixes => "fixes",
            Self::Findings => "findings",
            Self::Cite => "cite",
            Self::Mutation => "mutation",
        }
    }
}

#[derive(Default)]
pub struct Trial {
    /// What both sides of the change have.
    pub setting: Edits,
    pub change: Edits,
    /// What the gate is given besides the project, such as a review.
    pub inputs: Vec<ReportFile>,
}

/// A trial with a fault, and one that is like it without.
pub struct Pair {
    pub path: String,
    pub red: Trial,
    pub green: Trial,
}

impl Trial {
    pub fn run(&self, gate: Gate, project: &Tree) -> Result<Outcome> {
        let before = project.with_edits(self.setting.clone());
        let after = before.with_edits(self.change.clone());
        let subject = Subject::Change(Change::among(before, after, self.change.keys().cloned().collect())?);
        let input = |index: usize| self.inputs.get(index).map_or(("", &[][..]), |file| (&file.name, &file.bytes));
        let (name, bytes) = input(0);
        Ok(match gate {
            Gate::Check | Gate::Refactor => {
                let options = CheckOptions { refactor: gate == Gate::Refactor, ..CheckOptions::default() };
                check::check(&subject, &options)?.outcome
            }
            Gate::Fixes => fixes::fixes(&subject, &findings::read(name, bytes)?, &FixesOptions::default())?.outcome,
            Gate::Findings => {
                findings::findings(&subject, &Review::read(name, bytes)?, None, &FindingsOptions::default())?.outcome
            }
            Gate::Cite => {
                let records = citations::read_records(input(1).0, input(1).1)?;
                citations::cite(&String::from_utf8_lossy(bytes), &records)?.outcome
            }
            Gate::Mutation => {
                let (baseline, reports): (Vec<_>, Vec<_>) =
                    self.inputs.iter().cloned().partition(|file| file.name == mutation::BASELINE_FILE);
                mutation::gate(&reports, &baseline, &MutationOptions::default())?.outcome
            }
        })
    }
}
