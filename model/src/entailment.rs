//! Natural language inference: does one text follow from another?

use std::collections::BTreeMap;

use serde::Deserialize;
use tokenizers::{EncodeOptions, Tokenizer};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::deberta::{Config, Encoder};
use crate::layers::{Linear, gelu, softmax};
use crate::weights::Weights;

#[derive(Deserialize)]
struct Labels {
    id2label: BTreeMap<usize, String>,
}

#[wasm_bindgen]
pub struct Entailment {
    tokenizer: Tokenizer,
    encoder: Encoder,
    pooler: Linear,
    classifier: Linear,
    width: usize,
    most_tokens: usize,
    /// Which of the classifier's outputs means "follows".
    label: usize,
}

#[wasm_bindgen]
impl Entailment {
    /// From the bytes of `config.json`, `tokenizer.json` and `model.safetensors`.
    #[wasm_bindgen(constructor)]
    pub fn new(config: &[u8], tokenizer: &[u8], weights: Vec<u8>) -> Result<Self> {
        let unfit =
            |cause: &dyn std::fmt::Display| format!("config.json is not that of a DeBERTa-v3 NLI model ({cause})");
        let Labels { id2label } = serde_json::from_slice(config).map_err(|error| unfit(&error))?;
        let label = id2label.values().position(|label| label.eq_ignore_ascii_case("entailment"));
        let label = label.ok_or_else(|| unfit(&"no label is `entailment`"))?;
        let config: Config = serde_json::from_slice(config).map_err(|error| unfit(&error))?;
        if !config.is_v3() {
            return Err(unfit(&"its layers differ"));
        }
        let (weights, width) = (Weights::new(weights)?, config.hidden_size);
        Ok(Self {
            tokenizer: tokenizers::from_bytes(tokenizer).map_err(|error| format!("tokenizer.json: {error}"))?,
            pooler: Linear::load(&weights, "pooler.dense", width, width)?,
            classifier: Linear::load(&weights, "classifier", width, id2label.len())?,
            most_tokens: config.max_position_embeddings,
            encoder: Encoder::load(config, weights)?,
            width,
            label,
        })
    }

    /// That `hypothesis` follows from `premise`. None if they are too long to read whole.
    pub fn probability(&self, premise: &str, hypothesis: &str) -> Result<Option<f32>> {
        // "[SEP]" in a record is text.
        let options = EncodeOptions::default().with_encode_special_tokens(true);
        let encodings = self.tokenizer.encode((premise, hypothesis), &options).wait();
        let encodings = encodings.map_err(|error| format!("tokenizer.json: {error}"))?;
        let fits = |tokens: &&[u32]| (1..=self.most_tokens).contains(&tokens.len());
        let Some(tokens) = encodings.first().map(|encoding| encoding.ids()).filter(fits) else { return Ok(None) };
        let rows = self.encoder.encode(tokens)?;
        let mut classes = self.classifier.apply(&gelu(self.pooler.apply(&rows[..self.width])));
        softmax(&mut classes);
        Ok(Some(classes[self.label]))
    }
}
