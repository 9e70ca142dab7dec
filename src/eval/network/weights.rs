//! A network's weights, and the integers that stand for 1 in them (quantisation).

use std::fmt;
use std::sync::Arc;

use super::kernel::{Block, Quad, SQUARED_UNIT, UNIT};
use super::shape::{BLOCK, BUCKETS, Shape};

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
    /// Each search asks whether its network has changed, so a clone is known without reading it.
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
