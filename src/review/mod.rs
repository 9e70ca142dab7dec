//! What each move of a game cost its player, and what was better.
//!
//! [`examine`] has every move searched beside its best rival, and a [`Review`] judges what it finds.
//!
//! ```
//! use chuhe::engine::Engine;
//! use chuhe::notation::read_position;
//! use chuhe::review::{Mark, Review};
//! use chuhe::search::Limits;
//!
//! // Red's third move leaves a chariot to a cannon.
//! let game = read_position("startpos moves h0g2 h9g7 i0i1 b9c7 i1b1")?.game;
//! let review = Review::of(&game, &mut Engine::default(), Limits::depth(6));
//! assert_eq!(review.verdicts[4].mark, Some(Mark::Blunder));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparison;
mod estimate;
mod examination;
mod finding;
mod flaw;
mod game;
mod look;
mod mark;
mod pgn;
mod remark;
mod stamp;
mod standing;
#[cfg(test)]
mod tests;
mod title;
mod verdict;

pub use examination::examine;
pub use finding::{Finding, Prospect};
pub use flaw::Flaw;
pub use game::{Review, Summary};
pub use mark::Mark;
pub use pgn::without_review;
pub use standing::Standing;
pub use title::title;
pub use verdict::Verdict;
