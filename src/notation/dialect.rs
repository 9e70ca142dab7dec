//! Settles what clashing spellings mean, once for a whole game, by playing it through.

use std::ops::Range;

use super::token::Written;
use super::{LineError, MoveError};
use crate::board::{Kind, Move, Position};

/// One way to take the spellings that mean different things to different people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Letters are WXF, and ranks run from 0 to 9.
    Standard,
    /// Letters are Vietnamese.
    Vietnamese,
    /// Ranks run from 1 to 10, as in `PyChess` and Fairy-Stockfish.
    RanksFromOne,
}

impl Dialect {
    fn resolve(self, written: Written, position: &Position) -> Result<Move, MoveError> {
        let first_rank = usize::from(self == Self::RanksFromOne);
        match written {
            Written::Words(words) => words.resolve(position),
            Written::Letters { wxf, vietnamese } => {
                let letters = if self == Self::Vietnamese { vietnamese } else { wxf };
                letters.ok_or(MoveError::MixedNotation)?.resolve(position)
            }
            Written::Coordinates(coordinates) => coordinates.resolve(position, first_rank),
            // A phone capitalises the first letter of `h2e2`.
            Written::San(san, twin) => match (san.resolve(position, first_rank), twin) {
                (Err(MoveError::NoSuchPiece(_) | MoveError::OutOfReach(_)), Some(twin))
                    if first_rank == 0 =>
                {
                    twin.resolve(position, first_rank)
                }
                (reading, _) => reading,
            },
            Written::Unreadable => Err(MoveError::Unreadable),
        }
    }
}

#[derive(Debug)]
enum Step {
    /// A move, and where its text is kept.
    Move(Written, Range<usize>),
    Open,
    Close,
}

/// The moves of a game as written, in the order of the text.
#[derive(Debug, Default)]
pub(crate) struct Transcript {
    steps: Vec<Step>,
    texts: String,
}

impl Transcript {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn push(&mut self, written: Written, text: &str) {
        let start = self.texts.len();
        self.texts.push_str(text);
        self.steps.push(Step::Move(written, start..self.texts.len()));
    }

    /// Starts a variation that replaces the latest move of the current line.
    pub fn open(&mut self) {
        self.steps.push(Step::Open);
    }

    /// Returns to the line that the variation left.
    pub fn close(&mut self) {
        self.steps.push(Step::Close);
    }

    /// The moves, in the order of the text. The error is that of the dialect that got furthest.
    pub fn resolve(
        &self,
        start: &Position,
        preferred: Option<Dialect>,
    ) -> Result<Vec<Move>, LineError> {
        let first = preferred.unwrap_or(Dialect::Standard);
        let play = |dialect: Dialect| {
            self.play(start, |_, written, position| dialect.resolve(written, position))
        };
        let mut best = match play(first) {
            Ok(moves) if preferred.is_none() => return self.unless_ambiguous(start, moves),
            Ok(moves) => return Ok(moves),
            Err(error) => error,
        };
        let others = [Dialect::Standard, Dialect::Vietnamese, Dialect::RanksFromOne];
        for dialect in others.into_iter().filter(|&other| other != first && self.allows(other)) {
            let progress = |error: &LineError| (error.index, error.cause.closeness());
            match play(dialect) {
                Ok(moves) => return Ok(moves),
                Err(error) if progress(&error) > progress(&best) => best = error,
                Err(_) => {}
            }
        }
        Err(best)
    }

    fn written(&self) -> impl Iterator<Item = Written> {
        self.steps.iter().filter_map(|step| match step {
            Step::Move(written, _) => Some(*written),
            Step::Open | Step::Close => None,
        })
    }

    /// Coordinates count from 1 only where a tenth rank proves it: `a4a5` is likelier a slip.
    fn allows(&self, dialect: Dialect) -> bool {
        let proofs = || {
            self.written().filter_map(|written| match written {
                Written::Coordinates(coordinates) => Some(coordinates.has_tenth_rank()),
                _ => None,
            })
        };
        dialect != Dialect::RanksFromOne || proofs().next().is_none() || proofs().any(|proof| proof)
    }

    /// Refuses moves read as WXF if the whole text is good Vietnamese too: `P2.1` can be both.
    /// `C` is a rare name for a Vietnamese soldier, so `C3.1` stays a cannon's move.
    fn unless_ambiguous(&self, start: &Position, moves: Vec<Move>) -> Result<Vec<Move>, LineError> {
        let clash = self.written().position(|written| {
            matches!(written, Written::Letters { wxf: Some(wxf), .. } if wxf.kind == Kind::Soldier)
        });
        let vietnamese = |_, written, position: &_| Dialect::Vietnamese.resolve(written, position);
        let (Some(clash), Some(Ok(others))) = (clash, clash.map(|_| self.play(start, vietnamese)))
        else {
            return Ok(moves);
        };
        let cause = MoveError::Ambiguous(moves[clash], others[clash]);
        self.play(start, |index, _, _| if index == clash { Err(cause) } else { Ok(moves[index]) })
    }

    /// Plays every line, with `choose` turning the move of each index into a legal one.
    fn play(
        &self,
        start: &Position,
        choose: impl Fn(usize, Written, &Position) -> Result<Move, MoveError>,
    ) -> Result<Vec<Move>, LineError> {
        let mut moves = Vec::with_capacity(self.steps.len());
        let (mut position, mut latest) = (start.clone(), None);
        let mut outer_lines = Vec::new();
        for step in &self.steps {
            match step {
                Step::Move(written, text) => {
                    let mv = choose(moves.len(), *written, &position).map_err(|cause| {
                        LineError::new(moves.len(), &position, &self.texts[text.clone()], cause)
                    })?;
                    latest = Some(position.make(mv));
                    moves.push(mv);
                }
                Step::Open => {
                    outer_lines.push((position.clone(), latest));
                    if let Some(undo) = latest.take() {
                        position.unmake(undo);
                    }
                }
                Step::Close => {
                    if let Some(outer) = outer_lines.pop() {
                        (position, latest) = outer;
                    }
                }
            }
        }
        Ok(moves)
    }
}
