//! The BERT encoder (Devlin et al., 2019), of which MiniLM is a small one.

use serde::Deserialize;

use crate::Result;
use crate::layers::{FeedForward, LayerNorm, Linear, add, attention, columns, product};
use crate::weights::{Table, Weights};

/// The fields of `config.json` that shape the encoder.
#[derive(Clone, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    hidden_act: String,
    intermediate_size: usize,
    layer_norm_eps: f32,
    model_type: String,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    vocab_size: usize,
}

impl Config {
    pub fn is_bert(&self) -> bool {
        let heads_divide = self.hidden_size > 0 && self.hidden_size.is_multiple_of(self.num_attention_heads);
        let has_sizes = self.intermediate_size > 0 && self.type_vocab_size > 0 && self.max_position_embeddings > 1;
        heads_divide && has_sizes && self.model_type == "bert" && self.hidden_act == "gelu"
    }
}

pub struct Encoder {
    config: Config,
    vocabulary: Table,
    /// With the first segment's embedding added to each, as no text here has a second.
    positions: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    feed_forward: FeedForward,
}

impl Encoder {
    pub fn load(config: Config, weights: Weights) -> Result<Self> {
        let (width, wide, epsilon) = (config.hidden_size, config.intermediate_size, config.layer_norm_eps);
        let table = |name, rows| weights.tensor(&format!("embeddings.{name}_embeddings.weight"), &[rows, width]);
        let segments = table("token_type", config.type_vocab_size)?;
        let mut positions = table("position", config.max_position_embeddings)?;
        positions.chunks_exact_mut(width).for_each(|row| add(row, &segments));
        let layer = |number| {
            let name = format!("encoder.layer.{number}");
            let square = |part| Linear::load(&weights, &format!("{name}.{part}"), width, width);
            Ok(Layer {
                query: square("attention.self.query")?,
                key: square("attention.self.key")?,
                value: square("attention.self.value")?,
                feed_forward: FeedForward::load(&weights, &name, width, wide, epsilon)?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?;
        let norm = LayerNorm::load(&weights, "embeddings", width, epsilon)?;
        let vocabulary = weights.into_table("embeddings.word_embeddings.weight", config.vocab_size, width)?;
        Ok(Self { config, vocabulary, positions, norm, layers })
    }

    /// One row for each token. There must be at least one, and no more than there are positions.
    pub fn encode(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let mut rows = self.vocabulary.rows(tokens)?;
        add(&mut rows, &self.positions);
        rows = self.norm.apply(rows);
        for layer in &self.layers {
            rows = layer.feed_forward.apply(&self.attend(layer, &rows), &rows);
        }
        Ok(rows)
    }

    fn attend(&self, layer: &Layer, rows: &[f32]) -> Vec<f32> {
        let width = self.config.hidden_size;
        let size = width / self.config.num_attention_heads;
        let (mut queries, keys, values) = (layer.query.apply(rows), layer.key.apply(rows), layer.value.apply(rows));
        let scale = (size as f32).sqrt().recip();
        queries.iter_mut().for_each(|query| *query *= scale);
        attention(&values, width, size, |start| {
            let head = |rows| columns(rows, width, start, size);
            product(head(&queries), head(&keys).transposed())
        })
    }
}
