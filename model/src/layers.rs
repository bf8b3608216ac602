//! The layers that BERT and its successors share. Activations are row-major, one row for each token.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::Result;
use crate::weights::Weights;

pub struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
        let weight = GemmExecutor::<f32>::new().prepack_b(matrix(&weight, inputs).transposed());
        Ok(Self { weight, bias: weights.tensor(&format!("{name}.bias"), &[outputs])?, inputs })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        gemm(matrix(rows, self.inputs), GemmInputB::Packed(&self.weight), Some(BiasVector::Row(&self.bias)))
    }
}

pub struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        let tensor = |part| weights.tensor(&format!("{name}.LayerNorm.{part}"), &[width]);
        Ok(Self { scale: tensor("weight")?, bias: tensor("bias")?, epsilon })
    }

    pub fn apply(&self, mut rows: Vec<f32>) -> Vec<f32> {
        for row in rows.chunks_exact_mut(self.scale.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        rows
    }
}

/// A projection that is added to the layer's input and normalised.
struct Residual {
    dense: Linear,
    norm: LayerNorm,
}

impl Residual {
    fn load(weights: &Weights, name: &str, inputs: usize, width: usize, epsilon: f32) -> Result<Self> {
        let dense = Linear::load(weights, &format!("{name}.dense"), inputs, width)?;
        Ok(Self { dense, norm: LayerNorm::load(weights, name, width, epsilon)? })
    }

    fn apply(&self, rows: &[f32], input: &[f32]) -> Vec<f32> {
        let mut sum = self.dense.apply(rows);
        add(&mut sum, input);
        self.norm.apply(sum)
    }
}

/// All that follows attention in one layer.
pub struct FeedForward {
    attended: Residual,
    widen: Linear,
    output: Residual,
}

impl FeedForward {
    pub fn load(weights: &Weights, layer: &str, width: usize, wide: usize, epsilon: f32) -> Result<Self> {
        Ok(Self {
            attended: Residual::load(weights, &format!("{layer}.attention.output"), width, width, epsilon)?,
            widen: Linear::load(weights, &format!("{layer}.intermediate.dense"), width, wide)?,
            output: Residual::load(weights, &format!("{layer}.output"), wide, width, epsilon)?,
        })
    }

    pub fn apply(&self, attention: &[f32], input: &[f32]) -> Vec<f32> {
        let attended = self.attended.apply(attention, input);
        self.output.apply(&gelu(self.widen.apply(&attended)), &attended)
    }
}

/// Mixes each head's values by its scores. `score` is given the first column of a head, and returns a row for each token.
pub fn attention(values: &[f32], width: usize, size: usize, score: impl Fn(usize) -> Vec<f32>) -> Vec<f32> {
    let (tokens, mut output) = (values.len() / width, vec![0.; values.len()]);
    for start in (0..width).step_by(size) {
        let mut scores = score(start);
        scores.chunks_exact_mut(tokens).for_each(softmax);
        let mixed = product(matrix(&scores, tokens), columns(values, width, start, size));
        for (row, mixed) in output.chunks_exact_mut(width).zip(mixed.chunks_exact(size)) {
            row[start..start + size].copy_from_slice(mixed);
        }
    }
    output
}

pub fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

pub fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    Gelu {}.map_mut(&mut values);
    values
}

pub fn softmax(values: &mut [f32]) {
    Softmax::new_mut(values).dispatch();
}

fn matrix(values: &[f32], width: usize) -> Matrix<'_> {
    Matrix::from_data([values.len() / width, width], values)
}

pub fn product(left: Matrix, right: Matrix) -> Vec<f32> {
    gemm(left, GemmInputB::Unpacked(right), None)
}

fn gemm(left: Matrix, right: GemmInputB<f32>, bias: Option<BiasVector<f32>>) -> Vec<f32> {
    let left = GemmInputA::Unpacked(left);
    let mut output = vec![0.; left.rows() * right.cols()];
    GemmExecutor::<f32>::new()
        .gemm(&mut output, left, right, GemmOptions { bias, ..Default::default() })
        .expect("shapes are checked when the weights are loaded");
    output
}

/// One head's part of each row.
pub fn columns(rows: &[f32], width: usize, start: usize, count: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([rows.len() / width, count], &rows[start..], [width, 1])
        .expect("the heads divide the width")
}
