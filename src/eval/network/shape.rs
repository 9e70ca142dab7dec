//! Where each weight lies in the one list of blocks that the file, the engine and the trainer share.

use std::ops::Range;

use super::inputs::{INPUTS, Input, PLACEMENTS};
use crate::board::Position;
use crate::eval::classical::phase;

/// The weights in a block, which is also the number of neurons that see relations.
pub const BLOCK: usize = 64;
/// Each stage of the game has output weights of its own.
pub const BUCKETS: usize = 4;
/// The integer for 1 in the hidden layer, at which a neuron is fully on.
pub const INPUT_UNIT: i16 = 255;
/// The integer for 1 in an output weight. Its product with a neuron must fit 16 bits.
pub const OUTPUT_UNIT: i16 = 64;
pub(super) const MAX_WIDTH: usize = 1024;

/// Which output weights judge `position`.
#[inline(always)]
pub fn bucket(position: &Position) -> usize {
    (phase(position) as usize / 4).min(BUCKETS - 1)
}

/// The size of a network. Its methods give places in the list of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The blocks that hold one weight for each neuron.
    row: usize,
}

impl Shape {
    /// For this many neurons, if that is a multiple of [`BLOCK`] and at most 1,024.
    pub const fn new(width: usize) -> Option<Self> {
        let fits = matches!(width, 1..=MAX_WIDTH) && width.is_multiple_of(BLOCK);
        if fits { Some(Self { row: width / BLOCK }) } else { None }
    }

    /// The neurons of one side's view.
    pub const fn width(self) -> usize {
        self.row * BLOCK
    }

    /// The blocks of one side's view.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.row
    }

    #[inline(always)]
    const fn row_at(self, start: usize) -> Range<usize> {
        start..start + self.row
    }

    /// The weights of a piece on a square.
    #[inline(always)]
    pub const fn placement(self, input: Input) -> Range<usize> {
        self.row_at(input as usize * self.row)
    }

    /// The weights of a relation.
    #[inline(always)]
    pub const fn relation(self, input: Input) -> usize {
        PLACEMENTS * (self.row - 1) + input as usize
    }

    /// The biases of the neurons.
    #[inline(always)]
    pub const fn biases(self) -> Range<usize> {
        self.row_at(self.relation(INPUTS as Input))
    }

    /// The output weights for the view of the side to move (0) or of the other (1).
    #[inline(always)]
    pub const fn outputs(self, bucket: usize, view: usize) -> Range<usize> {
        self.row_at(self.biases().end + (2 * bucket + view) * self.row)
    }

    /// The last block, which starts with the bias of each bucket's output.
    #[inline(always)]
    pub const fn output_biases(self) -> usize {
        self.outputs(BUCKETS, 0).start
    }

    /// The length of the list.
    pub const fn blocks(self) -> usize {
        self.output_biases() + 1
    }
}
