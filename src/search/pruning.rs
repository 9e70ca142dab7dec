//! Selectivity: pruning, reductions and extensions.
//!
//! Checks are not extended, because xiangqi's runs of checks are so long.

use super::history::exchange_credit;
use super::movepick::MovePicker;
use super::node::{Candidate, NodeArgs, NodeInfo};
use super::params::{self, PLY};
use super::score::{self, Value};
use super::tt::TtEntry;
use super::worker::Worker;
use super::{Bound, see};
use crate::board::{Move, Position};

/// The most that `depth` more plies could make of `eval`, if that is not above `alpha`.
#[inline(always)]
fn futility_value(eval: Option<Value>, alpha: Value, depth: i32) -> Option<Value> {
    let futility_bound = eval? + params::futility_base() + params::futility_margin() * depth;
    (depth <= params::futility_max_depth() && futility_bound <= alpha)
        .then_some(futility_bound.min(score::MAX_EVAL))
}

#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    if condition { amount } else { 0 }
}

#[inline(always)]
fn loses_more_than(position: &Position, mv: Move, loss: Value) -> bool {
    !see::see_ge(position, mv, -loss)
}

impl Worker<'_> {
    /// Settles a null-window node without its moves, if Eval or a shallow search is far enough off.
    #[inline(always)]
    pub fn prune_node(&mut self, args: NodeArgs, node: &NodeInfo) -> Option<Value> {
        let NodeArgs { alpha, beta, depth, .. } = args;
        let eval = node.eval.filter(|_| !score::is_decisive(beta))?;
        let estimate = TtEntry::refine(node.entry, eval);

        // Razoring: so far behind that only a capture could help, so quiescence decides.
        if estimate + params::razoring_base() + params::razoring_margin() * depth * depth <= alpha {
            return Some(self.qsearch::<false>(alpha, beta));
        }

        // Reverse futility pruning: too far ahead for the plies that are left to matter. A large
        // correction shows that Eval is unsure here.
        let has_slipped = node.prior_gain.is_some_and(|gain| gain < 0);
        let margin = params::reverse_futility_margin() * depth
            - params::reverse_futility_relief()
            - when(node.is_improving, params::reverse_futility_improving())
            - when(has_slipped, params::reverse_futility_slip())
            + node.correction.abs() * params::reverse_futility_correction() / 16;
        if depth <= params::reverse_futility_max_depth()
            && estimate - margin.max(params::reverse_futility_floor()) >= beta
        {
            return Some(estimate.midpoint(beta));
        }

        if estimate >= beta
            && let Some(value) = self.null_move(args, estimate)
        {
            return Some(value);
        }
        self.probcut(args, node)
    }

    /// Null move pruning: if passing still beats beta, some move will. It is not tried with guards
    /// and soldiers alone, which meet zugzwang too often.
    #[inline(always)]
    fn null_move(
        &mut self,
        NodeArgs { beta, depth, .. }: NodeArgs,
        estimate: Value,
    ) -> Option<Value> {
        let position = self.game.position();
        if depth < params::null_min_depth()
            || position.strong_pieces(position.side_to_move()).is_empty()
            || self.ss(-1).is_null_move
        {
            return None;
        }
        let lead = ((estimate - beta) / params::null_eval_step()).min(3);
        let reduced = depth - params::null_base_reduction() - depth / 3 - lead;
        self.make_null_move();
        let value = -self.search::<false>(NodeArgs::null_window(1 - beta, reduced, false));
        self.unmake();
        // A mate after a null move is unproved.
        (value >= beta).then_some(if score::is_win(value) { beta } else { value })
    }

    /// `ProbCut`: a good capture that beats beta by a margin at a lesser depth will beat beta at
    /// this one.
    #[inline(always)]
    fn probcut(&mut self, args: NodeArgs, node: &NodeInfo) -> Option<Value> {
        let margin =
            params::probcut_margin() - when(node.is_improving, params::probcut_improving());
        let (raised, depth) = (args.beta + margin, args.depth - 4);
        if args.depth < params::probcut_min_depth()
            || node.entry.is_some_and(|entry| entry.bound.is_some() && entry.value < raised)
        {
            return None;
        }
        let mut picker = MovePicker::new(None, None, self.context(0));
        while !self.is_stopped
            && let Some(mv) = picker.next_good_capture(&self.game, &self.heuristics.history)
        {
            if !see::see_ge(self.game.position(), mv, raised - node.eval?) {
                continue;
            }
            self.prefetch(mv);
            self.make(mv);
            let mut value = -self.qsearch::<false>(-raised, 1 - raised);
            if value >= raised && depth > 0 {
                value = -self.search::<false>(NodeArgs::null_window(
                    1 - raised,
                    depth,
                    !args.is_cut_node,
                ));
            }
            self.unmake();
            if value >= raised && !self.is_stopped {
                let (bound, was_pv) = (Some(Bound::Lower), node.was_pv);
                let entry = TtEntry { mv: Some(mv), value, bound, depth: depth.max(0) + 1, was_pv };
                self.tt.store(self.game.position().key(), self.ply, entry);
                return Some(score::shifted(value, -margin));
            }
        }
        None
    }

    /// The most that a quiet move could bring, if that is so little that only a check could help.
    #[inline(always)]
    pub fn futility(
        &self,
        NodeArgs { alpha, depth, .. }: NodeArgs,
        node: &NodeInfo,
    ) -> Option<Value> {
        futility_value(node.eval.filter(|_| self.is_selective), alpha, (depth - 2).max(0))
    }

    /// Whether a move is too late, too slow or too costly to search. It may end the quiet moves.
    ///
    /// `best_value` is raised to what a futile move might have brought.
    #[inline(always)]
    pub fn prunes_move(
        &self,
        NodeArgs { alpha, depth, .. }: NodeArgs,
        node: &NodeInfo,
        Candidate { mv, number, history, is_capture }: Candidate,
        picker: &mut MovePicker,
        best_value: &mut Value,
    ) -> bool {
        let position = self.game.position();

        // Mates are made of checks that give a piece away, so no check is pruned.
        if picker.may_check() && self.game.generator().gives_check(mv) {
            return false;
        }

        // Late move pruning: with moves in a good order, one this late is seldom best.
        let enough = params::late_move_base() + depth * depth * params::late_move_slope() / 16;
        if !is_capture && number >= enough >> i32::from(!node.is_improving) {
            picker.skip_quiets();
        }

        // History pruning: the move has kept failing in positions like this one.
        if !is_capture && history < -params::history_prune_margin() * depth {
            return true;
        }

        // Futility pruning: even with what it captures, the move leaves Eval too far below alpha.
        let reduction = base_reduction(depth, number) - history * PLY / params::reduction_history();
        let reduced = (depth - 1 - reduction / PLY).max(0);
        let gain = see::gain(position, mv) + params::capture_futility_margin();
        let eval = node.eval.map(|eval| if is_capture { eval + gain } else { eval });
        if let Some(futility_bound) = futility_value(eval, alpha, reduced) {
            *best_value = futility_bound.max(*best_value);
            return true;
        }

        // SEE pruning: the exchange on the target loses more than the depth could win back.
        if is_capture {
            let margin = params::capture_exchange_margin() * depth + exchange_credit(history);
            !picker.is_at_good_captures() && loses_more_than(position, mv, margin.max(0))
        } else {
            let margin = params::quiet_exchange_margin() * reduced * reduced;
            picker.is_attacked(mv.to) && loses_more_than(position, mv, margin)
        }
    }
}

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

