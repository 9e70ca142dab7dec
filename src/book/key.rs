//! The 32-bit position key of `BOOK.DAT`.

use crate::board::{Color, Piece, Position, Square};

/// The format's board is 16 by 16, with the real one in the middle.
const CELLS: usize = 256;

/// The number for Black to move, then one for each cell of each piece.
static NUMBERS: [u32; 1 + Piece::COUNT * CELLS] = numbers();

/// The format's number for a square, from `a9` = 0x33 to `i0` = 0xCB.
pub(super) fn cell(square: Square) -> u8 {
    (16 * (12 - square.rank()) + 3 + square.file()) as u8
}

/// The inverse of [`cell`].
pub(super) fn square(cell: u8) -> Option<Square> {
    Square::new((cell % 16).checked_sub(3)?.into(), 12u8.checked_sub(cell / 16)?.into())
}

pub(super) fn of(position: &Position) -> u32 {
    let turn = if position.side_to_move() == Color::Black { NUMBERS[0] } else { 0 };
    position.placement().fold(turn, |key, (square, piece)| {
        let row = piece.color().index() * Piece::COUNT / 2 + piece.kind().index();
        key ^ NUMBERS[1 + row * CELLS + usize::from(cell(square))]
    })
}

/// Every third little-endian word of the RC4 stream of an all-zero key.
const fn numbers<const N: usize>() -> [u32; N] {
    const BYTES_EACH: usize = 12;
    let mut state = [0u8; 256];
    let (mut i, mut j) = (0, 0);
    while i < 256 {
        state[i] = i as u8;
        i += 1;
    }
    i = 0;
    while i < 256 {
        j = (j + state[i] as usize) % 256;
        state.swap(i, j);
        i += 1;
    }

    let mut numbers = [0; N];
    let mut produced = 0;
    j = 0;
    while produced < N * BYTES_EACH {
        i = (produced + 1) % 256;
        j = (j + state[i] as usize) % 256;
        state.swap(i, j);
        let byte = state[state[i].wrapping_add(state[j]) as usize];
        // Only the last four of the twelve bytes are not shifted out again.
        let number = &mut numbers[produced / BYTES_EACH];
        *number = *number >> 8 | (byte as u32) << 24;
        produced += 1;
    }
    numbers
}
