//! Faults for the rules whose examples cannot be moved, because they rest on the project's own files.

use serde_json::json;

use super::ground::{Ground, Plots};
use super::transplant::listing;
use super::trial::{Pair, Trial};
use crate::Result;
use crate::contract::{self, VerifyOptions};
use crate::files::path;
use crate::mutation::baseline::Baseline;
use crate::mutation::{BASELINE_FILE, ReportFile};
use crate::project::ModuleId;
use crate::settings::{OWN_FILE, PYPROJECT};

const HARMLESS: &str = "# A comment changes nothing.\n";

fn writing(file: &str, bytes: Vec<u8>) -> Trial {
    Trial { change: [(file.to_owned(), Some(bytes))].into(), ..Trial::default() }
}

fn in_module(ground: &Ground, module: ModuleId, faulty: Vec<u8>) -> Pair {
    let file = ground.path(module);
    Pair { path: file.to_owned(), red: writing(file, faulty), green: writing(file, ground.extended(file, HARMLESS)) }
}

/// The modules that a contract covers, whatever the settings exclude.
pub fn under_contract(ground: &Ground) -> Result<Vec<ModuleId>> {
    let settings = [OWN_FILE, PYPROJECT].into_iter().filter(|&file| ground.settings.file == Some(file));
    // The rest of a pyproject.toml says where the packages are, so only the table's name is changed.
    let unset = |file: &str| ground.tree().read_text(file).ok().filter(|_| file == PYPROJECT);
    let unset =
        |file: &str| (file.to_owned(), unset(file).map(|text| text.replace("tool.greenproof", "tool.unset").into()));
    let bare = ground.tree().with_edits(settings.map(unset).collect());
    let verdicts = contract::verify(&bare, &VerifyOptions::default())?.detail.modules;
    let covered = verdicts.iter().filter(|verdict| verdict.contract.is_some() && verdict.doc_api_count > 0);
    let names: rustc_hash::FxHashSet<&str> = covered.map(|verdict| verdict.module.as_str()).collect();
    Ok(ground.product.iter().copied().filter(|&module| names.contains(&*ground.sources.info(module).name)).collect())
}

/// A hand-written contract need not list every name, so the second fault removes those that it does.
pub fn contract_drift(ground: &Ground, module: ModuleId) -> Vec<Pair> {
    let added = format!("def refund_planted(order): ...\n{}", listing(ground, module, ["refund_planted"].into()));
    vec![in_module(ground, module, ground.extended(ground.path(module), &added)), in_module(ground, module, Vec::new())]
}

pub fn contract_missing(ground: &Ground, module: ModuleId) -> Vec<Pair> {
    let file = path::join(ground.home(module).0, "greenproof_planted.py");
    let red = writing(&file, b"def refund(order): ...\n".to_vec());
    vec![Pair { green: writing(&file, HARMLESS.into()), red, path: file }]
}

pub fn gate_weakened(ground: &Ground, module: ModuleId) -> Vec<Pair> {
    let waived = "len()  # greenproof: ignore[broken-call] planted to prove the gate\n";
    vec![in_module(ground, module, ground.extended(ground.path(module), waived))]
}

pub fn mutation_baseline(ground: &Ground) -> Result<Vec<ReportFile>> {
    let file = |bytes| vec![ReportFile { name: BASELINE_FILE.to_owned(), bytes }];
    if ground.tree().contains(BASELINE_FILE) { ground.tree().read(BASELINE_FILE).map(file) } else { Ok(Vec::new()) }
}

pub fn mutated(ground: &Ground, baseline: &[ReportFile]) -> Result<Plots> {
    let baseline = Baseline::read(baseline)?;
    Ok(ground.plots(&ground.product, &|module| baseline.excludes_file(ground.path(module))))
}

/// A report on the module, with one kill and one mutant that has `status`.
pub fn mutant(ground: &Ground, module: ModuleId, status: &str, baseline: &[ReportFile]) -> Vec<Pair> {
    let file = ground.path(module);
    let trial = |status: &str| {
        let mutants = [("Killed", "Tested"), (status, "Planted")]
            .map(|(status, name)| json!({"status": status, "mutatorName": name}));
        let report = json!({"config": {"partial": true}, "files": {file: {"mutants": mutants}}});
        let report = ReportFile { name: "report.json".to_owned(), bytes: report.to_string().into_bytes() };
        Trial { inputs: [baseline, &[report]].concat(), ..Trial::default() }
    };
    vec![Pair { path: file.to_owned(), red: trial(status), green: trial("Killed") }]
}
