//! What one thread has learnt about which moves tend to be good.

use super::params;
use crate::board::{Color, Move, POSTS, Piece, Position, Square, post};
use crate::memory::{self, boxed};

const LIMIT: i32 = 16_384;

/// A score for each target square.
type Row = [i16; Square::COUNT];

/// A score for each post of one side, in whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct ByPost([i16; POSTS]);

/// A piece and the square that it moved to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    post: u16,
    side: Color,
}

impl Arrival {
    /// For a pass, and before the root.
    pub const NONE: Self = Self { post: POSTS as u16, side: Color::Red };

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self { post: post(piece, to) as u16, side: piece.color() }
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

pub(super) struct History {
    /// By origin and side.
    quiet: Box<[[Row; 2]; Square::COUNT]>,
    /// By side and an earlier arrival.
    continuation: Box<[ByPost; 4 * (POSTS + 1)]>,
    /// By victim and piece.
    capture: Box<[[Row; Piece::COUNT]; Piece::COUNT]>,
}

impl Default for History {
    fn default() -> Self {
        const ZEROS: Row = [0; Square::COUNT];
        Self {
            quiet: boxed([ZEROS; _]),
            continuation: boxed(ByPost([0; _])),
            capture: boxed([ZEROS; _]),
        }
    }
}

#[inline(always)]
fn index_of(side: Color, earlier: Arrival) -> usize {
    (usize::from(earlier.post) * 2 + earlier.side.index()) * 2 + side.index()
}

/// The scores of the quiet moves of one piece.
pub(super) struct QuietScores<'a> {
    piece: Piece,
    quiet: &'a Row,
    continuations: [&'a ByPost; 2],
}

impl QuietScores<'_> {
    #[inline(always)]
    pub fn to(&self, to: Square) -> i32 {
        let after = |earlier: usize| i32::from(self.continuations[earlier].0[post(self.piece, to)]);
        i32::from(self.quiet[to.index()])
            + (((after(0) + after(1)) * params::continuation_weight()) >> 4)
    }
}

impl History {
    pub fn clear(&mut self) {
        self.continuation.fill(ByPost([0; _]));
        for rows in [self.quiet.as_flattened_mut(), self.capture.as_flattened_mut()] {
            rows.as_flattened_mut().fill(0);
        }
    }

    /// Starts to fetch all that [`History::of_quiets`] could need for `side`.
    #[inline(always)]
    pub fn prefetch_quiets(&self, context: Context, side: Color) {
        const SCORES_PER_CACHE_LINE: usize = 32;
        for earlier in context {
            let scores = &self.continuation[index_of(side, earlier)].0;
            for line in 0..scores.len().div_ceil(SCORES_PER_CACHE_LINE) {
                memory::prefetch(&scores[line * SCORES_PER_CACHE_LINE]);
            }
        }
    }

    #[inline(always)]
    pub fn of_quiets(&self, context: Context, piece: Piece, from: Square) -> QuietScores<'_> {
        let after = |earlier: Arrival| &self.continuation[index_of(piece.color(), earlier)];
        QuietScores {
            piece,
            quiet: &self.quiet[from.index()][piece.color().index()],
            continuations: [after(context[0]), after(context[1])],
        }
    }

    #[inline(always)]
    pub fn of_capture(&self, piece: Piece, victim: Piece, to: Square) -> i32 {
        let score = self.capture[victim.index()][piece.index()][to.index()];
        (i32::from(score) * params::capture_history_weight()) >> 4
    }

    #[inline(always)]
    pub fn of_move(&self, position: &Position, context: Context, mv: Move) -> i32 {
        let piece = position.occupant(mv.from);
        match position.piece_at(mv.to) {
            Some(victim) => self.of_capture(piece, victim, mv.to),
            None => self.of_quiets(context, piece, mv.from).to(mv.to),
        }
    }

    #[inline(always)]
    pub fn reward_move(
        &mut self,
        position: &Position,
        context: Context,
        Move { from, to }: Move,
        bonus: i32,
    ) {
        let piece = position.occupant(from);
        if let Some(victim) = position.piece_at(to) {
            nudge(&mut self.capture[victim.index()][piece.index()][to.index()], bonus, LIMIT);
        } else {
            nudge(&mut self.quiet[from.index()][piece.color().index()][to.index()], bonus, LIMIT);
            self.reward_continuation(context, Arrival::new(piece, to), bonus);
        }
    }

    #[inline(always)]
    pub fn reward_continuation(
        &mut self,
        context: Context,
        Arrival { post, side }: Arrival,
        bonus: i32,
    ) {
        for earlier in context {
            let scores = &mut self.continuation[index_of(side, earlier)].0;
            nudge(&mut scores[usize::from(post)], bonus, LIMIT);
        }
    }
}
