//! Moves as people write them: ICCS, WXF, Chinese and Vietnamese, and chess-style SAN.
//!
//! [`read_move`] and [`read_line`] take any of these and resolve it against the legal moves.
//! [`Notation`] writes them.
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
mod file_move;
mod read;
mod squares;
#[cfg(test)]
mod tests;
pub(crate) mod token;
mod vietnamese;
mod wxf;

use std::fmt;
use std::str::FromStr;

pub(crate) use chinese::DIRECTIONS;
pub use error::{LineError, MoveError, UnknownNotation};
pub use read::{read_line, read_move};
pub(crate) use squares::checked;

use crate::board::{Move, Position, excerpt};
use crate::movegen::Gen;
use file_move::FileMove;

/// A way to write moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// Coordinates: `h2e2`.
    #[default]
    Iccs,
    /// The World Xiangqi Federation's letters: `C2.5`.
    Wxf,
    /// Simplified Chinese: `马８进７`.
    Chinese,
    /// Traditional Chinese: `馬８進７`.
    Traditional,
    /// Vietnamese letters: `P2-5`.
    Vietnamese,
}

impl Notation {
    /// Every notation that can be written.
    pub const ALL: &[Self] =
        &[Self::Iccs, Self::Wxf, Self::Chinese, Self::Traditional, Self::Vietnamese];

    /// The lower-case name, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Iccs => "iccs",
            Self::Wxf => "wxf",
            Self::Chinese => "chinese",
            Self::Traditional => "traditional",
            Self::Vietnamese => "vietnamese",
        }
    }

    /// Writes a move that is about to be played. An illegal one comes out in coordinates.
    ///
    /// ```
    /// use chuhe::{board::Position, notation::Notation};
    ///
    /// assert_eq!(Notation::Chinese.write_move(&Position::default(), "h2e2".parse()?), "炮二平五");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_move(self, position: &Position, mv: Move) -> String {
        if !Gen::new(position).is_legal(mv) {
            return mv.to_string();
        }
        let described = FileMove::describe(position, mv);
        let side = position.side_to_move();
        match self {
            Self::Iccs => mv.to_string(),
            Self::Wxf => wxf::write(described),
            Self::Chinese => chinese::SIMPLIFIED.write(described, side),
            Self::Traditional => chinese::TRADITIONAL.write(described, side),
            Self::Vietnamese => vietnamese::write(described),
        }
    }

    /// Writes moves played one after another from `start`, with a space between them.
    /// From the first illegal move on, they come out in coordinates.
    pub fn write_line(self, start: &Position, moves: &[Move]) -> String {
        let mut position = Some(start.clone());
        let words = moves.iter().map(|&mv| {
            position.take_if(|position| !Gen::new(position).is_legal(mv));
            let Some(position) = &mut position else { return mv.to_string() };
            let word = self.write_move(position, mv);
            position.make(mv);
            word
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Notation {
    type Err = UnknownNotation;

    fn from_str(name: &str) -> Result<Self, UnknownNotation> {
        let found = Self::ALL.iter().find(|notation| notation.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownNotation(excerpt(name)))
    }
}
