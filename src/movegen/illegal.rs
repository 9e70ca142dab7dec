//! Why a move is not legal, in a player's words.

use super::{Gen, attacks};
use crate::board::geometry::aims;
use crate::board::{Color, Kind, Move, Piece, Square};

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The origin is empty.
    #[error("there is no piece on {0}")]
    NoPiece(Square),
    /// The piece belongs to the side that is waiting; this is the side to move.
    #[error("it is {0}'s turn")]
    WrongTurn(Color),
    /// No piece of this kind moves between the two squares.
    #[error("the {0} does not move that way")]
    WrongShape(Kind),
    /// An elephant would leave its own half of the board.
    #[error("an elephant cannot cross the river")]
    CrossesRiver,
    /// A general or an advisor would step out of the palace.
    #[error("the {0} cannot leave the palace")]
    LeavesPalace(Kind),
    /// A soldier would step sideways in its own half of the board.
    #[error("a soldier can move sideways only after crossing the river")]
    EarlySideStep,
    /// The target holds one of the mover's own pieces.
    #[error("{0} holds a piece of the same side")]
    OwnPiece(Square),
    /// Something stands on the horse's leg.
    #[error("the horse's leg is blocked")]
    BlockedLeg,
    /// Something stands on the elephant's eye.
    #[error("the elephant's eye is blocked")]
    BlockedEye,
    /// A chariot, or a cannon that captures nothing, would pass over a piece.
    #[error("a piece is in the way")]
    BlockedLine,
    /// A cannon would capture over no piece, or over several.
    #[error("a cannon captures over exactly one piece")]
    WrongScreen,
    /// Nothing would stand between the generals.
    #[error("the generals would face")]
    GeneralsWouldFace,
    /// The mover's general would be attacked.
    #[error("the general would be in check")]
    GeneralInCheck,
}

impl Gen<'_> {
    /// [`Gen::is_legal`], with the reason for a refusal.
    ///
    /// # Errors
    /// If the move is not legal.
    pub fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        if self.is_legal(mv) { Ok(()) } else { Err(self.fault(mv)) }
    }

    fn fault(&self, mv: Move) -> IllegalMove {
        let position = self.position;
        let us = position.side_to_move();
        let Some(piece) = position.piece_at(mv.from) else { return IllegalMove::NoPiece(mv.from) };
        if piece.color() != us {
            return IllegalMove::WrongTurn(us);
        }
        if !aims(piece, mv.from).contains(mv.to) {
            return off_limits(piece, mv);
        }
        if position.army(us).contains(mv.to) {
            return IllegalMove::OwnPiece(mv.to);
        }
        if !attacks::targets(position, piece, mv.from).contains(mv.to) {
            return match piece.kind() {
                Kind::Horse => IllegalMove::BlockedLeg,
                Kind::Elephant => IllegalMove::BlockedEye,
                Kind::Cannon if position.piece_at(mv.to).is_some() => IllegalMove::WrongScreen,
                _ => IllegalMove::BlockedLine,
            };
        }
        let after = position.after(&[mv]);
        if after.checkers(us).contains(after.general(!us)) {
            IllegalMove::GeneralsWouldFace
        } else {
            IllegalMove::GeneralInCheck
        }
    }
}

/// Why `piece` could not make `mv` even on an empty board.
fn off_limits(piece: Piece, Move { from, to }: Move) -> IllegalMove {
    match (piece.kind(), from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank())) {
        (Kind::Elephant, 2, 2) => IllegalMove::CrossesRiver,
        (kind @ Kind::Advisor, 1, 1)
        | (kind @ Kind::General, 1, 0)
        | (kind @ Kind::General, 0, 1) => IllegalMove::LeavesPalace(kind),
        (Kind::Soldier, 1, 0) => IllegalMove::EarlySideStep,
        (kind, ..) => IllegalMove::WrongShape(kind),
    }
}
