//! Why a text is not a move.

use crate::board::{Color, Move, Piece, Position, excerpt};
use crate::movegen::IllegalMove;

/// Why a text names no single legal move. The message leaves quoting the text to the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is in no known notation.
    #[error("not a move: expected one like h2e2, C2.5, 炮二平五 or P2-5")]
    Unreadable,
    /// The text is in a notation that clashes with that of the moves around it.
    #[error("its notation clashes with that of the other moves")]
    MixedNotation,
    /// No piece of this kind stands where the text says.
    #[error("there is no such {0}")]
    NoSuchPiece(Piece),
    /// No piece of this kind could make the move, even on an empty board.
    #[error("no {0} can go there")]
    OutOfReach(Piece),
    /// The text names this move, which breaks a rule.
    #[error("{0} is illegal: {1}")]
    Illegal(Move, IllegalMove),
    /// The text fits both of these legal moves.
    #[error("ambiguous: it could be {0} or {1}")]
    Ambiguous(Move, Move),
    /// The text is a move number, but this one is due.
    #[error("the move number should be {0}: a move is missing, doubled or out of order")]
    Misnumbered(u32),
    /// Dots give the next move to Black, who is not to move.
    #[error("the dots stand for Red's move, which is missing")]
    OutOfTurn,
}

impl MoveError {
    /// How close the text came to a legal move. Of several readings, the closest is reported.
    pub(super) fn closeness(self) -> u8 {
        match self {
            Self::Unreadable | Self::MixedNotation | Self::Misnumbered(_) | Self::OutOfTurn => 0,
            Self::NoSuchPiece(_) => 1,
            Self::OutOfReach(_) => 2,
            Self::Illegal(..) => 3,
            Self::Ambiguous(..) => 4,
        }
    }
}

/// The move at which a list of moves goes wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{side}'s move {number}, `{text}`: {cause}")]
#[non_exhaustive]
pub struct LineError {
    /// How many moves were read before it.
    pub index: usize,
    /// Its move number, counted on from that of the start position.
    pub number: u32,
    /// Whose turn it was.
    pub side: Color,
    /// The start of its text, safe to print.
    pub text: String,
    /// What is wrong with it.
    pub cause: MoveError,
}

impl LineError {
    /// The fault of the move `text`, which was to be played in `position`.
    pub(crate) fn new(index: usize, position: &Position, text: &str, cause: MoveError) -> Self {
        let (number, side) = (position.move_number(), position.side_to_move());
        Self { index, number, side, text: excerpt(text), cause }
    }
}

/// The text is not the name of a [`Notation`](super::Notation).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a notation: expected iccs, wxf, chinese, traditional or vietnamese")]
pub struct UnknownNotation(pub(super) String);
