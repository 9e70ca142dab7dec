//! Finding the best move: [`textbook`] negamax to learn from, and the full [`Searcher`] to play.

mod checks;
mod correction;
mod endings;
pub(crate) mod exchange;
mod history;
mod node;
mod ordering;
mod params;
mod quiescence;
mod ranking;
mod report;
mod request;
mod root;
mod root_move;
mod searcher;
mod selection;
mod table;
#[cfg(feature = "cli")]
mod table_reader;
#[cfg(test)]
mod tests;
pub mod textbook;
pub(crate) mod time;
mod value;
mod worker;

#[cfg(feature = "lab")]
#[doc(hidden)]
pub use params::tunables;
pub use report::{Bound, Line, Report, Score};
pub use request::{Clock, Limits, MAX_DEPTH, Request, Signals, Variety};
#[cfg(feature = "cli")]
pub(crate) use searcher::thread;
pub use searcher::{DEFAULT_HASH_MB, MAX_THREADS, Searcher};
#[cfg(feature = "cli")]
pub(crate) use table_reader::{Remembered, TableReader};
pub(crate) use value::RULE_WIN;
