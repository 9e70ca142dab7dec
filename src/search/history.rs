//! The history heuristics: what one thread has learnt about moves and about its evaluation.
//!
//! Butterfly history indexes a quiet move by its squares and the threats to them, continuation
//! history by the moves before it, and capture history a capture by its pieces. Correction history
//! holds how far the search has lately differed from Eval in positions that are alike.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::movepick::Threats;
use super::node::NodeInfo;
use super::params;
use super::score::Value;
use super::tt::TtEntry;
use super::worker::Worker;
use crate::board::geometry::{PIECE_SQUARES, piece_square_index, table};
use crate::board::{Color, Kind, Move, Piece, Position, Square, SquareSet, Undo, piece_key};
use crate::memory;

const LIMIT: i32 = 16_384;

/// A score for each target square.
type Row = [i16; Square::COUNT];

/// A score for each of one side's pieces on each square that it can reach, in whole cache lines.
#[derive(Zeroable)]
#[repr(align(64))]
struct PieceToScores([i16; PIECE_SQUARES]);

/// A piece and the square that it moved to.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceTo {
    index: u16,
    side: Color,
}

impl PieceTo {
    /// For a null move, and before the root.
    pub const NONE: Self = Self { index: PIECE_SQUARES as u16, side: Color::Red };

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self { index: piece_square_index(piece, to) as u16, side: piece.color() }
    }

    /// Its index among those of its side.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.index.into()
    }
}

/// What the histories of a quiet move are indexed by, besides the move.
#[derive(Clone, Copy)]
pub(super) struct HistoryContext {
    /// The moves of one, two and four plies ago.
    pub earlier: [PieceTo; 3],
    pub threats: Threats,
}

impl Default for HistoryContext {
    fn default() -> Self {
        Self { earlier: [PieceTo::NONE; _], threats: Threats::default() }
    }
}

/// History gravity: moves `score` by `bonus`, less so the nearer it is to `limit`, so that old
/// results fade.
#[inline(always)]
pub(super) fn apply_gravity(score: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*score);
    *score = (old + bonus - old * bonus.abs() / limit) as i16;
}

/// The history bonus of a move that cuts off at `depth`.
#[inline(always)]
pub(super) fn bonus(depth: i32) -> i32 {
    (params::history_bonus_slope() * (2 * depth - 1) / 2).min(params::history_bonus_max())
}

/// The penalty for the moves that were tried before it.
#[inline(always)]
pub(super) fn malus(depth: i32) -> i32 {
    (params::history_malus_slope() * (2 * depth - 1) / 2).min(params::history_malus_max())
}

/// What a capture with this history may lose in its exchange, on top of any margin.
#[inline(always)]
pub(super) fn exchange_credit(history: i32) -> Value {
    history / params::capture_exchange_history()
}

#[derive(Zeroable)]
pub(super) struct History {
    /// By [`butterfly_index`], and whether the target is attacked.
    butterfly: [[Row; 2]; 4 * Square::COUNT],
    /// By side and an earlier move.
    continuation: [PieceToScores; 4 * (PIECE_SQUARES + 1)],
    /// By victim and piece.
    capture: [[Row; Piece::COUNT]; Piece::COUNT],
}

#[inline(always)]
fn index_of(side: Color, earlier: PieceTo) -> usize {
    (usize::from(earlier.index) * 2 + earlier.side.index()) * 2 + side.index()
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
    continuations: [&'a PieceToScores; 3],
}

impl QuietScores<'_> {
    #[inline(always)]
    pub fn to(&self, to: Square) -> i32 {
        let after = |earlier: usize| {
            i32::from(self.continuations[earlier].0[piece_square_index(self.piece, to)])
        };
        let near = (after(0) + after(1)) * params::continuation_weight();
        i32::from(self.butterfly[usize::from(self.attacked.contains(to))][to.index()])
            + ((near + after(2) * params::far_continuation_weight()) >> 4)
    }
}

