//! Reductions: searching less deeply what is unlikely to matter.

use super::params::{self, PLY};
use super::task::{Candidate, Node, Task};
use super::worker::Worker;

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
pub(super) fn base_reduction(depth: i32, number: i32) -> i32 {
    let log = |n: i32| LOGS[n as u8 as usize];
    params::reduction_base() + log(depth) * log(number) * params::reduction_slope() / (32 * 32)
}

/// Internal iterative reduction: a node that should have a good move, and has none from the table,
/// is badly ordered. A shallower search is cheaper, and leaves a move for the next visit.
#[inline(always)]
pub(super) fn internal_iterative_reduction(task: Task, node: &Node, is_pv: bool) -> i32 {
    let expects_move = is_pv || task.is_cut;
    i32::from(expects_move && node.table_move.is_none() && task.depth >= params::iir_min_depth())
}

impl Worker<'_> {
    /// Late move reductions (LMR): the plies to take off a late move, which has just been made.
    #[inline(always)]
    pub fn late_move_reduction<const PV: bool>(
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
            - when(PV, params::reduction_pv())
            - when(candidate.is_capture, params::reduction_capture())
            - when(self.game.in_check(), params::reduction_check())
            - node.correction.abs() * params::reduction_correction()
            - candidate.history * PLY / params::reduction_history();
        reduction / PLY
    }

    /// Hindsight: the parent reduced its move before it knew Eval here. A ply goes back on if the
    /// move turned out well, and another comes off if it turned out badly.
    #[inline(always)]
    pub fn hindsight(&mut self, depth: i32, node: &Node) -> i32 {
        let parent = self.frame(-1);
        let Some(our_gain) = node.eval.zip(parent.eval).map(|(now, before)| now + before) else {
            return 0;
        };
        let was_too_much = parent.reduction >= params::hindsight_deeper_reduction() && our_gain < 0;
        let was_too_little =
            parent.reduction >= 1 && depth >= 2 && our_gain > params::hindsight_shallower_margin();
        i32::from(was_too_much) - i32::from(was_too_little)
    }
}
