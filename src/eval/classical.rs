//! What Eval sees in a position, as counts of its terms.
//!
//! The engine sums the counts' weights; the tuner lists the counts. Both run this code.

use super::terms::{
    AGAINST_GUARDS, CANNON_SCREENS, INVASION, LINED_UP, LOOSE_VICTIM, MATERIAL, MOBILITY,
    PALACE_PRESSURE, PLACEMENT, SAFE_CHECK, TEMPO, THREAT,
};
use crate::board::geometry::{aims, cross, horse_ring, path};
use crate::board::{Color, Kind, Piece, Position, Square, SquareSet};
use crate::movegen::attacks;

/// The phase with every strong piece on the board.
pub const OPENING_PHASE: i32 = 16;

const STRONG_KINDS: [Kind; 3] = [Kind::Horse, Kind::Chariot, Kind::Cannon];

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

/// Counts everything but [`piece_terms`].
#[inline(always)]
pub fn tally_relations(position: &Position, tally: &mut impl Tally) {
    tally.add(position.side_to_move(), TEMPO.at(0, 0), 1);
    let red = Reach::tally(position, Color::Red, tally);
    let black = Reach::tally(position, Color::Black, tally);
    tally_attack(position, Color::Red, &red, black.all, tally);
    tally_attack(position, Color::Black, &black, red.all, tally);
}

/// The squares that one side attacks or guards.
struct Reach {
    all: SquareSet,
    /// By horses, chariots and cannons.
    by_kind: [SquareSet; 3],
    palace_attacks: u32,
}

impl Reach {
    /// Works it out, counting mobility and threats on the way.
    #[inline(always)]
    fn tally(position: &Position, us: Color, tally: &mut impl Tally) -> Self {
        let soldiers = attacks::of_soldiers(us, position.pieces(us, Kind::Soldier));
        let palace = palace(!us);
        let mut reach = Self {
            all: soldiers | aims(Piece::new(us, Kind::General), position.general(us)),
            by_kind: [SquareSet::EMPTY; 3],
            palace_attacks: (soldiers & palace).len(),
        };
        for from in position.pieces(us, Kind::Advisor) & SquareSet::territory(us) {
            reach.all |= aims(Piece::new(us, Kind::Advisor), from);
        }
        for from in position.pieces(us, Kind::Elephant) & SquareSet::territory(us) {
            reach.all |= attacks::elephant(position, from);
        }
        reach.tally_kind::<0>(position, us, tally);
        reach.tally_kind::<1>(position, us, tally);
        reach.tally_kind::<2>(position, us, tally);
        reach
    }

    #[inline(always)]
    fn tally_kind<const ROW: usize>(
        &mut self,
        position: &Position,
        us: Color,
        tally: &mut impl Tally,
    ) {
        let kind = STRONG_KINDS[ROW];
        for from in position.pieces(us, kind) {
            let targets = attacks::targets(position, Piece::new(us, kind), from);
            let moves = (targets - position.army(us)).len() as usize;
            tally.add(us, MOBILITY.at(ROW, if kind == Kind::Horse { moves } else { moves / 2 }), 1);
            // A cannon hits only what stands behind a screen.
            let hits = if kind == Kind::Cannon { targets & position.occupied() } else { targets };
            self.by_kind[ROW] |= hits;
            self.palace_attacks += (hits & palace(!us)).len();
        }
        self.all |= self.by_kind[ROW];
        for victim in self.by_kind[ROW] & position.army(!us) {
            tally.add(us, THREAT.at(ROW, position.occupant(victim).kind().index()), 1);
        }
    }
}

#[inline(always)]
fn palace(color: Color) -> SquareSet {
    const fn ranks_from(first: usize) -> SquareSet {
        const FILES: u16 = 0b11_1000;
        SquareSet::on_rank(first, FILES)
            .union(SquareSet::on_rank(first + 1, FILES))
            .union(SquareSet::on_rank(first + 2, FILES))
    }
    match color {
        Color::Red => const { ranks_from(0) },
        Color::Black => const { ranks_from(7) },
    }
}

/// Counts what `us` has against the enemy's general, guards and loose pieces.
#[inline(always)]
fn tally_attack(
    position: &Position,
    us: Color,
    reach: &Reach,
    guarded: SquareSet,
    tally: &mut impl Tally,
) {
    let ours = |kind: Kind| position.pieces(us, kind);
    let (general, abroad) = (position.general(!us), SquareSet::territory(!us));
    let advisors = (position.pieces(!us, Kind::Advisor) & abroad).len() as usize;
    let guards = advisors * 3 + (position.pieces(!us, Kind::Elephant) & abroad).len() as usize;

    let loose = (position.strong_pieces(!us) & reach.all) - guarded;
    tally.add(us, LOOSE_VICTIM.at(0, usize::from(us == position.side_to_move())), loose.len());

    for from in cross(general) & (ours(Kind::Chariot) | ours(Kind::Cannon)) {
        let between = (path(from, general) & position.occupied()).len() as usize;
        let row =
            position.screens_needed(from) as usize * 2 + usize::from(from.file() == general.file());
        tally.add(us, LINED_UP.at(row, between.min(LINED_UP.columns - 1)), 1);
    }

    let safe = !(guarded | position.army(us));
    let horse_checks = (horse_ring(general) & safe).intersects(reach.by_kind[0]);
    let chariot_checks = (attacks::chariot(position, general) & safe).intersects(reach.by_kind[1]);
    tally.add(us, SAFE_CHECK.at(0, advisors), horse_checks.into());
    tally.add(us, SAFE_CHECK.at(1, advisors), chariot_checks.into());

    let pressure = (reach.palace_attacks as usize).min(PALACE_PRESSURE.columns - 1);
    tally.add(us, PALACE_PRESSURE.at(advisors, pressure), 1);
    let invaders = (position.army(us) & abroad).len() + (ours(Kind::Chariot) & abroad).len();
    tally.add(us, INVASION.at(advisors, (invaders as usize).min(INVASION.columns - 1)), 1);

    for (row, kind) in
        [Kind::Horse, Kind::Chariot, Kind::Cannon, Kind::Soldier].into_iter().enumerate()
    {
        tally.add(us, AGAINST_GUARDS.at(row, guards), ours(kind).len());
    }
    tally.add(
        us,
        CANNON_SCREENS.at(0, (ours(Kind::Advisor) - abroad).len() as usize),
        ours(Kind::Cannon).len(),
    );
}
