//! Which squares of each rank and file are occupied, as the sliders' tables want to know.

use super::Square;
use super::tabulate::table;

/// A mask for each rank and then for each file, padded to whole vectors.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Lines([u16; 32]);

static SINGLES: [Lines; Square::COUNT] = table!(|index| {
    let (file, rank) = (index % Square::FILES, index / Square::FILES);
    let mut lines = Lines::EMPTY;
    lines.0[rank] = 1 << file;
    lines.0[Square::RANKS + file] = 1 << rank;
    lines
}; Square::COUNT);

impl Lines {
    pub const EMPTY: Self = Self([0; 32]);

    /// The occupied files of the rank of `square`.
    #[inline(always)]
    pub fn rank(&self, square: Square) -> u16 {
        self.0[square.rank()]
    }

    /// The occupied ranks of the file of `square`.
    #[inline(always)]
    pub fn file(&self, square: Square) -> u16 {
        self.0[Square::RANKS + square.file()]
    }

    /// Fills or empties each of `squares`. A few vector operations beat finding the masks to change.
    #[inline(always)]
    pub fn toggle<const N: usize>(&mut self, squares: [Square; N]) {
        for (index, mask) in self.0.iter_mut().enumerate() {
            *mask =
                squares.iter().fold(*mask, |mask, square| mask ^ SINGLES[square.index()].0[index]);
        }
    }
}
