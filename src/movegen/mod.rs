//! [`Gen`], the legal move generator, and [`perft`], which proves it.
//!
//! ```
//! use chuhe::board::Position;
//! use chuhe::movegen::{Gen, perft};
//!
//! let mut start = Position::default();
//! assert_eq!(Gen::new(&start).moves().len(), 44);
//! assert_eq!(perft(&mut start, 3), 79_666);
//! ```

pub(crate) mod attacks;
mod generator;
mod illegal;
mod legal;
mod perft;
mod safety;

pub(crate) use generator::Sink;
pub use generator::{Gen, MAX_MOVES, MoveList};
pub use illegal::IllegalMove;
pub use perft::{MAX_PERFT_DEPTH, Perft, PerftError, perft};
pub(crate) use safety::Safety;
