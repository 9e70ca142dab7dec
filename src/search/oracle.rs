//! What is known without a search. The endgame tables lie above the search, and come in by this door.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::Score;
use crate::rules::Game;

/// A source of exact scores. Its bounds are those that a `Searcher` promises.
pub(crate) trait Oracle: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// It knows no position with more.
    fn most_pieces(&self) -> u32;

    /// The worth of a game that has just had a capture, and so has no history that counts.
    fn score(&self, game: &Game) -> Option<Score>;
}
