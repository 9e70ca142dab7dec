//! Indexing: where each position of an ending stands in its table.
//!
//! A *frame* is a placement of every piece but the lead piece, and has a row of entries, one for
//! each square of the lead. Its index is a mixed-radix number with a digit for each [`Group`].

use std::array;

use arrayvec::ArrayVec;

use super::Ending;
use super::ending::ATTACKERS;
use crate::board::geometry::domain;
use crate::board::{Color, Kind, Piece, Position, Square, SquareSet};

/// For each side, one of its general and guards, and one for each kind of attacker.
pub(super) const MOST_GROUPS: usize = 2 + 2 * ATTACKERS.len();

pub(super) struct Layout {
    pub ending: Ending,
    pub lead: Piece,
    /// From the lowest digit up. Red's guards matter least, so neighbouring rows are alike.
    pub groups: Vec<Group>,
    pub strides: Vec<usize>,
    /// The group that keeps only one of each pair of mirror images.
    pub halved: usize,
    pub frames: usize,
}

fn members(ending: Ending) -> impl Iterator<Item = Members> {
    let homes =
        Color::ALL.map(|color| (color, &[Kind::General, Kind::Advisor, Kind::Elephant][..]));
    let attackers =
        Color::ALL.into_iter().flat_map(|color| ATTACKERS.chunks(1).map(move |it| (color, it)));
    let group = move |(color, kinds): (Color, &[Kind])| -> Members {
        let pieces = kinds.iter().map(|&kind| Piece::new(color, kind));
        let counts = pieces.map(|it| (it, ending.count(it) - u32::from(it == ending.lead())));
        counts.filter(|&(_, count)| count > 0).collect()
    };
    homes.into_iter().chain(attackers).map(group).filter(|members| !members.is_empty())
}

/// About how many frames an ending has, found at once for any.
pub(super) fn estimated_frames(ending: Ending) -> f64 {
    let placements = |members: Members| match members[0] {
        (piece, _) if piece.kind() == Kind::General => {
            // The general stands on an advisor's point in five cases of nine, and so on.
            let free = |&(piece, count): &(Piece, u32)| match piece.kind() {
                Kind::Advisor => 1.0 - f64::from(count) / 9.0,
                Kind::Elephant => 1.0 - f64::from(count) / 63.0,
                _ => 1.0,
            } * binomial(reach(piece).len(), count) as f64;
            members.iter().map(free).product()
        }
        (piece, count) => binomial(reach(piece).len(), count) as f64,
    };
    members(ending).map(placements).product::<f64>() * 0.55
}

impl Layout {
    pub fn new(ending: Ending) -> Self {
        let lead = ending.lead();
        let mut groups: Vec<Group> = members(ending).map(Group::new).collect();
        // Which of its twins is the lead depends on the mirror, so they cannot decide that.
        let candidates = (0..groups.len()).filter(|&at| groups[at].members[0].0 != lead);
        let share = |&at: &usize| 1000 * groups[at].half() / groups[at].kept;
        let halved = candidates.min_by_key(share).expect("there are generals");
        let group = groups.remove(halved).halve();
        groups.insert(halved, group);

        let (mut strides, mut frames) = (Vec::new(), 1);
        for group in &groups {
            strides.push(frames);
            frames *= group.kept;
        }
        Self { ending, lead, groups, strides, halved, frames }
    }

    /// Whether there is more than one of the lead's kind. The lead is then the last of them.
    pub fn has_twins(&self) -> bool {
        self.ending.count(self.lead) > 1
    }

    /// The frame of a diagram that lacks the lead, and whether it is that of its mirror image.
    #[inline(always)]
    pub fn frame_of(&self, diagram: &Diagram) -> (usize, bool) {
        let halved = &self.groups[self.halved];
        let own = halved.index_in(diagram);
        let (mut frame, is_image) = (0, own >= halved.kept);
        for (at, (group, stride)) in self.groups.iter().zip(&self.strides).enumerate() {
            let index = if at == self.halved { own } else { group.index_in(diagram) };
            frame += stride * if is_image { group.images[index] as usize } else { index };
        }
        (frame, is_image)
    }

    /// The frame of a whole diagram, and its square in the row.
    #[inline(always)]
    pub fn locate(&self, mut diagram: Diagram) -> (usize, Square) {
        let halved = &self.groups[self.halved];
        let is_image = self.has_twins() && halved.index_in(&diagram) >= halved.kept;
        let leads = diagram.squares(self.lead);
        let last = |set: SquareSet| set.into_iter().last().expect("the lead is there");
        let lead = if is_image { last(mirrored(leads)).mirrored() } else { last(leads) };
        diagram.take(self.lead, lead);
        let (frame, is_image) = self.frame_of(&diagram);
        (frame, if is_image { lead.mirrored() } else { lead })
    }

