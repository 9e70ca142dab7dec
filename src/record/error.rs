//! Why a game could not be read.

use std::fmt;

use super::{Fault, NodeId, Record};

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
    /// The game without what cannot be played, if any move is left.
    pub legal_part: Option<Box<Record>>,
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

impl ReadError {
    pub(super) fn with_legal_part(self, game: Record) -> Self {
        let has_moves = !game.children(NodeId::START).is_empty();
        Self { legal_part: has_moves.then(|| Box::new(game)), ..self }
    }
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { game: None, line: None, fault, legal_part: None }
    }
}

impl Fault {
    pub(super) fn on_line(self, line: usize) -> ReadError {
        ReadError { line: Some(line), ..self.into() }
    }
}
