//! Finding the best move: [`textbook`] negamax to learn from, and the full [`Searcher`] to play.

mod checks;
mod correction;
mod endings;
pub(crate) mod exchange;
mod history;
mod node;
mod ordering;
mod params;
#[cfg(feature = "cli")]
mod prober;
mod quiescence;
mod ranking;
mod report;
mod request;
mod root;
mod root_move;
mod searcher;
mod selection;
mod table;
#[cfg(test)]
mod tests;
pub mod textbook;
pub(crate) mod time;
mod value;
mod worker;

#[cfg(feature = "lab")]
#[doc(hidden)]
pub use params::tunables;
#[cfg(feature = "cli")]
pub(crate) use prober::{Prober, Remembered};
pub use report::{Bound, Line, Report, Score};
pub use request::{Clock, Limits, MAX_DEPTH, Request, Signals, Variety};
#[cfg(feature = "cli")]
pub(crate) use searcher::thread;
pub use searcher::{DEFAULT_HASH_MB, MAX_THREADS, Searcher};
pub(crate) use value::RULE_WIN;
