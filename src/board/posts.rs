//! A dense numbering of a piece on a square. Guards and soldiers reach few squares, so a table that
//! is indexed by it has about half the size.

use super::geometry::{can_stand, table};
use super::{Color, Kind, Piece, Square};

/// The pairs of a kind and a square where one side's piece of that kind can stand.
pub const POSTS: usize = NUMBERING.1;

const PAIRS: usize = Kind::ALL.len() * Square::COUNT;

/// By kind and square for Red, and how many numbers that took.
const NUMBERING: ([u16; PAIRS], usize) = {
    let (mut posts, mut count, mut index) = ([0; PAIRS], 0, 0);
    while index < PAIRS {
        let piece = Piece::new(Color::Red, Kind::ALL[index / Square::COUNT]);
        if can_stand(piece, Square::at(index % Square::COUNT)) {
            posts[index] = count as u16;
            count += 1;
        }
        index += 1;
    }
    (posts, count)
};

static POST: [[u16; Square::COUNT]; Piece::COUNT] = table!(|piece| table!(|square| {
    let piece = Piece::ALL[piece];
    let seen = Square::at(square).relative_to(piece.color());
    NUMBERING.0[piece.kind().index() * Square::COUNT + seen.index()]
}; Square::COUNT); Piece::COUNT);

/// A number below [`POSTS`] for `piece` where it can stand, by the board as its own side sees it.
#[inline(always)]
pub const fn post(piece: Piece, square: Square) -> usize {
    POST[piece.index()][square.index()] as usize
}
