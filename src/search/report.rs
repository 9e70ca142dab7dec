//! What a search has found.

use std::time::Duration;

use super::Score;
use crate::board::Move;

/// How a score stands to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It is the true score at its depth.
    Exact,
    /// The true score is at least this.
    Lower,
    /// The true score is at most this.
    Upper,
}

/// One move and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// What the line is worth.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// Legal moves from the root; never empty.
    pub pv: Vec<Move>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The iteration that the best line comes from.
    pub depth: u32,
    /// The longest line that was looked at, in plies.
    pub seldepth: u32,
    /// The moves made so far, over all threads.
    pub nodes: u64,
    /// The time since [`Request::started`](super::Request::started).
    pub elapsed: Duration,
    /// The share of the hash table that this search has filled, in thousandths.
    pub hashfull: u32,
    /// The positions that were found in [endgame tables](crate::endgame).
    pub tbhits: u64,
    /// Best first. Empty only if no move is both legal and allowed.
    pub lines: Vec<Line>,
}

impl Report {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.pv.first().copied()
    }

    /// The reply that is expected to it.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.pv.get(1).copied()
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}
