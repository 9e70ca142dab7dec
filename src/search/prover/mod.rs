//! The mate prover, for problems in which a search that prunes can miss a mate or misjudge one.
//!
//! The side to move attacks, and a mate is a checkmate or a stalemate. A win by the repetition rule
//! is none. The shortest way to a mate never repeats a position, so "mate within so many plies" is
//! a fact about a position and not about the path to it, and the table holds no other facts.

mod exhaustive;
mod fortress;
mod guess;
mod numbers;
mod schedule;
mod snapshot;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod verify;

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Request, Signals};
use crate::OutOfMemory;
use crate::board::Move;
use schedule::Schedule;
use table::Table;
use tree::Tree;

/// The longest mate that is looked for.
pub const MAX_MATE_PLIES: u32 = 199;

/// What has been proved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// There is a forced mate, and this is the longest line of its proof.
    Mate(Vec<Move>),
    /// The defender can avoid mate for ever.
    NoMate,
    #[default]
    Unknown,
}

/// The state of a problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    pub verdict: Verdict,
    /// There is no mate in this many moves or fewer.
    pub no_mate_within: u32,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Solution {
    /// Empty without a mate.
    pub fn line(&self) -> &[Move] {
        match &self.verdict {
            Verdict::Mate(line) => line,
            Verdict::NoMate | Verdict::Unknown => &[],
        }
    }

    /// The moves that the mate takes at most.
    pub fn mate(&self) -> Option<u32> {
        Some(self.line().len().div_ceil(2) as u32).filter(|&moves| moves > 0)
    }

    /// Whether there is a mate, and no shorter one.
    pub fn is_shortest(&self) -> bool {
        self.mate() == Some(self.no_mate_within + 1)
    }
}

/// Solves one problem after another, each as if it were the first.
pub struct Prover {
    table: Table,
}

impl Prover {
    /// A prover whose table grows to at most this size.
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
