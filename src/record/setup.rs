//! The list of 32 squares by which XQF and `DhtmlXQ` give a start position.

use crate::board::{Color, Move, Piece, Position, SetupError, Square};

const PIECES: &str = "RNBAKABNRCCPPPPPrnbakabnrccppppp";

/// The length of the list.
pub(super) const PIECE_COUNT: usize = PIECES.len();

/// Each piece of the list that is on the board.
pub(super) fn placement(squares: impl Iterator<Item = Option<Square>>) -> Vec<(Square, Piece)> {
    let pieces = PIECES.chars().map(Piece::from_letter);
    squares.zip(pieces).filter_map(|(square, piece)| square.zip(piece)).collect()
}

/// Files seldom say who starts, or say it wrongly, so the piece of the first move decides. With no
/// move it is the `likely` side, unless only the other can be to move.
pub(super) fn start_position(
    placement: &[(Square, Piece)],
    first_move: Option<Move>,
    likely: Color,
) -> Result<Position, SetupError> {
    let with_turn = |side| Position::new(placement.iter().copied(), side);
    match placement.iter().find(|(square, _)| first_move.is_some_and(|mv| mv.from == *square)) {
        Some((_, piece)) => with_turn(piece.color()),
        None => with_turn(likely).or_else(|_| with_turn(!likely)),
    }
}
