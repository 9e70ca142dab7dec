//! What pieces are worth to a referee (子力价值).

use crate::board::{Color, Kind, Position, Square};

const HORSE: i32 = 10;
/// Guards and soldiers never add up to a horse in any exchange that is played.
const GUARD: i32 = 3;
const LEAST_SOLDIER: i32 = 1;

/// The worth of the piece on `square`, taking a crossed soldier at its least.
pub(super) fn worth(position: &Position, square: Square) -> i32 {
    position.piece_at(square).map_or(0, |piece| match piece.kind() {
        Kind::Chariot => 2 * HORSE,
        Kind::Horse | Kind::Cannon => HORSE,
        Kind::Advisor | Kind::Elephant => GUARD,
        Kind::Soldier if square.territory() != piece.color() => LEAST_SOLDIER,
        Kind::Soldier | Kind::General => 0,
    })
}

/// A crossed soldier has no fixed worth: it is level with anything up to a horse. So a balance has
/// a least and a greatest reading, and only the least can show a gain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Least,
    Greatest,
}

/// What one side has taken, less what it has lost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Balance {
    pieces: i32,
    soldiers: i32,
}

impl Balance {
    /// The balance of `side` once the piece on `square` is taken.
    pub fn without(mut self, position: &Position, square: Square, side: Color) -> Self {
        let sign = if position.army(side).contains(square) { -1 } else { 1 };
        match worth(position, square) {
            LEAST_SOLDIER => self.soldiers += sign,
            worth => self.pieces += sign * worth,
        }
        self
    }

    pub fn read(self, reading: Reading) -> i32 {
        let is_dear = (self.soldiers < 0) == (reading == Reading::Least);
        self.pieces + self.soldiers * if is_dear { HORSE } else { LEAST_SOLDIER }
    }
}
