//! What is kept of one game.

use std::fmt;

use chuhe::record::GameResult;
use chuhe::rules::Reason;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// A mate in `n` moves is recorded as this less `n`.
pub const MATE_SCORE: i32 = 100_000;

/// Why a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// A rule of the game, by name.
    Rule(String),
    Adjudication,
    MaxPlies,
    /// An engine declined to move after 100 plies without a capture.
    DrawClaim,
    Forfeit(Forfeit),
}

/// A loss that is the fault of the program and not of its play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Forfeit {
    IllegalMove,
    NoMove,
    FlagFall,
    Silence,
    Crash,
}

impl From<Reason> for Ending {
    fn from(reason: Reason) -> Self {
        Self::Rule(reason.to_string())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rule(name) => name,
            Self::Adjudication => "adjudication",
            Self::MaxPlies => "max plies",
            Self::DrawClaim => "draw claim",
            Self::Forfeit(Forfeit::IllegalMove) => "illegal move",
            Self::Forfeit(Forfeit::NoMove) => "no move",
            Self::Forfeit(Forfeit::FlagFall) => "flag fall",
            Self::Forfeit(Forfeit::Silence) => "silence",
            Self::Forfeit(Forfeit::Crash) => "crash",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The two games of an opening share this number.
    pub pair: u32,
    pub first_is_red: bool,
    #[serde(deserialize_with = "finished")]
    pub result: GameResult,
    pub ending: Ending,
    /// What exactly went wrong, after a forfeit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The least time that the first and the second engine had left after a move.
    pub least_clock_ms: [Option<i64>; 2],
    /// As a line of a file of openings.
    pub opening: String,
    /// The moves after the opening.
    pub moves: String,
    /// The mover's score for each of them, from Red's side.
    pub scores: Vec<Option<i32>>,
}

impl Record {
    /// What the first engine scored: 0, 1 or 2.
    pub fn half_points(&self) -> usize {
        match (self.result, self.first_is_red) {
            (GameResult::Draw, _) => 1,
            (GameResult::RedWins, true) | (GameResult::BlackWins, false) => 2,
            _ => 0,
        }
    }

    /// The engine that forfeited: 0 for the first, 1 for the second.
    pub fn culprit(&self) -> Option<usize> {
        matches!(self.ending, Ending::Forfeit(_)).then(|| self.half_points() / 2)
    }

    /// Tells of a forfeit by the engine that is called `culprit`.
    pub fn forfeit_note(&self, culprit: impl fmt::Display) -> String {
        let Self { pair, ending, fault, .. } = self;
        let fault = fault.as_deref().unwrap_or_default();
        format!("pair {pair}: {culprit} forfeits by {ending}: {fault}")
    }
}

fn finished<'de, D: Deserializer<'de>>(deserializer: D) -> Result<GameResult, D::Error> {
    match GameResult::deserialize(deserializer)? {
        GameResult::Unknown => Err(D::Error::custom("a game of a match must have a result")),
        result => Ok(result),
    }
}
