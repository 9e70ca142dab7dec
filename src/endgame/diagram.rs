//! Pieces on a board, which need not be a legal position and may lack the lead piece.

use std::array;

use crate::board::{Piece, Position, Square, SquareSet};

#[derive(Clone, Default)]
pub(super) struct Diagram {
    sets: [SquareSet; Piece::COUNT],
    pub occupied: SquareSet,
}

impl Diagram {
    pub fn of(position: &Position) -> Self {
        let sets = Piece::ALL.map(|piece| position.pieces(piece.color(), piece.kind()));
        Self { sets, occupied: position.occupied() }
    }

    #[inline(always)]
    pub fn squares(&self, piece: Piece) -> SquareSet {
        self.sets[piece.index()]
    }

    pub fn placement(&self) -> impl Iterator<Item = (Square, Piece)> {
        let pieces = Piece::ALL.into_iter();
        pieces.flat_map(|piece| self.squares(piece).into_iter().map(move |square| (square, piece)))
    }

    #[inline(always)]
    pub fn put(&mut self, piece: Piece, squares: SquareSet) {
        self.sets[piece.index()] |= squares;
        self.occupied |= squares;
    }

    #[inline(always)]
    pub fn take(&mut self, piece: Piece, square: Square) {
        self.sets[piece.index()] ^= SquareSet::single(square);
        self.occupied ^= SquareSet::single(square);
    }

    /// The reflection across the river, with the colours swapped.
    pub fn flipped(&self) -> Self {
        let flip = |set: SquareSet| set.into_iter().map(Square::flipped).collect();
        let sets = array::from_fn(|index| {
            let piece = Piece::ALL[index];
            flip(self.squares(Piece::new(!piece.color(), piece.kind())))
        });
        Self { sets, occupied: flip(self.occupied) }
    }
}

/// The reflection left to right.
#[inline(always)]
pub(super) fn mirrored(set: SquareSet) -> SquareSet {
    const fn file(file: usize) -> SquareSet {
        SquareSet::on_file(file, !0)
    }
    #[inline(always)]
    fn swap(set: SquareSet, left: SquareSet, step: isize) -> SquareSet {
        (set & left).shifted(step) | set.shifted(-step) & left
    }
    let wings = swap(set, const { file(0).union(file(1)).union(file(2)).union(file(3)) }, 5);
    let pairs = swap(wings, const { file(0).union(file(1)).union(file(5)).union(file(6)) }, 2);
    swap(pairs, const { file(0).union(file(2)).union(file(5)).union(file(7)) }, 1)
        | set & const { file(4) }
}
