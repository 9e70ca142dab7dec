//! The mate prover, for problems in which a search that prunes can miss a mate or misjudge one.
//!
//! The side to move attacks, and a mate is a checkmate or a stalemate. A win by the repetition rule
//! is none. The shortest way to a mate never repeats a position, so "mate within so many plies" is
//! a fact about a position and not about the path to it, and the table holds no other facts.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use chuhe::prover::Prover;
//! use chuhe::rules::Game;
//! use chuhe::search::{Request, Signals};
//!
//! let problem = Request::new(Game::new("3k5/9/9/9/9/9/9/9/R8/4K4 w".parse()?));
//! let solution = Prover::new(16)?.solve(&problem, &Signals::default(), |_| ControlFlow::Continue(()));
//! assert_eq!(solution.mate(), Some(1));
//! assert!(solution.is_shortest());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exhaustive;
mod fortress;
mod guess;
mod numbers;
mod schedule;
mod snapshot;
mod solution;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod verify;

use std::fmt;
use std::ops::ControlFlow;

use crate::OutOfMemory;
use crate::search::{Request, Signals};
use schedule::Schedule;
pub use solution::{MAX_MATE_PLIES, Solution, Verdict};
use table::Table;
use tree::Tree;

/// Solves one problem after another, each as if it were the first.
pub struct Prover {
    table: Table,
}

impl fmt::Debug for Prover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prover").finish_non_exhaustive()
    }
}

impl Prover {
    /// A prover whose table grows to at most this size.
    ///
    /// # Errors
    /// If there is not that much memory.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { table: Table::new(megabytes)? })
    }

    /// Looks for a mate and then for shorter ones, which it hands to `on_mate`, until the shortest
    /// is proved, a limit is reached or `on_mate` breaks.
    ///
    /// A limit on depth or mate leaves out longer mates. With one on mate, any mate will do, and
    /// little more is spent on shortening it. Under a limit on nodes the answer is always the same.
    pub fn solve(
        &mut self,
        request: &Request,
        signals: &Signals,
        mut on_mate: impl FnMut(&Solution) -> ControlFlow<()>,
    ) -> Solution {
        Schedule::new(Tree::new(request, signals, &mut self.table), &mut on_mate).run()
    }
}
