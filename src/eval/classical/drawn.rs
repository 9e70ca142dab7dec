//! Drawn material: much that is ahead cannot win, such as a lone chariot against a full guard.
//!
//! The leader's worth is scaled by a weight for its attackers against the other side's defence.

use crate::board::{Color, Kind, Position, Square, SquareSet};

/// The scale that leaves a worth as it is.
pub const FULL_SCALE: i32 = 64;
/// A row for each force: one attacker (4), two (10), then three with 0, 1 or 2 chariots.
pub const FORCES: usize = 17;
/// A column for each defence: five counts of guards, for no strong piece, a horse or cannon,
/// two of those, or a chariot.
pub const DEFENCES: usize = 20;

/// How a lead is scaled.
#[derive(Clone, Copy, Debug)]
pub enum Scale {
    /// With no attacker, no lead wins.
    Zero,
    /// By the weight in this row and column.
    Weight(usize, usize),
    /// There is material enough.
    Full,
}

/// The pieces of `color` that could help to mate. A soldier on the last rank hardly can.
#[inline(always)]
pub fn attackers(position: &Position, color: Color) -> SquareSet {
    position.strong_pieces(color) | (position.pieces(color, Kind::Soldier) - last_rank(color))
}

#[inline(always)]
pub const fn last_rank(color: Color) -> SquareSet {
    SquareSet::on_rank(if matches!(color, Color::Red) { Square::RANKS - 1 } else { 0 }, !0)
}

/// The scale for a lead of `leader`.
#[inline(always)]
pub fn scale(position: &Position, leader: Color) -> Scale {
    let attackers = attackers(position, leader);
    let count = |color: Color, kind: Kind| position.pieces(color, kind).len() as usize;
    let class = |square: Square| position.occupant(square).kind().index() - Kind::Horse.index();
    let mut classes = attackers.into_iter().map(class);
    let force = match attackers.len() {
        4.. => return Scale::Full,
        3 => 14 + count(leader, Kind::Chariot),
        _ => match (classes.next(), classes.next()) {
            (None, _) => return Scale::Zero,
            (Some(only), None) => only,
            (Some(a), Some(b)) => 4 + a.max(b) * (a.max(b) + 1) / 2 + a.min(b),
        },
    };
    let defenders = match count(!leader, Kind::Chariot) {
        0 => (position.strong_pieces(!leader).len() as usize).min(2),
        _ => 3,
    };
    Scale::Weight(
        force,
        defenders * 5 + count(!leader, Kind::Advisor) + count(!leader, Kind::Elephant),
    )
}
