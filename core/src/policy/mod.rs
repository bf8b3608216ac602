//! The last step of `check`: what the project has chosen to live with, and whether the change adds to that.
//!
//! A fault is dropped if it is excluded, waived, baselined or switched off, in that order.

pub mod baseline;
pub mod gate_weakened;
pub mod invalid_waiver;
pub mod unused_waiver;
mod waivers;

use std::cell::OnceCell;

use self::baseline::Baseline;
use self::waivers::Waivers;
use crate::Result;
use crate::change::Change;
use crate::files::Tree;
use crate::project::Sources;
use crate::report::{Diagnostic, Outcome};
use crate::rules::Scope;
use crate::settings::Settings;

pub struct Policy<'a> {
    pub settings: &'a Settings,
    pub sources: &'a Sources,
    /// The change, and its earlier side.
    pub earlier: Option<(&'a Change, &'a Sources)>,
    /// The run looked at the whole tree, and not only at what the change caused.
    pub is_audit: bool,
    /// The rules that the run looks for. A waiver of any other is never called unused.
    pub scopes: &'a [Scope],
    /// Checks a whole tree. It is called only where the faults that a change did not cause decide something.
    pub audit: fn(Tree) -> Result<Outcome>,
}

impl Policy<'_> {
    pub fn conclude(&self, summary: String, mut diagnostics: Vec<Diagnostic>) -> Result<Outcome> {
        let baseline = Baseline::read(&self.sources.tree)?;
        diagnostics.retain(|found| !self.settings.exclude.has_file(&found.location.path));
        // One fault found twice must not use up two places in the baseline.
        let mut diagnostics = Outcome::new("", diagnostics).diagnostics;
        let whole_tree = WholeTree { policy: self, faults: OnceCell::new() };
        let mut waivers = Waivers::collect(self, &diagnostics);
        let waived = waivers.apply(&mut diagnostics);
        let baselined = baseline.apply(&mut diagnostics, &whole_tree)?;
        diagnostics.extend(invalid_waiver::check(self, &waivers));
        diagnostics.extend(unused_waiver::check(self, &waivers, &whole_tree)?);
        set_severities(&mut diagnostics, self.settings);
        diagnostics.extend(gate_weakened::check(self, &waivers, &baseline));

        let (excluded, kept) = self.files_in_question();
        let counts = [("waived", waived), ("baselined", baselined)];
        let notes: Vec<_> =
            counts.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{count} {what}")).collect();
        let summary = if notes.is_empty() { summary } else { format!("{summary} Not shown: {}.", notes.join(", ")) };
        let outcome = Outcome::new(summary, diagnostics).counted("waived", waived).counted("baselined", baselined);
        let outcome = outcome.counted("excluded", excluded);
        let which = if self.is_audit { "here" } else { "that the change touches" };
        Ok(match (excluded, kept) {
            (1.., 0) => outcome.inconclusive(format!(
                "Every Python file {which} is under `exclude` in {}, so none of them was checked.",
                self.settings.file.unwrap_or_default()
            )),
            _ => outcome,
        })
    }

    /// Of the Python files that the run is about, how many are excluded and how many are not.
    fn files_in_question(&self) -> (usize, usize) {
        let files: Vec<&String> = match self.earlier.filter(|_| !self.is_audit) {
            Some((change, _)) => change.paths.iter().filter(|path| path.ends_with(".py")).collect(),
            None => self.sources.layout.files().map(|module| &self.sources.info(module).path).collect(),
        };
        let excluded = files.iter().filter(|file| self.settings.exclude.has_file(file)).count();
        (excluded, files.len() - excluded)
    }
}

/// What `check --all` reports without the baseline, worked out when it is first needed.
struct WholeTree<'a> {
    policy: &'a Policy<'a>,
    faults: OnceCell<Result<Vec<Diagnostic>>>,
}

impl WholeTree<'_> {
    /// `None` if the run is itself an audit.
    fn faults(&self) -> Result<Option<&[Diagnostic]>> {
        let Policy { audit, sources, is_audit, .. } = self.policy;
        if *is_audit {
            return Ok(None);
        }
        let faults = self.faults.get_or_init(|| Ok(audit(baseline::without(&sources.tree))?.diagnostics));
        faults.as_deref().map(Some).map_err(Clone::clone)
    }
}

/// Gives each diagnostic the severity that the settings ask for, and drops those that are `off`.
pub fn set_severities(diagnostics: &mut Vec<Diagnostic>, settings: &Settings) {
    diagnostics.retain_mut(|found| match settings.severity.get(found.rule.as_str()) {
        _ if settings.raised.contains(&found.rule.as_str()) => {
            found.severity = crate::report::Severity::Error;
            true
        }
        Some(&(level, _)) => level.map(|severity| found.severity = severity).is_some(),
        None => true,
    });
}
