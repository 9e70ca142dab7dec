//! Where the search spends its effort: what it prunes, reduces and extends.

use super::node::{Candidate, Node, Task};
use super::ordering::Picker;
use super::params::{self, PLY};
use super::table::Entry;
use super::value::{self, Value};
use super::worker::Worker;
use super::{Bound, exchange};
use crate::board::Move;

/// Natural logarithms in 32nds, by the midpoint rule for the area under `1/x`.
static LOGS: [i32; 256] = {
    let (mut logs, mut log, mut n) = ([0; 256], 0.0, 2);
    while n < logs.len() {
        log += 1.0 / (n as f64 - 0.5);
        logs[n] = (32.0 * log + 0.5) as i32;
        n += 1;
    }
    logs
};

/// The reduction that depth and lateness alone give, in [`PLY`]ths.
#[inline(always)]
fn base_reduction(depth: i32, number: i32) -> i32 {
    let log = |n: i32| LOGS[n as u8 as usize];
    params::reduction_base() + log(depth) * log(number) * params::reduction_slope() / (32 * 32)
}

/// The most that a quiet move and `depth` more plies could make of `eval`, if not above `alpha`.
#[inline(always)]
fn futility_value(eval: Option<Value>, alpha: Value, depth: i32) -> Option<Value> {
    let hope = eval? + params::futility_base() + params::futility_margin() * depth;
    (depth <= params::futility_max_depth() && hope <= alpha).then_some(hope.min(value::MAX_EVAL))
}

/// What searching a node without its table move showed.
pub(super) enum Singularity {
    /// The move is searched this much deeper, or shallower.
    Extend(i32),
    /// Another move cuts off as well, so the node is settled.
    MultiCut(Value),
}

impl Worker<'_> {
    /// Reverse futility so near the leaves that even the table is not worth the wait.
    #[inline(always)]
    pub fn prune_unseen(&self, task: Task, eval: Option<Value>) -> Option<Value> {
        let Task { beta, depth, .. } = task;
        let is_safe = depth <= params::unseen_max_depth()
            && eval? - params::reverse_futility_margin() * depth >= beta
            && self.is_selective
            && task.excluded.is_none()
            && !value::is_loss(beta);
        is_safe.then_some(eval?.midpoint(beta))
    }

    /// Settles a null-window node without its moves, if Eval or a shallow search is far enough off.
    #[inline(always)]
    pub fn prune_node(&mut self, task: Task, node: &Node) -> Option<Value> {
        let Task { beta, depth, .. } = task;
        let eval = node.eval?;
        if value::is_decisive(beta) {
            return None;
        }
        let estimate = match node.entry {
            Some(entry) if entry.settles(eval) && !value::is_decisive(entry.value) => entry.value,
            _ => eval,
        };

        // Reverse futility: too far ahead for the plies that are left to matter.
        let margin = params::reverse_futility_margin() * (depth - i32::from(node.is_improving));
        if depth <= params::reverse_futility_max_depth() && estimate - margin.max(20) >= beta {
            return Some(estimate.midpoint(beta));
        }

        if estimate >= beta
            && let Some(value) = self.null_move(task, estimate)
        {
            return Some(value);
        }
        self.probcut(task, node)
    }

    /// If passing still beats beta, some move will. Guards and soldiers alone meet zugzwang too often.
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

    /// A good capture that beats beta by a margin at a lesser depth will beat beta at this one.
    #[inline(always)]
    fn probcut(&mut self, task: Task, node: &Node) -> Option<Value> {
        let (raised, depth) = (task.beta + params::probcut_margin(), task.depth - 4);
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
            if value >= raised {
                value = -self.search::<false>(Task::test(1 - raised, depth, !task.is_cut));
            }
            self.unmake();
            if value >= raised && !self.is_stopped {
                let (bound, was_pv) = (Some(Bound::Lower), node.was_pv);
                let entry = Entry { mv: Some(mv), value, bound, depth: depth + 1, was_pv };
                self.table.store(self.game.position().key(), self.ply, entry);
                return Some(if value::is_win(value) {
                    value
                } else {
                    value - params::probcut_margin()
                });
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
    /// `best_value` allows for what a futile move might have brought.
    #[inline(always)]
    pub fn prunes_move(
        &self,
        task: Task,
        node: &Node,
        candidate: Candidate,
        picker: &mut Picker,
        best_value: &mut Value,
    ) -> bool {
        let Task { alpha, depth, .. } = task;
        let Candidate { mv, number, history, .. } = candidate;
        let position = self.game.position();
        // Mates are made of checks that give a piece away, so no check is pruned.
        if self.game.generator().gives_check(mv) {
            return false;
        }
        if candidate.is_capture {
            let floor = -params::capture_exchange_margin() * depth;
            return !picker.is_at_good_captures() && !exchange::wins_at_least(position, mv, floor);
        }
        if number >= (params::late_move_base() + depth * depth) >> i32::from(!node.is_improving) {
            picker.skip_quiets();
        }
        if history < -params::history_prune_margin() * depth {
            return true;
        }
        let reduction = base_reduction(depth, number) - history * PLY / params::reduction_history();
        let reduced = (depth - 1 - reduction / PLY).max(0);
        if let Some(hope) = futility_value(node.eval, alpha, reduced) {
            *best_value = hope.max(*best_value);
            return true;
        }
        !exchange::wins_at_least(position, mv, -params::quiet_exchange_margin() * reduced * reduced)
    }

    /// Extends the table's move if every other falls well short of it.
    #[inline(always)]
    pub fn singularity<const PV: bool>(
        &mut self,
        task: Task,
        node: &Node,
        mv: Move,
    ) -> Singularity {
        let Task { beta, depth, is_cut, .. } = task;
        let Some(entry) = node.entry.filter(|entry| {
            Some(mv) == node.table_move
                && depth >= params::singular_min_depth()
                && entry.depth >= depth - 3
                && entry.is_lower_bound()
                && !value::is_decisive(entry.value)
                && self.is_selective
                && (self.ply as i32) < 2 * self.root_depth
        }) else {
            return Singularity::Extend(0);
        };
        let bar = entry.value - params::singular_margin() * depth / 16;
        let others = self.search::<false>(Task {
            excluded: Some(mv),
            ..Task::test(bar, (depth - 1) / 2, is_cut)
        });
        if others < bar {
            Singularity::Extend(
                1 + i32::from(!PV && others < bar - params::double_extension_margin()),
            )
        } else if !PV && others >= beta && !value::is_decisive(others) {
            Singularity::MultiCut(others)
        } else if entry.value >= beta || is_cut {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        }
    }

    /// The plies to take off a late move, which has just been made.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &mut self,
        task: Task,
        node: &Node,
        candidate: Candidate,
    ) -> i32 {
        let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
        let reduction = base_reduction(task.depth, candidate.number)
            + when(!node.was_pv, params::reduction_off_pv())
            + when(task.is_cut, params::reduction_cut_node())
            + when(!node.is_improving, params::reduction_not_improving())
            + when(node.table_move_captures, params::reduction_table_capture())
            + when(self.frame(0).cutoffs > 2, params::reduction_refuted_children())
            - when(PV, PLY)
            - when(candidate.is_capture, params::reduction_capture())
            - when(self.game.in_check(), params::reduction_check())
            - candidate.history * PLY / params::reduction_history();
        reduction / PLY
    }
}
