//! The tensors of a `model.safetensors` file.

use std::ops::Range;

use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::Result;

const FLOAT: usize = size_of::<f32>();

pub struct Weights {
    bytes: Vec<u8>,
    /// Where the tensors start, past the header and its length.
    start: usize,
    metadata: Metadata,
}

impl Weights {
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let (header, metadata) = SafeTensors::read_metadata(&bytes)
            .map_err(|error| format!("model.safetensors is damaged or incomplete ({error})"))?;
        Ok(Self { bytes, start: size_of::<u64>() + header, metadata })
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        Ok(floats(&self.bytes[self.locate(name, shape)?]).collect())
    }

    /// Keeps one table in place. A vocabulary is most of a model, and too large to copy.
    pub fn into_table(self, name: &str, rows: usize, width: usize) -> Result<Table> {
        let span = self.locate(name, &[rows, width])?;
        Ok(Table { bytes: self.bytes, span, width })
    }

    fn locate(&self, name: &str, shape: &[usize]) -> Result<Range<usize>> {
        let info = self.metadata.info(name).ok_or_else(|| format!("model.safetensors has no tensor {name}"))?;
        if info.dtype != Dtype::F32 || info.shape != shape {
            let (dtype, found) = (info.dtype, &info.shape);
            return Err(format!("{name} in model.safetensors is {dtype} {found:?}; config.json needs F32 {shape:?}"));
        }
        Ok(self.start + info.data_offsets.0..self.start + info.data_offsets.1)
    }
}

/// One vector for each token.
pub struct Table {
    bytes: Vec<u8>,
    span: Range<usize>,
    width: usize,
}

impl Table {
    pub fn rows(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let mut rows = Vec::with_capacity(tokens.len() * self.width);
        for &token in tokens {
            let row = self.bytes[self.span.clone()].chunks_exact(self.width * FLOAT).nth(token as usize);
            rows.extend(floats(row.ok_or("tokenizer.json has tokens that model.safetensors lacks")?));
        }
        Ok(rows)
    }
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks::<FLOAT>().0.iter().map(|float| f32::from_le_bytes(*float))
}
