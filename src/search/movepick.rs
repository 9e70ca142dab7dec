//! Staged move ordering: the TT move, good captures, a killer, quiet moves, then bad captures.
//!
//! No stage is generated before it is needed.

use arrayvec::ArrayVec;

use super::history::{History, HistoryContext, exchange_credit};
use super::{params, see};
use crate::board::geometry::{horse_ring, path, soldier_origins};
use crate::board::{Kind, Move, Position, Square, SquareSet};
use crate::cpu;
use crate::eval::AttackMap;
use crate::movegen::{MAX_MOVES, MoveList, Sink, attacks};
use crate::rules::Game;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TtMove,
    ListCaptures,
    GoodCaptures,
    ListQuiets,
    Quiets,
    BadCaptures,
}

pub(super) struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    context: HistoryContext,
    /// Of the quiet moves, only checks are still wanted.
    only_checks: bool,
    scored: ScoredMoves,
    bad_captures: MoveList,
    bad_captures_given: usize,
}

impl MovePicker {
    /// `tt_move` must be legal; `killer` may be anything.
    #[inline(always)]
    pub fn new(tt_move: Option<Move>, killer: Option<Move>, context: HistoryContext) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer,
            context,
            only_checks: false,
            scored: ScoredMoves::default(),
            bad_captures: MoveList::new(),
            bad_captures_given: 0,
        }
    }

    /// From now on, passes over the quiet moves that give no check.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        if !self.only_checks && self.stage == Stage::Quiets {
            self.scored.keep_checks();
        }
        self.only_checks = true;
    }

    #[inline(always)]
    pub fn next(&mut self, game: &Game, history: &History) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListCaptures;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage <= Stage::GoodCaptures {
            if let Some(mv) = self.next_good_capture(game, history) {
                return Some(mv);
            }
            self.stage = Stage::ListQuiets;
            if let Some(mv) = self.killer
                && self.killer != self.tt_move
                && game.position().piece_at(mv.to).is_none()
                && game.generator().is_legal(mv)
            {
                return Some(mv);
            }
        }
        if self.stage <= Stage::Quiets {
            if self.stage == Stage::ListQuiets {
                self.scored.list_quiets(game, history, &self.context, self.only_checks);
                self.stage = Stage::Quiets;
            }
            while let best @ Some(_) = self.scored.take_best() {
                if best != self.tt_move && best != self.killer {
                    return best;
                }
            }
        }
        self.stage = Stage::BadCaptures;
        self.bad_captures_given += 1;
        self.bad_captures.get(self.bad_captures_given - 1).copied()
    }

    /// Whether the latest move is known to be a good capture.
    #[inline(always)]
    pub fn is_at_good_captures(&self) -> bool {
        self.stage == Stage::GoodCaptures
    }

    /// Whether the opponent attacks a square as the board stands.
    #[inline(always)]
    pub fn is_attacked(&self, square: Square) -> bool {
        self.context.threats.all.contains(square)
    }

    /// False only if the latest move is known to give no check.
    #[inline(always)]
    pub fn may_check(&self) -> bool {
        self.stage != Stage::Quiets || self.scored.taken & CHECK_FLAG != 0
    }

    /// The next good capture: one that loses no material, give or take a margin for its history.
    /// The others are kept for the last stage.
    #[inline(always)]
    pub fn next_good_capture(&mut self, game: &Game, history: &History) -> Option<Move> {
        if self.stage > Stage::GoodCaptures {
            return None;
        } else if self.stage < Stage::GoodCaptures {
            self.scored.list_captures(game, history);
            self.stage = Stage::GoodCaptures;
        }
        let position = game.position();
        loop {
            let mv = self.scored.take_best()?;
            if Some(mv) == self.tt_move {
                continue;
            }
            if see::see_ge(position, mv, -exchange_credit(history.of_capture(position, mv))) {
                return Some(mv);
            }
            self.bad_captures.push(mv);
        }
    }
}

/// The bits of a square's index.
const SQUARE_BITS: u32 = 7;
/// In a packed move, above its squares and below its score.
const CHECK_FLAG: u32 = 1 << (2 * SQUARE_BITS);
const SCORE_SHIFT: u32 = 2 * SQUARE_BITS + 1;
/// For WebAssembly, the compiler makes better vector code of one flat loop.
const LANES: usize = if cfg!(target_arch = "wasm32") { 1 } else { 8 };

/// Each piece's origin and bitboard of targets, collected so that one loop scores them all.
#[derive(Default)]
struct TargetSets(ArrayVec<(Square, SquareSet), 32>);

