//! Moves and attacks in a frame, each as the set of the lead's squares for which it holds.

use crate::board::geometry::{HORSE_LEAPS, STRAIGHT, aims, path};
use crate::board::{Color, Kind, Piece, Square, SquareSet};
use crate::endgame::diagram::Diagram;
use crate::endgame::ending::ATTACKERS;

/// Each square moved by a step, unless that leaves the board.
#[inline(always)]
fn moved(set: SquareSet, (files, ranks): (isize, isize)) -> SquareSet {
    const fn file(file: usize) -> SquareSet {
        SquareSet::on_file(file, !0)
    }
    let wrapped = match files {
        -2 => const { file(7).union(file(8)) },
        -1 => const { file(8) },
        1 => const { file(0) },
        2 => const { file(0).union(file(1)) },
        _ => SquareSet::EMPTY,
    };
    set.shifted(files + ranks * Square::FILES as isize) - wrapped
}

/// A Kogge-Stone fill from `starts` over `empty`, with the squares that stop it.
#[inline(always)]
fn rays(mut starts: SquareSet, empty: SquareSet, step: (isize, isize)) -> SquareSet {
    let mut open = empty & moved(SquareSet::ALL, step);
    let shift = step.0 + step.1 * Square::FILES as isize;
    for doubling in 0..if step.0 == 0 { 4 } else { 3 } {
        starts |= open & starts.shifted(shift << doubling);
        open &= open.shifted(shift << doubling);
    }
    moved(starts, step)
}

/// All that `each` gives for the steps, with every step a constant.
macro_rules! union {
    ($steps:ident[$($index:literal)*], $each:expr) => { $(($each)($steps[$index]))|* };
}

/// The squares from which the lead, which is Red's, moves to one of `targets`.
#[inline(always)]
pub fn lead_origins(lead: Kind, targets: SquareSet, occupied: SquareSet) -> SquareSet {
    let empty = !occupied;
    empty
        & match lead {
            _ if targets.is_empty() => SquareSet::EMPTY,
            Kind::Horse => union!(HORSE_LEAPS[0 1 2 3 4 5 6 7], |(files, ranks): (isize, isize)| {
                moved(targets, (files, ranks)) & moved(empty, (files / 2, ranks / 2))
            }),
            Kind::Soldier => {
                let crossed = targets & SquareSet::territory(Color::Black);
                moved(targets, (0, -1)) | moved(crossed, (-1, 0)) | moved(crossed, (1, 0))
            }
            _ => union!(STRAIGHT[0 1 2 3], |step| rays(targets, empty, step)),
        }
}

/// The squares from which the lead captures on one of `targets`.
#[inline(always)]
pub fn lead_attacks(lead: Kind, targets: SquareSet, occupied: SquareSet) -> SquareSet {
    let empty = !occupied;
    let over_screen = |step| rays(rays(targets, empty, step) & occupied, empty, step);
    match lead {
        Kind::Cannon => empty & union!(STRAIGHT[0 1 2 3], over_screen),
        _ => lead_origins(lead, targets, occupied),
    }
}

/// Where the lead lets another piece capture on a square that it aims at: off its path, or on it
/// as a cannon's screen.
#[inline(always)]
pub fn hits(kind: Kind, from: Square, to: Square, occupied: SquareSet) -> SquareSet {
    let path = path(from, to);
    match ((path & occupied).len(), kind == Kind::Cannon) {
        (0, false) | (1, true) => !path,
        (0, true) => path,
        _ => SquareSet::EMPTY,
    }
}

/// Where the lead leaves the general of `color` attacked by some other piece.
///
/// No path holds the general's own square, so that one answers for a board without the lead.
#[inline(always)]
pub fn exposed(diagram: &Diagram, color: Color) -> SquareSet {
    let general = |color: Color| diagram.squares(Piece::new(color, Kind::General)).first();
    let (Some(own), Some(other)) = (general(color), general(!color)) else { return SquareSet::ALL };
    let mut exposed = SquareSet::EMPTY;
    if own.file() == other.file() {
        exposed = hits(Kind::General, other, own, diagram.occupied);
    }
    for kind in ATTACKERS {
        let piece = Piece::new(!color, kind);
        for from in diagram.squares(piece) {
            if aims(piece, from).contains(own) {
                exposed |= hits(kind, from, own, diagram.occupied);
            }
        }
    }
    exposed
}

/// Where the lead stands when the general of `color` is in check.
#[inline(always)]
pub fn checked(diagram: &Diagram, lead: Kind, color: Color) -> SquareSet {
    let direct = match color {
        Color::Red => SquareSet::EMPTY,
        Color::Black => lead_attacks(lead, diagram.squares(Piece::BlackGeneral), diagram.occupied),
    };
    direct | exposed(diagram, color)
}

/// Where the lead stands when a piece of `color` that can chase attacks one that can be chased.
/// That is so after every chase, and after many a move that is none.
pub fn harassed(diagram: &Diagram, lead: Kind, color: Color) -> SquareSet {
    let can_chase = |kind: Kind| !matches!(kind, Kind::General | Kind::Soldier);
    let chaseable = |piece: Piece| match piece.kind() {
        Kind::General => SquareSet::EMPTY,
        Kind::Soldier => SquareSet::territory(!piece.color()),
        _ => SquareSet::ALL,
    };
    let pieces = |color: Color| Kind::ALL.map(|kind| Piece::new(color, kind)).into_iter();
    let victims = pieces(!color).map(|piece| diagram.squares(piece) & chaseable(piece));
    let victims = victims.fold(SquareSet::EMPTY, SquareSet::union);
    let (mut harassed, lead_squares) = match color {
        Color::Red if can_chase(lead) => {
            (lead_attacks(lead, victims, diagram.occupied), SquareSet::EMPTY)
        }
        Color::Red => (SquareSet::EMPTY, SquareSet::EMPTY),
        Color::Black => {
            (SquareSet::EMPTY, chaseable(Piece::new(Color::Red, lead)) - diagram.occupied)
        }
    };
    for piece in pieces(color).filter(|piece| can_chase(piece.kind())) {
        for from in diagram.squares(piece) {
            for to in aims(piece, from) & (victims | lead_squares) {
                let wanted =
                    if victims.contains(to) { SquareSet::ALL } else { SquareSet::single(to) };
                harassed |= wanted & hits(piece.kind(), from, to, diagram.occupied);
            }
        }
    }
    harassed
}
