//! The network in floating point: how it starts, grows and becomes a file.

use std::array;
use std::ops::Range;

use chuhe::eval::Network;
use chuhe::eval::training::{self, BASIC_INPUTS, BUCKETS, PLACEMENTS, Scaling, Shape};
use rand::prelude::*;

use super::backprop::Block;

/// The scale of a network that starts from random weights.
const FIRST_SCALE: f32 = 300.0;
/// A weight past this would overflow the engine's arithmetic.
pub const MAX_WEIGHT: f32 = 1.98;
/// The largest integer whose product with a neuron fits 16 bits.
const MAX_READOUT: f32 = 128.0;

/// From a new neuron to the output: about as much as a trained one has.
const TWIN_WEIGHT: f32 = 0.2;

/// Weights, or a slope for each. One with a second layer can only be exported.
#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    /// The score for an output of 1.
    pub scale: f32,
    pub blocks: Vec<Block>,
}

impl Model {
    pub fn zero(shape: Shape) -> Self {
        Self { shape, scale: FIRST_SCALE, blocks: vec![Block::ZERO; shape.blocks()] }
    }

    /// The weights of `network`, in its own shape.
    pub fn of(network: &Network) -> Self {
        let mut model = Self::zero(network.parts().0);
        model.adopt(network);
        model
    }

    /// Every input bucket starts with the same weights.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        let (mut model, bucket) = (Self::zero(shape), PLACEMENTS * shape.row());
        // The extended inputs start at zero. Many are rare, so random weights would never be trained away.
        let extended = shape.relation(BASIC_INPUTS).start..shape.biases().start;
        for (index, block) in model.blocks.iter_mut().enumerate() {
            let (centre, spread) = match index {
                _ if extended.contains(&index) => continue,
                _ if shape.biases().contains(&index) => (0.25, 0.1),
                _ if index < shape.biases().start => (0.0, 0.03),
                _ => (0.0, 0.1),
            };
            block.0.fill_with(|| centre + rng.random_range(-spread..spread));
        }
        for copy in 1..shape.size().input_buckets {
            model.blocks.copy_within(..bucket, copy * bucket);
        }
        model
    }

    /// Takes over the weights of a network that is no larger in any way. New neurons cancel each
    /// other, so the scores stay as they were, but for any mirroring that new buckets bring.
    pub fn adopt(&mut self, network: &Network) {
        let (shape, (old, scaling, weights)) = (self.shape, network.parts());
        let mut copy = |to: Range<usize>, from: Range<usize>, silence_rest: bool| {
            if silence_rest {
                self.blocks[to.clone()].fill(Block::ZERO);
            }
            for (to, from) in to.zip(from) {
                let unit = scaling.unit(old, from);
                self.blocks[to] = Block(weights[from].map(|weight| f32::from(weight) / unit));
            }
        };
        for index in 0..shape.placements() {
            copy(shape.placement(index), old.placement(index % old.placements()), false);
        }
        for input in PLACEMENTS..old.inputs() {
            copy(shape.relation(input), old.relation(input), true);
        }
        copy(shape.biases(), old.biases(), false);
        for bucket in 0..BUCKETS {
            let views = |shape: Shape| {
                let Range { start, end } = shape.readout(bucket, 0);
                [start..start + shape.row(), start + shape.row()..end]
            };
            for (to, from) in views(shape).into_iter().zip(views(old)) {
                copy(to, from, true);
            }
        }
        copy(shape.output_biases()..shape.blocks(), old.output_biases()..old.blocks(), false);
        self.scale = scaling.score.into();
        self.pair_new_neurons(old);
    }

    /// Makes the new neurons identical in pairs, with opposite weights to the output, so that they
    /// cancel. A zero weight to the output would cancel too, but then no gradient would reach them.
    fn pair_new_neurons(&mut self, old: Shape) {
        let Self { shape, blocks, .. } = self;
        let twins = |block: &Block| Block(array::from_fn(|lane| block.0[lane & !1]));
        let opposites = |size: f32| Block(array::from_fn(|lane| [size, -size][lane % 2]));
        for part in old.row()..shape.row() {
            let rows = (0..shape.placements()).map(|index| shape.placement(index));
            for row in rows.chain([shape.biases()]) {
                blocks[row.start + part] = twins(&blocks[row.start + part]);
            }
            for (bucket, (view, sign)) in
                (0..BUCKETS).flat_map(|it| [(it, (0, 1.0)), (it, (1, -1.0))])
            {
                let start = shape.readout(bucket, 0).start + view * shape.row();
                blocks[start + part] = opposites(sign * TWIN_WEIGHT);
            }
        }
    }

    /// The network file, in which an output of 1 is a score of `score`.
    pub fn export(&self, score: u16) -> Vec<u8> {
        let readouts = (0..BUCKETS).flat_map(|bucket| &self.blocks[self.shape.readout(bucket, 0)]);
        let largest = readouts.flat_map(|block| block.0).map(f32::abs).fold(0.125, f32::max);
        let scaling = Scaling { score, readout: (MAX_READOUT / largest) as u16 };
        let rounded = self.blocks.iter().enumerate().map(|(index, block)| {
            let unit = scaling.unit(self.shape, index);
            block.0.map(|weight| (weight * unit).round() as i16)
        });
        training::encode(self.shape, scaling, &rounded.collect::<Vec<_>>())
    }
}
