//! The numbering of the network's inputs.
//!
//! An input is a fact about one side, on the board as that side sees it. Its number is twice the
//! fact's, plus 1 if the side is Black. That is Red's view of it, and Black's is `input ^ 1`.

use crate::board::{Color, POSTS, Piece, Position, Square, post};

/// A number below [`INPUTS`].
pub type Input = u16;

/// The inputs for pieces on squares come first.
pub const PLACEMENTS: usize = 2 * POSTS;
/// The number of inputs.
pub const INPUTS: usize = 2 * PALACE.end();

/// The input for `piece` on a square where it can stand.
#[inline(always)]
pub fn placement(piece: Piece, square: Square) -> Input {
    (2 * post(piece, square) + piece.color().index()) as Input
}

/// The input of each piece.
pub fn placements(position: &Position) -> impl Iterator<Item = Input> {
    position.placement().map(|(square, piece)| placement(piece, square))
}

/// A table of facts about how pieces bear on each other.
#[derive(Clone, Copy)]
pub(super) struct Relation {
    start: usize,
    rows: usize,
    columns: usize,
}

impl Relation {
    const fn then(self, rows: usize, columns: usize) -> Self {
        Self { start: self.end(), rows, columns }
    }

    const fn end(self) -> usize {
        self.start + self.rows * self.columns
    }

    #[inline(always)]
    pub fn at(self, side: Color, row: usize, column: usize) -> Input {
        debug_assert!(row < self.rows && column < self.columns);
        (2 * (self.start + row * self.columns + column) + side.index()) as Input
    }
}

/// A horse at home or across the river, by the squares that it can go to unattacked.
pub(super) const HORSE_ROOM: Relation = Relation { start: POSTS, rows: 2, columns: 9 };
/// The same for a chariot.
pub(super) const CHARIOT_ROOM: Relation = HORSE_ROOM.then(2, 18);
/// An enemy piece under attack, by its kind less one; then by twice the class of the cheapest
/// attacker, plus 1 if it is defended.
pub(super) const THREAT: Relation = CHARIOT_ROOM.then(6, 8);
/// A general, chariot or cannon on the enemy general's rank or file, by the pieces between.
pub(super) const LINED_UP: Relation = THREAT.then(6, 4);
/// A piece that such a line pins, or that screens it: twice its kind, plus 1 if it is the enemy's.
pub(super) const BLOCKER: Relation = LINED_UP.then(6, 14);
/// Bits for a safe check by a horse, a cannon and a chariot; then the enemy general's free steps.
pub(super) const CHECKS: Relation = BLOCKER.then(8, 4);
/// A rank of the enemy's palace from its back, by a bit for each square under attack.
pub(super) const PALACE: Relation = CHECKS.then(3, 8);

/// For each input, the one that it becomes when the board is reflected left to right.
#[cfg(any(test, feature = "lab"))]
pub fn mirrored() -> [Input; INPUTS] {
    use crate::board::geometry::can_stand;

    let mut images = std::array::from_fn(|input| input as Input);
    for piece in Piece::ALL {
        for square in Square::all().filter(|&square| can_stand(piece, square)) {
            images[usize::from(placement(piece, square))] = placement(piece, square.mirrored());
        }
    }
    for side in Color::ALL {
        for (rank, files) in (0..PALACE.rows).flat_map(|rank| (0..8).map(move |it| (rank, it))) {
            let reversed = files >> 2 | files & 2 | (files & 1) << 2;
            images[usize::from(PALACE.at(side, rank, files))] = PALACE.at(side, rank, reversed);
        }
    }
    images
}
