//! `baseline update` and `baseline prune`.

use serde::{Deserialize, Serialize};

use crate::contract::{FileAction, FileChanges, WrittenFile};
use crate::files::Tree;
use crate::policy::baseline::{self, Baseline, FILE, Key};
use crate::python::Module;
use crate::report::{Outcome, Report, Severity, Status, plural};
use crate::settings::Settings;
use crate::{Result, check, rules, syntax_error};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BaselineDetail {
    #[serde(flatten)]
    pub changes: FileChanges,
    pub added: Vec<BaselineEntry>,
    pub removed: Vec<BaselineEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BaselineEntry {
    pub rule: String,
    pub symbol: String,
    pub code: String,
    pub count: u32,
}

/// Records every error and warning of `check --all`, and forgets those that are mended.
pub fn update(tree: &Tree) -> Result<Report<BaselineDetail>> {
    let survey = Survey::of(tree)?;
    let mut next = survey.remaining();
    let serious = survey.audit.diagnostics.iter().filter(|fault| fault.severity > Severity::Note);
    for (key, found) in Baseline::of(serious).entries {
        let entry = next.entries.entry(key).or_default();
        entry.count = entry.count.max(found.count);
    }
    Ok(survey.report(tree, &next))
}

/// Only forgets.
pub fn prune(tree: &Tree) -> Result<Report<BaselineDetail>> {
    let refuse = |reason| Ok(Outcome::new("", Vec::new()).inconclusive(reason).with(BaselineDetail::default()));
    if !tree.contains(FILE) {
        return refuse(format!("There is no {FILE} here. `greenproof baseline update` makes one."));
    }
    let survey = Survey::of(tree)?;
    match &survey.blind_spot {
        Some(file) => refuse(format!("Nothing was removed, because {file} does not parse. Mend or exclude it.")),
        None => Ok(survey.report(tree, &survey.remaining())),
    }
}

struct Survey {
    settings: Settings,
    known: Baseline,
    audit: Outcome,
    /// A file that cannot be read now, and may hold faults that the baseline knows.
    blind_spot: Option<String>,
}

impl Survey {
    fn of(tree: &Tree) -> Result<Self> {
        let (settings, known) = (Settings::read(tree)?, Baseline::read(tree)?);
        let audit = check::audit(baseline::without(tree))?;
        let invalid = audit.diagnostics.iter().filter(|fault| fault.rule == syntax_error::RULE.id);
        let invalid = invalid.filter(|fault| Key::of(fault).is_some_and(|key| known.count(&key) == 0));
        let is_unreadable = |file: &&String| {
            file.ends_with(".py")
                && tree.read(file).map_or(true, |bytes| Module::from_bytes(bytes).outline_problem().is_some())
        };
        let unreadable = audit.unchecked.iter().map(|item| &item.path).filter(is_unreadable);
        let blind_spot = invalid.map(|fault| &fault.location.path).chain(unreadable).next().cloned();
        Ok(Self { settings, known, audit, blind_spot })
    }

    fn has_checked_nothing(&self) -> bool {
        self.audit.status == Status::Inconclusive && self.audit.unchecked.is_empty()
    }

    /// The known faults, less those that were looked for and not found.
    fn remaining(&self) -> Baseline {
        let found = Baseline::of(&self.audit.diagnostics);
        let is_on = |id: &str| rules::find(id).is_ok_and(|(rule, _)| self.settings.level(rule).is_some());
        let mut remaining = self.known.clone();
        remaining.entries.retain(|key, entry| {
            if self.blind_spot.is_none() && is_on(&key.rule) {
                entry.count = entry.count.min(found.count(key));
            }
            entry.count > 0
        });
        remaining
    }

    fn report(&self, tree: &Tree, next: &Baseline) -> Report<BaselineDetail> {
        if self.has_checked_nothing() {
            return Outcome::new("", Vec::new()).inconclusive(&self.audit.summary).with(BaselineDetail::default());
        }
        let (added, removed) = (surplus(next, &self.known), surplus(&self.known, next));
        let (mut changes, text) = (FileChanges::default(), next.text());
        let is_saved = || tree.read_text(FILE).is_ok_and(|saved| saved.lines().eq(text.lines()));
        match tree.contains(FILE) {
            false if next.entries.is_empty() => {}
            true if is_saved() => changes.unchanged.push(FILE.to_owned()),
            exists => {
                let action = if exists { FileAction::Updated } else { FileAction::Created };
                changes.files.push(WrittenFile { path: FILE.to_owned(), action, text });
            }
        }
        let [more, fewer] = [&added, &removed].map(|entries| entries.iter().map(|entry| entry.count).sum::<u32>());
        let summary = format!("The baseline holds {}: {more} added, {fewer} removed.", plural(next.total(), "fault"));
        let mut outcome = Outcome::new(summary, Vec::new()).counted("baselined", next.total());
        outcome.checked.extend(self.audit.checked.get_key_value("files").map(|(what, &count)| (what.clone(), count)));
        outcome.unchecked.clone_from(&self.audit.unchecked);
        outcome.with(BaselineDetail { changes, added, removed })
    }
}

fn surplus(of: &Baseline, over: &Baseline) -> Vec<BaselineEntry> {
    let larger = of.entries.iter().filter(|(key, entry)| entry.count > over.count(key));
    let entries = larger.map(|(key, entry)| {
        let Key { rule, symbol, code } = key.clone();
        BaselineEntry { rule, symbol, code, count: (entry.count - over.count(key)) as u32 }
    });
    entries.collect()
}
