//! The forward pass and backpropagation, for one sample at a time.

use std::array;

use chuhe::eval::training::{self, BLOCK, Shape};

use super::model::Model;
use super::trainer::{Sample, Samples};
use crate::labels::{SCORE_UNIT, expectation};

/// Scores beyond this all mean a won game, so their size does not matter.
const DECISIVE_SCORE: f32 = 1500.0;

/// The weights in a block of a [`Shape`], or a number for each. The compiler turns loops over its
/// lanes into SIMD code.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [f32; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.add_scaled(1.0, other);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f32, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] += factor * other.0[lane];
        }
    }
}

#[inline(always)]
fn dot(left: &[Block], right: &[Block]) -> f32 {
    // A total for each lane, then halves, as the compiler may not reorder one long sum.
    let mut totals = [0.0; BLOCK];
    for (left, right) in left.iter().zip(right) {
        for (lane, total) in totals.iter_mut().enumerate() {
            *total += left.0[lane] * right.0[lane];
        }
    }
    let [a, b, c, d] = halve::<4>(&halve::<8>(&halve::<16>(&halve::<32>(&totals))));
    (a + c) + (b + d)
}

#[inline(always)]
fn halve<const HALF: usize>(numbers: &[f32]) -> [f32; HALF] {
    array::from_fn(|lane| numbers[lane] + numbers[HALF + lane])
}

/// The neurons' activity for the latest sample.
pub struct Pass {
    /// The neurons held to 0..1: the mover's view, and then the other.
    clipped: Vec<Block>,
    squared: Vec<Block>,
}

impl Pass {
    pub fn new(shape: Shape) -> Self {
        let layer = vec![Block::ZERO; 2 * shape.row()];
        Self { clipped: layer.clone(), squared: layer }
    }

    /// The score for the side to move.
    #[inline(always)]
    pub fn forward(&mut self, Model { shape, scale, blocks }: &Model, sample: Sample) -> f32 {
        for view in 0..2 {
            for part in 0..shape.row() {
                let (mut sums, place) =
                    (blocks[shape.biases().start + part], view * shape.row() + part);
                each_row(
                    *shape,
                    sample,
                    [view, part],
                    #[inline(always)]
                    |block| sums.add(&blocks[block]),
                );
                let clipped = Block(array::from_fn(|lane| sums.0[lane].clamp(0.0, 1.0)));
                self.squared[place] =
                    Block(array::from_fn(|lane| clipped.0[lane] * clipped.0[lane]));
                self.clipped[place] = clipped;
            }
        }
        let output = dot(&self.squared, &blocks[shape.readout(sample.bucket, 0)])
            + blocks[shape.output_biases()].0[sample.bucket];
        scale * output
    }

    /// Adds the slopes of one sample's squared error to `gradient`, and returns that error.
    #[inline(always)]
    pub fn learn(&mut self, model: &Model, sample: Sample, gradient: &mut Model) -> f32 {
        let (Model { shape, scale, blocks }, slopes) = (model, &mut gradient.blocks[..]);
        let expected = expectation(self.forward(model, sample));
        let error = expected - sample.target;
        let slope = 2.0 * error * expected * (1.0 - expected) * scale / SCORE_UNIT;
        slopes[shape.output_biases()].0[sample.bucket] += slope;

        let readout = shape.readout(sample.bucket, 0).start;
        for view in 0..2 {
            for part in 0..shape.row() {
                let (mut of_sums, place) = (Block::ZERO, view * shape.row() + part);
                let (clipped, squared) = (self.clipped[place], self.squared[place]);
                slopes[readout + place].add_scaled(slope, &squared);
                of_sums.add_scaled(slope, &blocks[readout + place]);
                for lane in 0..BLOCK {
                    of_sums.0[lane] *=
                        if clipped.0[lane] < 1.0 { 2.0 * clipped.0[lane] } else { 0.0 };
                }
                slopes[shape.biases().start + part].add(&of_sums);
                each_row(
                    *shape,
                    sample,
                    [view, part],
                    #[inline(always)]
                    |block| slopes[block].add(&of_sums),
                );
            }
        }
        error * error
    }
}

/// Hands `visit` each block that adds to one part of one view. One such sum fits the registers.
#[inline(always)]
fn each_row(shape: Shape, sample: Sample, [view, part]: [usize; 2], mut visit: impl FnMut(usize)) {
    for rows in sample.placements {
        visit(shape.placement(rows[view].into()).start + part);
    }
    for rows in if part < shape.relation_row() { sample.relations } else { &[] } {
        visit(shape.relation(rows[view].into()).start + part);
    }
}

/// The total squared error of the expected results, and the total size of the scores.
pub fn measure(model: &Model, samples: &Samples) -> [f64; 2] {
    let (mut pass, mut loss, mut size) = (Pass::new(model.shape), 0.0, 0.0);
    training::vectorised(
        #[inline(always)]
        || {
            for index in 0..samples.entries.len() {
                let sample = samples.at(index);
                let score = pass.forward(model, sample);
                loss += f64::from(expectation(score) - sample.target).powi(2);
                size += f64::from(score.abs().min(DECISIVE_SCORE));
            }
        },
    );
    [loss, size]
}