/// The base late move reduction for a depth and a move's number, in [`PLY`]ths.
#[inline(always)]
pub(super) fn base_reduction(depth: i32, number: i32) -> i32 {
    let log = |n: i32| LOGS[n as u8 as usize];
    params::reduction_base() + log(depth) * log(number) * params::reduction_slope() / (32 * 32)
}

/// Internal iterative reduction: a node that should have a good move, and has none from the TT,
/// is badly ordered. A shallower search is cheaper, and leaves a move for the next visit.
#[inline(always)]
pub(super) fn internal_iterative_reduction(args: NodeArgs, node: &NodeInfo, is_pv: bool) -> i32 {
    let expects_move = is_pv || args.is_cut_node;
    i32::from(expects_move && node.tt_move.is_none() && args.depth >= params::iir_min_depth())
}

/// The most that a move's change of Eval counts for in its reduction.
const LMR_GAIN_LIMIT: Value = 128;

impl Worker<'_> {
    /// Late move reductions (LMR): the plies to take off a late move, which has just been made.
    #[inline(always)]
    pub fn late_move_reduction<const PV: bool>(
        &mut self,
        args: NodeArgs,
        node: &NodeInfo,
        candidate: Candidate,
    ) -> i32 {
        let eval = if candidate.is_capture { None } else { self.static_eval() };
        let gain = self.prior_gain(eval).unwrap_or(0).clamp(-LMR_GAIN_LIMIT, LMR_GAIN_LIMIT);
        let is_tt_low = node.entry.is_some_and(|it| it.bound.is_some() && it.value <= args.alpha);
        let is_tt_deep = node.entry.is_some_and(|it| it.depth >= args.depth);
        let reduction = base_reduction(args.depth, candidate.number)
            + when(!node.was_pv, params::reduction_off_pv())
            + when(args.is_cut_node, params::reduction_cut_node())
            + when(!node.is_improving, params::reduction_not_improving())
            + when(node.tt_move_captures, params::reduction_table_capture())
            + when(self.ss(0).cutoffs > 2, params::reduction_refuted_children())
            + when(is_tt_low, params::reduction_table_low())
            - when(is_tt_deep, params::reduction_table_deep())
            - when(PV, params::reduction_pv())
            - when(candidate.is_capture, params::reduction_capture())
            - when(self.game.in_check(), params::reduction_check())
            - node.correction.abs() * params::reduction_correction()
            - gain * params::reduction_gain()
            - candidate.history * PLY / params::reduction_history();
        reduction / PLY
    }

    /// A ply of the parent's reduction is given back if its move clearly raised its Eval, and one
    /// more is taken off if the move lowered it.
    #[inline(always)]
    pub fn prior_reduction_adjustment(&mut self, depth: i32, node: &NodeInfo) -> i32 {
        let (Some(gain), reduction) = (node.prior_gain, self.ss(-1).reduction) else { return 0 };
        let was_too_much = reduction >= params::hindsight_deeper_reduction()
            && gain > params::hindsight_deeper_margin();
        let was_too_little =
            reduction >= 1 && depth >= 2 && gain < -params::hindsight_shallower_margin();
        i32::from(was_too_much) - i32::from(was_too_little)
    }
}

