//! Bindings for `prove`.

use greenproof_core::prove::{self, Harness};
use wasm_bindgen::prelude::*;

use crate::input::{HostFile, HostTree, value};
use crate::mutation::files;
use crate::output::{HostOutput, Refusal, Rendered};

#[wasm_bindgen]
pub fn prove(tree: HostTree, output: &HostOutput) -> Result<Rendered, Refusal> {
    output.render(&prove::prove(&tree.tree())?)
}

/// Lasts while the host runs the harness.
#[wasm_bindgen]
pub struct PlantedGuards(Harness);

#[wasm_bindgen(js_name = plantGuards)]
pub fn plant_guards(tree: HostTree, options: JsValue) -> Result<PlantedGuards, Refusal> {
    Ok(PlantedGuards(Harness::plant(&tree.tree(), &value("options", options)?)?))
}

#[wasm_bindgen]
impl PlantedGuards {
    pub fn paths(&self) -> Vec<String> {
        self.0.files.iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn bytes(&self, index: usize) -> Vec<u8> {
        self.0.files.get(index).map(|(_, bytes)| bytes.clone()).unwrap_or_default()
    }

    pub fn judge(
        &self,
        name: &str,
        reports: Vec<HostFile>,
        ending: JsValue,
        output: &HostOutput,
    ) -> Result<Rendered, Refusal> {
        output.render(&self.0.judge(name, &files(&reports), &value("ending", ending)?)?)
    }
}
