//! Numbering the placements of a few pieces: one side's general and guards, or its attackers of one kind.

use std::array;

use arrayvec::ArrayVec;

use super::diagram::{Diagram, mirrored};
use crate::board::geometry::domain;
use crate::board::{Piece, Square, SquareSet};

const MOST_KINDS: usize = 3;
const MOST_ALIKE: usize = 5;

/// The squares of each kind of a group.
pub(super) type Placement = [SquareSet; MOST_KINDS];

/// Each kind of a group, and how many there are of it.
pub(super) type Members = ArrayVec<(Piece, u32), MOST_KINDS>;

/// Identical pieces on the points that they can reach, in the combinatorial number system.
struct Alike {
    /// What the lowest piece on a square adds to the number, then the second lowest, and so on.
    terms: [[u32; Square::COUNT]; MOST_ALIKE],
}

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
            alike.insert(0, Alike { terms });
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
            for (terms, square) in alike.terms.iter().zip(squares(place)) {
                number += terms[square.index()];
            }
        }
        number as usize
    }
}
