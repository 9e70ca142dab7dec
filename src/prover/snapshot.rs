//! A position in full, for the proofs that are not to rest on hash keys.

use crate::board::{Color, Piece, Position, Square};
use crate::rules::NoCaptureCount;

/// A position with the attacker to move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Snapshot {
    /// For each point, 0 or one more than the index of its piece.
    points: [u8; Square::COUNT],
    /// None where the no-capture limit plays no part.
    pub count: Option<NoCaptureCount>,
}

impl Snapshot {
    pub fn new(position: &Position, count: Option<NoCaptureCount>) -> Self {
        let mut points = [0; Square::COUNT];
        for (square, piece) in position.placement() {
            points[square.index()] = piece.index() as u8 + 1;
        }
        Self { points, count }
    }

    pub fn position(&self, attacker: Color) -> Position {
        let placement = Square::all().zip(self.points).filter_map(|(square, point)| {
            Some((square, Piece::ALL[usize::from(point.checked_sub(1)?)]))
        });
        Position::new(placement, attacker).expect("it was a legal position")
    }
}
