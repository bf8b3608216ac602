//! `contract write`: works out which contracts to create, update and delete. The host saves them.

mod adopt;
mod homes;
mod layout;
mod mend;
mod parts;
mod splice;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::homes::Home;
use self::layout::Subject;
use self::mend::Mender;
use super::audit::Audit;
use super::code::Code;
use super::document::{Contract, FILE_NAME, SavedAs, is_contract_path};
use super::edits::FileAction;
use super::generated::sections;
use super::rules::{drift, missing};
use super::shelf::Shelf;
use crate::api::{self, ModuleSummary};
use crate::files::Tree;
use crate::project::{ModuleId, Project, Sources};
use crate::report::{Outcome, Report, plural};
use crate::{Error, Result};

const ATTRIBUTES_FILE: &str = ".gitattributes";

/// What is not given stays as each contract has it.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct WriteOptions {
    /// Add line numbers, imports and importers.
    pub details: Option<bool>,
    /// One contract for each module, rather than for each package.
    pub per_module: Option<bool>,
    /// Overwrite contracts that were not generated.
    pub adopt: Option<bool>,
    /// Also rewrite what never drifts: counts, docstrings, exceptions and details.
    pub refresh: Option<bool>,
    /// Along with a project's first contract, tell git in `.gitattributes` how to merge contracts.
    pub gitattributes: Option<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileChanges {
    /// The files to create or update.
    pub files: Vec<WrittenFile>,
    pub deleted: Vec<String>,
    pub unchanged: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WrittenFile {
    pub path: String,
    pub action: FileAction,
    pub text: String,
}

/// `tree` with the files that `write` may change as `disk` has them, so that no edit of theirs is lost.
pub fn with_contracts_of(tree: &Tree, disk: &Tree) -> Result<Tree> {
    let written = |file: &&String| is_contract_path(file) || *file == ATTRIBUTES_FILE;
    let files = tree.paths().iter().chain(disk.paths()).filter(written);
    let edits = files.map(|file| Ok((file.clone(), disk.contains(file).then(|| disk.read(file)).transpose()?)));
    Ok(tree.with_edits(edits.collect::<Result<_>>()?))
}

pub fn write(tree: &Tree, options: &WriteOptions) -> Result<Report<FileChanges>> {
    let sources = Sources::read(tree)?;
    let project = Project::new(&sources);
    let (code, shelf) = (Code::new(&project), Shelf::new(&sources));
    let mut audit = Audit::new(&code, &shelf, None).of(shelf.paths());
    let homes = homes::homes(&audit, options);
    let known: FxHashSet<_> = audit.verdicts.iter().filter_map(|verdict| verdict.module).collect();
    let housed = || homes.by_path.values().flat_map(|home| home.modules.values().copied());
    let unjudged = housed().filter(|module| !known.contains(module));
    audit.obstructed.extend(unjudged.filter_map(|module| Some((module, code.obstacle(module)?))));

    let writer = Writer { audit: &audit, options, summaries: OnceCell::new() };
    let mut changes = FileChanges::default();
    for (file, home) in &homes.by_path {
        writer.write(file, home, &mut changes)?;
    }
    // What a person wrote is theirs to mend.
    let foreign: Vec<_> =
        audit.contracts.iter().filter(|contract| !homes.by_path.contains_key(&contract.path)).collect();
    let unmended = audit.verdicts.iter().filter(|verdict| !homes.by_path.contains_key(&verdict.contract.path));
    let problems = audit.problems();
    let diagnostics = unmended
        .flat_map(|verdict| drift::diagnostics(&code, verdict))
        .chain(homes.homeless.iter().map(|(module, contract)| missing::uncovered(&project, *module, contract)))
        .chain(problems.diagnostics);
    changes.unchanged.extend(foreign.iter().map(|contract| contract.path.clone()));
    changes.unchanged.sort_unstable();

    let contracts = changes.files.len() + changes.unchanged.len();
    let mut outcome = Outcome::new(changes.summary("contract"), diagnostics.collect())
        .counted("contracts", contracts)
        .counted("modules", housed().count());
    if contracts + changes.deleted.len() == 0 {
        outcome = outcome.inconclusive("No public Python API was found. Name the folder that holds the package.");
    }
    if options.gitattributes == Some(true)
        && !changes.files.is_empty()
        && audit.contracts.iter().all(|contract| contract.marker.is_none())
    {
        changes.files.extend(merge_attribute(tree)?);
    }
    Ok(outcome.with_unreadable([audit.unreadable.clone(), problems.unreadable].concat()).with(changes))
}

impl FileChanges {
    pub(super) fn save(&mut self, file: &str, text: String, exists: bool) {
        let action = if exists { FileAction::Updated } else { FileAction::Created };
        self.files.push(WrittenFile { path: file.to_owned(), action, text });
    }

    pub(super) fn summary(&self, noun: &str) -> String {
        let counts =
            [(self.files.len(), "written"), (self.deleted.len(), "deleted"), (self.unchanged.len(), "left untouched")];
        let parts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, done)| format!("{} {done}", plural(*count, noun)));
        let parts: Vec<_> = parts.collect();
        if parts.is_empty() { "Nothing was written.".to_owned() } else { format!("{}.", parts.join(", ")) }
    }
}