impl History {
    /// Starts to fetch all that [`History::of_quiets`] could need for `side`.
    #[inline(always)]
    pub fn prefetch_quiets(&self, context: &HistoryContext, side: Color) {
        const SCORES_PER_CACHE_LINE: usize = 32;
        for earlier in context.earlier {
            let scores = &self.continuation[index_of(side, earlier)].0;
            for line in 0..scores.len().div_ceil(SCORES_PER_CACHE_LINE) {
                memory::prefetch(&scores[line * SCORES_PER_CACHE_LINE]);
            }
        }
    }

    #[inline(always)]
    pub fn of_quiets(
        &self,
        context: &HistoryContext,
        piece: Piece,
        from: Square,
    ) -> QuietScores<'_> {
        let after = |earlier: PieceTo| &self.continuation[index_of(piece.color(), earlier)];
        let [last, second, fourth] = context.earlier;
        QuietScores {
            piece,
            attacked: context.threats.all,
            butterfly: &self.butterfly[butterfly_index(piece.color(), &context.threats, from)],
            continuations: [after(last), after(second), after(fourth)],
        }
    }

    #[inline(always)]
    pub fn of_capture(&self, position: &Position, Move { from, to }: Move) -> i32 {
        let (piece, victim) = (position.occupant(from), position.occupant(to));
        let score = self.capture[victim.index()][piece.index()][to.index()];
        (i32::from(score) * params::capture_history_weight()) >> 4
    }

    #[inline(always)]
    pub fn of_move(&self, position: &Position, context: &HistoryContext, mv: Move) -> i32 {
        match position.piece_at(mv.to) {
            Some(_) => self.of_capture(position, mv),
            None => self.of_quiets(context, position.occupant(mv.from), mv.from).to(mv.to),
        }
    }

    #[inline(always)]
    pub fn update_move(
        &mut self,
        position: &Position,
        context: &HistoryContext,
        Move { from, to }: Move,
        bonus: i32,
    ) {
        let piece = position.occupant(from);
        if let Some(victim) = position.piece_at(to) {
            apply_gravity(
                &mut self.capture[victim.index()][piece.index()][to.index()],
                bonus,
                LIMIT,
            );
        } else {
            self.update_butterfly(piece.color(), &context.threats, Move { from, to }, bonus);
            self.update_continuation(context, PieceTo::new(piece, to), bonus);
        }
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, side: Color, threats: &Threats, mv: Move, bonus: i32) {
        let rows = &mut self.butterfly[butterfly_index(side, threats, mv.from)];
        apply_gravity(
            &mut rows[usize::from(threats.all.contains(mv.to))][mv.to.index()],
            bonus,
            LIMIT,
        );
    }

    #[inline(always)]
    pub fn update_continuation(
        &mut self,
        context: &HistoryContext,
        PieceTo { index, side }: PieceTo,
        bonus: i32,
    ) {
        for (earlier, bonus) in context.earlier.into_iter().zip([bonus, bonus, bonus / 2]) {
            let scores = &mut self.continuation[index_of(side, earlier)].0;
            apply_gravity(&mut scores[usize::from(index)], bonus, LIMIT);
        }
    }
}

const SLOTS: usize = 1 << 14;
const GROUPS: usize = 4;
/// Where the key of the last two moves starts.
const MOVES_SHIFT: usize = 48;
const CORRECTION_LIMIT: i32 = 1024;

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
    pub fn with_moves(self, last: PieceTo, before: PieceTo) -> Self {
        let key = (before.index() * (PIECE_SQUARES + 1) + last.index()) as u64;
        Self(self.0 & ((1 << MOVES_SHIFT) - 1) | key << MOVES_SHIFT)
    }

    #[inline(always)]
    fn slot(self, group: usize) -> usize {
        group * SLOTS + (self.0 >> (16 * group)) as usize % SLOTS
    }
}

