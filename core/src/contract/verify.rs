//! `contract verify`: does each contract still say what the code offers?

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::code::Code;
use super::document::Contract;
use super::generated::sections;
use super::handwritten::{Reader, statements};
use super::shelf::Shelf;
use super::verdict::{Fault, Verdict};
use crate::files::Tree;
use crate::project::{ModuleId, Project, Sources};
use crate::report::{Outcome, Report, plural};
use crate::syntax_error::Problems;
use crate::{Error, Result};

/// With neither field, every contract in the tree is verified.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct VerifyOptions {
    /// One module, by its path or its dotted name.
    pub module: Option<String>,
    /// The path of one contract. It may have any name.
    pub contract: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct VerifyDetail {
    pub modules: Vec<ModuleVerdict>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModuleVerdict {
    pub module: String,
    /// Null for a module that should have a contract and has none.
    pub contract: Option<String>,
    pub consistent: bool,
    /// For a hand-written contract, only the kinds that it covers are counted.
    pub code_api_count: usize,
    pub doc_api_count: usize,
    /// Dotted paths.
    pub missing_in_doc: Vec<String>,
    pub missing_in_code: Vec<String>,
    pub changed: Vec<ChangedSignature>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangedSignature {
    pub symbol: String,
    pub documented: String,
    pub actual: String,
    pub difference: String,
}

pub fn verify(tree: &Tree, options: &VerifyOptions) -> Result<Report<VerifyDetail>> {
    let sources = Sources::read(tree)?;
    let project = Project::new(&sources);
    let (code, shelf) = (Code::new(&project), Shelf::new(&sources));
    let module = options.module.as_deref().map(|given| find_module(&sources, given)).transpose()?;
    let wanted = module.map(|module| BTreeSet::from([sources.info(module).name.to_string()]));
    let mut audit = Audit::new(&code, &shelf, wanted.as_ref());
    match (options.contract.as_deref(), module) {
        (Some(file), _) => {
            let contract = Rc::new(Contract::read(file, &tree.read(file)?)?);
            match module {
                Some(module) => audit.record(judge_pair(&code, &contract, module)),
                None => audit.contract(Rc::clone(&contract)),
            }
            audit.contracts = vec![contract];
        }
        (None, Some(module)) => {
            audit = audit.of(shelf.paths().filter(|file| shelf.may_cover(file, module)));
            audit.verdicts.retain(|verdict| verdict.module == Some(module));
        }
        (None, None) => audit = audit.of(shelf.paths()),
    }
    let is_whole = options.contract.is_none() && !audit.contracts.is_empty();
    Ok(report(&audit, &if is_whole { audit.uncovered() } else { Vec::new() }))
}

fn find_module(sources: &Sources, given: &str) -> Result<ModuleId> {
    let layout = &sources.layout;
    let by_path = layout.at_path(given).or_else(|| layout.at_path(&format!("{given}/__init__.py")));
    let mut found = by_path.into_iter().chain(layout.named(given).iter().copied());
    found.find(|&module| sources.info(module).has_source()).ok_or_else(|| {
        Error::input(format!("{given} is not a module of this project; give a .py file or a dotted name"))
    })
}

/// The user says that the two belong together, wherever they are and whatever the contract's title says.
fn judge_pair(code: &Code, contract: &Rc<Contract>, module: ModuleId) -> Verdict {
    let project = code.project;
    if let Some(marker) = &contract.marker {
        let sections = sections(contract);
        let is_own = |section: &&super::generated::Section| {
            section.module(project, contract, marker) == Some(module) || project.info(module).name == section.name
        };
        if let Some(section) = sections.iter().find(is_own).or(sections.first().filter(|_| sections.len() == 1)) {
            return section.judge(code, contract, Some(module));
        }
        return Reader::new(code, contract, &[], &[], &[]).judge(module);
    }
    let (statements, searched) = (statements(contract), [module]);
    let nameable: Vec<_> = project.sources.layout.files().collect();
    let reader = Reader::new(code, contract, &statements, &nameable, &searched);
    match reader.speaks_of(module) {
        true => reader.judge(module),
        false if reader.named_count() > 1 => Reader::new(code, contract, &[], &[], &[]).judge(module),
        false => Reader::new(code, contract, &statements, &[], &searched).judge(module),
    }
}

fn report(audit: &Audit, uncovered: &[ModuleId]) -> Report<VerifyDetail> {
    let project = audit.code.project;
    let (gaps, left_out) = audit.gaps(uncovered);
    let mut modules: Vec<_> = audit.verdicts.iter().map(ModuleVerdict::of).collect();
    for &module in uncovered.iter().filter(|&&module| audit.precedent(module).is_some()) {
        let offers = audit.code.offers(module);
        modules.push(ModuleVerdict {
            module: project.info(module).name.to_string(),
            code_api_count: offers.by_name.len(),
            missing_in_doc: offers.by_name.values().map(|offer| offer.entry.symbol.clone()).collect(),
            ..ModuleVerdict::default()
        });
    }
    modules.sort_by(|a, b| a.module.cmp(&b.module));
    let entries = modules.iter().map(|module| module.doc_api_count).sum();
    let (contracts, judged) = (plural(audit.contracts.len(), "contract"), plural(modules.len(), "module"));
    let summary = format!("Verified {contracts} against {judged}: {}.", plural(entries, "documented name"));
    let Problems { diagnostics, unreadable, .. } = audit.problems();
    let mut outcome = Outcome::new(summary, [audit.drift(), gaps, diagnostics].concat())
        .counted("contracts", audit.contracts.len())
        .counted("modules", modules.len())
        .counted("entries", entries);
    if modules.is_empty() {
        outcome = outcome.inconclusive("No contract speaks of a module here. Run `greenproof contract write`.");
    }
    outcome = outcome.with_unreadable([audit.unreadable.clone(), unreadable].concat());
    outcome.unchecked.extend(audit.unchecked().into_iter().chain(left_out));
    outcome.with(VerifyDetail { modules })
}

impl ModuleVerdict {
    fn of(verdict: &Verdict) -> Self {
        let mut module = Self {
            module: verdict.name.clone(),
            contract: Some(verdict.contract.path.clone()),
            consistent: verdict.holds(),
            code_api_count: verdict.code_count,
            doc_api_count: verdict.doc_count,
            ..Self::default()
        };
        for finding in &verdict.findings {
            let symbol = verdict.symbol(&finding.name);
            match &finding.fault {
                Fault::MissingInDoc => module.missing_in_doc.push(symbol),
                Fault::MissingInCode => module.missing_in_code.push(symbol),
                Fault::Changed { documented, actual, difference } => module.changed.push(ChangedSignature {
                    symbol,
                    documented: documented.clone(),
                    actual: actual.clone(),
                    difference: difference.clone(),
                }),
            }
        }
        module
    }
}
