//! Iterative deepening over the root moves, with an aspiration window for each line.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use rand::prelude::*;

use super::history::{History, HistoryContext};
use super::movepick::MovePicker;
use super::node::NodeArgs;
use super::score::{self, INFINITE, Value};
use super::time::Confidence;
use super::tt::{TranspositionTable, TtEntry};
use super::worker::Worker;
use super::{Bound, Line, MAX_DEPTH, Report, Variety, params};
use crate::board::Move;
use crate::rules::Game;

/// A search shorter than this reports only finished iterations, so as not to flood a GUI.
const REPORT_BOUNDS_AFTER_MS: u128 = 2000;

/// One thread's deepening search. Its moves are always in the order of preference.
pub(super) struct Root<'a> {
    worker: Worker<'a>,
    moves: Vec<RootMove>,
    lines: usize,
}

impl<'a> Root<'a> {
    pub fn new(mut worker: Worker<'a>) -> Self {
        let Worker { game, tt, heuristics, shared, .. } = &mut worker;
        let tt_move = tt.legal_move(game);
        let Variety { margin, seed } = shared.request.variety;
        // Each move seeds its own bonus, so that all threads agree on it.
        let variety_bonus = |mv: Move| {
            let mut rng =
                SmallRng::seed_from_u64(seed ^ (mv.from.index() << 8 | mv.to.index()) as u64);
            rng.random_range(0..=margin).into()
        };
        let mut picker = MovePicker::new(tt_move, None, HistoryContext::default());
        let mut moves: Vec<RootMove> =
            std::iter::from_fn(|| picker.next(game, &heuristics.history))
                .filter(|mv| !shared.request.banned.contains(mv))
                .map(|mv| RootMove::new(mv, if margin == 0 { 0 } else { variety_bonus(mv) }))
                .collect();
        // Moves that forfeit by repetition are a last resort. Even being mated is better, as the
        // opponent has yet to find the mate.
        let forfeits: Vec<RootMove> = moves.extract_if(.., |it| game.forfeits(it.mv)).collect();
        if moves.is_empty() {
            moves = forfeits;
        }
        let lines = shared.request.lines.max(1).min(moves.len());
        Self { worker, moves, lines }
    }

    /// Deepens until a limit is reached, and returns where it got to.
    pub fn iterative_deepening(&mut self, on_report: &mut dyn FnMut(&Report)) -> Report {
        if self.moves.is_empty() {
            return self.report();
        }
        let limits = self.worker.shared.request.limits;
        let last_depth = limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let mut bests: Vec<(Move, Value)> = Vec::new();
        for depth in 1..=last_depth as i32 {
            self.worker.root_depth = depth;
            for line in 0..self.lines {
                self.aspiration_search(line, on_report);
                if self.worker.is_stopped {
                    return self.report();
                }
            }
            self.moves[..self.lines].sort_by_key(|root_move| Reverse(root_move.value));
            // The moves that were hardest to refute are the likeliest to become best.
            self.moves[self.lines..].sort_by_key(|root_move| Reverse(root_move.nodes));
            self.store_best();
            bests.push((self.moves[0].mv, self.moves[0].value));
            if depth == last_depth as i32 || self.should_stop(&bests) {
                break;
            }
            on_report(&self.report());
        }
        self.report()
    }

    /// Stores the iteration's result in the TT, unless a banned move might have been better.
    fn store_best(&self) {
        let (best, worker) = (&self.moves[0], &self.worker);
        if worker.shared.request.banned.is_empty() {
            let (mv, bound) = (Some(best.mv), Some(best.bound));
            let entry =
                TtEntry { mv, value: best.true_value(), bound, depth: best.depth, was_pv: true };
            worker.tt.store(worker.game.position().key(), 0, entry);
        }
    }

