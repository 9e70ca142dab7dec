//! Correction history: how far the search has lately differed from Eval in positions that are alike.

use super::history::{Arrival, nudge};
use super::params;
use super::value::Value;
use crate::board::geometry::table;
use crate::board::{Color, Kind, POSTS, Piece, Position, Square, Undo, piece_key};
use crate::memory::boxed;

const SLOTS: usize = 1 << 14;
const GROUPS: usize = 4;
/// The field of the last two moves.
const MOVES_SHIFT: usize = 48;
const LIMIT: i32 = 1024;

/// By piece and square, a key in the 16-bit field of the piece's group.
static KEYS: [[u64; Square::COUNT]; Piece::COUNT] = table!(|piece| table!(|square| {
    let group = match Piece::ALL[piece].kind() {
        Kind::Horse | Kind::Chariot | Kind::Cannon => 1 + Piece::ALL[piece].color().index(),
        _ => 0,
    };
    (piece_key(Piece::ALL[piece], Square::at(square)) % SLOTS as u64) << (16 * group)
}; Square::COUNT); Piece::COUNT);

/// Four keys of a node: of its guards and soldiers, of each side's strong pieces, and of the last
/// two moves (continuation correction).
#[derive(Clone, Copy)]
pub(super) struct CorrectionKeys(u64);

impl CorrectionKeys {
    pub fn of(position: &Position) -> Self {
        Self(
            position
                .placement()
                .fold(0, |keys, (square, piece)| keys ^ KEYS[piece.index()][square.index()]),
        )
    }

    #[inline(always)]
    pub fn after(self, &Undo { mv, piece, captured, .. }: &Undo) -> Self {
        let key = |piece: Piece, square: Square| KEYS[piece.index()][square.index()];
        Self(
            self.0
                ^ key(piece, mv.from)
                ^ key(piece, mv.to)
                ^ captured.map_or(0, |victim| key(victim, mv.to)),
        )
    }

    #[inline(always)]
    pub fn with_moves(self, last: Arrival, before: Arrival) -> Self {
        let key = (before.index() * (POSTS + 1) + last.index()) as u64;
        Self(self.0 & ((1 << MOVES_SHIFT) - 1) | key << MOVES_SHIFT)
    }

    #[inline(always)]
    fn slot(self, group: usize) -> usize {
        group * SLOTS + (self.0 >> (16 * group)) as usize % SLOTS
    }
}

/// By group, slot and side to move.
pub(super) struct Corrections(Box<[[i16; 2]; GROUPS * SLOTS]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(boxed([0; 2]))
    }
}

impl Corrections {
    pub fn clear(&mut self) {
        self.0.fill([0; 2]);
    }

    /// What to add to Eval.
    #[inline(always)]
    pub fn of(&self, correction_keys: CorrectionKeys, side: Color) -> Value {
        let part = |group: usize| i32::from(self.0[correction_keys.slot(group)][side.index()]);
        let pieces = (part(0) + part(1) + part(2)) * params::correction_weight();
        (pieces + part(3) * params::continuation_correction_weight()) >> 8
    }

    /// Notes that a search to `depth` came out `error` above the corrected Eval.
    #[inline(always)]
    pub fn learn(
        &mut self,
        correction_keys: CorrectionKeys,
        side: Color,
        error: Value,
        depth: i32,
    ) {
        let bonus = (error * depth / 8).clamp(-LIMIT / 4, LIMIT / 4);
        for group in 0..GROUPS {
            nudge(&mut self.0[correction_keys.slot(group)][side.index()], bonus, LIMIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_play;

    #[test]
    fn following_a_move_equals_starting_afresh() {
        random_play(41, 5, |game| {
            let before = CorrectionKeys::of(game.position());
            for mv in game.legal_moves() {
                let undo = game.make(mv);
                assert_eq!(before.after(&undo).0, CorrectionKeys::of(game.position()).0);
                game.unmake();
            }
        });
    }
}
