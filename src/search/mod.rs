//! Finding the best move: [`textbook`] negamax to learn from, and the full [`Searcher`] to play.

mod report;
mod request;
mod searcher;
pub mod textbook;

pub use report::{Bound, Line, Remembered, Report, Score};
pub use request::{Clock, Limits, MAX_DEPTH, Request, Signals};
pub use searcher::{DEFAULT_HASH_MB, MAX_THREADS, Prober, Searcher};
