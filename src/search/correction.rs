//! Correction history: how far the search has lately differed from Eval in positions that are alike.

use super::history::{boxed, nudge};
use super::params;
use super::value::Value;
use crate::board::{Color, Position, SquareSet};

const SLOT_BITS: u32 = 12;
const LIKENESSES: usize = 3;
const LIMIT: i32 = 1024;

/// The slots of a position: one for its guards and soldiers, one for each side's strong pieces.
#[derive(Clone, Copy)]
pub(super) struct Likeness([u32; LIKENESSES]);

impl Likeness {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let slot = |table: u32, squares: SquareSet| {
            let (low, high) = squares.halves();
            let mixed = (low >> 19).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                ^ high.wrapping_mul(0xD6E8_FEB8_6659_FD93);
            (table * 2 + position.side_to_move().index() as u32) << SLOT_BITS
                | (mixed >> (64 - SLOT_BITS)) as u32
        };
        let (red, black) =
            (position.strong_pieces(Color::Red), position.strong_pieces(Color::Black));
        Self([slot(0, position.occupied() - red - black), slot(1, red), slot(2, black)])
    }
}

pub(super) struct Corrections(Box<[i16; (LIKENESSES * 2) << SLOT_BITS]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(boxed(0))
    }
}

impl Corrections {
    /// What to add to Eval.
    #[inline(always)]
    pub fn of(&self, Likeness(slots): Likeness) -> Value {
        let sum: i32 = slots.iter().map(|&slot| i32::from(self.0[slot as usize])).sum();
        (sum * params::correction_weight()) >> 8
    }

    /// Notes that a search to `depth` came out `error` above the corrected Eval.
    #[inline(always)]
    pub fn learn(&mut self, Likeness(slots): Likeness, error: Value, depth: i32) {
        let bonus = (error * depth / 8).clamp(-LIMIT / 4, LIMIT / 4);
        for slot in slots {
            nudge(&mut self.0[slot as usize], bonus, LIMIT);
        }
    }
}
