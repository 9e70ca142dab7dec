//! How the pieces bear on each other: mobility, threats, pins and danger to the generals.
//!
//! One hidden layer would need far more games to work these out from the squares alone.

use arrayvec::ArrayVec;
use bytemuck::must_cast;
use wide::i16x16;

use super::inputs::{
    self, BLOCKER, CANNON_ROOM, CHARIOT_ROOM, CHECKS, HORSE_ROOM, Input, LINED_UP, LOOSE, PALACE,
    Relation, SIEGE, THREAT, VACANT,
};
use super::rays::{RAYS, rays};
use crate::board::geometry::{cross, horse_ring, path};
use crate::board::{Color, Kind, Position, Square, SquareSet};
use crate::eval::attack_map::{AttackMap, Pair, both, general_steps};
use crate::movegen::attacks;

/// A side's relations that seldom change: 2 of its horses' room, 4 of the palace and 2 of its army.
const SIDE_SLOTS: usize = 8;
const SLOTS: usize = RAYS + 2 * SIDE_SLOTS;

/// The relations that a move seldom changes. Each has a fixed slot, which holds [`VACANT`] when it
/// is not there, so that only the slots that differ from an earlier position's need to be summed.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Slots(pub [Input; SLOTS]);

impl Slots {
    pub const VACANT: Self = Self([VACANT; _]);

    /// The same on the reflected board, but with each in its old slot.
    pub fn mirrored(&self) -> Self {
        Self(self.0.map(|input| inputs::MIRRORED[usize::from(input)]))
    }

    /// A bit for each slot that differs.
    #[inline(always)]
    pub fn changes(&self, other: &Self) -> u64 {
        let (ours, theirs): ([i16x16; 4], [i16x16; 4]) = (must_cast(self.0), must_cast(other.0));
        let mut same = 0;
        for index in 0..ours.len() {
            same |= u64::from(ours[index].simd_eq(theirs[index]).to_bitmask()) << (16 * index);
        }
        !same
    }
}

/// A side has at most 4 of its sliders' room, 30 of threats, 5 lines and 8 blockers.
type Found = ArrayVec<Input, 94>;

/// Every relation that holds in a position.
pub struct Relations {
    /// All vacant for a basic network, which has no weights for a vacant slot.
    pub(super) slots: Slots,
    pub(super) others: Found,
}

impl Default for Relations {
    #[inline(always)]
    fn default() -> Self {
        Self { slots: Slots::VACANT, others: Found::new() }
    }
}

impl Relations {
    /// Those of `position`, for a basic or an extended network.
    #[cfg(any(test, feature = "lab"))]
    #[inline(always)]
    pub fn of(position: &Position, is_extended: bool) -> impl Iterator<Item = Input> + use<> {
        let mut found = Self::default();
        found.find(position, is_extended);
        found.slots.0.into_iter().filter(|&input| input != VACANT).chain(found.others)
    }

    /// Fills in a default value, which is too large to be returned cheaply.
    #[inline(always)]
    pub(super) fn find(&mut self, position: &Position, is_extended: bool) {
        let Self { slots: Slots(slots), others } = self;
        let (for_rays, for_sides) = slots.split_first_chunk_mut().expect("there is room");
        if is_extended {
            rays(position, for_rays);
        }
        let (for_sides, _) = for_sides.as_chunks_mut();
        let red = &AttackMap::of(position, Color::Red);
        let black = &AttackMap::of(position, Color::Black);
        Side { position, us: Color::Red, ours: red, theirs: black, is_extended }
            .describe(&mut for_sides[0], others);
        Side { position, us: Color::Black, ours: black, theirs: red, is_extended }
            .describe(&mut for_sides[1], others);
        if !is_extended {
            let inputs = slots[RAYS..].iter_mut().map(|slot| std::mem::replace(slot, VACANT));
            others.extend(inputs.filter(|&input| input != VACANT));
        }
    }
}

struct Side<'a> {
    position: &'a Position,
    us: Color,
    ours: &'a AttackMap,
    theirs: &'a AttackMap,
    is_extended: bool,
}