    /// Whether to stop after an iteration, given the best move and value of each so far.
    fn should_stop(&mut self, bests: &[(Move, Value)]) -> bool {
        let (best, worker) = (&self.moves[0], &mut self.worker);
        let limits = worker.shared.request.limits;
        let mate_plies = score::is_mate(best.value).then(|| score::mate_plies(best.value));
        let Some(timer) = &mut worker.timer else { return false };

        let earlier = || bests.iter().rev().skip(1);
        let confidence = Confidence {
            stability: earlier().take_while(|(mv, _)| *mv == best.mv).count() as u32,
            node_share: best.nodes as f64 / worker.nodes as f64,
            score_drop: earlier().take(3).next_back().map_or(0, |(_, value)| value - best.value),
        };
        let is_forced = self.moves.len() == 1 && worker.root_depth >= 4;
        let is_mate_settled = mate_plies.is_some_and(|plies| worker.root_depth >= 2 * plies + 4);
        timer.finish_iteration(confidence, is_forced || is_mate_settled);
        worker.poll();

        let found_mate = mate_plies
            .zip(limits.mate)
            .is_some_and(|(plies, moves)| best.value > 0 && (plies as u32).div_ceil(2) <= moves);
        let most_nodes = limits.nodes.into_iter().chain(limits.soft_nodes).min();
        found_mate
            || worker.is_stopped
            || most_nodes.is_some_and(|most| worker.total_nodes() >= most)
    }

    /// Finds the best of the moves from `line` on, widening the window until its value is inside.
    fn aspiration_search(&mut self, line: usize, on_report: &mut dyn FnMut(&Report)) {
        let (depth, guess) = (self.worker.root_depth, self.moves[line].value);
        let mut margin = params::aspiration_window() + guess.abs() / 32;
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if depth >= params::aspiration_min_depth() {
            (alpha, beta) = ((guess - margin).max(-INFINITE), (guess + margin).min(INFINITE));
        }
        let mut fail_highs = 0;
        loop {
            // With a mate proved, only a shorter one matters, and beta stays open to get its line.
            if let known @ 1.. = self.moves[line].value
                && score::is_mate(known)
                && self.moves[line].bound != Bound::Upper
            {
                (alpha, beta) = (known - 1, INFINITE);
            }
            let value =
                self.search_moves(line, NodeArgs::window(alpha, beta, (depth - fail_highs).max(1)));
            if self.worker.is_stopped || (alpha < value && value < beta) {
                return;
            }
            if value <= alpha {
                (alpha, beta) =
                    ((value - margin).max(-INFINITE), alpha.midpoint(beta).max(alpha + 1));
                fail_highs = 0;
            } else {
                beta = (value + margin).min(INFINITE);
                // A move that keeps failing high is good enough to be confirmed more cheaply.
                let is_cheap = self.worker.is_selective && !score::is_decisive(value);
                fail_highs = if is_cheap { (fail_highs + 1).min(3) } else { 0 };
            }
            margin += margin * 3 / 4;
            if self.worker.shared.request.started.elapsed().as_millis() >= REPORT_BOUNDS_AFTER_MS {
                on_report(&self.report());
            }
        }
    }

    /// The root's own move loop. Each move that raises alpha goes to the front, at `line`.
    fn search_moves(&mut self, line: usize, mut args: NodeArgs) -> Value {
        let worker = &mut self.worker;
        let eval = worker.static_eval();
        let node = worker.enter_node(eval, None, true);
        worker.update_threats();
        let (mut best_value, guess) = (-INFINITE, self.moves[line].value);
        for index in line..self.moves.len() {
            let root_move = &mut self.moves[index];
            let nodes_before = worker.nodes;
            let candidate = worker.candidate(root_move.mv, (index - line) as i32 + 1);
            let [alpha, beta] =
                [args.alpha, args.beta].map(|edge| score::shifted(edge, -root_move.variety_bonus));
            let found =
                worker.search_move::<true>(NodeArgs { alpha, beta, ..args }, &node, candidate, 0);
            root_move.nodes += worker.nodes - nodes_before;
            if worker.is_stopped {
                // That the moves so far all lose says nothing of this one, which is the better bet.
                if index > line && score::is_loss(best_value) && !score::is_loss(guess) {
                    root_move.set_bound(guess, Bound::Upper, worker.root_depth);
                    self.moves[line..=index].rotate_right(1);
                }
                break;
            }
            let known = root_move.reconcile(found, alpha, beta);
            let (value, depth) =
                (score::shifted(known, root_move.variety_bonus), worker.root_depth);
            best_value = best_value.max(value);
            if value > args.alpha {
                if known < found && value < args.beta {
                    root_move.set_bound(value, Bound::Upper, depth);
                } else if known > found || value >= args.beta {
                    root_move.set_bound(value, Bound::Lower, depth);
                } else {
                    root_move.set_exact(value, depth, &worker.pvs[1]);
                }
                self.moves[line..=index].rotate_right(1);
                args.alpha = value;
                if value >= args.beta {
                    break;
                }
            } else if index == line {
                root_move.set_bound(args.alpha, Bound::Upper, depth);
            }
        }
        best_value
    }

