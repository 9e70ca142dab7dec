//! Iterative deepening over the root moves, with an aspiration window for each line.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use rand::prelude::*;

use super::history::Context;
use super::ordering::Picker;
use super::root_move::RootMove;
use super::table::Entry;
use super::task::Task;
use super::time::Confidence;
use super::value::{self, INFINITE, Value};
use super::worker::Worker;
use super::{Bound, MAX_DEPTH, Report, Variety, params};
use crate::board::Move;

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
        let Worker { game, table, heuristics, shared, .. } = &mut worker;
        let table_move = table.legal_move(game);
        let Variety { margin, seed } = shared.request.variety;
        // A move's lot is its own, so that all threads agree on it.
        let favour = |mv: Move| {
            let mut rng =
                SmallRng::seed_from_u64(seed ^ (mv.from.index() << 8 | mv.to.index()) as u64);
            rng.random_range(0..=margin).into()
        };
        let mut picker = Picker::new(table_move, None, Context::default());
        let mut moves: Vec<RootMove> =
            std::iter::from_fn(|| picker.next(game, &heuristics.history))
                .filter(|mv| !shared.request.banned.contains(mv))
                .map(|mv| RootMove::new(mv, if margin == 0 { 0 } else { favour(mv) }))
                .collect();
        // Even a move that gets mated is better: the opponent has yet to find the mate.
        let forfeits: Vec<RootMove> = moves.extract_if(.., |it| game.forfeits(it.mv)).collect();
        if moves.is_empty() {
            moves = forfeits;
        }
        let lines = shared.request.lines.max(1).min(moves.len());
        Self { worker, moves, lines }
    }

    /// Deepens until a limit is reached, and returns where it got to.
    pub fn deepen(&mut self, on_report: &mut dyn FnMut(&Report)) -> Report {
        if self.moves.is_empty() {
            return self.report();
        }
        let limits = self.worker.shared.request.limits;
        let last_depth = limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let mut bests: Vec<(Move, Value)> = Vec::new();
        for depth in 1..=last_depth as i32 {
            self.worker.root_depth = depth;
            for line in 0..self.lines {
                self.search_line(line, on_report);
                if self.worker.is_stopped {
                    return self.report();
                }
            }
            self.moves[..self.lines].sort_by_key(|root_move| Reverse(root_move.value));
            // The moves that were hardest to refute are the likeliest to become best.
            self.moves[self.lines..].sort_by_key(|root_move| Reverse(root_move.nodes));
            self.remember_best();
            bests.push((self.moves[0].mv, self.moves[0].value));
            if depth == last_depth as i32 || self.has_enough(&bests) {
                break;
            }
            on_report(&self.report());
        }
        self.report()
    }

    /// Leaves the iteration's result in the table, unless bans made it the answer to another question.
    fn remember_best(&self) {
        let (best, worker) = (&self.moves[0], &self.worker);
        if worker.shared.request.banned.is_empty() {
            let (mv, bound) = (Some(best.mv), Some(best.bound));
            let entry =
                Entry { mv, value: best.true_value(), bound, depth: best.depth, was_pv: true };
            worker.table.store(worker.game.position().key(), 0, entry);
        }
    }

    /// Whether to stop after an iteration, given the best move and value of each so far.
    fn has_enough(&mut self, bests: &[(Move, Value)]) -> bool {
        let (best, worker) = (&self.moves[0], &mut self.worker);
        let limits = worker.shared.request.limits;
        let mate_plies = value::is_mate(best.value).then(|| value::mate_plies(best.value));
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
    fn search_line(&mut self, line: usize, on_report: &mut dyn FnMut(&Report)) {
        let (depth, guess) = (self.worker.root_depth, self.moves[line].value);
        let mut margin = params::aspiration_window() + guess.abs() / 32;
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if depth >= params::aspiration_min_depth() {
            (alpha, beta) = ((guess - margin).max(-INFINITE), (guess + margin).min(INFINITE));
        }
        let mut shortfall = 0;
        loop {
            // Any other value would be a shorter mate, which needs an open window for its line.
            if let known @ 1.. = self.moves[line].value
                && value::is_mate(known)
                && self.moves[line].bound != Bound::Upper
            {
                (alpha, beta) = (known - 1, INFINITE);
            }
            let value =
                self.search_moves(line, Task::window(alpha, beta, (depth - shortfall).max(1)));
            if self.worker.is_stopped || (alpha < value && value < beta) {
                return;
            }
            if value <= alpha {
                (alpha, beta) =
                    ((value - margin).max(-INFINITE), alpha.midpoint(beta).max(alpha + 1));
                shortfall = 0;
            } else {
                beta = (value + margin).min(INFINITE);
                // A move that keeps failing high is good enough to be confirmed more cheaply.
                let is_cheap = self.worker.is_selective && !value::is_decisive(value);
                shortfall = if is_cheap { (shortfall + 1).min(3) } else { 0 };
            }
            margin += margin / 2;
            if self.worker.shared.request.started.elapsed().as_millis() >= REPORT_BOUNDS_AFTER_MS {
                on_report(&self.report());
            }
        }
    }

    /// The root's own move loop. Each move that raises alpha goes to the front, at `line`.
    fn search_moves(&mut self, line: usize, mut task: Task) -> Value {
        let worker = &mut self.worker;
        let node = worker.enter_node(None, true);
        worker.note_threats();
        let mut best_value = -INFINITE;
        for index in line..self.moves.len() {
            let root_move = &mut self.moves[index];
            let nodes_before = worker.nodes;
            let candidate = worker.candidate(root_move.mv, (index - line) as i32 + 1);
            let [alpha, beta] =
                [task.alpha, task.beta].map(|edge| value::shifted(edge, -root_move.favour));
            let found =
                worker.search_move::<true>(Task { alpha, beta, ..task }, &node, candidate, 0);
            root_move.nodes += worker.nodes - nodes_before;
            if worker.is_stopped {
                break;
            }
            let known = root_move.reconcile(found, alpha, beta);
            let (value, depth) = (value::shifted(known, root_move.favour), worker.root_depth);
            best_value = best_value.max(value);
            if value > task.alpha {
                if known < found && value < task.beta {
                    root_move.set_bound(value, Bound::Upper, depth);
                } else if known > found || value >= task.beta {
                    root_move.set_bound(value, Bound::Lower, depth);
                } else {
                    root_move.set_exact(value, depth, &worker.pvs[1]);
                }
                self.moves[line..=index].rotate_right(1);
                task.alpha = value;
                if value >= task.beta {
                    break;
                }
            } else if index == line {
                root_move.set_bound(task.alpha, Bound::Upper, depth);
            }
        }
        best_value
    }

    fn report(&mut self) -> Report {
        let known = self.moves[..self.lines].iter().enumerate();
        let Worker { game, table, heuristics, .. } = &mut self.worker;
        let lines = known
            .filter(|(index, root_move)| *index == 0 || root_move.depth > 0)
            .map(|(_, root_move)| root_move.line(game, table, &heuristics.history));
        Report {
            lines: lines.collect(),
            depth: self.moves.first().map_or(0, |best| best.depth as u32),
            seldepth: self.worker.seldepth as u32,
            nodes: self.worker.total_nodes(),
            elapsed: self.worker.shared.request.started.elapsed(),
            hashfull: self.worker.table.fullness(),
            tbhits: self.worker.shared.tbhits.load(Relaxed),
        }
    }
}
