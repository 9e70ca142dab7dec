//! `Eval`: what a position is worth without searching it.

use crate::board::Position;

/// The worth of `position` to the side to move, a horse being about 400.
pub fn evaluate(position: &Position) -> i32 {
    let worth = |piece: crate::board::Piece| {
        let value = [0, 180, 180, 400, 900, 420, 90][piece.kind().index()];
        if piece.color() == position.side_to_move() { value } else { -value }
    };
    position.placement().map(|(_, piece)| worth(piece)).sum()
}
