//! The bindings of `cite`.

use greenproof_core::citations::{self, Aids, BatchRow, Model, Record};
use greenproof_core::{Error, Result, files};
use wasm_bindgen::prelude::*;

use crate::input::{HostFile, HostTree, list, value};
use crate::output::{HostOutput, Refusal, Rendered};

type Answer = std::result::Result<Rendered, Refusal>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface HostAids {
  repository?: HostTree | undefined;
  model?: { probability(premise: string, hypothesis: string): number | undefined } | undefined;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostAids")]
    pub type HostAids;
    #[wasm_bindgen(method, getter)]
    fn repository(this: &HostAids) -> Option<HostTree>;
    #[wasm_bindgen(method, getter)]
    fn model(this: &HostAids) -> Option<HostModel>;

    type HostModel;
    #[wasm_bindgen(method, catch, js_name = probability)]
    fn ask(this: &HostModel, premise: &str, hypothesis: &str) -> std::result::Result<Option<f32>, js_sys::Error>;
}

impl Model for HostModel {
    fn probability(&self, premise: &str, hypothesis: &str) -> Result<Option<f32>> {
        self.ask(premise, hypothesis).map_err(|error| Error::input(error.message()))
    }
}

impl HostAids {
    fn lend(&self, run: &dyn Fn(Aids) -> Answer) -> Answer {
        let (tree, model) = (self.repository().map(HostTree::tree), self.model());
        run(Aids { repository: tree.as_ref(), model: model.as_ref().map(|model| model as &dyn Model) })
    }

    fn answer(&self, path: &str, text: &str, records: &[Record], output: &HostOutput) -> Answer {
        self.lend(&|aids| output.render(&citations::cite_with(path, text, records, aids)?))
    }

    fn batch(&self, rows: &[BatchRow], output: &HostOutput) -> Answer {
        self.lend(&|aids| output.render(&citations::cite_batch_with("batch", rows, aids)?))
    }
}

#[wasm_bindgen]
pub fn cite(answer: JsValue, records: JsValue, aids: &HostAids, output: &HostOutput) -> Answer {
    aids.answer("answer", &value::<String>("answer", answer)?, &list("records", &records)?, output)
}

#[wasm_bindgen(js_name = citeFiles)]
pub fn cite_files(answer: &HostFile, records: Option<HostFile>, aids: &HostAids, output: &HostOutput) -> Answer {
    let text = files::decode_text(&answer.name(), &answer.bytes())?;
    let records = records.map(|file| citations::read_records(&file.name(), &file.bytes())).transpose()?;
    aids.answer(&answer.name(), &text, &records.unwrap_or_default(), output)
}

#[wasm_bindgen(js_name = citeBatch)]
pub fn cite_batch(rows: JsValue, aids: &HostAids, output: &HostOutput) -> Answer {
    aids.batch(&list("rows", &rows)?, output)
}

#[wasm_bindgen(js_name = citeBatchFile)]
pub fn cite_batch_file(rows: &HostFile, aids: &HostAids, output: &HostOutput) -> Answer {
    aids.batch(&citations::read_batch(&rows.name(), &rows.bytes())?, output)
}
