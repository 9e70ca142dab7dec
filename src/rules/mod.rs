//! How a game ends: mate, stalemate, repetition with perpetual check and chase, and the draws.

mod chase;
mod game;
mod no_capture;
mod outcome;
mod repetition;

pub(crate) use chase::Reading;
pub use game::{Game, MAX_GAME_PLIES, PlayError};
pub use no_capture::DEFAULT_NO_CAPTURE_LIMIT;
pub use outcome::{Outcome, Reason};
pub(crate) use repetition::Conduct;