impl Side<'_> {
    #[inline(always)]
    fn describe(&self, slots: &mut [Input; SIDE_SLOTS], found: &mut Found) {
        let safe = !(self.position.army(self.us) | self.theirs.all);
        let Self { ours, .. } = self;
        self.room(Kind::Horse, ours.horses, HORSE_ROOM, safe, |nth, input| slots[nth] = input);
        self.room(Kind::Chariot, ours.chariots, CHARIOT_ROOM, safe, |_, input| found.push(input));
        slots[2..6].copy_from_slice(&self.palace(safe));
        self.threats(found);
        self.lines(found);
        if self.is_extended {
            let empty = safe - self.position.occupied();
            self.room(Kind::Cannon, ours.cannon_moves, CANNON_ROOM, empty, |_, it| found.push(it));
            slots[6..].copy_from_slice(&self.army());
        }
    }

    #[inline(always)]
    fn room(
        &self,
        kind: Kind,
        moves: Pair,
        table: Relation,
        safe: SquareSet,
        mut note: impl FnMut(usize, Input),
    ) {
        for (nth, square) in self.position.list().pair(self.us, kind).into_iter().enumerate() {
            let Some(square) = square else { continue };
            let is_across = usize::from(square.territory() != self.us);
            note(nth, table.at(self.us, is_across, (moves[nth] & safe).len() as usize));
        }
    }

    #[inline(always)]
    fn army(&self) -> [Input; 2] {
        let &Self { position, us, ours, .. } = self;
        let (mut strength, mut at_home, mut across) = (0, 0, 0);
        for kind in [Kind::Horse, Kind::Chariot, Kind::Cannon] {
            let pieces = position.pieces(us, kind);
            let is_loose = |side: Color| (pieces - ours.all).intersects(SquareSet::territory(side));
            strength = 3 * strength + pieces.len() as usize;
            at_home = 2 * at_home + usize::from(is_loose(us));
            across = 2 * across + usize::from(is_loose(!us));
        }
        let guards = |kind: Kind| position.pieces(!us, kind).len() as usize;
        let siege = SIEGE.at(us, strength, 3 * guards(Kind::Advisor) + guards(Kind::Elephant));
        [LOOSE.at(us, at_home, across), siege]
    }

    #[inline(always)]
    fn palace(&self, safe: SquareSet) -> [Input; 4] {
        let &Self { position, us, ours, .. } = self;
        let general = position.general(!us);
        let can_check = |moves: SquareSet, posts| usize::from((moves & safe).intersects(posts));
        let mut checks = can_check(both(ours.horses), horse_ring(general));
        let (cannons, chariots) = (both(ours.cannon_moves), both(ours.chariots));
        // Most of the time no safe square is in line with the general.
        if ((cannons | chariots) & safe).intersects(cross(general)) {
            checks |= can_check(cannons, attacks::cannon_posts(position, general)) << 1
                | can_check(chariots, attacks::chariot(position, general)) << 2;
        }
        let steps = general_steps(position, !us) - position.army(!us) - ours.all;
        let attacked = |depth: usize| {
            let rank = if us == Color::Red { Square::RANKS - 1 - depth } else { depth };
            PALACE.at(us, depth, ours.all.files_on(rank) >> 3 & 7)
        };
        [CHECKS.at(us, checks, steps.len().min(3) as usize), attacked(0), attacked(1), attacked(2)]
    }

    #[inline(always)]
    fn threats(&self, found: &mut Found) {
        let &Self { position, us, ours, theirs, is_extended } = self;
        // These are attacked all the time, to little effect.
        let guarded_soldiers = position.pieces(!us, Kind::Soldier) & theirs.all;
        let victims = position.army(!us) - position.pieces(!us, Kind::General) - guarded_soldiers;
        let by_horse = ours.small | both(ours.horses);
        let by_cannon = ours.up_to_cannons();
        for victim in victims & ours.all {
            let misses = |reach: SquareSet| usize::from(!reach.contains(victim));
            let class = misses(ours.small) + misses(by_horse) + misses(by_cannon);
            let (piece, is_defended) = (position.occupant(victim), theirs.all.contains(victim));
            found.push(THREAT.at(us, piece.index() / 2 - 1, 2 * class + usize::from(is_defended)));
            if is_extended {
                found.push(inputs::victim(piece, victim, is_defended));
            }
        }
    }

    #[inline(always)]
    fn lines(&self, found: &mut Found) {
        let &Self { position, us, .. } = self;
        let (general, ours) = (position.general(!us), |kind: Kind| position.pieces(us, kind));
        for from in
            cross(general) & (ours(Kind::General) | ours(Kind::Chariot) | ours(Kind::Cannon))
        {
            let between = path(from, general) & position.occupied();
            let screens = position.screens_needed(from);
            let class = usize::from(from != position.general(us)) + screens as usize;
            let row = 2 * class + usize::from(from.file() == general.file());
            found.push(LINED_UP.at(us, row, between.len().min(3) as usize));
            if between.len() == screens + 1 {
                for blocker in between {
                    let piece = position.occupant(blocker).index() ^ us.index();
                    found.push(BLOCKER.at(us, row, piece));
                }
            }
        }
    }
}
