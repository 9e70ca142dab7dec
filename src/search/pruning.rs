//! Forward pruning: the nodes and moves that are left unsearched because they are unlikely to matter.

use super::ordering::Picker;
use super::params::{self, PLY};
use super::reduction::base_reduction;
use super::table::Entry;
use super::task::{Candidate, Node, Task};
use super::value::{self, Value};
use super::worker::Worker;
use super::{Bound, exchange};
use crate::board::{Move, Position};

/// The most that `depth` more plies could make of `eval`, if that is not above `alpha`.
#[inline(always)]
fn futility_value(eval: Option<Value>, alpha: Value, depth: i32) -> Option<Value> {
    let hope = eval? + params::futility_base() + params::futility_margin() * depth;
    (depth <= params::futility_max_depth() && hope <= alpha).then_some(hope.min(value::MAX_EVAL))
}

#[inline(always)]
fn loses_more_than(position: &Position, mv: Move, loss: Value) -> bool {
    !exchange::wins_at_least(position, mv, -loss)
}

impl Worker<'_> {
    /// Settles a null-window node without its moves, if Eval or a shallow search is far enough off.
    #[inline(always)]
    pub fn prune_node(&mut self, task: Task, node: &Node) -> Option<Value> {
        let Task { alpha, beta, depth, .. } = task;
        let eval = node.eval.filter(|_| !value::is_decisive(beta))?;
        let estimate = Entry::refine(node.entry, eval);

        // Razoring: so far behind that only a capture could help, so quiescence decides.
        if estimate + params::razoring_base() + params::razoring_margin() * depth * depth <= alpha {
            return Some(self.quiesce::<false>(alpha, beta));
        }

        // Reverse futility pruning: too far ahead for the plies that are left to matter. A large
        // correction shows that Eval is unsure here.
        let margin = params::reverse_futility_margin() * (depth - i32::from(node.is_improving))
            + node.correction.abs() * params::reverse_futility_correction() / 16;
        if depth <= params::reverse_futility_max_depth()
            && estimate - margin.max(params::reverse_futility_floor()) >= beta
        {
            return Some(estimate.midpoint(beta));
        }

        if estimate >= beta
            && let Some(value) = self.null_move(task, estimate)
        {
            return Some(value);
        }
        self.probcut(task, node)
    }

    /// Null move pruning: if passing still beats beta, some move will. It is not tried with guards
    /// and soldiers alone, which meet zugzwang too often.
    #[inline(always)]
    fn null_move(&mut self, Task { beta, depth, .. }: Task, estimate: Value) -> Option<Value> {
        let position = self.game.position();
        if depth < params::null_min_depth()
            || position.strong_pieces(position.side_to_move()).is_empty()
            || self.frame(-1).is_pass
        {
            return None;
        }
        let lead = ((estimate - beta) / params::null_eval_step()).min(3);
        let reduced = depth - params::null_base_reduction() - depth / 3 - lead;
        self.pass();
        let value = -self.search::<false>(Task::test(1 - beta, reduced, false));
        self.unmake();
        // A win that starts with a pass proves nothing.
        (value >= beta).then_some(if value::is_win(value) { beta } else { value })
    }

    /// `ProbCut`: a good capture that beats beta by a margin at a lesser depth will beat beta at
    /// this one.
    #[inline(always)]
    fn probcut(&mut self, task: Task, node: &Node) -> Option<Value> {
        let margin =
            params::probcut_margin() - i32::from(node.is_improving) * params::probcut_improving();
        let (raised, depth) = (task.beta + margin, task.depth - 4);
        if task.depth < params::probcut_min_depth()
            || node.entry.is_some_and(|entry| entry.bound.is_some() && entry.value < raised)
        {
            return None;
        }
        let mut picker = Picker::new(None, None, self.context(0));
        while !self.is_stopped
            && let Some(mv) = picker.next_good_capture(&self.game, &self.heuristics.history)
        {
            if !exchange::wins_at_least(self.game.position(), mv, raised - node.eval?) {
                continue;
            }
            self.make(mv);
            let mut value = -self.quiesce::<false>(-raised, 1 - raised);
            if value >= raised && depth > 0 {
                value = -self.search::<false>(Task::test(1 - raised, depth, !task.is_cut));
            }
            self.unmake();
            if value >= raised && !self.is_stopped {
                let (bound, was_pv) = (Some(Bound::Lower), node.was_pv);
                let entry = Entry { mv: Some(mv), value, bound, depth: depth.max(0) + 1, was_pv };
                self.table.store(self.game.position().key(), self.ply, entry);
                return Some(value::shifted(value, -margin));
            }
        }
        None
    }

    /// The most that a quiet move could bring, if that is so little that only a check could help.
    #[inline(always)]
    pub fn futility(&self, Task { alpha, depth, .. }: Task, node: &Node) -> Option<Value> {
        futility_value(node.eval.filter(|_| self.is_selective), alpha, (depth - 2).max(0))
    }

    /// Whether a move is too late, too slow or too costly to search. It may end the quiet moves.
    ///
    /// `best_value` is raised to what a futile move might have brought.
    #[inline(always)]
    pub fn prunes_move(
        &self,
        Task { alpha, depth, .. }: Task,
        node: &Node,
        Candidate { mv, number, history, is_capture }: Candidate,
        picker: &mut Picker,
        best_value: &mut Value,
    ) -> bool {
        let position = self.game.position();

        // Mates are made of checks that give a piece away, so only the last plies prune those.
        if self.game.generator().gives_check(mv) {
            return depth <= params::check_exchange_max_depth()
                && loses_more_than(position, mv, params::check_exchange_margin() * depth);
        }

        // Late move pruning: with moves in a good order, one this late is seldom best.
        if !is_capture
            && number >= (params::late_move_base() + depth * depth) >> i32::from(!node.is_improving)
        {
            picker.skip_quiets();
        }

        // History pruning: the move has kept failing in positions like this one.
        if !is_capture && history < -params::history_prune_margin() * depth {
            return true;
        }

        // Futility pruning: even with what it captures, the move leaves Eval too far below alpha.
        let reduction = base_reduction(depth, number) - history * PLY / params::reduction_history();
        let reduced = (depth - 1 - reduction / PLY).max(0);
        let gain = exchange::gain(position, mv) + params::capture_futility_margin();
        let eval = node.eval.map(|eval| if is_capture { eval + gain } else { eval });
        if let Some(hope) = futility_value(eval, alpha, reduced) {
            *best_value = hope.max(*best_value);
            return true;
        }

        // SEE pruning: the exchange on the target loses more than the depth could win back.
        if is_capture {
            let credit = history / params::capture_exchange_history();
            !picker.is_at_good_captures()
                && loses_more_than(
                    position,
                    mv,
                    (params::capture_exchange_margin() * depth + credit).max(0),
                )
        } else {
            loses_more_than(position, mv, params::quiet_exchange_margin() * reduced * reduced)
        }
    }
}
