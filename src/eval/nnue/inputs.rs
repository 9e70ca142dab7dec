//! The numbering of the network's inputs (features), and each side's perspective on them.
//!
//! An input is a fact about one side, on the board as that side sees it. Its number is twice the
//! fact's, plus 1 if the side is Black. That is Red's view of it, and Black's is `input ^ 1`.

use super::shape::Shape;
use crate::board::geometry::{PIECE_SQUARES, can_stand, piece_square_index, table};
use crate::board::{Color, Kind, Piece, Position, Square};

/// A number below [`INPUTS`].
pub type Input = u16;

/// The inputs for pieces on squares come first.
pub const PLACEMENTS: usize = 2 * PIECE_SQUARES;
/// The inputs that every network has.
pub const BASIC_INPUTS: usize = 2 * PALACE.end();
/// The inputs of an extended network.
pub const INPUTS: usize = 2 * NO_RAY.end();

/// The input for `piece` on a square where it can stand.
#[inline(always)]
pub const fn placement(piece: Piece, square: Square) -> Input {
    (2 * piece_square_index(piece, square) + piece.color().index()) as Input
}

/// The input of each piece.
#[inline(always)]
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
    pub const fn at(self, side: Color, row: usize, column: usize) -> Input {
        debug_assert!(row < self.rows && column < self.columns);
        (2 * (self.start + row * self.columns + column) + side.index()) as Input
    }
}

/// A horse at home or across the river, by the squares that it can go to unattacked.
pub(super) const HORSE_ROOM: Relation = Relation { start: PIECE_SQUARES, rows: 2, columns: 9 };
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

/// A cannon at home or across the river, by the empty squares that it can go to unattacked.
pub(super) const CANNON_ROOM: Relation = PALACE.then(2, 18);
/// The side's own piece under attack, by its kind and square; then 1 if it is defended.
pub(super) const VICTIM: Relation = CANNON_ROOM.then(PIECE_SQUARES, 2);
/// Bits for an undefended horse, chariot and cannon at home; then for the same across the river.
pub(super) const LOOSE: Relation = VICTIM.then(8, 8);
/// The numbers of horses, chariots and cannons in base 3; then the enemy's advisors and elephants.
pub(super) const SIEGE: Relation = LOOSE.then(27, 9);
/// A chariot's ray forward, back or sideways, and then a cannon's; by the first two pieces on it.
pub(super) const RAY: Relation = SIEGE.then(6, SEEN * SEEN);
/// A cannon's ray that has a third piece, by the second and the third.
pub(super) const CANNON_TARGET: Relation = RAY.then(3, SEEN * SEEN);
const NO_RAY: Relation = CANNON_TARGET.then(1, 1);

/// On a ray, a piece is twice its kind, plus 1 if it is the enemy's. This is the edge of the board.
pub(super) const NO_PIECE: u8 = Piece::COUNT as u8;
/// The values of a piece on a ray.
pub(super) const SEEN: usize = Piece::COUNT + 1;
/// Stands for a relation that is not there. It is the last input, and its weights are read as zero.
pub(super) const VACANT: Input = NO_RAY.at(Color::Red, 0, 0);

/// The input for `piece` under attack on `square`.
#[inline(always)]
pub(super) const fn victim(piece: Piece, square: Square, is_defended: bool) -> Input {
    VICTIM.at(piece.color(), piece_square_index(piece, square), is_defended as usize)
}

/// What each input becomes when the board is reflected left to right.
pub(super) static MIRRORED: [Input; INPUTS] = mirrored();

const fn mirrored() -> [Input; INPUTS] {
    let (mut images, mut index) = (table!(|input| input as Input; INPUTS), 0);
    while index < Piece::COUNT * Square::COUNT {
        let (piece, square) =
            (Piece::ALL[index / Square::COUNT], Square::at(index % Square::COUNT));
        if can_stand(piece, square) {
            let image = square.mirrored();
            images[placement(piece, square) as usize] = placement(piece, image);
            images[victim(piece, square, false) as usize] = victim(piece, image, false);
            images[victim(piece, square, true) as usize] = victim(piece, image, true);
        }
        index += 1;
    }
    index = 0;
    while index < 2 * PALACE.rows * PALACE.columns {
        let (side, rank, files) = (Color::ALL[index % 2], index / 16, index / 2 % 8);
        let reversed = files >> 2 | files & 2 | (files & 1) << 2;
        images[PALACE.at(side, rank, files) as usize] = PALACE.at(side, rank, reversed);
        index += 1;
    }
    images
}

const CENTRE_FILE: usize = 4;

/// One side's way from inputs to rows of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    pub(super) side: Color,
    pub(super) is_mirrored: bool,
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
        let input = if self.is_mirrored { MIRRORED[usize::from(input)] } else { input };
        usize::from(input) ^ self.side.index()
    }

    /// What [`Shape::placement`] takes for the input of a piece on a square.
    #[inline(always)]
    pub fn placement(self, input: Input) -> usize {
        usize::from(self.bucket) * PLACEMENTS + self.image(input)
    }
}
