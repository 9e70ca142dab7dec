//! What can be wrong with a game or a file.

use std::io;

use super::Limit;
use crate::board::{FenError, SetupError};
use crate::notation::LineError;

/// What is wrong with a game or a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file holds no game in a known format.
    #[error("no game found: expected PGN, XQF, CCBridge, DhtmlXQ, WXF or a list of moves")]
    NoGame,
    /// The file is of this other type.
    #[error("this is {0}: expected PGN, XQF, CCBridge, DhtmlXQ, WXF or a list of moves")]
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
    /// A library is broken in this way, so that no further game can be found in it.
    #[error("the CCBridge library {0}")]
    Library(String),
}

impl Fault {
    /// Whether the fault is that of a file, and not of one game in it.
    pub(super) fn ends_file(&self) -> bool {
        matches!(
            self,
            Self::Io(_)
                | Self::NoGame
                | Self::WrongType(_)
                | Self::Library(_)
                | Self::Limit(Limit::Gap | Limit::LibraryBytes | Limit::LibraryGames)
        )
    }
}