    /// The legal positions of a frame, with either side to move.
    pub fn positions(&self, frame: usize) -> impl Iterator<Item = Position> {
        let (diagram, room) = self.diagram(frame);
        let both = move |lead| Color::ALL.map(|side| self.position(&diagram, lead, side));
        room.into_iter().flat_map(both).flatten()
    }

    /// A random legal position, with either side to move.
    #[cfg(any(test, feature = "lab"))]
    pub fn random_position(&self, rng: &mut impl rand::Rng) -> Position {
        use rand::prelude::*;
        let draw = || {
            let (diagram, room) = self.diagram(rng.random_range(0..self.frames));
            let (lead, side) = (room.into_iter().choose(rng)?, *Color::ALL.choose(rng)?);
            self.position(&diagram, lead, side)
        };
        std::iter::repeat_with(draw).flatten().next().expect("the draws have no end")
    }

    /// The position of a frame's diagram with the lead on a square, if that is legal.
    pub fn position(&self, diagram: &Diagram, lead: Square, side: Color) -> Option<Position> {
        Position::new(diagram.placement().chain([(lead, self.lead)]), side).ok()
    }

    /// Whether a frame stands for its mirror image too, which then has no index of its own.
    pub fn stands_for_image(&self, frame: usize) -> bool {
        let images = &self.groups[self.halved].images;
        self.digits(frame).nth(self.halved).is_some_and(|digit| images[digit] as usize != digit)
    }

    /// The digit of each group.
    #[inline(always)]
    pub fn digits(&self, frame: usize) -> impl Iterator<Item = usize> {
        let mut rest = frame as u32;
        self.groups.iter().map(move |group| {
            let digit = rest % group.kept as u32;
            rest /= group.kept as u32;
            digit as usize
        })
    }

    /// The pieces of a frame, and the squares that are left for the lead. There are none if two
    /// pieces share a square.
    #[inline(always)]
    pub fn diagram(&self, frame: usize) -> (Diagram, SquareSet) {
        let mut diagram = Diagram::default();
        for (group, digit) in self.groups.iter().zip(self.digits(frame)) {
            for (&(piece, _), squares) in group.members.iter().zip(group.placements[digit]) {
                if diagram.occupied.intersects(squares) {
                    return (diagram, SquareSet::EMPTY);
                }
                diagram.put(piece, squares);
            }
        }
        let room = reach(self.lead) - diagram.occupied;
        (diagram, room)
    }
}

const MOST_KINDS: usize = 3;
const MOST_ALIKE: usize = 5;

/// The squares of each kind of a group.
pub(super) type Placement = [SquareSet; MOST_KINDS];

/// Each kind of a group, and how many there are of it.
pub(super) type Members = ArrayVec<(Piece, u32), MOST_KINDS>;

/// Identical pieces on the points that they can reach, in the combinatorial number system.
/// It holds what the lowest piece on a square adds to the number, then the second lowest, and so on.
type Alike = [[u32; Square::COUNT]; MOST_ALIKE];

/// A numbering of the placements of one side's general and guards, or its attackers of one kind.
pub(super) struct Group {
    pub members: Members,
    alike: Vec<Alike>,
    /// Those in which no two pieces share a square.
    pub placements: Vec<Placement>,
    /// The index of each of them, by its number among all.
    indices: Vec<u32>,
    /// The index of each one's mirror image.
    pub images: Vec<u32>,
    /// A table holds the first so many. The others are mirror images of these.
    pub kept: usize,
}

pub(super) fn binomial(things: u32, chosen: u32) -> u64 {
    (0..chosen).fold(1, |ways, it| ways * u64::from(things.saturating_sub(it)) / u64::from(it + 1))
}

pub(super) fn reach(piece: Piece) -> SquareSet {
    domain(piece.color(), piece.kind())
}

/// Every set of `count` of `squares`.
fn subsets(squares: SquareSet, count: u32) -> Vec<SquareSet> {
    if count == 0 {
        return vec![SquareSet::EMPTY];
    }
    let (mut below, mut sets) = (SquareSet::EMPTY, Vec::new());
    for highest in squares.into_iter().map(SquareSet::single) {
        sets.extend(subsets(below, count - 1).into_iter().map(|rest| rest | highest));
        below |= highest;
    }
    sets
}

pub(super) fn occupied(placement: &Placement) -> SquareSet {
    placement[0] | placement[1] | placement[2]
}

