//! From the first layer's sums to a score: directly, and through the second layer if there is one.

use super::kernel::{self, Block, UNIT};
use super::shape::{BUCKETS, HIDDEN, bucket};
use super::weights::{HEADROOM, HIDDEN_UNIT, Network, OUTPUT_UNIT, Scaling};
use crate::board::Position;

/// Whatever a file holds, its scores stay in the range that a search can work with.
const MAX_SCORE: i64 = 15_000;

/// `layer` is the mover's view and then the other's.
#[inline(always)]
pub fn score(network: &Network, position: &Position, layer: &[Block]) -> i32 {
    let (Network { shape, scaling, blocks, .. }, bucket) = (network, bucket(position));
    let direct = i64::from(kernel::activate_and_weigh(layer, &blocks[shape.readout(bucket, 0)]));
    let mut output = direct * i64::from(Scaling::COARSEST)
        / (i64::from(UNIT) * i64::from(scaling.readout))
        + i64::from(blocks[shape.output_biases()].0[bucket]);
    if shape.size().hidden > 0 {
        output += second_layer(network, bucket, layer);
    }
    (output * i64::from(scaling.score) / i64::from(OUTPUT_UNIT)).clamp(-MAX_SCORE, MAX_SCORE) as i32
}

#[inline(always)]
fn second_layer(network: &Network, bucket: usize, layer: &[Block]) -> i64 {
    let Network { shape, blocks, hidden, .. } = network;
    let quads = hidden.len() / BUCKETS;
    let sums = kernel::activate_and_spread(layer, &hidden[bucket * quads..][..quads]);
    let own = |block: usize| &blocks[block].0.as_chunks::<HIDDEN>().0[bucket];
    let (biases, weights) = (own(shape.hidden_biases()), own(shape.hidden_outputs()));
    let mut total = 0;
    for neuron in 0..HIDDEN {
        let active = (sums[neuron] + HEADROOM * i32::from(biases[neuron])).clamp(0, HIDDEN_UNIT);
        total += i64::from(active * i32::from(weights[neuron]));
    }
    total / i64::from(HIDDEN_UNIT / HEADROOM)
}
