//! `init` and `baseline`: work out what to write so that a project can begin to check. The host saves it.

mod application;
pub mod baseline;
mod hook;
mod script;

use serde::{Deserialize, Serialize};

pub use hook::{Hook, HookFile, HookSite, HookState, HookWrite};

use crate::Result;
use crate::contract::{self, FileChanges, WriteOptions};
use crate::files::Tree;
use crate::policy::baseline::{Baseline, FILE};
use crate::project::Sources;
use crate::report::{Outcome, Report, plural};
use crate::settings::Settings;

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct InitOptions {
    /// Write contracts. The default is true.
    pub contracts: Option<bool>,
    /// Along with the first contract, tell git in `.gitattributes` how to merge contracts.
    pub gitattributes: Option<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InitDetail {
    #[serde(flatten)]
    pub changes: FileChanges,
    /// Null outside git, and where no hook was asked for.
    pub hook: Option<Hook>,
    /// Why `application = true` is proposed, if it is.
    pub application: Option<String>,
    /// Nothing was saved, as is always so with the library.
    pub dry_run: bool,
}

/// Where the hook belongs, and a way to look at the files that are there.
pub type Hooks<'a> = (&'a HookSite, &'a dyn Fn(&str) -> Result<Option<HookFile>>);

pub fn init(tree: &Tree, options: &InitOptions, hooks: Option<Hooks>) -> Result<Report<InitDetail>> {
    let settings = Settings::read(tree)?;
    let mut baseline = Baseline::read(tree)?;
    let sources = Sources::new(tree);
    if sources.layout.files().all(|module| sources.is_excluded(module)) {
        let reason = "There is no Python here to check, so nothing was set up. Name the project's folder.";
        return Ok(Outcome::new("", Vec::new()).inconclusive(reason).with(InitDetail::default()));
    }
    let (mut changes, mut contracts, mut unchecked) = (FileChanges::default(), 0, Vec::new());
    if options.contracts != Some(false) {
        let written =
            contract::write(tree, &WriteOptions { gitattributes: options.gitattributes, ..Default::default() })?;
        contracts = written.outcome.checked.get("contracts").map_or(0, |&count| count as usize);
        (changes, unchecked) = (written.detail, written.outcome.unchecked);
    }
    // Running `init` again, as each clone does for its hook, must not hide the faults made since.
    if tree.contains(FILE) {
        changes.unchanged.push(FILE.to_owned());
    } else {
        let first = baseline::update(&with_changes(tree, &changes))?;
        changes.files.extend(first.detail.changes.files);
        baseline = Baseline::read(&with_changes(tree, &changes))?;
        unchecked.extend(first.outcome.unchecked);
    }
    unchecked.sort_unstable();
    unchecked.dedup();
    let hook = hooks.map(|(site, inspect)| hook::plan(site, inspect)).transpose()?;

    let hook_clause = if hook.is_some() { "a pre-commit hook" } else { "no hook" };
    let (kept, known) = (plural(contracts, "contract"), plural(baseline.total(), "baselined fault"));
    let mut outcome = Outcome::new(format!("The set-up has {kept}, {known} and {hook_clause}."), Vec::new())
        .counted("contracts", contracts)
        .counted("baselined", baseline.total());
    outcome.unchecked = unchecked;
    if let Some(Hook { state: HookState::Refused, note: Some(why), .. }) = &hook {
        outcome = outcome.inconclusive(format!("All is set up but the pre-commit hook. {why}"));
    }
    let application = application::evidence(tree).filter(|_| settings.application_at.is_none());
    Ok(outcome.with(InitDetail { changes, hook, application, dry_run: false }))
}

fn with_changes(tree: &Tree, changes: &FileChanges) -> Tree {
    let written = changes.files.iter().map(|file| (file.path.clone(), Some(file.text.clone().into_bytes())));
    tree.with_edits(written.chain(changes.deleted.iter().map(|file| (file.clone(), None))).collect())
}
