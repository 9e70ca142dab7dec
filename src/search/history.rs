//! The history heuristics: what one thread has learnt about which moves tend to be good.
//!
//! Butterfly history knows a quiet move by its squares and the threats to them, continuation history
//! by the moves before it, and capture history knows a capture by its pieces.

use super::params;
use super::threats::Threats;
use crate::board::{Color, Move, POSTS, Piece, Position, Square, SquareSet, post};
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

    /// A number for it among the arrivals of its side.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.post.into()
    }
}

/// What a quiet move is judged against.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The moves of one, two and four plies ago.
    pub earlier: [Arrival; 3],
    pub threats: Threats,
}

impl Default for Context {
    fn default() -> Self {
        Self { earlier: [Arrival::NONE; _], threats: Threats::default() }
    }
}

/// History gravity: moves `score` by `bonus`, less so the nearer it is to `limit`, so that old lessons fade.
#[inline(always)]
pub(super) fn nudge(score: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*score);
    *score = (old + bonus - old * bonus.abs() / limit) as i16;
}

/// What a cut-off at `depth` earns its move.
#[inline(always)]
pub(super) fn bonus(depth: i32) -> i32 {
    (params::history_bonus_slope() * (2 * depth - 1) / 2).min(params::history_bonus_max())
}

/// What it costs those that were tried before.
#[inline(always)]
pub(super) fn malus(depth: i32) -> i32 {
    (params::history_malus_slope() * (2 * depth - 1) / 2).min(params::history_malus_max())
}

pub(super) struct History {
    /// By [`butterfly_index`], and whether the target is attacked.
    butterfly: Box<[[Row; 2]; 4 * Square::COUNT]>,
    /// By side and an earlier arrival.
    continuation: Box<[ByPost; 4 * (POSTS + 1)]>,
    /// By victim and piece.
    capture: Box<[[Row; Piece::COUNT]; Piece::COUNT]>,
}

impl Default for History {
    fn default() -> Self {
        const ZEROS: Row = [0; Square::COUNT];
        Self {
            butterfly: boxed([ZEROS; _]),
            continuation: boxed(ByPost([0; _])),
            capture: boxed([ZEROS; _]),
        }
    }
}

#[inline(always)]
fn index_of(side: Color, earlier: Arrival) -> usize {
    (usize::from(earlier.post) * 2 + earlier.side.index()) * 2 + side.index()
}

#[inline(always)]
fn butterfly_index(side: Color, threats: &Threats, from: Square) -> usize {
    (from.index() * 2 + usize::from(threats.all.contains(from))) * 2 + side.index()
}

/// The scores of the quiet moves of one piece.
pub(super) struct QuietScores<'a> {
    piece: Piece,
    attacked: SquareSet,
    butterfly: &'a [Row; 2],
    continuations: [&'a ByPost; 3],
}

impl QuietScores<'_> {
    #[inline(always)]
    pub fn to(&self, to: Square) -> i32 {
        let after = |earlier: usize| i32::from(self.continuations[earlier].0[post(self.piece, to)]);
        let near = (after(0) + after(1)) * params::continuation_weight();
        i32::from(self.butterfly[usize::from(self.attacked.contains(to))][to.index()])
            + ((near + after(2) * params::far_continuation_weight()) >> 4)
    }
}

impl History {
    pub fn clear(&mut self) {
        self.continuation.fill(ByPost([0; _]));
        for rows in [self.butterfly.as_flattened_mut(), self.capture.as_flattened_mut()] {
            rows.as_flattened_mut().fill(0);
        }
    }

    /// Starts to fetch all that [`History::of_quiets`] could need for `side`.
    #[inline(always)]
    pub fn prefetch_quiets(&self, context: &Context, side: Color) {
        const SCORES_PER_CACHE_LINE: usize = 32;
        for earlier in context.earlier {
            let scores = &self.continuation[index_of(side, earlier)].0;
            for line in 0..scores.len().div_ceil(SCORES_PER_CACHE_LINE) {
                memory::prefetch(&scores[line * SCORES_PER_CACHE_LINE]);
            }
        }
    }

    #[inline(always)]
    pub fn of_quiets(&self, context: &Context, piece: Piece, from: Square) -> QuietScores<'_> {
        let after = |earlier: Arrival| &self.continuation[index_of(piece.color(), earlier)];
        let [last, second, fourth] = context.earlier;
        QuietScores {
            piece,
            attacked: context.threats.all,
            butterfly: &self.butterfly[butterfly_index(piece.color(), &context.threats, from)],
            continuations: [after(last), after(second), after(fourth)],
        }
    }

    #[inline(always)]
    pub fn of_capture(&self, piece: Piece, victim: Piece, to: Square) -> i32 {
        let score = self.capture[victim.index()][piece.index()][to.index()];
        (i32::from(score) * params::capture_history_weight()) >> 4
    }

    #[inline(always)]
    pub fn of_move(&self, position: &Position, context: &Context, mv: Move) -> i32 {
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
        context: &Context,
        Move { from, to }: Move,
        bonus: i32,
    ) {
        let piece = position.occupant(from);
        if let Some(victim) = position.piece_at(to) {
            nudge(&mut self.capture[victim.index()][piece.index()][to.index()], bonus, LIMIT);
        } else {
            self.reward_butterfly(piece.color(), &context.threats, Move { from, to }, bonus);
            self.reward_continuation(context, Arrival::new(piece, to), bonus);
        }
    }

    #[inline(always)]
    pub fn reward_butterfly(&mut self, side: Color, threats: &Threats, mv: Move, bonus: i32) {
        let rows = &mut self.butterfly[butterfly_index(side, threats, mv.from)];
        nudge(&mut rows[usize::from(threats.all.contains(mv.to))][mv.to.index()], bonus, LIMIT);
    }

    #[inline(always)]
    pub fn reward_continuation(
        &mut self,
        context: &Context,
        Arrival { post, side }: Arrival,
        bonus: i32,
    ) {
        for (earlier, bonus) in context.earlier.into_iter().zip([bonus, bonus, bonus / 2]) {
            let scores = &mut self.continuation[index_of(side, earlier)].0;
            nudge(&mut scores[usize::from(post)], bonus, LIMIT);
        }
    }
}