/// What searching a node without its TT move showed.
pub(super) enum Singularity {
    /// The move is searched this much deeper, or shallower.
    Extend(i32),
    /// Multi-cut: another move cuts off as well, so the node is settled.
    MultiCut(Value),
}

impl Worker<'_> {
    /// Singular extension: if `mv` is the TT move and every other falls well short of its value,
    /// the node depends on it alone, and it is searched more deeply.
    #[inline(always)]
    pub fn singularity<const PV: bool>(
        &mut self,
        args: NodeArgs,
        node: &NodeInfo,
        mv: Move,
    ) -> Singularity {
        let NodeArgs { beta, depth, is_cut_node, .. } = args;
        let Some(entry) = node.entry.filter(|entry| {
            Some(mv) == node.tt_move
                && depth >= params::singular_min_depth()
                && entry.depth >= depth - 3
                && entry.is_lower_bound()
                && !score::is_decisive(entry.value)
                && self.is_selective
                && (self.ply as i32) < 2 * self.root_depth
        }) else {
            return Singularity::Extend(0);
        };
        let singular_beta = entry.value - params::singular_margin() * depth / 16;
        let without = NodeArgs {
            excluded: Some(mv),
            ..NodeArgs::null_window(singular_beta, (depth - 1) / 2, is_cut_node)
        };
        let others = self.search::<false>(without);
        if others < singular_beta {
            // Double and triple extensions, for a move that is far ahead.
            let is_double = !PV && others < singular_beta - params::double_extension_margin();
            let is_triple = is_double
                && !node.tt_move_captures
                && others < singular_beta - params::triple_extension_margin();
            Singularity::Extend(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !PV && others >= beta && !score::is_decisive(others) {
            Singularity::MultiCut(others)
        } else if entry.value >= beta || is_cut_node {
            // A negative extension: other moves look good enough too.
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        }
    }
}
