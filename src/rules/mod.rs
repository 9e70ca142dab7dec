//! How a game ends: mate, stalemate, repetition with perpetual check and chase, and the draws.

mod chase;
mod game;
mod no_capture;
mod outcome;
mod repetition;

pub(crate) use chase::Reading;
#[cfg(feature = "cli")]
pub(crate) use chase::chased_by;
pub use game::{Game, MAX_GAME_PLIES, PlayError};
pub use no_capture::DEFAULT_NO_CAPTURE_LIMIT;
#[cfg(feature = "cli")]
pub(crate) use no_capture::NoCaptureCount;
#[cfg(feature = "cli")]
pub(crate) use outcome::only_guards_remain;
pub use outcome::{Outcome, Reason};
pub(crate) use repetition::Conduct;
