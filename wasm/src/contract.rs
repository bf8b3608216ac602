//! Bindings for the contract commands that read INTERFACE.md files or produce files.

use std::collections::BTreeMap;

use greenproof_core::contract::{self, FileAction, FileChanges, VerifyOptions};
use greenproof_core::{Error, Result};
use wasm_bindgen::prelude::*;

use crate::input::{HostFile, HostTree, value};
use crate::output::{HostOutput, Refusal, Rendered};

type Answer = std::result::Result<Rendered, Refusal>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Where files are saved. Each method throws an error whose message names the file and the cause. */
export interface HostDisk {
  /** A file that is said to be new must not replace one. */
  save(path: string, text: string, isNew: boolean): void;
  remove(path: string): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostDisk")]
    pub type HostDisk;
    #[wasm_bindgen(method, catch)]
    pub(crate) fn save(this: &HostDisk, path: &str, text: &str, is_new: bool)
    -> std::result::Result<(), js_sys::Error>;
    #[wasm_bindgen(method, catch)]
    fn remove(this: &HostDisk, path: &str) -> std::result::Result<(), js_sys::Error>;
}

impl HostDisk {
    /// Deletions come last, so that a failure loses nothing.
    pub(crate) fn apply(&self, changes: &FileChanges) -> Result<()> {
        let saved =
            changes.files.iter().map(|file| self.save(&file.path, &file.text, file.action == FileAction::Created));
        let mut steps = saved.chain(changes.deleted.iter().map(|file| self.remove(file)));
        steps.try_for_each(|step| step.map_err(|error| Error::input(error.message())))
    }
}

/// `working` is the tree that holds the contracts, if the code is taken from another.
#[wasm_bindgen(js_name = contractWrite)]
pub fn contract_write(
    code: HostTree,
    working: Option<HostTree>,
    options: JsValue,
    disk: Option<HostDisk>,
    output: &HostOutput,
) -> Answer {
    let tree = match working {
        Some(working) => contract::with_contracts_of(&code.tree(), &working.tree())?,
        None => code.tree(),
    };
    let report = contract::write(&tree, &value("options", options)?)?;
    disk.map_or(Ok(()), |disk| disk.apply(&report.detail))?;
    output.render(&report)
}

/// `file` is a contract that the user named, and that need not be in the tree.
#[wasm_bindgen(js_name = contractVerify)]
pub fn contract_verify(tree: HostTree, options: JsValue, file: Option<HostFile>, output: &HostOutput) -> Answer {
    let (mut tree, mut options) = (tree.tree(), value::<VerifyOptions>("options", options)?);
    if let Some(file) = file {
        tree = tree.with_edits(BTreeMap::from([(file.name(), Some(file.bytes()))]));
        options.contract = Some(file.name());
    }
    output.render(&contract::verify(&tree, &options)?)
}

#[wasm_bindgen(js_name = contractTests)]
pub fn contract_tests(tree: HostTree, options: JsValue, disk: Option<HostDisk>, output: &HostOutput) -> Answer {
    let report = contract::tests(&tree.tree(), &value("options", options)?)?;
    disk.map_or(Ok(()), |disk| disk.apply(&report.detail.changes))?;
    output.render(&report)
}
