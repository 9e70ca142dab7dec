//! What one thread has learnt about which moves tend to be good.

use super::params;
use crate::board::{Move, Piece, Position, Square};

const LIMIT: i32 = 16_384;

/// A piece and the square that it moved to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival(u16);

impl Arrival {
    const COUNT: usize = Piece::COUNT * Square::COUNT;
    /// For a pass, and before the root: a Black general never stands on `a0`.
    pub const NONE: Self = Self(Square::COUNT as u16);

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self((piece.index() * Square::COUNT + to.index()) as u16)
    }

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.occupant(mv.from), mv.to)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0.into()
    }
}

/// The last two moves, latest first.
pub(super) type Context = [Arrival; 2];

/// Moves `score` by `bonus`, less so the nearer it is to `limit`, so that old lessons fade.
#[inline(always)]
pub(super) fn nudge(score: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*score);
    *score = (old + bonus - old * bonus.abs() / limit) as i16;
}

/// What a cut-off at `depth` earns its move, and costs those tried before it.
#[inline(always)]
pub(super) fn bonus(depth: i32) -> i32 {
    (params::history_bonus_slope() * (2 * depth - 1) / 2).min(params::history_bonus_max())
}

/// Pages of zeros cost nothing until they are written.
pub(super) fn zeros<const LEN: usize>() -> Box<[i16; LEN]> {
    vec![0; LEN].try_into().expect("the vector has that length")
}

pub(super) struct History {
    /// By side, origin and target.
    quiet: Box<[i16; 2 * Square::COUNT * Square::COUNT]>,
    /// By an earlier arrival and this one.
    continuation: Box<[i16; Arrival::COUNT * Arrival::COUNT]>,
    /// By arrival and victim.
    capture: Box<[i16; Arrival::COUNT * Piece::COUNT]>,
}

impl Default for History {
    fn default() -> Self {
        Self { quiet: zeros(), continuation: zeros(), capture: zeros() }
    }
}

#[inline(always)]
fn quiet_index(position: &Position, mv: Move) -> usize {
    (position.side_to_move().index() * Square::COUNT + mv.from.index()) * Square::COUNT
        + mv.to.index()
}

#[inline(always)]
fn continuation_index(earlier: Arrival, later: Arrival) -> usize {
    earlier.index() * Arrival::COUNT + later.index()
}

#[inline(always)]
fn capture_index(position: &Position, mv: Move) -> usize {
    position.occupant(mv.to).index() * Arrival::COUNT + Arrival::of(position, mv).index()
}

impl History {
    #[inline(always)]
    pub fn of_quiet(&self, position: &Position, context: Context, mv: Move) -> i32 {
        let arrival = Arrival::of(position, mv);
        let after =
            |earlier: Arrival| i32::from(self.continuation[continuation_index(earlier, arrival)]);
        i32::from(self.quiet[quiet_index(position, mv)])
            + (after(context[0]) + after(context[1])) * params::continuation_weight() / 100
    }

    #[inline(always)]
    pub fn of_capture(&self, position: &Position, mv: Move) -> i32 {
        i32::from(self.capture[capture_index(position, mv)]) * params::capture_history_weight()
            / 100
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, position: &Position, context: Context, mv: Move, bonus: i32) {
        nudge(&mut self.quiet[quiet_index(position, mv)], bonus, LIMIT);
        self.reward_continuation(context, Arrival::of(position, mv), bonus);
    }

    #[inline(always)]
    pub fn reward_continuation(&mut self, context: Context, arrival: Arrival, bonus: i32) {
        for earlier in context {
            nudge(&mut self.continuation[continuation_index(earlier, arrival)], bonus, LIMIT);
        }
    }

    #[inline(always)]
    pub fn reward_capture(&mut self, position: &Position, mv: Move, bonus: i32) {
        nudge(&mut self.capture[capture_index(position, mv)], bonus, LIMIT);
    }
}
