//! The notations by name, and writing moves in them.

use std::fmt;
use std::str::FromStr;

use super::file_move::FileMove;
use super::{UnknownNotation, chinese, vietnamese, wxf};
use crate::board::{Move, Position, excerpt};
use crate::movegen::Gen;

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
        self.write_moves(start, moves).join(" ")
    }

    /// The words of [`Notation::write_line`], one for each move.
    pub fn write_moves(self, start: &Position, moves: &[Move]) -> Vec<String> {
        let mut position = Some(start.clone());
        let words = moves.iter().map(|&mv| {
            position.take_if(|position| !Gen::new(position).is_legal(mv));
            let Some(position) = &mut position else { return mv.to_string() };
            let word = self.write_move(position, mv);
            position.make(mv);
            word
        });
        words.collect()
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