    fn report(&mut self) -> Report {
        let known = self.moves[..self.lines].iter().enumerate();
        let Worker { game, tt, heuristics, .. } = &mut self.worker;
        let lines = known
            .filter(|(index, root_move)| *index == 0 || root_move.depth > 0)
            .map(|(_, root_move)| root_move.line(game, tt, &heuristics.history));
        Report {
            lines: lines.collect(),
            depth: self.moves.first().map_or(0, |best| best.depth as u32),
            seldepth: self.worker.seldepth as u32,
            nodes: self.worker.total_nodes(),
            elapsed: self.worker.shared.request.started.elapsed(),
            hashfull: self.worker.tt.hashfull(),
            tbhits: self.worker.shared.tbhits.load(Relaxed),
        }
    }
}

/// A move of the root, with the latest that is known about it.
#[derive(Clone)]
pub(super) struct RootMove {
    pub mv: Move,
    /// The line after it. Most moves never have one, and so allocate nothing.
    rest: Vec<Move>,
    /// With `variety_bonus` in it.
    pub value: Value,
    /// The move's random bonus under [`Variety`](super::Variety).
    pub variety_bonus: Value,
    pub bound: Bound,
    /// The iteration that gave `value`; 0 if none has.
    pub depth: i32,
    pub nodes: u64,
    /// The shortest mates that have been found after the move, for us and against us. They are
    /// proofs, which a later iteration that prunes them away does not undo.
    floor: Value,
    ceiling: Value,
}

impl RootMove {
    pub fn new(mv: Move, variety_bonus: Value) -> Self {
        let (floor, ceiling) = (-INFINITE, INFINITE);
        let (rest, bound) = (Vec::new(), Bound::Exact);
        Self { mv, rest, value: 0, variety_bonus, bound, depth: 0, nodes: 0, floor, ceiling }
    }

    pub fn true_value(&self) -> Value {
        score::shifted(self.value, -self.variety_bonus)
    }

    /// Notes any mate that a search of the window has proved, and returns the best-known value.
    pub fn reconcile(&mut self, found: Value, alpha: Value, beta: Value) -> Value {
        let value = found.clamp(self.floor, self.ceiling);
        if score::is_mate(value) && value > alpha.max(0) {
            self.floor = value;
        } else if score::is_mate(value) && value < beta.min(0) {
            self.ceiling = value;
        }
        value
    }

    /// Takes an exact value, with the line that follows the move.
    pub fn set_exact(&mut self, value: Value, depth: i32, rest: &[Move]) {
        rest.clone_into(&mut self.rest);
        (self.value, self.bound, self.depth) = (value, Bound::Exact, depth);
    }

    /// Takes a bound. That search found no line, so the last one stays if it is recent.
    pub fn set_bound(&mut self, value: Value, bound: Bound, depth: i32) {
        let is_same_mate = score::is_mate(value) && value == self.value;
        if !is_same_mate {
            if self.depth + 1 < depth || score::is_mate(value) {
                self.rest.clear();
            }
            (self.value, self.bound) = (value, bound);
        }
        self.depth = depth;
    }

    /// The move's PV. One that has only the move is extended from the TT.
    pub fn line(&self, game: &mut Game, tt: &TranspositionTable, history: &History) -> Line {
        let mut pv = [&[self.mv], &self.rest[..]].concat();
        if pv.len() == 1 {
            game.make(pv[0]);
            while pv.len() < self.depth.max(2) as usize && game.outcome().is_none() {
                // A GUI needs a reply to ponder on, even if the TT has none.
                let likeliest =
                    || MovePicker::new(None, None, HistoryContext::default()).next(game, history);
                let remembered = tt.legal_move(game);
                let Some(mv) = remembered.or_else(|| (pv.len() == 1).then(likeliest)?) else {
                    break;
                };
                game.make(mv);
                pv.push(mv);
            }
            for _ in &pv {
                game.unmake();
            }
        }
        Line { score: score::to_score(self.true_value()), bound: self.bound, pv }
    }
}
