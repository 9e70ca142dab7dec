//! Exact endings: tables of the distance to mate, built on the user's own machine.
//!
//! A [`Builder`] writes a file for an [`Ending`] and for each that captures lead to. [`Tables`]
//! reads them, and an [`Engine`](crate::engine::Engine) plays from the tables in its settings.
//!
//! ```
//! use chuhe::board::Position;
//! use chuhe::endgame::{Builder, Tables, Verdict};
//!
//! let folder = tempfile::tempdir()?;
//! Builder::new(folder.path()).build("H v A".parse()?, |_| {})?;
//! let position: Position = "3k5/4a4/9/9/9/9/9/9/9/N3K4 w".parse()?;
//! let verdict = Tables::open(folder.path())?.probe(&position)?;
//! assert!(matches!(verdict, Verdict::Mate(1..)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod diagram;
mod ending;
mod error;
mod generator;
mod group;
mod layout;
mod oracle;
mod parallel;
mod play;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod value;
mod verify;

pub use builder::{Builder, DEFAULT_MEMORY_MB, Plan, Progress};
pub use ending::{Ending, ParseEndingError};
pub use error::TableError;
pub use play::{Answer, Continuation};
#[cfg(feature = "fuzz")]
pub(crate) use table::Table;
pub use tables::Tables;
pub use value::Verdict;
