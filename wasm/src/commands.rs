//! One binding for each command.

use greenproof_core::report::render::render_json;
use greenproof_core::{check, contract, graph};
use wasm_bindgen::prelude::*;

use crate::input::{HostChange, HostFile, HostTree, value};
use crate::output::{HostOutput, Refusal, Rendered};

type Answer = Result<Rendered, Refusal>;

#[wasm_bindgen]
pub fn check(change: &HostChange, options: JsValue, output: &HostOutput) -> Answer {
    output.render(&check::check(&change.subject()?, &value("options", options)?)?)
}

#[wasm_bindgen(js_name = moduleGraph)]
pub fn module_graph(change: &HostChange, also: Vec<String>) -> Result<String, Refusal> {
    Ok(graph::around(&change.subject()?, &also)?.to_json())
}

#[wasm_bindgen]
pub fn fixes(findings: &HostFile, change: &HostChange, options: JsValue, output: &HostOutput) -> Answer {
    let (name, options) = (findings.name(), value("options", options)?);
    output.render(&greenproof_core::fixes::fixes_from_file(change.subject()?, &name, &findings.bytes(), &options)?)
}

#[wasm_bindgen(js_name = contractShow)]
pub fn contract_show(tree: HostTree, output: &HostOutput) -> Answer {
    output.render(&contract::show(&tree.tree())?)
}

#[wasm_bindgen]
pub fn render(report_json: &str, output: &HostOutput) -> Result<String, Refusal> {
    let (format, options) = output.settings()?;
    Ok(render_json(report_json, format, &options)?)
}
