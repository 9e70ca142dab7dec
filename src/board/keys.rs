//! Zobrist keys.

use super::{Piece, Square};

/// Folded into the key when Black is to move.
pub(super) const BLACK_TO_MOVE: u64 = scramble(u64::MAX);

static PIECES: [[u64; Square::COUNT]; Piece::COUNT] = {
    let mut keys = [[0; Square::COUNT]; Piece::COUNT];
    let mut n = 0;
    while n < Piece::COUNT * Square::COUNT {
        keys[n / Square::COUNT][n % Square::COUNT] = scramble(n as u64 + 1);
        n += 1;
    }
    keys
};

#[inline(always)]
pub(crate) const fn piece_on(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index()][square.index()]
}

/// The `n`th number of the `SplitMix64` sequence.
const fn scramble(n: u64) -> u64 {
    let mut bits = n.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
