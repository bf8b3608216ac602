//! Asks the three questions of one finding.

use super::answer::Answer;
use super::decisions::Key;
use super::formats::Entry;
use super::hazards::{self, Claim};
use super::FindingVerdict;
use super::types::{NO_SUCH_CODE, PRE_EXISTING};
use crate::change::Comparison;
use crate::project::Project;
use crate::report::Location;

pub struct Judge<'a, 's> {
    pub project: &'a Project<'s>,
    pub comparison: Option<&'a Comparison<'s>>,
}

pub struct Judged {
    pub verdict: FindingVerdict,
    pub key: Key,
    pub root: Option<Location>,
    /// The code that the finding is about, as the file has it.
    pub quote: Option<String>,
}

impl Judge<'_, '_> {
    pub fn judge(&self, entry: &Entry) -> Judged {
        let finding = &entry.finding;
        let (mut answer, mut location) = (Answer::undecided("Nothing in the code settles it."), None);
        if let Some(module) = self.project.sources.layout.at_path(&finding.path) {
            let source = self.project.module(module);
            let quote = finding.quote.as_deref().map(str::trim);
            let quoted = quote.map(|quote| {
                let lines = source.text().match_indices(quote).map(|(at, _)| source.line_of(at as u32));
                lines.min_by_key(|line| line.abs_diff(finding.line))
            });
            let line = quoted.flatten().unwrap_or(finding.line);
            let code = source.source(source.line_span(line));
            location = Some(Location::line(&finding.path, line, code));
            let lines = line..=line + finding.end_line.unwrap_or(0).saturating_sub(finding.line);
            let claim = Claim { module, lines, message: &finding.message, category: finding.category.as_deref(), quote };
            answer = hazards::judge(self.project, &claim).map_or(answer, Answer::from);
            if quoted == Some(None) {
                answer = Answer::refuted(NO_SUCH_CODE, "The quoted code is not in the file.");
            } else if let Some(comparison) = self.comparison.filter(|_| answer.is_confirmed())
                && let Some(module) = comparison.earlier_module(module)
                && let Some(at) = comparison.before.module(module).text().find(code)
            {
                let line = comparison.before.module(module).line_of(at as u32);
                let earlier = hazards::judge(&comparison.before, &Claim { module, lines: line..=line, ..claim });
                if earlier.map(Answer::from).is_some_and(|earlier| earlier.is_confirmed()) {
                    answer = Answer::refuted(PRE_EXISTING, "The fault was there before the change.");
                }
            }
        }
        let code = location.as_ref().map_or("", |at| at.code.trim()).to_owned();
        let verdict = FindingVerdict {
            id: finding.id.clone(),
            verdict: answer.ruling,
            reason: answer.reason.to_owned(),
            explanation: answer.explanation,
            evidence: answer.evidence,
            assumptions: answer.assumptions,
            duplicate_of: None,
            claims: Vec::new(),
            finding: finding.clone(),
            relocated: location.as_ref().is_some_and(|at| at.line != finding.line),
            location,
            decision: None,
        };
        Judged { verdict, key: Key::new(&finding.path, "", &code, &finding.message), root: answer.root, quote: Some(code) }
    }
}
