//! Bindings for `contract observe`.

use greenproof_core::contract::observe::Observer;
use wasm_bindgen::prelude::*;

use crate::input::HostTree;
use crate::output::{HostOutput, Refusal, Rendered};

#[wasm_bindgen]
pub struct Observation(Observer);

#[wasm_bindgen]
impl Observation {
    #[wasm_bindgen(constructor)]
    pub fn new(tree: HostTree) -> Result<Self, Refusal> {
        Ok(Self(Observer::new(&tree.tree())?))
    }

    pub fn setup(&self, root: &str) -> String {
        self.0.setup(root)
    }

    pub fn report(&self, records: Vec<String>, failure: Option<i32>, output: &HostOutput) -> Result<Rendered, Refusal> {
        output.render(&self.0.report(&records, failure)?)
    }
}
