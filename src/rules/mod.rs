//! How a game ends: mate, stalemate, repetition with perpetual check and chase, and the draws.
//!
//! ```
//! use chuhe::board::Color;
//! use chuhe::rules::{Game, Reason};
//!
//! // A chariot follows an unprotected cannon for two laps.
//! let mut game = Game::new("5k3/9/c8/9/9/9/9/1R7/9/3K5 w".parse()?);
//! for mv in ["b2a2", "a7b7", "a2b2", "b7a7"].repeat(2) {
//!     assert_eq!(game.outcome(), None);
//!     game.play(mv.parse()?)?;
//! }
//! let outcome = game.outcome().expect("the position stands for the third time");
//! assert_eq!((outcome.winner, outcome.reason), (Some(Color::Black), Reason::PerpetualChase));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chase;
mod chinese;
mod class;
mod explanation;
mod game;
mod no_capture;
mod outcome;
mod repetition;
mod settings;

pub(crate) use chase::{Reading, chased_by, is_threatened};
pub(crate) use chinese::Estimates;
pub use class::Class;
pub use explanation::ClassedMove;
pub use game::{Game, MAX_GAME_PLIES, PlayError};
pub use no_capture::DEFAULT_NO_CAPTURE_LIMIT;
pub(crate) use no_capture::NoCaptureCount;
pub(crate) use outcome::only_guards_remain;
pub use outcome::{Outcome, Reason};
pub(crate) use repetition::Conduct;
pub use settings::{RuleSet, Rules, UnknownRuleSet};
