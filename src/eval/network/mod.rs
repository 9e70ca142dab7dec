//! The network: one hidden layer that sees the board from both sides, in integers.
//!
//! Each neuron sums a weight for every piece on its square, which a move changes by a few terms.
//! The first 64 neurons also see how the pieces bear on each other, which is worked out
//! afresh for each position. `docs/network.md` has the reasons and the file format.

mod accumulators;
mod file;
mod inputs;
mod kernel;
mod relations;
mod shape;
#[cfg(test)]
pub(super) mod tests;

use std::fmt;
use std::sync::{Arc, LazyLock};

pub(super) use accumulators::Accumulators;
pub use file::NetworkError;
use kernel::Block;
use shape::Shape;

/// The insides of the network, for the trainer.
#[cfg(feature = "lab")]
pub mod training {
    pub use super::file::encode;
    pub use super::inputs::{INPUTS, Input, PLACEMENTS, mirrored, placement, placements};
    pub use super::relations::relations;
    pub use super::shape::{BLOCK, BUCKETS, INPUT_UNIT, OUTPUT_UNIT, Shape, bucket};
    pub use crate::board::geometry::can_stand;
    pub use crate::checksum::checksum;
    pub use crate::cpu::accelerated;
    pub use crate::memory::prefetch;
}

/// The weights of a network. Its clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    shape: Shape,
    /// The score for an output of 1.
    scale: u16,
    blocks: Arc<[Block]>,
}

impl Network {
    /// The network inside this program.
    ///
    /// # Panics
    /// Only if the program was built from a damaged file.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("built-in.nnue")).expect("the file is sound")
        });
        BUILT_IN.clone()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network(width {})", self.shape.width())
    }
}