/// By group, slot and side to move.
#[derive(Zeroable)]
pub(super) struct CorrectionHistory([[i16; 2]; GROUPS * SLOTS]);

impl CorrectionHistory {
    #[inline(always)]
    pub fn prefetch(&self, correction_keys: CorrectionKeys) {
        for group in 0..GROUPS {
            memory::prefetch(&self.0[correction_keys.slot(group)]);
        }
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
    pub fn update(
        &mut self,
        correction_keys: CorrectionKeys,
        side: Color,
        error: Value,
        depth: i32,
    ) {
        let bonus = (error * depth / 8).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        for group in 0..GROUPS {
            apply_gravity(
                &mut self.0[correction_keys.slot(group)][side.index()],
                bonus,
                CORRECTION_LIMIT,
            );
        }
    }
}

/// The first moves that did not raise alpha, which get the malus.
pub(super) type FailedMoves = ArrayVec<Move, 32>;

impl Worker<'_> {
    /// Gives the best move a bonus and the others a malus. With no best move, the opponent's
    /// last move was good, and gets the prior countermove bonus.
    #[inline(always)]
    pub fn update_histories(&mut self, depth: i32, best_move: Option<Move>, failed: &FailedMoves) {
        let Some(best_move) = best_move else {
            let reward = bonus(depth) * params::prior_move_share() / 16;
            self.update_prior_continuation(reward);
            return self
                .update_prior_butterfly(bonus(depth) * params::prior_butterfly_share() / 16);
        };
        let is_quiet = self.game.position().piece_at(best_move.to).is_none();
        if is_quiet {
            self.ss(0).killer = Some(best_move);
        }
        let context = self.context(0);
        let (position, history) = (self.game.position(), &mut self.heuristics.history);
        history.update_move(position, &context, best_move, bonus(depth));
        for &mv in failed {
            if is_quiet || position.piece_at(mv.to).is_some() {
                history.update_move(position, &context, mv, -malus(depth));
            }
        }
        self.penalize_prior_first_move(depth);
    }

    /// A cut-off by the TT counts in the histories as a searched one would.
    #[inline(always)]
    pub fn update_histories_on_tt_cut(&mut self, depth: i32, entry: TtEntry) {
        let Some(mv) = entry.mv else { return };
        let position = self.game.position();
        if position.piece_at(mv.to).is_none() && self.game.generator().is_legal(mv) {
            self.update_threats();
            let (context, reward) =
                (self.context(0), bonus(depth) * params::table_cut_share() / 16);
            self.heuristics.history.update_move(self.game.position(), &context, mv, reward);
        }
        self.penalize_prior_first_move(depth);
    }

    /// Eval history: a quiet move that raised its side's Eval is tried sooner next time.
    #[inline(always)]
    pub fn update_eval_history(&mut self, node: &NodeInfo) {
        if let Some(gain) = node.prior_gain {
            let limit = params::eval_history_max();
            self.update_prior_butterfly((gain * params::eval_history_slope()).clamp(-limit, limit));
        }
    }

    /// The opponent's first move has been refuted, so it gets a malus.
    #[inline(always)]
    fn penalize_prior_first_move(&mut self, depth: i32) {
        if self.ss(-1).move_number == 1 {
            self.update_prior_continuation(-malus(depth) * params::early_move_share() / 16);
        }
    }

    #[inline(always)]
    pub fn update_prior_continuation(&mut self, bonus: i32) {
        if self.ss(-1).quiet_move.is_some() {
            let (piece_to, context) = (self.ss(-1).piece_to, self.context(-1));
            self.heuristics.history.update_continuation(&context, piece_to, bonus);
        }
    }

    #[inline(always)]
    fn update_prior_butterfly(&mut self, bonus: i32) {
        if let Some(mv) = self.ss(-1).quiet_move {
            let (side, threats) = (!self.game.position().side_to_move(), self.ss(-1).threats);
            self.heuristics.history.update_butterfly(side, &threats, mv, bonus);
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
