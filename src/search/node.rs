//! The node loop: principal variation search. Its selective steps are in [`super::selection`].

use arrayvec::ArrayVec;

use super::history;
use super::ordering::Picker;
use super::selection::Singularity;
use super::table::Entry;
use super::value::{self, DRAW, INFINITE, Value, mated_at};
use super::worker::Worker;
use super::{Bound, params};
use crate::board::Move;
use crate::cpu;

/// What a node is asked.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub alpha: Value,
    pub beta: Value,
    pub depth: i32,
    /// A cut-off is expected.
    pub is_cut: bool,
    /// A move to leave out, to see whether any other comes near it.
    pub excluded: Option<Move>,
}

impl Task {
    /// Finds the value, if it lies between `alpha` and `beta`.
    #[inline(always)]
    pub fn window(alpha: Value, beta: Value, depth: i32) -> Self {
        Self { alpha, beta, depth, is_cut: false, excluded: None }
    }

    /// Only asks whether the value reaches `beta`.
    #[inline(always)]
    pub fn test(beta: Value, depth: i32, is_cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, is_cut, excluded: None }
    }
}

/// What is known about a node before its moves are searched.
pub(super) struct Node {
    pub entry: Option<Entry>,
    /// Legal.
    pub table_move: Option<Move>,
    pub table_move_captures: bool,
    /// It is, or has been, on a principal variation.
    pub was_pv: bool,
    /// Corrected; none in check.
    pub eval: Option<Value>,
    /// Eval has risen since our last move.
    pub is_improving: bool,
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_capture: bool,
    pub history: i32,
}

/// The first moves that failed to be best, to be marked down.
type Failures = ArrayVec<Move, 32>;

