//! What Eval sees in a position, as counts of its terms.
//!
//! The engine sums the counts' weights; the tuner lists the counts. Both run this code.

use super::terms::{
    AGAINST_GUARDS, CANNON_SCREENS, CHARIOT_ROOM, HORSE_MOBILITY, HORSE_ON_PALACE, INVASION,
    LINED_UP, MATERIAL, PLACEMENT, TEMPO,
};
use crate::board::geometry::{cross, domain, path};
use crate::board::{Color, Kind, Piece, Position, Square, SquareSet};
use crate::movegen::attacks;

/// The phase with every strong piece on the board.
pub const OPENING_PHASE: i32 = 16;

/// Takes the counts of the terms.
pub trait Tally {
    /// The weight at `index` counts `count` times for `color`.
    fn add(&mut self, color: Color, index: usize, count: u32);
}

/// From 0 with no strong piece to [`OPENING_PHASE`].
#[inline(always)]
pub fn phase(position: &Position) -> i32 {
    let chariots =
        position.pieces(Color::Red, Kind::Chariot) | position.pieces(Color::Black, Kind::Chariot);
    let strong = position.strong_pieces(Color::Red) | position.strong_pieces(Color::Black);
    (strong.len() + chariots.len()) as i32
}

/// The two weights of a piece that depend on nothing but its square.
pub const fn piece_terms(piece: Piece, square: Square) -> [usize; 2] {
    let (kind, seen) = (piece.kind().index(), square.relative_to(piece.color()));
    let file = if seen.file() > 4 { seen.mirrored().file() } else { seen.file() };
    [MATERIAL.at(0, kind), PLACEMENT.at(kind * Square::RANKS + seen.rank(), file)]
}

/// Counts the terms that only a capture can change, other than [`piece_terms`].
#[inline(always)]
pub fn tally_armies(position: &Position, tally: &mut impl Tally) {
    for us in Color::ALL {
        let ours = |kind: Kind| position.pieces(us, kind).len();
        let guards = pair(position, !us, Kind::Advisor) * 3 + pair(position, !us, Kind::Elephant);
        tally.add(us, AGAINST_GUARDS.at(0, guards), ours(Kind::Horse));
        tally.add(us, AGAINST_GUARDS.at(1, guards), ours(Kind::Chariot));
        tally.add(us, AGAINST_GUARDS.at(2, guards), ours(Kind::Cannon));
        tally.add(us, AGAINST_GUARDS.at(3, guards), ours(Kind::Soldier));
        tally.add(us, CANNON_SCREENS.at(0, pair(position, us, Kind::Advisor)), ours(Kind::Cannon));
    }
}

/// How many a side has of a kind that comes in twos.
#[inline(always)]
fn pair(position: &Position, color: Color, kind: Kind) -> usize {
    position.pieces(color, kind).len() as usize & 3
}

/// Counts the terms that any move can change, other than [`piece_terms`].
#[inline(always)]
pub fn tally_relations(position: &Position, tally: &mut impl Tally) {
    tally.add(position.side_to_move(), TEMPO.at(0, 0), 1);
    tally_side(position, Color::Red, tally);
    tally_side(position, Color::Black, tally);
}

#[inline(always)]
fn tally_side(position: &Position, us: Color, tally: &mut impl Tally) {
    let ours = |kind: Kind| position.pieces(us, kind);
    let (general, abroad) = (position.general(!us), SquareSet::territory(!us));
    let (advisors, palace) = (pair(position, !us, Kind::Advisor), domain(!us, Kind::General));

    for from in ours(Kind::Horse) {
        let targets = attacks::horse(position, from);
        tally.add(us, HORSE_MOBILITY.at(0, (targets - position.army(us)).len() as usize), 1);
        tally.add(us, HORSE_ON_PALACE.at(0, advisors), (targets & palace).len());
    }
    for from in ours(Kind::Chariot) {
        let [across, along] = attacks::room(position, from);
        tally.add(us, CHARIOT_ROOM.at(0, across), 1);
        tally.add(us, CHARIOT_ROOM.at(1, along), 1);
    }

    for from in cross(general) & (ours(Kind::Chariot) | ours(Kind::Cannon)) {
        let between = (path(from, general) & position.occupied()).len() as usize;
        let row =
            2 * position.screens_needed(from) as usize + usize::from(from.file() == general.file());
        tally.add(us, LINED_UP.at(row, between.min(LINED_UP.columns - 1)), 1);
    }
    let invaders = (position.army(us) & abroad).len() + (ours(Kind::Chariot) & abroad).len();
    tally.add(us, INVASION.at(advisors, (invaders as usize).min(INVASION.columns - 1)), 1);
}
