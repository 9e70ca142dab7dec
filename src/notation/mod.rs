//! Moves as people write them: ICCS, WXF, Chinese and Vietnamese, and chess-style SAN.
//!
//! [`read_move`] and [`read_line`] take any of these and resolve it against the legal moves.
//! [`Notation`] writes them. [`read_position`] reads a FEN, EPD or `startpos`, with any such moves.
//!
//! ```
//! use chuhe::board::Position;
//! use chuhe::notation::{Notation, read_line};
//!
//! let start = Position::default();
//! let moves = read_line(&start, "1. 炮二平五 马８进７ 2. 马二进三")?;
//! assert_eq!(Notation::Iccs.write_line(&start, &moves), "h2e2 h9g7 h0g2");
//! assert_eq!(Notation::Wxf.write_line(&start, &moves), "C2.5 H8+7 H2+3");
//! assert_eq!(Notation::Vietnamese.write_line(&start, &moves), "P2-5 M8.7 M2.3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chinese;
mod cursor;
pub(crate) mod dialect;
mod error;
pub(crate) mod fen_in_text;
mod file_move;
mod numbering;
mod position;
mod read;
mod squares;
mod step;
#[cfg(test)]
mod tests;
pub(crate) mod token;
pub(crate) mod transcript;
mod vietnamese;
mod write;
mod wxf;

pub(crate) use chinese::{DIRECTIONS, spells_moves};
pub use error::{LineError, MoveError, UnknownNotation};
#[cfg(feature = "cli")]
pub(crate) use position::Parts;
pub use position::{PositionError, Setup, read_position};
pub use read::{read_line, read_move};
pub(crate) use squares::checked;
pub use write::Notation;
