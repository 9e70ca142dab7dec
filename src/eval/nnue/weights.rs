//! A network's quantised weights, and the layers that turn its accumulators into a score.

use std::fmt;
use std::sync::Arc;

use super::shape::{BLOCK, BUCKETS, HIDDEN, Shape, bucket};
use super::simd::{self, Block, Quad, SQUARED_UNIT, UNIT};
use crate::board::Position;
use crate::eval::classical::attackers;

/// For the output's bias, and the output itself.
pub(super) const OUTPUT_UNIT: i32 = UNIT as i32 * Scaling::COARSEST as i32;
/// For a weight into the second layer, which must fit 8 bits.
const HIDDEN_WEIGHT_UNIT: i32 = 256;
/// For a neuron of the second layer.
pub(super) const HIDDEN_UNIT: i32 = SQUARED_UNIT * HIDDEN_WEIGHT_UNIT;
/// That layer's biases and output weights are stored divided by this, so that they can exceed 1.
pub(super) const HEADROOM: i32 = 4;

/// The numbers of a network that are not weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaling {
    /// The score for an output of 1.
    pub score: u16,
    /// The integer for 1 in a weight from the first layer to the output; not 0.
    pub readout: u16,
}

impl Scaling {
    /// The `readout` of version 1 of the file.
    pub const COARSEST: u16 = 64;

    /// The integer for 1 in this block.
    #[cfg(feature = "lab")]
    pub fn unit(self, shape: Shape, block: usize) -> f32 {
        let unit = match block {
            _ if block < shape.biases().end => i32::from(UNIT) << shape.fine_bits(),
            _ if (0..BUCKETS).any(|it| shape.readout(it, 0).contains(&block)) => {
                self.readout.into()
            }
            _ if block < shape.output_biases() => HIDDEN_WEIGHT_UNIT,
            _ if block == shape.output_biases() => OUTPUT_UNIT,
            _ if block == shape.hidden_biases() => HIDDEN_UNIT / HEADROOM,
            _ => OUTPUT_UNIT / HEADROOM,
        };
        unit as f32
    }
}

/// The weights of a network. Its clones share them.
#[derive(Clone, Eq)]
pub struct Network {
    pub(super) shape: Shape,
    pub(super) scaling: Scaling,
    pub(super) blocks: Arc<[Block]>,
    /// The weights into the second layer again, bucket by bucket, as its kernel reads them.
    pub(super) hidden: Arc<[Quad]>,
}

impl Network {
    pub(super) fn new(shape: Shape, scaling: Scaling, blocks: Arc<[Block]>) -> Self {
        let quads = if shape.size().hidden == 0 { 0 } else { 2 * shape.size().width / 4 };
        let quad = |bucket: usize, index: usize| {
            Quad(std::array::from_fn(|place| {
                let (neuron, input) = (place / 4, 4 * index + place % 4);
                blocks[shape.readout(bucket, 1 + neuron)][input / BLOCK].0[input % BLOCK] as i8
            }))
        };
        let hidden = (0..BUCKETS * quads).map(|index| quad(index / quads, index % quads)).collect();
        Self { shape, scaling, blocks, hidden }
    }

    /// All of it, for training to go on from.
    #[cfg(feature = "lab")]
    #[doc(hidden)]
    pub fn parts(&self) -> (Shape, Scaling, Vec<[i16; BLOCK]>) {
        (self.shape, self.scaling, self.blocks.iter().map(|block| block.0).collect())
    }
}

impl PartialEq for Network {
    /// Every search makes this comparison, so clones are recognised by their pointer.
    fn eq(&self, other: &Self) -> bool {
        (self.shape, self.scaling) == (other.shape, other.scaling)
            && (Arc::ptr_eq(&self.blocks, &other.blocks) || self.blocks == other.blocks)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network(width {})", self.shape.size().width)
    }
}

/// Whatever a file holds, its scores stay in the range that a search can work with.
pub(super) const MAX_SCORE: i64 = 15_000;

/// `shape` is the network's, and `layer` is the mover's view and then the other's.
#[inline(always)]
pub fn score(network: &Network, shape: Shape, position: &Position, layer: &[Block]) -> i32 {
    let (Network { scaling, blocks, .. }, bucket) = (network, bucket(position));
    let direct = i64::from(simd::activate_and_weigh(layer, &blocks[shape.readout(bucket, 0)]));
    let mut output = direct * i64::from(Scaling::COARSEST)
        / (i64::from(UNIT) * i64::from(scaling.readout))
        + i64::from(blocks[shape.output_biases()].0[bucket]);
    if shape.size().hidden > 0 {
        output += second_layer(network, bucket, layer);
    }
    (output * i64::from(scaling.score) / i64::from(OUTPUT_UNIT)).clamp(-MAX_SCORE, MAX_SCORE) as i32
}

/// A side with no attacker cannot mate, so it is never ahead.
#[inline(always)]
pub fn held_by_attackers(position: &Position, score: i32) -> i32 {
    let us = position.side_to_move();
    let at_least = if attackers(position, !us).is_empty() { score.max(0) } else { score };
    if attackers(position, us).is_empty() { at_least.min(0) } else { at_least }
}

#[inline(always)]
fn second_layer(network: &Network, bucket: usize, layer: &[Block]) -> i64 {
    let Network { shape, blocks, hidden, .. } = network;
    let quads = hidden.len() / BUCKETS;
    let sums = simd::activate_and_spread(layer, &hidden[bucket * quads..][..quads]);
    let own = |block: usize| &blocks[block].0.as_chunks::<HIDDEN>().0[bucket];
    let (biases, weights) = (own(shape.hidden_biases()), own(shape.hidden_outputs()));
    let mut total = 0;
    for neuron in 0..HIDDEN {
        let active = (sums[neuron] + HEADROOM * i32::from(biases[neuron])).clamp(0, HIDDEN_UNIT);
        total += i64::from(active * i32::from(weights[neuron]));
    }
    total / i64::from(HIDDEN_UNIT / HEADROOM)
}
