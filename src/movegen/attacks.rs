//! Where each piece can go on the real board, by table look-up. Checks and pins are not seen here.

use crate::board::geometry::{ELEPHANT_LEAPS, HORSE_LEAPS, Step, aims, reach, table};
use crate::board::{Color, Kind, Piece, Position, Square, SquareSet};

/// What a slider sees both ways along one rank or file, as masks of that line.
#[derive(Clone, Copy)]
struct Sight {
    /// The empty squares up to the first piece.
    empty: u16,
    /// Those and the first piece.
    chariot: u16,
    /// The second piece.
    over_screen: u16,
}

const LINE_STATES: usize = 1 << Square::RANKS;

/// By place in the line and its occupancy. A rank is read as a file with its tenth square cut off.
static SIGHTS: [[Sight; LINE_STATES]; Square::RANKS] =
    table!(|place| table!(|occupied| sight(place, occupied as u16); LINE_STATES); Square::RANKS);

/// By square and by which of the four straight neighbours are occupied.
static HORSE: [[SquareSet; 16]; Square::COUNT] = table!(|from| table!(
    |legs| leaps(Piece::RedHorse, Square::at(from), &HORSE_LEAPS, legs); 16
); Square::COUNT);

/// By square and by which of the four diagonal neighbours are occupied.
static ELEPHANT: [[SquareSet; 16]; Square::COUNT] = table!(|from| table!(|eyes| {
    let from = Square::at(from);
    leaps(Piece::new(from.territory(), Kind::Elephant), from, &ELEPHANT_LEAPS, eyes)
}; 16); Square::COUNT);

const fn sight(place: usize, occupied: u16) -> Sight {
    const fn lowest(bits: u16) -> u16 {
        bits & bits.wrapping_neg()
    }
    const fn highest(bits: u16) -> u16 {
        if bits == 0 { 0 } else { 1 << bits.ilog2() }
    }
    let (below, above) = ((1 << place) - 1, (LINE_STATES - (2 << place)) as u16);
    let (down, up) = (highest(occupied & below), lowest(occupied & above));
    let chariot = below & !down.saturating_sub(1) | above & (up << 1).wrapping_sub(1);
    let beyond = occupied & !chariot;
    let over_screen = highest(beyond & below) | lowest(beyond & above);
    Sight { empty: chariot & !occupied, chariot, over_screen }
}

/// `steps` fall into four equal groups, each shut by one bit of `blocked`.
const fn leaps(piece: Piece, from: Square, steps: &[Step], blocked: usize) -> SquareSet {
    let (mut targets, mut rest, mut group) = (SquareSet::EMPTY, steps, 0);
    while let Some((steps, others)) = rest.split_at_checked(steps.len() / 4) {
        if blocked >> group & 1 == 0 {
            targets = targets.union(reach(piece, from, steps));
        }
        (rest, group) = (others, group + 1);
    }
    targets
}

/// The bits of `line` on either side of `place`, as bits 0 and 2.
#[inline(always)]
fn neighbours(line: u16, place: usize) -> usize {
    ((line as usize) << 1 >> place) & 0b101
}

/// The part of a slider's sight that `pick` chooses, along its rank and its file.
#[inline(always)]
fn along_lines(position: &Position, from: Square, pick: impl Fn(&Sight) -> u16) -> SquareSet {
    let (file, rank) = (from.file(), from.rank());
    let across = &SIGHTS[file][position.rank_masks(from)[1] as usize % LINE_STATES];
    let along = &SIGHTS[rank][position.file_mask(from) as usize % LINE_STATES];
    SquareSet::on_rank(rank, pick(across)) | SquareSet::on_file(file, pick(along))
}

/// The empty squares that a chariot or cannon can slide to.
#[inline(always)]
pub(crate) fn slides(position: &Position, from: Square) -> SquareSet {
    along_lines(position, from, |sight| sight.empty)
}

#[inline(always)]
pub(crate) fn chariot(position: &Position, from: Square) -> SquareSet {
    along_lines(position, from, |sight| sight.chariot)
}

#[inline(always)]
pub(crate) fn cannon(position: &Position, from: Square) -> SquareSet {
    along_lines(position, from, |sight| sight.empty | sight.over_screen)
}

#[inline(always)]
pub(crate) fn horse(position: &Position, from: Square) -> SquareSet {
    let legs = neighbours(position.rank_masks(from)[1], from.file())
        | neighbours(position.file_mask(from), from.rank()) << 1;
    HORSE[from.index()][legs]
}

#[inline(always)]
pub(crate) fn elephant(position: &Position, from: Square) -> SquareSet {
    let [behind, _, ahead] = position.rank_masks(from);
    ELEPHANT[from.index()][neighbours(behind, from.file()) | neighbours(ahead, from.file()) << 1]
}

/// Each way that `soldiers` of `color` can step, in indices, with the squares that it takes them to.
#[inline(always)]
pub(super) fn soldier_steps(color: Color, soldiers: SquareSet) -> [(isize, SquareSet); 3] {
    const A_FILE: SquareSet = SquareSet::on_file(0, !0);
    const I_FILE: SquareSet = SquareSet::on_file(Square::FILES - 1, !0);
    let (forward, home) = (if color == Color::Red { 9 } else { -9 }, SquareSet::territory(color));
    let crossed = soldiers - home;
    [
        (forward, soldiers.shifted(forward)),
        (-1, (crossed - A_FILE).shifted(-1) - home),
        (1, (crossed - I_FILE).shifted(1) - home),
    ]
}

#[inline(always)]
pub(crate) fn of_soldiers(color: Color, soldiers: SquareSet) -> SquareSet {
    let [(_, ahead), (_, left), (_, right)] = soldier_steps(color, soldiers);
    ahead | left | right
}

/// The empty squares that `piece` could move to from `from`, and the pieces of both sides it hits.
#[inline(always)]
pub(crate) fn targets(position: &Position, piece: Piece, from: Square) -> SquareSet {
    match piece.kind() {
        Kind::Chariot => chariot(position, from),
        Kind::Cannon => cannon(position, from),
        Kind::Horse => horse(position, from),
        Kind::Elephant => elephant(position, from),
        Kind::General | Kind::Advisor | Kind::Soldier => aims(piece, from),
    }
}
