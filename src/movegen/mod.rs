//! [`Gen`], the legal move generator, and [`perft`], which proves it.

pub(crate) mod attacks;
mod generator;
mod illegal;
mod perft;
mod safety;

pub(crate) use generator::Sink;
pub use generator::{Gen, MAX_MOVES, MoveList};
pub use illegal::IllegalMove;
pub use perft::{MAX_PERFT_DEPTH, Perft, PerftError, perft};
pub(crate) use safety::Safety;