impl Sink for TargetSets {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: SquareSet) {
        // Which sets are empty is hard to predict, so each is written and only some are kept.
        let len = self.0.len();
        self.0.push((from, targets));
        self.0.truncate(len + usize::from(!targets.is_empty()));
    }
}

impl TargetSets {
    #[inline(never)]
    fn fill(&mut self, game: &Game, targets: SquareSet) {
        cpu::accelerated(
            #[inline(always)]
            || game.generator().generate(targets, self),
        );
    }
}

/// Captures or quiet moves, each packed below its score in one word. Most nodes take only a few,
/// so the best is selected each time, with SIMD, and nothing is sorted.
#[derive(Default)]
struct ScoredMoves {
    /// Filled up with zeros to whole vectors.
    words: ArrayVec<u32, { MAX_MOVES + LANES }>,
    /// The word that was taken last, or 0 before the first.
    taken: u32,
    left: usize,
}

impl ScoredMoves {
    #[inline(always)]
    fn add(&mut self, Move { from, to }: Move, score: i32, flag: u32) {
        const ZERO: u32 = 1 << 31;
        debug_assert!(score.unsigned_abs() < ZERO >> SCORE_SHIFT);
        // Written as sums, so that the compiler hoists `origin` out of the callers' loops.
        let origin = ZERO | flag | (from.index() as u32) << SQUARE_BITS;
        self.words.push((origin + to.index() as u32).wrapping_add_signed(score << SCORE_SHIFT));
    }

    /// Drops the quiet moves that are not checks.
    #[inline(always)]
    pub fn keep_checks(&mut self) {
        self.left = 0;
        for word in &mut self.words {
            let is_kept = *word & CHECK_FLAG != 0 && *word <= self.taken.wrapping_sub(1);
            *word = if is_kept { *word } else { 0 };
            self.left += usize::from(is_kept);
        }
    }

    #[inline(always)]
    fn finish(&mut self) {
        (self.taken, self.left) = (0, self.words.len());
        self.words.try_extend_from_slice(&[0; LANES - 1]).expect("there is room");
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        // After subtracting the last word taken, those below it wrap round to be the greatest.
        let mut best = [0; LANES];
        for words in self.words.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                best[lane] = best[lane].max(words[lane].wrapping_sub(self.taken));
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
        let (position, mut sets) = (game.position(), TargetSets::default());
        sets.fill(game, position.army(!position.side_to_move()));
        for &(from, targets) in &sets.0 {
            for to in targets {
                let mv = Move::new(from, to);
                let worth = 32 * see::gain(position, mv) - 8 * see::stake(position, mv);
                self.add(mv, worth + history.of_capture(position, mv), 0);
            }
        }
        self.finish();
    }

    #[inline(always)]
    pub fn list_quiets(
        &mut self,
        game: &Game,
        history: &History,
        context: &HistoryContext,
        only_checks: bool,
    ) {
        let (position, mut sets) = (game.position(), TargetSets::default());
        history.prefetch_quiets(context, position.side_to_move());
        let checks = CheckSquares::of(position);
        self.words.clear();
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
                let bonus = i32::from(!context.threats.all.contains(to)) * params::check_bonus();
                self.add(Move::new(from, to), (scores.to(to) + escape + bonus) >> 1, CHECK_FLAG);
            }
        }
        self.finish();
    }
}

/// The squares on which a quiet move may give check. It misses no check, but includes other moves.
struct CheckSquares {
    by_kind: [SquareSet; Kind::ALL.len()],
    /// Pieces that uncover a check by leaving.
    uncovering: SquareSet,
}

impl CheckSquares {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        let general = position.general(!us);
        let (mut uncovering, mut screening) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for aimer in position.general_aimers(us, general) - position.pieces(us, Kind::General) {
            let way = path(aimer, general);
            let blockers = way & position.occupied();
            if blockers.is_empty() {
                screening |= way;
            } else if blockers.len() == position.screens_needed(aimer) + 1 {
                uncovering |= blockers;
            }
        }
        let mut by_kind = [screening; _];
        by_kind[Kind::Horse.index()] |= horse_ring(general);
        by_kind[Kind::Chariot.index()] |= attacks::chariot(position, general);
        by_kind[Kind::Cannon.index()] |= attacks::cannon_posts(position, general);
        by_kind[Kind::Soldier.index()] |= soldier_origins(us, general);
        Self { by_kind, uncovering }
    }

    /// The targets for the piece on `from`.
    #[inline(always)]
    pub fn targets(&self, kind: Kind, from: Square) -> SquareSet {
        if self.uncovering.contains(from) { SquareSet::ALL } else { self.by_kind[kind.index()] }
    }
}

