//! What a host gets back: a report already rendered, or the reason there is none.

use greenproof_core::report::Report;
use greenproof_core::report::render::{self, Format, RenderOptions, View};
use greenproof_core::{Error, Result};
use js_sys::{Array, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::input::value;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A `Format`, and any `RenderOptions`. */
export interface HostOutput {
  format: string;
}

export type Rendered = [bytes: Uint8Array, exitCode: number];
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostOutput")]
    pub type HostOutput;
    #[wasm_bindgen(method, getter)]
    fn format(this: &HostOutput) -> JsValue;

    #[wasm_bindgen(typescript_type = "Rendered")]
    pub type Rendered;
}

impl HostOutput {
    pub fn render<T: View + Serialize>(&self, report: &Report<T>) -> std::result::Result<Rendered, Refusal> {
        let (format, options) = self.settings()?;
        let bytes = Uint8Array::from(render::render(report, format, &options).as_bytes());
        Ok(Array::of2(&bytes, &report.outcome.status.exit_code().into()).unchecked_into())
    }

    pub fn settings(&self) -> Result<(Format, RenderOptions)> {
        Ok((value("format", self.format())?, value("options", self.into())?))
    }
}

/// Thrown as a plain `{kind, message}`, which tells it from a trap.
pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        serde_wasm_bindgen::to_value(&refusal.0).unwrap_or_else(Self::from)
    }
}
