//! Sentence embeddings: the mean of a text's tokens, scaled to length 1 (Reimers and Gurevych, 2019).

use tokenizers::{EncodeOptions, Tokenizer};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::bert::{Config, Encoder};
use crate::layers::add;
use crate::weights::Weights;

/// As sentence-transformers reads for MiniLM. The rest of a text is left out.
const MOST_TOKENS: usize = 256;

#[wasm_bindgen]
pub struct Embedding {
    tokenizer: Tokenizer,
    encoder: Encoder,
    width: usize,
    most_tokens: usize,
}

#[wasm_bindgen]
impl Embedding {
    /// From the bytes of `config.json`, `tokenizer.json` and `model.safetensors`.
    #[wasm_bindgen(constructor)]
    pub fn new(config: &[u8], tokenizer: &[u8], weights: Vec<u8>) -> Result<Self> {
        let unfit = |cause: &dyn std::fmt::Display| format!("config.json is not that of a BERT model ({cause})");
        let config: Config = serde_json::from_slice(config).map_err(|error| unfit(&error))?;
        if !config.is_bert() {
            return Err(unfit(&"its layers differ"));
        }
        Ok(Self {
            tokenizer: tokenizers::from_bytes(tokenizer).map_err(|error| format!("tokenizer.json: {error}"))?,
            width: config.hidden_size,
            most_tokens: config.max_position_embeddings.min(MOST_TOKENS),
            encoder: Encoder::load(config, Weights::new(weights)?)?,
        })
    }

    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let options = EncodeOptions::default().with_encode_special_tokens(true).without_padding().without_truncation();
        let encodings = self.tokenizer.encode(text, &options).wait();
        let encodings = encodings.map_err(|error| format!("tokenizer.json: {error}"))?;
        let tokens = encodings.first().and_then(|encoding| encoding.ids().split_last());
        let (closing, tokens) = tokens.ok_or("tokenizer.json gives no tokens")?;
        let rows = self.encoder.encode(&[&tokens[..tokens.len().min(self.most_tokens - 1)], &[*closing]].concat())?;
        let mut sum = vec![0.; self.width];
        rows.chunks_exact(self.width).for_each(|row| add(&mut sum, row));
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}
