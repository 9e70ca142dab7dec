//! Squares, pieces, moves and the [`Position`] that holds them.
//!
//! ```
//! use chuhe::board::{Color, Piece, Position, Square};
//!
//! let position: Position = "3k5/9/9/9/9/9/9/9/R8/4K4 w".parse()?;
//! assert_eq!(position.side_to_move(), Color::Red);
//! assert_eq!(position.piece_at("a1".parse()?), Some(Piece::RedChariot));
//! assert_eq!(Some(position.general(Color::Black)), Square::new(3, 9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fen;
pub(crate) mod geometry;
mod keys;
mod lines;
mod moves;
mod piece;
mod position;
mod posts;
mod square;
mod square_set;
mod tabulate;
mod validate;

pub(crate) use crate::excerpt::excerpt;
pub use fen::{FenError, START_FEN};
pub(crate) use keys::piece_on as piece_key;
pub use moves::{Move, ParseMoveError};
pub use piece::{Color, Kind, Piece};
pub use position::{Position, Undo};
pub(crate) use posts::{POSTS, post};
pub use square::{ParseSquareError, Square};
pub use square_set::{SquareSet, Squares};
pub use validate::SetupError;
