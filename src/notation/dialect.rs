//! The ways to take spellings that mean different things to different people.

use super::MoveError;
use super::squares::Fits;
use super::token::Written;
use crate::board::Position;

/// One way to take the spellings that clash.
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
    pub(super) const ALL: [Self; 3] = [Self::Standard, Self::Vietnamese, Self::RanksFromOne];

    /// The legal moves that a text may mean, of which there is at least one.
    pub(super) fn fits(self, written: Written, position: &Position) -> Result<Fits, MoveError> {
        let first_rank = usize::from(self == Self::RanksFromOne);
        match written {
            Written::Words(words) => words.fits(position),
            Written::Letters { wxf, vietnamese } => {
                let letters = if self == Self::Vietnamese { vietnamese } else { wxf };
                letters.ok_or(MoveError::MixedNotation)?.fits(position)
            }
            Written::Coordinates(coordinates) => coordinates.fits(position, first_rank),
            // A phone capitalises the first letter of `h2e2`.
            Written::San(san, twin) => match (san.fits(position, first_rank), twin) {
                (Err(MoveError::NoSuchPiece(_) | MoveError::OutOfReach(_)), Some(twin))
                    if first_rank == 0 =>
                {
                    twin.fits(position, first_rank)
                }
                (reading, _) => reading,
            },
            Written::Unreadable => Err(MoveError::Unreadable),
        }
    }

    /// Whether a move is in letters that mean something in this dialect.
    pub(super) fn has_letters(self, written: Written) -> bool {
        let Written::Letters { wxf, vietnamese } = written else { return false };
        if self == Self::Vietnamese { vietnamese.is_some() } else { wxf.is_some() }
    }
}
