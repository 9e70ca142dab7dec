//! How one side sees the board: which input bucket it uses, and whether it mirrors the files.

use super::inputs::{IMAGES, Input, PLACEMENTS};
use super::shape::Shape;
use crate::board::{Color, Kind, Position};

const CENTRE_FILE: usize = 4;

/// One side's way from inputs to rows of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    side: Color,
    is_mirrored: bool,
    bucket: u8,
}

impl Perspective {
    /// With several input buckets, a side mirrors the board to keep its general off the right file.
    /// Its bucket says whether the general has left the centre file, whether it has left the back
    /// rank and, with eight, whether the enemy has lost both chariots.
    #[inline(always)]
    pub fn of(shape: Shape, position: &Position, side: Color) -> Self {
        let (general, buckets) =
            (position.general(side).relative_to(side), shape.size().input_buckets);
        let facts = u8::from(general.file() != CENTRE_FILE)
            | u8::from(general.rank() != 0) << 1
            | u8::from(position.pieces(!side, Kind::Chariot).is_empty()) << 2;
        let is_mirrored = buckets > 1 && general.file() > CENTRE_FILE;
        Self { side, is_mirrored, bucket: facts & (buckets as u8 - 1) }
    }

    /// The input that Red, with no mirror, would have in this side's place.
    #[inline(always)]
    pub fn image(self, input: Input) -> usize {
        usize::from(IMAGES[usize::from(self.is_mirrored)][usize::from(input)]) ^ self.side.index()
    }

    /// What [`Shape::placement`] takes for the input of a piece on a square.
    #[inline(always)]
    pub fn placement(self, input: Input) -> usize {
        usize::from(self.bucket) * PLACEMENTS + self.image(input)
    }
}
