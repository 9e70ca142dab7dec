//! Why a game could not be read.

use std::{fmt, io};

use super::Limit;
use crate::board::{FenError, SetupError};
use crate::notation::LineError;

/// A fault and its place in the file. The caller knows the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The game, from 1. None for a fault of the whole file, after which nothing more is read.
    pub game: Option<usize>,
    /// The line of a text file, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub fault: Fault,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.game, self.line) {
            (Some(game), Some(line)) => write!(f, "game {game}, line {line}: ")?,
            (Some(game), None) => write!(f, "game {game}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.fault.fmt(f)
    }
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { game: None, line: None, fault }
    }
}

/// What is wrong with a game or a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file holds no game in a known format.
    #[error("no game found: expected PGN, XQF, DhtmlXQ, WXF or a list of moves")]
    NoGame,
    /// The file is of this other type.
    #[error("this is {0}: expected PGN, XQF, DhtmlXQ, WXF or a list of moves")]
    WrongType(&'static str),
    /// This part of the game starts but does not end.
    #[error("{0} is cut short or never closed")]
    Unclosed(&'static str),
    /// The game breaks its format in this way.
    #[error("{0}")]
    Malformed(String),
    /// The FEN of the start position is refused.
    #[error("bad start position: {0}")]
    Fen(#[from] FenError),
    /// The pieces of the start position break a rule.
    #[error("bad start position: {0}")]
    Setup(#[from] SetupError),
    /// A move is unreadable, illegal or ambiguous.
    #[error(transparent)]
    Move(#[from] LineError),
    /// The game is too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Fault {
    pub(super) fn on_line(self, line: usize) -> ReadError {
        ReadError { line: Some(line), ..self.into() }
    }
}
