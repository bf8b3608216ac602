//! The answer to one question about a finding.

use super::Ruling;
use super::hazards::{Judgement, Verdict};
use crate::report::{Evidence, Location};

#[derive(Debug, Clone)]
pub struct Answer {
    pub ruling: Ruling,
    pub reason: &'static str,
    pub explanation: String,
    pub evidence: Vec<Evidence>,
    pub assumptions: Vec<String>,
    /// The faulty code. Findings that share it are one fault.
    pub root: Option<Location>,
}

impl Answer {
    pub fn refuted(reason: &'static str, explanation: impl Into<String>) -> Self {
        Self { ruling: Ruling::Refuted, reason, ..Self::undecided(explanation) }
    }

    /// A plain fact that holds at `root`.
    pub fn confirmed(explanation: impl Into<String>, root: Location) -> Self {
        Self { ruling: Ruling::Confirmed, reason: "fact", root: Some(root), ..Self::undecided(explanation) }
    }

    pub fn undecided(explanation: impl Into<String>) -> Self {
        Self {
            ruling: Ruling::Undecided,
            reason: "unproven",
            explanation: explanation.into(),
            evidence: Vec::new(),
            assumptions: Vec::new(),
            root: None,
        }
    }

    pub fn showing(mut self, location: Location, note: impl Into<String>) -> Self {
        self.evidence.push(Evidence { location, note: note.into() });
        self
    }

    pub fn assuming(mut self, assumption: impl Into<String>) -> Self {
        self.assumptions.push(assumption.into());
        self
    }

    /// What was found, which is not enough for a verdict. `doubt` is a sentence that says why.
    pub fn doubted(self, doubt: &str) -> Self {
        let explanation = format!("{}. {doubt}", self.explanation.trim_end_matches('.'));
        Self { evidence: self.evidence, assumptions: self.assumptions, ..Self::undecided(explanation) }
    }

    /// For several claims, or one claim of several places: any that is confirmed, or else all must be refuted.
    pub fn of_all(answers: impl IntoIterator<Item = Self>) -> Option<Self> {
        answers.into_iter().reduce(|mut all, next| match (all.ruling, next.ruling) {
            (Ruling::Refuted, Ruling::Refuted) => {
                if !all.explanation.contains(&next.explanation) {
                    all.explanation = format!("{} {}", all.explanation, next.explanation);
                }
                let evidence: Vec<_> = next.evidence.into_iter().filter(|one| !all.evidence.contains(one)).collect();
                let assumptions: Vec<_> =
                    next.assumptions.into_iter().filter(|one| !all.assumptions.contains(one)).collect();
                all.evidence.extend(evidence);
                all.assumptions.extend(assumptions);
                all
            }
            (Ruling::Confirmed, _) | (Ruling::Undecided, Ruling::Undecided | Ruling::Refuted) => all,
            _ => next,
        })
    }

    /// Whether the code had anything of the claimed kind to judge.
    pub fn has_subject(&self) -> bool {
        self.root.is_some() || !self.evidence.is_empty()
    }

    pub fn is_confirmed(&self) -> bool {
        self.ruling == Ruling::Confirmed
    }

    pub fn is_refuted(&self) -> bool {
        self.ruling == Ruling::Refuted
    }
}

impl From<Judgement> for Answer {
    fn from(judgement: Judgement) -> Self {
        let ruling = match judgement.verdict {
            Verdict::Confirmed => Ruling::Confirmed,
            Verdict::Refuted => Ruling::Refuted,
            Verdict::Undecided => Ruling::Undecided,
        };
        let Judgement { reason, explanation, evidence, assumptions, root, .. } = judgement;
        Self { ruling, reason, explanation, evidence, assumptions, root }
    }
}
