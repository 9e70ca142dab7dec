//! A move, and its coordinate (ICCS) spelling.

use std::fmt;
use std::str::FromStr;

use super::{Square, excerpt};

/// An origin and a target, written `h2e2`. Whether it is legal depends on the position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(2))]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it goes.
    pub to: Square,
}

impl Move {
    /// The move between these squares.
    #[inline(always)]
    pub const fn new(from: Square, to: Square) -> Self {
        Self { from, to }
    }

    /// The reflection left to right.
    pub const fn mirrored(self) -> Self {
        Self::new(self.from.mirrored(), self.to.mirrored())
    }

    /// The reflection across the river.
    pub const fn flipped(self) -> Self {
        Self::new(self.from.flipped(), self.to.flipped())
    }
}

/// The text is not a move in coordinates.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a move: expected two squares from a0 to i9, such as h2e2")]
pub struct ParseMoveError(String);

impl FromStr for Move {
    type Err = ParseMoveError;

    /// Reads `h2e2`, `H2E2` or `H2-E2`.
    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let read = || {
            let (from, rest) = text.split_at_checked(2)?;
            let to = rest.strip_prefix('-').unwrap_or(rest);
            Some(Self::new(Square::parse(from)?, Square::parse(to)?))
        };
        read().ok_or_else(|| ParseMoveError(excerpt(text)))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from, self.to)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_coordinate_spelling() {
        for text in ["h2e2", "H2E2", "H2-E2"] {
            assert_eq!(text.parse::<Move>().unwrap().to_string(), "h2e2");
        }
    }

    #[test]
    fn refuses_other_text() {
        for text in ["", "h2", "h2e", "h2e2q", "j2e2", "h10e2", "h2--e2", "炮二平五", "h:e2"] {
            assert!(text.parse::<Move>().is_err(), "{text}");
        }
    }
}
