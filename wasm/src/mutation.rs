//! Bindings for `mutation`.

use greenproof_core::mutation::{self, ReportFile};
use wasm_bindgen::prelude::*;

use crate::contract::HostDisk;
use crate::input::{HostFile, value};
use crate::output::{HostOutput, Refusal, Rendered};

/// `disk` saves the baseline, whatever path it is given.
#[wasm_bindgen]
pub fn mutation(
    reports: Vec<HostFile>,
    baseline: Vec<HostFile>,
    options: JsValue,
    disk: Option<HostDisk>,
    output: &HostOutput,
) -> Result<Rendered, Refusal> {
    let report = mutation::gate(&files(&reports), &files(&baseline), &value("options", options)?)?;
    if let (Some(disk), Some(text)) = (disk, &report.detail.baseline) {
        let saved = disk.save(mutation::BASELINE_FILE, text, baseline.is_empty());
        saved.map_err(|error| greenproof_core::Error::input(error.message()))?;
    }
    output.render(&report)
}

#[wasm_bindgen(js_name = mutationReportsAmong)]
pub fn mutation_reports_among(paths: Vec<String>) -> Vec<String> {
    mutation::reports_among(&paths)
}

pub(crate) fn files(files: &[HostFile]) -> Vec<ReportFile> {
    files.iter().map(|file| ReportFile { name: file.name(), bytes: file.bytes() }).collect()
}
