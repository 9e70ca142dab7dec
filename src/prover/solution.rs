//! What the prover has found out about a problem.

use std::time::Duration;

use crate::board::Move;

/// The longest mate that is looked for.
pub const MAX_MATE_PLIES: u32 = 199;

/// What has been proved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// There is a forced mate, and this is the longest line of its proof.
    Mate(Vec<Move>),
    /// The defender can avoid mate for ever.
    NoMate,
    /// Neither was proved within the limits.
    #[default]
    Unknown,
}

/// The state of a problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// What has been proved so far.
    pub verdict: Verdict,
    /// There is no mate in this many moves or fewer.
    pub no_mate_within: u32,
    /// The moves that the prover has made.
    pub nodes: u64,
    /// The time since [`Request::started`](crate::search::Request::started).
    pub elapsed: Duration,
}

impl Solution {
    /// The moves of both sides up to the mate; empty without one.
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