impl Worker<'_> {
    /// The value of this node, or a bound on it outside the window. `PV` nodes keep their line.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, task: Task) -> Value {
        if task.depth <= 0 {
            return self.quiesce::<PV>(task.alpha, task.beta);
        }
        cpu::accelerated(
            #[inline(always)]
            || self.search_node::<PV>(task),
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool>(&mut self, mut task: Task) -> Value {
        if PV {
            self.open_pv();
        }
        if let Some(value) = self.ending() {
            return value;
        }

        // No mate from here can beat a shorter one that is already known.
        task.alpha = task.alpha.max(mated_at(self.ply));
        task.beta = task.beta.min(-mated_at(self.ply + 1) + Value::from(PV));
        if task.alpha >= task.beta {
            return task.alpha;
        }

        // Eval comes first, because it fills the wait for the table's memory.
        let eval = if self.game.in_check() { None } else { Some(self.evaluate()) };
        if !PV && let Some(value) = self.prune_unseen(task, eval) {
            return value;
        }
        let entry = self.table.probe(self.game.position().key(), self.ply);
        let entry = entry.filter(|_| task.excluded.is_none());
        if !PV
            && let Some(entry) = entry
            && entry.depth >= task.depth
            && entry.settles(task.beta)
            && !self.depends_on_path()
        {
            return entry.value;
        }

        let node = self.enter_node(entry, eval, PV);
        if self.is_selective && task.excluded.is_none() {
            if !PV && let Some(value) = self.prune_node(task, &node) {
                return value;
            }
            let is_unknown = node.table_move.is_none() && (PV || task.is_cut);
            task.depth -= i32::from(is_unknown && task.depth >= params::iir_min_depth());
        }
        self.search_moves::<PV>(task, &node)
    }

    /// Gathers what is known, and readies the frames around the node.
    #[inline(always)]
    pub fn enter_node(&mut self, entry: Option<Entry>, eval: Option<Value>, is_pv: bool) -> Node {
        let earlier_eval = self.frame(-2).eval.or(self.frame(-4).eval);
        self.frame(0).eval = eval;
        self.frame(1).killer = None;
        self.frame(2).cutoffs = 0;
        let table_move = match entry {
            Some(Entry { mv: Some(mv), .. }) if self.game.generator().is_legal(mv) => Some(mv),
            _ => None,
        };
        Node {
            entry,
            table_move,
            table_move_captures: table_move
                .is_some_and(|mv| self.game.position().piece_at(mv.to).is_some()),
            was_pv: is_pv || entry.is_some_and(|entry| entry.was_pv),
            eval,
            is_improving: eval > earlier_eval,
        }
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, mut task: Task, node: &Node) -> Value {
        let mut picker = Picker::new(node.table_move, self.frame(0).killer, self.context(0));
        let (mut best_value, mut best_move) = (-INFINITE, None);
        let mut failures = Failures::new();
        let mut number = 0;
        let futility = self.futility(task, node);

        while let Some(mv) = picker.next(&self.game, &self.heuristics.history) {
            if Some(mv) == task.excluded {
                continue;
            }
            self.prefetch(mv);
            number += 1;
            let candidate = self.candidate(mv, number);
            // Until some move avoids a loss, every move must be seen.
            if self.is_selective
                && !value::is_loss(best_value)
                && self.prunes_move(task, node, candidate, &mut picker, &mut best_value)
            {
                continue;
            }
            let extension = match self.singularity::<PV>(task, node, mv) {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(value) => return value,
            };

            let value = self.search_move::<PV>(task, node, candidate, extension);
            if self.is_stopped {
                return DRAW;
            }
            best_value = best_value.max(value);
            if let Some(hope) = futility
                && !value::is_loss(best_value)
            {
                picker.skip_quiets();
                best_value = best_value.max(hope);
            }
            if value <= task.alpha {
                _ = failures.try_push(mv);
                continue;
            }
            best_move = Some(mv);
            if PV {
                self.extend_pv(mv);
            }
            if value >= task.beta {
                self.frame(0).cutoffs += 1;
                break;
            }
            task.alpha = value;
        }

        if number == 0 {
            // Stalemate loses just as mate does.
            return if task.excluded.is_some() { task.alpha } else { mated_at(self.ply) };
        }
        self.learn_moves(task.depth, best_move, &failures);
        if task.excluded.is_none() {
            self.remember(task, node, best_value, best_move);
        }
        best_value
    }

    #[inline(always)]
    pub fn candidate(&mut self, mv: Move, number: i32) -> Candidate {
        let context = self.context(0);
        let position = self.game.position();
        // The first move is neither pruned nor reduced, so its history is not worth a cache miss.
        let history =
            if number == 1 { 0 } else { self.heuristics.history.of_move(position, context, mv) };
        Candidate { mv, number, is_capture: position.piece_at(mv.to).is_some(), history }
    }

    /// Searches one move as cheaply as its value allows: reduced, then in full, then for its line.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        task: Task,
        node: &Node,
        candidate: Candidate,
        extension: i32,
    ) -> Value {
        if self.is_stopped {
            return DRAW;
        }
        let Task { alpha, beta, is_cut, .. } = task;
        let mut depth = task.depth - 1 + extension;
        let is_first = candidate.number == 1;
        let mut value = INFINITE;
        self.make(candidate.mv);
        if !is_first && self.is_selective && task.depth >= params::reduction_min_depth() {
            let reduced =
                (depth - self.reduction::<PV>(task, node, candidate)).clamp(1, depth.max(1));
            value = -self.search::<false>(Task::test(-alpha, reduced, true));
            if value > alpha && reduced < depth {
                depth += i32::from(value > alpha + params::deeper_research_margin() + 2 * depth);
                value = -self.search::<false>(Task::test(-alpha, depth, !is_cut));
            }
        } else if !PV || !is_first {
            value = -self.search::<false>(Task::test(-alpha, depth, !is_cut));
        }
        if PV && value > alpha {
            value = -self.search::<true>(Task::window(-beta, -alpha, depth));
        }
        self.unmake();
        value
    }

    /// Marks the best move up and the others down, or else the opponent's last move up.
    #[inline(always)]
    fn learn_moves(&mut self, depth: i32, best_move: Option<Move>, failures: &Failures) {
        let bonus = history::bonus(depth);
        let Some(best_move) = best_move else {
            let (previous, context) = (*self.frame(-1), self.context(-1));
            if previous.is_quiet_move {
                self.heuristics.history.reward_continuation(context, previous.arrival, bonus / 2);
            }
            return;
        };
        let is_quiet = self.game.position().piece_at(best_move.to).is_none();
        if is_quiet {
            self.frame(0).killer = Some(best_move);
        }
        let context = self.context(0);
        let (position, history) = (self.game.position(), &mut self.heuristics.history);
        history.reward_move(position, context, best_move, bonus);
        for &mv in failures {
            if is_quiet || position.piece_at(mv.to).is_some() {
                history.reward_move(position, context, mv, -bonus);
            }
        }
    }

    /// Stores the result, and corrects Eval if the result shows it to be off.
    #[inline(always)]
    fn remember(&mut self, task: Task, node: &Node, value: Value, mv: Option<Move>) {
        let bound = match mv {
            None => Bound::Upper,
            Some(_) if value >= task.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let Task { depth, .. } = task;
        let entry = Entry { mv, value, bound: Some(bound), depth, was_pv: node.was_pv };
        let position = self.game.position();
        self.table.store(position.key(), self.ply, entry);
        if let Some(eval) = node.eval
            && mv.is_none_or(|mv| position.piece_at(mv.to).is_none())
            && entry.settles(eval)
        {
            let (side, correction_keys) = (position.side_to_move(), self.frame(0).correction_keys);
            self.heuristics.corrections.learn(correction_keys, side, value - eval, depth);
        }
    }
}