/// Two entries that are added side by side are a conflict to git, unless it is told to keep both.
fn merge_attribute(tree: &Tree) -> Result<Option<WrittenFile>> {
    let exists = tree.contains(ATTRIBUTES_FILE);
    let bytes = if exists { tree.read(ATTRIBUTES_FILE)? } else { Vec::new() };
    let (text, saved_as) = SavedAs::decode(ATTRIBUTES_FILE, &bytes)?;
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    Ok((!text.contains(FILE_NAME)).then(|| WrittenFile {
        path: ATTRIBUTES_FILE.to_owned(),
        action: if exists { FileAction::Updated } else { FileAction::Created },
        text: saved_as.restore(format!("{text}{gap}*{FILE_NAME} merge=union\n")),
    }))
}

struct Writer<'a, 'p, 's> {
    audit: &'a Audit<'a, 'p, 's>,
    options: &'a WriteOptions,
    summaries: OnceCell<BTreeMap<ModuleId, ModuleSummary>>,
}

impl Writer<'_, '_, '_> {
    fn write(&self, file: &str, home: &Home, changes: &mut FileChanges) -> Result<()> {
        let (subjects, frozen) = self.subjects(home);
        let Some(existing) = home.existing.as_ref().filter(|existing| existing.marker.is_some()) else {
            if subjects.iter().any(|subject| !subject.offers.by_name.is_empty()) {
                let saved_as = home.existing.as_ref().map(|adopted| adopted.saved_as).unwrap_or_default();
                changes.save(file, saved_as.restore(fresh(home, &subjects)), home.existing.is_some());
            }
            return Ok(());
        };
        let is_restyled = existing.marker.as_ref().is_some_and(|marker| marker.has_details != home.marker.has_details);
        let is_asked = is_restyled || self.options.refresh == Some(true);
        if !is_asked && self.holds(existing, &subjects, &frozen) {
            changes.unchanged.push(file.to_owned());
            return Ok(());
        }
        let refresh = is_asked || self.options.details == Some(true);
        let mended = Mender { marker: &home.marker, subjects: &subjects, frozen: &frozen, refresh }
            .mend(&prepared(existing, home)?)?;
        match Rc::new(mended) {
            mended if mended.is_bare() => changes.deleted.push(file.to_owned()),
            mended if mended.text == existing.text => changes.unchanged.push(file.to_owned()),
            mended if self.holds(&mended, &subjects, &frozen) => {
                changes.save(file, existing.saved_as.restore(mended.text.clone()), true)
            }
            _ => {
                return Err(Error::input(format!(
                    "{file} cannot be updated, because new entries would not be read as entries. \
                     Look in it for a code fence or a comment that is never closed"
                )));
            }
        }
        Ok(())
    }

    /// What the contract is to say, and the names of the sections that must stay as they are.
    fn subjects(&self, home: &Home) -> (Vec<Subject<'_>>, FxHashSet<String>) {
        let (code, project) = (self.audit.code, self.audit.code.project);
        let summaries = home.marker.has_details.then(|| {
            self.summaries.get_or_init(|| {
                let modules = api::public_modules(project);
                modules.iter().copied().zip(api::module_summaries(project, &modules)).collect()
            })
        });
        let (mut subjects, mut frozen) = (Vec::new(), FxHashSet::default());
        for (name, &module) in &home.modules {
            if self.audit.obstructed.iter().any(|&(obstructed, _)| obstructed == module) {
                frozen.insert(name.clone());
                continue;
            }
            subjects.push(Subject {
                name: name.clone(),
                path: &project.info(module).path,
                lines: project.module(module).line_count(),
                offers: code.offers(module),
                summary: summaries.and_then(|summaries| summaries.get(&module)),
            });
        }
        (subjects, frozen)
    }

    /// Asks the reader, which knows nothing of how the text was made.
    fn holds(&self, contract: &Rc<Contract>, subjects: &[Subject], frozen: &FxHashSet<String>) -> bool {
        let (code, Some(marker)) = (self.audit.code, &contract.marker) else { return false };
        let sections = sections(contract);
        let listed: FxHashSet<&str> = sections.iter().map(|section| section.name).collect();
        let due: FxHashSet<&str> = subjects.iter().map(|subject| &*subject.name).collect();
        contract.conflict().is_none()
            && subjects.iter().all(|subject| subject.offers.by_name.is_empty() || listed.contains(&*subject.name))
            && sections.iter().filter(|section| !frozen.contains(section.name)).all(|section| {
                due.contains(section.name)
                    && section.judge(code, contract, section.module(code.project, contract, marker)).holds()
            })
    }
}

fn fresh(home: &Home, subjects: &[Subject]) -> String {
    let prose = home.existing.as_deref().and_then(adopt::kept_prose);
    let sections = subjects.iter().map(|subject| subject.section(layout::module_level(home.marker.form)));
    std::iter::once(layout::header(&home.marker, subjects)).chain(prose).chain(sections).collect::<Vec<_>>().join("\n")
}

/// Without the marks of a merge conflict, and under its package's present name.
fn prepared(contract: &Contract, home: &Home) -> Result<Contract> {
    let text = if contract.conflict().is_some() { mend::without_conflicts(contract) } else { contract.text.clone() };
    let resolved = Contract::from_text(&contract.path, if text.ends_with('\n') { text } else { text + "\n" })?;
    match contract.marker.as_ref().filter(|marker| marker.name != home.marker.name) {
        Some(old) => Contract::from_text(&contract.path, mend::renamed(&resolved, &old.name, &home.marker.name)),
        None => Ok(resolved),
    }
}
