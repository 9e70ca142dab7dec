//! Where each weight lies in the one list of blocks that the file, the engine and the trainer share.

use std::ops::Range;

use super::inputs::{BASIC_INPUTS, INPUTS, PLACEMENTS};
use crate::board::Position;
use crate::eval::classical::phase;

/// The weights in a block.
pub const BLOCK: usize = 64;
/// Output buckets: each stage of the game has its own weights after the first layer.
pub const BUCKETS: usize = 4;
/// The neurons of the second layer, if there is one.
pub const HIDDEN: usize = BLOCK / BUCKETS;
const MAX_WIDTH: usize = 1024;

/// Which output bucket judges `position`.
#[inline(always)]
pub fn bucket(position: &Position) -> usize {
    (phase(position) as usize / 4).min(BUCKETS - 1)
}

/// The numbers that a [`Shape`] is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The neurons of one side's view: a multiple of [`BLOCK`], up to 1,024.
    pub width: usize,
    /// Those of them that see relations: a multiple of [`BLOCK`] too.
    pub relation_width: usize,
    /// 1, 4 or 8 sets of weights for pieces on squares, of which a perspective uses one.
    pub input_buckets: usize,
    /// 0 or [`HIDDEN`].
    pub hidden: usize,
    /// Whether it has all the inputs, or only the basic ones.
    pub is_extended: bool,
}

impl Size {
    /// The least of everything but the width, which is all that version 1 of the file holds.
    #[cfg(any(test, feature = "lab"))]
    pub const fn plain(width: usize) -> Self {
        Self { width, relation_width: BLOCK, input_buckets: 1, hidden: 0, is_extended: false }
    }
}

/// A valid [`Size`]. Its methods give places in the list of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(Size);

impl Shape {
    /// That of the built-in network, for which the evaluation is compiled with constant sizes.
    pub(super) const BUILT_IN: Self = Self(Size {
        width: 256,
        relation_width: BLOCK,
        input_buckets: 4,
        hidden: 0,
        is_extended: true,
    });

    /// For this size, if the format allows it.
    pub const fn new(size: Size) -> Option<Self> {
        let Size { width, relation_width, input_buckets, hidden, .. } = size;
        let fits = width.is_multiple_of(BLOCK)
            && relation_width.is_multiple_of(BLOCK)
            && 0 < relation_width
            && relation_width <= width
            && width <= MAX_WIDTH
            && matches!(input_buckets, 1 | 4 | 8)
            && matches!(hidden, 0 | HIDDEN);
        if fits { Some(Self(size)) } else { None }
    }

    /// What it was made from.
    #[inline(always)]
    pub const fn size(self) -> Size {
        self.0
    }

    /// The number of inputs.
    #[inline(always)]
    pub const fn inputs(self) -> usize {
        if self.0.is_extended { INPUTS } else { BASIC_INPUTS }
    }

    /// How much finer than a neuron the first layer's weights are. With the extended inputs a sum
    /// has about a hundred terms, whose rounding would add up.
    #[inline(always)]
    pub const fn fine_bits(self) -> u32 {
        if self.0.is_extended { 2 } else { 0 }
    }

    /// The blocks of one side's view.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.0.width / BLOCK
    }

    /// Those of them that see relations.
    #[inline(always)]
    pub const fn relation_row(self) -> usize {
        self.0.relation_width / BLOCK
    }

    /// The rows of pieces on squares, over all input buckets.
    #[inline(always)]
    pub const fn placements(self) -> usize {
        self.0.input_buckets * PLACEMENTS
    }

    /// The weights in one of those rows.
    #[inline(always)]
    pub const fn placement(self, index: usize) -> Range<usize> {
        span(index * self.row(), self.row())
    }

    /// The weights of a relation's input, as Red sees it with no mirror.
    #[inline(always)]
    pub const fn relation(self, input: usize) -> Range<usize> {
        let start = self.placements() * self.row() + (input - PLACEMENTS) * self.relation_row();
        span(start, self.relation_row())
    }

    /// The biases of the first layer.
    #[inline(always)]
    pub const fn biases(self) -> Range<usize> {
        span(self.relation(self.inputs()).start, self.row())
    }

    /// The weights from the mover's view and then the other's. `reader` 0 is the output, and from 1
    /// they are the neurons of the second layer.
    #[inline(always)]
    pub const fn readout(self, bucket: usize, reader: usize) -> Range<usize> {
        let index = bucket * (1 + self.0.hidden) + reader;
        span(self.biases().end + index * 2 * self.row(), 2 * self.row())
    }

    /// The block that starts with the bias of each bucket's output.
    #[inline(always)]
    pub const fn output_biases(self) -> usize {
        self.readout(BUCKETS, 0).start
    }

    /// The block of the second layer's biases, bucket by bucket.
    #[inline(always)]
    pub const fn hidden_biases(self) -> usize {
        self.output_biases() + 1
    }

    /// The block of the weights from the second layer to the output, bucket by bucket.
    #[inline(always)]
    pub const fn hidden_outputs(self) -> usize {
        self.output_biases() + 2
    }

    /// The length of the list.
    pub const fn blocks(self) -> usize {
        1 + if self.0.hidden == 0 { self.output_biases() } else { self.hidden_outputs() }
    }
}

#[inline(always)]
const fn span(start: usize, len: usize) -> Range<usize> {
    start..start + len
}
