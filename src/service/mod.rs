//! The page's requests as plain functions: JSON in and JSON out, with no HTTP, thread or clock.
//!
//! The service keeps no game. Each request carries its own, so tabs cannot disturb each other, and
//! each answer says all that the page needs of the rules. `web/page/types.js` has the shapes.
//!
//! ```
//! let fen = chuhe::board::START_FEN;
//! let order = format!(r#"{{"fen": "{fen}", "moves": [], "text": "C2.5", "notation": "wxf"}}"#);
//! assert!(chuhe::service::play(order.as_bytes())?.starts_with(r#"{"move":"h2e2""#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod files;
mod games;
mod order;
mod refusal;
mod route;
mod searches;
mod view;

pub use files::{open, pgn};
pub use games::{play, saved_review};
pub use refusal::Refusal;
pub use route::{Answer, Route};
pub use searches::Search;
