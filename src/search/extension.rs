//! Singular extensions: a move that stands alone is searched more deeply, as all hangs on it.
//!
//! Checks are not extended, because xiangqi's runs of checks are so long.

use super::params;
use super::task::{Node, Task};
use super::value::{self, Value};
use super::worker::Worker;
use crate::board::Move;

/// What searching a node without its table move showed.
pub(super) enum Singularity {
    /// The move is searched this much deeper, or shallower.
    Extend(i32),
    /// Multi-cut: another move cuts off as well, so the node is settled.
    MultiCut(Value),
}

impl Worker<'_> {
    /// Tests whether every other move falls well short of the table's, if `mv` is that one.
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
        let without = Task { excluded: Some(mv), ..Task::test(bar, (depth - 1) / 2, is_cut) };
        let others = self.search::<false>(without);
        if others < bar {
            // Double and triple extensions, for a move that is far ahead.
            let is_double = !PV && others < bar - params::double_extension_margin();
            let is_triple = is_double
                && !node.table_move_captures
                && others < bar - params::triple_extension_margin();
            Singularity::Extend(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !PV && others >= beta && !value::is_decisive(others) {
            Singularity::MultiCut(others)
        } else if entry.value >= beta || is_cut {
            // A negative extension: other moves look good enough too.
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        }
    }
}
