//! The record of the rounds, which alone says how far a run has got and which network is best.

use std::fmt;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::arena::journal::Format;
use crate::arena::statistics::{Elo, Pentanomial};

#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// Decides the games and the shuffling.
    pub seed: u32,
}

impl Format for Setup {
    const NAME: &str = "chuhe-learn";
    const WRITER: &str = "lab learn";
    const LATEST_VERSION: u32 = 1;
    type Entry = Outcome;

    fn identity(outcome: &Outcome) -> impl Hash + Eq + use<> {
        outcome.round
    }
}

/// What one round did.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// From 1.
    pub round: u32,
    /// The positions that it played, the match included.
    pub positions: u64,
    pub nodes: u64,
    /// The positions that it trained on.
    pub trained_on: usize,
    /// The held-out loss before and after.
    pub losses: [f64; 2],
    /// How many pairs of games gave the candidate 0, ½, 1, 1½ and 2 points.
    pub pairs: [u32; 5],
    /// The candidate became the best network.
    pub kept: bool,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, positions, trained_on, losses: [before, after], pairs, kept, .. } = self;
        write!(f, "round {round}: {positions} new positions of {trained_on}, ")?;
        write!(f, "held-out loss {before:.6} to {after:.6}, ")?;
        if let Some(Elo { estimate, low, high }) = Pentanomial(*pairs).elo() {
            write!(f, "{estimate:+.0} Elo ({low:+.0} to {high:+.0}), ")?;
        }
        f.write_str(if *kept { "kept" } else { "dropped" })
    }
}