impl Group {
    pub fn new(members: Members) -> Self {
        let (mut alike, mut placements, mut numbers) = (Vec::new(), vec![Placement::default()], 1);
        for (place, &(piece, count)) in members.iter().enumerate().rev() {
            let mut terms = [[0; Square::COUNT]; MOST_ALIKE];
            for (point, square) in (0..).zip(reach(piece)) {
                for nth in 0..count {
                    terms[nth as usize][square.index()] =
                        (numbers * binomial(point, nth + 1)) as u32;
                }
            }
            alike.insert(0, terms);
            numbers *= binomial(reach(piece).len(), count);
            let with = |set: SquareSet| {
                let free = placements.iter().filter(move |it| !occupied(it).intersects(set));
                free.map(move |it| array::from_fn(|at| if at == place { set } else { it[at] }))
            };
            placements = subsets(reach(piece), count).into_iter().flat_map(with).collect();
        }
        let (indices, kept) = (vec![0; numbers as usize], placements.len());
        Self { members, alike, placements, indices, images: Vec::new(), kept }.indexed()
    }

    /// How many would be kept by [`Group::halve`].
    pub fn half(&self) -> usize {
        (0..).zip(&self.images).filter(|&(index, &image)| index <= image).count()
    }

    /// Keeps one of each pair of mirror images.
    pub fn halve(mut self) -> Self {
        let mut order: Vec<usize> = (0..self.placements.len()).collect();
        order.sort_by_key(|&index| index > self.images[index] as usize);
        self.kept = self.half();
        self.placements = order.into_iter().map(|index| self.placements[index]).collect();
        self.indexed()
    }

    fn indexed(mut self) -> Self {
        for index in 0..self.placements.len() {
            let number = self.number(|place| self.placements[index][place]);
            self.indices[number] = index as u32;
        }
        let images = self.placements.iter().map(|it| self.index(&it.map(mirrored)) as u32);
        self.images = images.collect();
        self
    }

    pub fn index(&self, placement: &Placement) -> usize {
        self.indices[self.number(|place| placement[place])] as usize
    }

    /// The index of its pieces in `diagram`.
    #[inline(always)]
    pub fn index_in(&self, diagram: &Diagram) -> usize {
        self.indices[self.number(|place| diagram.squares(self.members[place].0))] as usize
    }

    #[inline(always)]
    fn number(&self, squares: impl Fn(usize) -> SquareSet) -> usize {
        let mut number = 0;
        for (place, alike) in self.alike.iter().enumerate() {
            for (terms, square) in alike.iter().zip(squares(place)) {
                number += terms[square.index()];
            }
        }
        number as usize
    }
}

/// Pieces on a board, which need not be a legal position and may lack the lead piece.
#[derive(Clone, Default)]
pub(super) struct Diagram {
    sets: [SquareSet; Piece::COUNT],
    pub occupied: SquareSet,
}

impl Diagram {
    pub fn of(position: &Position) -> Self {
        let sets = Piece::ALL.map(|piece| position.pieces(piece.color(), piece.kind()));
        Self { sets, occupied: position.occupied() }
    }

    #[inline(always)]
    pub fn squares(&self, piece: Piece) -> SquareSet {
        self.sets[piece.index()]
    }

    fn placement(&self) -> impl Iterator<Item = (Square, Piece)> {
        let pieces = Piece::ALL.into_iter();
        pieces.flat_map(|piece| self.squares(piece).into_iter().map(move |square| (square, piece)))
    }

    #[inline(always)]
    pub fn put(&mut self, piece: Piece, squares: SquareSet) {
        self.sets[piece.index()] |= squares;
        self.occupied |= squares;
    }

    #[inline(always)]
    pub fn take(&mut self, piece: Piece, square: Square) {
        self.sets[piece.index()] ^= SquareSet::single(square);
        self.occupied ^= SquareSet::single(square);
    }

    /// The reflection across the river, with the colours swapped.
    pub fn flipped(&self) -> Self {
        let flip = |set: SquareSet| set.into_iter().map(Square::flipped).collect();
        let sets = array::from_fn(|index| {
            let piece = Piece::ALL[index];
            flip(self.squares(Piece::new(!piece.color(), piece.kind())))
        });
        Self { sets, occupied: flip(self.occupied) }
    }
}

/// The files whose bits are set, with the a-file lowest.
pub(super) const fn whole_files(mask: u16) -> SquareSet {
    SquareSet::grid(mask, !0)
}

/// The reflection left to right.
#[inline(always)]
pub(super) fn mirrored(set: SquareSet) -> SquareSet {
    #[inline(always)]
    fn swap(set: SquareSet, left: SquareSet, step: isize) -> SquareSet {
        (set & left).shifted(step) | set.shifted(-step) & left
    }
    let wings = swap(set, const { whole_files(0b0_0000_1111) }, 5);
    let pairs = swap(wings, const { whole_files(0b0_0110_0011) }, 2);
    swap(pairs, const { whole_files(0b0_1010_0101) }, 1)
        | set & const { whole_files(0b0_0001_0000) }
}
