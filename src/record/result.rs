//! The result that a record gives for its game.

use std::fmt;

use crate::board::Color;
use crate::notation::token::{Token, first_token};

/// The recorded result, which the moves need not show: most games end by resignation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    RedWins,
    /// `0-1`.
    BlackWins,
    /// `1/2-1/2`.
    Draw,
    /// `*`: unfinished, or not recorded.
    #[default]
    Unknown,
}

impl GameResult {
    /// A win for `winner`, or a draw if there is none.
    pub fn decided(winner: Option<Color>) -> Self {
        match winner {
            Some(Color::Red) => Self::RedWins,
            Some(Color::Black) => Self::BlackWins,
            None => Self::Draw,
        }
    }

    /// None for a draw, and for a result that is not known.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::RedWins => Some(Color::Red),
            Self::BlackWins => Some(Color::Black),
            Self::Draw | Self::Unknown => None,
        }
    }

    /// Reads the value of a result field. Sites that write a letter mean it for Red.
    pub(super) fn from_field(value: &str) -> Self {
        match (value.trim(), first_token(value.trim())) {
            (_, Some((Token::Result(winner), _))) => Self::decided(winner),
            ("W", _) => Self::RedWins,
            ("L", _) => Self::BlackWins,
            ("D" | "和", _) => Self::Draw,
            _ => Self::Unknown,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::RedWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        })
    }
}
