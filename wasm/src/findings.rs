//! Bindings for `findings` and `traps`.

use greenproof_core::contract::{FileAction, FileChanges, WrittenFile};
use greenproof_core::findings::{self, Review};
use greenproof_core::{Error, Result};
use wasm_bindgen::prelude::*;

use crate::contract::HostDisk;
use crate::input::{HostChange, HostFile, value};
use crate::output::{HostOutput, Refusal, Rendered};

type Answer = std::result::Result<Rendered, Refusal>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Saves what the user asked for, and ignores the rest. It throws an error that names the file and the cause. */
export interface HostFindingsFiles {
  save(what: "plan" | "filtered" | "decisions", text: string): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostFindingsFiles")]
    pub type HostFindingsFiles;
    #[wasm_bindgen(method, catch, js_name = save)]
    fn try_save(this: &HostFindingsFiles, what: &str, text: &str) -> std::result::Result<(), js_sys::Error>;
}

impl HostFindingsFiles {
    fn save(&self, what: &str, text: &str) -> Result<()> {
        self.try_save(what, text).map_err(|error| Error::input(error.message()))
    }
}

#[wasm_bindgen]
pub fn findings(
    review: &HostFile,
    change: &HostChange,
    decisions: Option<Vec<u8>>,
    options: JsValue,
    files: Option<HostFindingsFiles>,
    output: &HostOutput,
) -> Answer {
    let review = Review::read(&review.name(), &review.bytes())?;
    let report = findings::findings(&change.subject()?, &review, decisions.as_deref(), &value("options", options)?)?;
    if let Some(files) = files {
        report.detail.decisions.iter().try_for_each(|text| files.save("decisions", text))?;
        files.save("plan", &report.detail.plan_text())?;
        files.save("filtered", &report.detail.filtered)?;
    }
    output.render(&report)
}

/// With a disk, the scenario's files are saved on it.
#[wasm_bindgen]
pub fn traps(review: Option<HostFile>, options: JsValue, disk: Option<HostDisk>, output: &HostOutput) -> Answer {
    let review = review.map(|file| Review::read(&file.name(), &file.bytes())).transpose()?;
    let report = findings::traps(review.as_ref(), &value("options", options)?)?;
    if let Some(disk) = disk {
        let created = |(path, text): (&String, &String)| WrittenFile {
            path: path.clone(),
            action: FileAction::Created,
            text: text.clone(),
        };
        disk.apply(&FileChanges {
            files: report.detail.files.iter().map(created).collect(),
            ..FileChanges::default()
        })?;
    }
    output.render(&report)
}