/// The squares that the opponent attacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Threats {
    /// By soldiers, advisors and elephants.
    by_small: SquareSet,
    /// By those, horses and cannons.
    by_minor: SquareSet,
    pub all: SquareSet,
}

impl Threats {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let reach = AttackMap::of(position, !position.side_to_move());
        Self { by_small: reach.small, by_minor: reach.up_to_cannons(), all: reach.all }
    }

    /// Where a cheaper piece would take one of this kind, and the bonus for leaving such a square.
    #[inline(always)]
    pub fn danger(&self, kind: Kind) -> (SquareSet, i32) {
        match kind {
            Kind::Chariot => (self.by_minor, params::chariot_threat_bonus()),
            Kind::Horse | Kind::Cannon => (self.by_small, params::minor_threat_bonus()),
            _ => (SquareSet::EMPTY, 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::memory::HugePages;
    use crate::testing::random_play;

    #[test]
    fn gives_every_legal_move_once_whatever_the_hints() {
        let (history, mut rng) = (&HugePages::<History>::boxed().0, StdRng::seed_from_u64(5));
        let mut earlier_moves = Vec::new();
        random_play(5, 20, |game| {
            let mut legal = game.legal_moves().to_vec();
            let tt_move = legal.choose(&mut rng).copied().filter(|_| rng.random());
            earlier_moves.extend(legal.choose(&mut rng));
            let killer = earlier_moves.iter().rev().nth(rng.random_range(0..3)).copied();
            let mut picker = MovePicker::new(tt_move, killer, HistoryContext::default());
            let mut given: Vec<_> = std::iter::from_fn(|| picker.next(game, history)).collect();
            assert!(tt_move.is_none() || tt_move == given.first().copied());
            given.sort();
            legal.sort();
            assert_eq!(given, legal, "{}", game.position());
        });
    }

    #[test]
    fn skipping_quiet_moves_at_any_point_drops_no_check_or_capture() {
        let (history, mut rng, mut dropped) =
            (&HugePages::<History>::boxed().0, StdRng::seed_from_u64(6), 0);
        random_play(6, 20, |game| {
            let mut picker = MovePicker::new(None, None, HistoryContext::default());
            let first = rng.random_range(0..8);
            let mut given: Vec<_> = (0..first).filter_map(|_| picker.next(game, history)).collect();
            picker.skip_quiets();
            given.extend(std::iter::from_fn(|| picker.next(game, history)));
            for mv in game.legal_moves() {
                let times = given.iter().filter(|&&it| it == mv).count();
                let is_capture = game.position().piece_at(mv.to).is_some();
                let least = usize::from(is_capture || game.generator().gives_check(mv));
                assert!((least..=1).contains(&times), "{} {mv}", game.position());
                dropped += 1 - times;
            }
        });
        assert!(dropped > 50_000);
    }

    #[test]
    fn an_even_trade_is_a_good_capture_until_its_history_is_bad() {
        let game = Game::new("3k5/9/9/r3r4/9/9/9/9/4R4/4K4 w".parse().unwrap());
        let (history, trade) = (&mut HugePages::<History>::boxed().0, "e1e6".parse().unwrap());
        let context = HistoryContext::default();
        let first_good = |history: &History| {
            MovePicker::new(None, None, context).next_good_capture(&game, history)
        };
        assert_eq!(first_good(history), Some(trade));
        history.update_move(game.position(), &context, trade, -1000);
        assert_eq!(first_good(history), None);
    }

    #[test]
    fn finds_the_quiet_checks_and_fewer_other_moves() {
        let (mut true_checks, mut others) = (0, 0);
        random_play(51, 40, |game| {
            let (position, checks) = (game.position(), CheckSquares::of(game.position()));
            for mv in game.legal_moves().into_iter().filter(|mv| position.piece_at(mv.to).is_none())
            {
                let kind = position.occupant(mv.from).kind();
                let is_found = checks.targets(kind, mv.from).contains(mv.to);
                if game.generator().gives_check(mv) {
                    assert!(is_found, "{position} {mv}");
                    true_checks += 1;
                } else {
                    others += usize::from(is_found);
                }
            }
        });
        assert!(others < true_checks, "{others} of {true_checks}");
    }
}
