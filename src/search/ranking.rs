//! A node's captures or quiet moves, scored, and taken out best first.

use arrayvec::ArrayVec;

use super::checks::Checks;
use super::history::{Context, History};
use super::{exchange, params};
use crate::board::{Move, Square, SquareSet};
use crate::cpu;
use crate::movegen::{MAX_MOVES, Sink};
use crate::rules::Game;

/// The bits of a square's index.
const SQUARE_BITS: u32 = 7;
/// Above the squares of a rank, and below its score.
const CHECK_FLAG: u32 = 1 << (2 * SQUARE_BITS);
const SCORE_SHIFT: u32 = 2 * SQUARE_BITS + 1;
const LANES: usize = 8;

/// The generator's sets as they come, so that one loop scores them all.
#[derive(Default)]
struct Sets(ArrayVec<(Square, SquareSet), 32>);

impl Sink for Sets {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: SquareSet) {
        // Which sets are empty is hard to predict, so each is written and only some are kept.
        let len = self.0.len();
        self.0.push((from, targets));
        self.0.truncate(len + usize::from(!targets.is_empty()));
    }
}

impl Sets {
    #[inline(never)]
    fn fill(&mut self, game: &Game, targets: SquareSet) {
        cpu::accelerated(
            #[inline(always)]
            || game.generator().generate(targets, self),
        );
    }
}

/// Each move sits below its score in one word. Most nodes take only a few, so nothing is sorted.
#[derive(Default)]
pub(super) struct Ranking {
    /// Filled up with zeros to whole vectors.
    ranks: ArrayVec<u32, { MAX_MOVES + LANES }>,
    /// The rank that was taken last; 0 stands above them all.
    taken: u32,
    left: usize,
}

impl Ranking {
    #[inline(always)]
    fn add(&mut self, Move { from, to }: Move, score: i32, flag: u32) {
        const ZERO: u32 = 1 << 31;
        debug_assert!(score.unsigned_abs() < ZERO >> SCORE_SHIFT);
        // Sums, so that the compiler takes all but the score and the target out of the loops.
        let origin = ZERO | flag | (from.index() as u32) << SQUARE_BITS;
        self.ranks.push((origin + to.index() as u32).wrapping_add_signed(score << SCORE_SHIFT));
    }

    /// Drops the quiet moves that are not checks.
    #[inline(always)]
    pub fn keep_checks(&mut self) {
        self.left = 0;
        for rank in &mut self.ranks {
            let is_kept = *rank & CHECK_FLAG != 0 && *rank <= self.taken.wrapping_sub(1);
            *rank = if is_kept { *rank } else { 0 };
            self.left += usize::from(is_kept);
        }
    }

    #[inline(always)]
    fn finish(&mut self) {
        (self.taken, self.left) = (0, self.ranks.len());
        self.ranks.try_extend_from_slice(&[0; LANES - 1]).expect("there is room");
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        // Less the last rank taken, the lower ranks wrap round to the top.
        let mut best = [0; LANES];
        for ranks in self.ranks.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                best[lane] = best[lane].max(ranks[lane].wrapping_sub(self.taken));
            }
        }
        let mut top = 0;
        for lane in best {
            top = top.max(lane);
        }
        self.taken = self.taken.wrapping_add(top);
        let square = |bits: u32| Square::at(bits as usize % (1 << SQUARE_BITS));
        Some(Move::new(square(self.taken >> SQUARE_BITS), square(self.taken)))
    }

    #[inline(always)]
    pub fn list_captures(&mut self, game: &Game, history: &History) {
        let (position, mut sets) = (game.position(), Sets::default());
        sets.fill(game, position.army(!position.side_to_move()));
        for &(from, targets) in &sets.0 {
            for to in targets {
                let mv = Move::new(from, to);
                let record = history.of_capture(position.occupant(from), position.occupant(to), to);
                self.add(mv, 32 * exchange::gain(position, mv) + record, 0);
            }
        }
        self.finish();
    }

    #[inline(always)]
    pub fn list_quiets(
        &mut self,
        game: &Game,
        history: &History,
        context: &Context,
        only_checks: bool,
    ) {
        let (position, mut sets) = (game.position(), Sets::default());
        history.prefetch_quiets(context, position.side_to_move());
        let checks = Checks::of(position);
        self.ranks.clear();
        sets.fill(game, !position.occupied());
        for &(from, targets) in &sets.0 {
            let piece = position.occupant(from);
            let checks = targets & checks.targets(piece.kind(), from);
            if only_checks && checks.is_empty() {
                continue;
            }
            let scores = history.of_quiets(context, piece, from);
            // Fleeing from a cheaper piece comes early, and stepping into its reach late.
            let (danger, stake) = context.threats.danger(piece.kind());
            let risk = |square: Square| i32::from(danger.contains(square)) * stake;
            let escape = risk(from);
            if !only_checks {
                for to in targets - checks {
                    self.add(Move::new(from, to), (scores.to(to) + escape - risk(to)) >> 1, 0);
                }
            }
            for to in checks {
                let mv = Move::new(from, to);
                let is_safe = exchange::wins_at_least(position, mv, 0);
                let bonus =
                    if is_safe { params::check_bonus() } else { params::unsafe_check_bonus() };
                self.add(mv, (scores.to(to) + escape + bonus) >> 1, CHECK_FLAG);
            }
        }
        self.finish();
    }
}
