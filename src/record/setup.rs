//! The list of 32 squares by which XQF, `CCBridge` and `DhtmlXQ` give a start position.

use crate::board::{Color, FenError, Move, Piece, Position, SetupError, Square};

const PIECES: &str = "RNBAKABNRCCPPPPPrnbakabnrccppppp";

/// The length of the list.
pub(super) const PIECE_COUNT: usize = PIECES.len();

/// Each piece of the list that is on the board.
pub(super) fn placement(squares: impl Iterator<Item = Option<Square>>) -> Vec<(Square, Piece)> {
    let pieces = PIECES.chars().map(Piece::from_letter);
    squares.zip(pieces).filter_map(|(square, piece)| square.zip(piece)).collect()
}

/// The list for a position. Alike pieces take their places in the order of `key`.
pub(super) fn squares(
    position: &Position,
    key: impl Fn(Color, Square) -> usize,
) -> Vec<Option<Square>> {
    let mut unlisted: Vec<_> = position.placement().collect();
    unlisted.sort_by_key(|&(square, piece)| key(piece.color(), square));
    let mut take = |letter| {
        let at = unlisted.iter().position(|(_, piece)| piece.letter() == letter)?;
        Some(unlisted.remove(at).0)
    };
    PIECES.chars().map(&mut take).collect()
}

/// A point as `CCBridge` and `DhtmlXQ` give it, with rows counted from Black's side.
pub(super) fn point(file: usize, row: usize) -> Option<Square> {
    Square::new(file, row).map(Square::flipped)
}

/// The same position, later in a game.
pub(super) fn with_counters(
    position: &Position,
    quiet_plies: u32,
    move_number: u32,
) -> Result<Position, FenError> {
    let fen = position.to_string();
    let (board_and_side, _) = fen.split_once(" - ").unwrap_or_default();
    format!("{board_and_side} {quiet_plies} {move_number}").parse()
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
