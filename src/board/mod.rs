//! Squares, pieces, moves and the [`Position`] that holds them.

mod fen;
pub(crate) mod geometry;
mod keys;
mod moves;
mod piece;
mod position;
mod posts;
mod square;
mod square_set;
mod validate;

pub use fen::{FenError, START_FEN};
pub(crate) use keys::piece_on as piece_key;
pub use moves::{Move, ParseMoveError};
pub use piece::{Color, Kind, Piece};
pub use position::{Position, Undo};
pub(crate) use posts::{POSTS, post};
pub use square::Square;
pub use square_set::{SquareSet, Squares};
pub use validate::SetupError;

/// The start of `text`, short and printable enough to quote in an error message.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 24;
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let ellipsis = text.chars().nth(MAX_CHARS).map_or("", |_| "...");
    text.chars().take(MAX_CHARS).map(printable).chain(ellipsis.chars()).collect()
}
