//! Games, searches and reviews as JSON, in the shapes that the command line prints. Needs the feature `json`.
//!
//! With it, serde also takes moves, positions, results, rule sets and scores.
//!
//! ```
//! use chuhe::record::Reader;
//!
//! let record = Reader::new("1. C2.5 H8+7 1-0".as_bytes()).next().expect("there is a game")?;
//! let game = serde_json::to_value(chuhe::json::game(&record))?;
//! assert_eq!(game["moves"][1], "h9g7");
//! assert_eq!(game["result"], "1-0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod explanation;
mod game;
mod outline;
mod reading;
mod review;
mod values;

pub use answers::{analysis, solution};
#[cfg(feature = "cli")]
pub(crate) use explanation::LoopMove;
pub use explanation::explanation;
pub use game::game;
pub(crate) use outline::{Notes, Outline, OutlineError};
pub use reading::read_game;
pub use review::review;
pub(crate) use review::{Reason, Summaries};
