//! The DeBERTa-v3 encoder (He et al., 2021): BERT, with attention that also weighs how far apart two tokens are.

use serde::Deserialize;

use crate::Result;
use crate::layers::{FeedForward, LayerNorm, Linear, attention, columns, product};
use crate::weights::{Table, Weights};

/// The fields of `config.json` that shape the encoder.
#[derive(Clone, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    hidden_act: String,
    intermediate_size: usize,
    layer_norm_eps: f32,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    position_biased_input: bool,
    position_buckets: usize,
    share_att_key: bool,
    vocab_size: usize,
    #[serde(default)]
    conv_kernel_size: usize,
}

impl Config {
    pub fn is_v3(&self) -> bool {
        let heads_divide = self.hidden_size > 0 && self.hidden_size.is_multiple_of(self.num_attention_heads);
        let buckets_fit = (4..=self.max_position_embeddings).contains(&self.position_buckets);
        let relative_only = self.share_att_key && !self.position_biased_input && self.conv_kernel_size == 0;
        heads_divide && buckets_fit && relative_only && self.intermediate_size > 0 && self.hidden_act == "gelu"
    }

    /// The row of the table of relative positions. Near distances have one each, and far ones share by logarithm.
    fn bucket(&self, distance: isize) -> usize {
        let (middle, farthest) = ((self.position_buckets / 2) as f32, (self.max_position_embeddings - 1) as f32);
        let mut size = distance.unsigned_abs() as f32;
        if size > middle {
            size = ((size / middle).ln() / (farthest / middle).ln() * (middle - 1.)).ceil() + middle;
        }
        let bucket = self.position_buckets.saturating_add_signed(size as isize * distance.signum());
        bucket.min(2 * self.position_buckets - 1)
    }
}

pub struct Encoder {
    config: Config,
    vocabulary: Table,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    /// Of the relative positions. They do not depend on the text, so they are projected once.
    position_queries: Vec<f32>,
    position_keys: Vec<f32>,
    feed_forward: FeedForward,
}

impl Encoder {
    pub fn load(config: Config, weights: Weights) -> Result<Self> {
        let (width, wide, epsilon) = (config.hidden_size, config.intermediate_size, config.layer_norm_eps);
        let shape = [config.position_buckets.saturating_mul(2), width];
        let positions = weights.tensor("deberta.encoder.rel_embeddings.weight", &shape)?;
        let positions = LayerNorm::load(&weights, "deberta.encoder", width, epsilon)?.apply(positions);
        let layer = |number| {
            let name = format!("deberta.encoder.layer.{number}");
            let square = |part| Linear::load(&weights, &format!("{name}.{part}"), width, width);
            let (query, key) = (square("attention.self.query_proj")?, square("attention.self.key_proj")?);
            Ok(Layer {
                position_queries: query.apply(&positions),
                position_keys: key.apply(&positions),
                query,
                key,
                value: square("attention.self.value_proj")?,
                feed_forward: FeedForward::load(&weights, &name, width, wide, epsilon)?,
            })
        };
        let layers = (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?;
        let norm = LayerNorm::load(&weights, "deberta.embeddings", width, epsilon)?;
        let vocabulary = weights.into_table("deberta.embeddings.word_embeddings.weight", config.vocab_size, width)?;
        Ok(Self { config, vocabulary, norm, layers })
    }

    /// One row for each token. There must be at least one.
    pub fn encode(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let last = tokens.len() as isize - 1;
        let buckets: Vec<usize> = (-last..=last).map(|distance| self.config.bucket(distance)).collect();
        let mut rows = self.norm.apply(self.vocabulary.rows(tokens)?);
        for layer in &self.layers {
            rows = layer.feed_forward.apply(&self.attend(layer, &rows, &buckets), &rows);
        }
        Ok(rows)
    }

    /// `buckets` runs from the farthest distance back to the farthest forward.
    fn attend(&self, layer: &Layer, rows: &[f32], buckets: &[usize]) -> Vec<f32> {
        let (width, heads) = (self.config.hidden_size, self.config.num_attention_heads);
        let (tokens, size) = (rows.len() / width, width / heads);
        let (queries, keys, values) = (layer.query.apply(rows), layer.key.apply(rows), layer.value.apply(rows));
        let (first, reached) = (buckets[0], buckets[buckets.len() - 1] - buckets[0] + 1);
        let in_reach = first * width..(first + reached) * width;
        // A score is the sum of three products.
        let scale = (3. * size as f32).sqrt().recip();
        attention(&values, width, size, |start| {
            let head = |rows| columns(rows, width, start, size);
            let mut scores = product(head(&queries), head(&keys).transposed());
            let to_position = product(head(&queries), head(&layer.position_keys[in_reach.clone()]).transposed());
            let from_position = product(head(&keys), head(&layer.position_queries[in_reach.clone()]).transposed());
            for (query, row) in scores.chunks_exact_mut(tokens).enumerate() {
                for (key, score) in row.iter_mut().enumerate() {
                    let bucket = buckets[tokens - 1 + query - key] - first;
                    *score += to_position[query * reached + bucket] + from_position[key * reached + bucket];
                    *score *= scale;
                }
            }
            scores
        })
    }
}
