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
    const CODES: [Self; 4] = [Self::Unknown, Self::RedWins, Self::BlackWins, Self::Draw];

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

    /// Reads the value of a result field. A letter or a word that names no side is meant for Red.
    pub(super) fn from_field(value: &str) -> Option<Self> {
        let value = value.trim();
        if let Some((Token::Result(winner), _)) = first_token(value) {
            return Some(Self::decided(winner));
        }
        Some(match value.to_lowercase().as_str() {
            "w" | "win" | "red" | "red wins" | "胜" | "勝" | "先胜" | "先勝" | "黑负" | "黑負" => {
                Self::RedWins
            }
            "l" | "loss" | "black" | "black wins" | "负" | "負" | "先负" | "先負" | "红负"
            | "紅負" => Self::BlackWins,
            "d" | "draw" | "和" | "先和" | "平局" => Self::Draw,
            "" | "*" | "?" | "-" | "unknown" | "未知" => Self::Unknown,
            _ => return None,
        })
    }

    /// The result that XQF and `CCBridge` store as this number.
    pub(super) fn from_code(code: usize) -> Self {
        Self::CODES.get(code).copied().unwrap_or_default()
    }

    pub(super) fn code(self) -> u8 {
        Self::CODES.iter().take_while(|&&other| other != self).count() as u8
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
