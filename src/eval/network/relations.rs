//! How the pieces bear on each other: mobility, threats, pins and danger to the generals.
//!
//! One hidden layer would need far more games to work these out from the squares alone.

use arrayvec::ArrayVec;

use super::inputs::{BLOCKER, CHARIOT_ROOM, CHECKS, HORSE_ROOM, Input, LINED_UP, PALACE, THREAT};
use crate::board::geometry::{cross, horse_ring, path};
use crate::board::{Color, Kind, Position, Square, SquareSet};
use crate::eval::reach::{Reach, both, general_steps};
use crate::movegen::attacks;

/// A side has at most 4 of room, 4 of the palace, 15 threats, 5 lines and 8 blockers.
type Found = ArrayVec<Input, 72>;

/// Every relation that holds in `position`.
#[inline(always)]
pub fn relations(position: &Position) -> Found {
    let (red, black) = (Reach::of(position, Color::Red), Reach::of(position, Color::Black));
    let mut found = Found::new();
    Side { position, us: Color::Red, ours: &red, theirs: &black }.describe(&mut found);
    Side { position, us: Color::Black, ours: &black, theirs: &red }.describe(&mut found);
    found
}

struct Side<'a> {
    position: &'a Position,
    us: Color,
    ours: &'a Reach,
    theirs: &'a Reach,
}

impl Side<'_> {
    #[inline(always)]
    fn describe(&self, found: &mut Found) {
        let safe = !(self.position.army(self.us) | self.theirs.all);
        self.room(safe, found);
        self.palace(safe, found);
        self.threats(found);
        self.lines(found);
    }

    #[inline(always)]
    fn room(&self, safe: SquareSet, found: &mut Found) {
        let &Self { position, us, ours, .. } = self;
        for (kind, reach, relation) in
            [(Kind::Horse, ours.horses, HORSE_ROOM), (Kind::Chariot, ours.chariots, CHARIOT_ROOM)]
        {
            let mut squares = position.pieces(us, kind).into_iter();
            for reach in reach {
                let Some(square) = squares.next() else { break };
                let is_across = usize::from(square.territory() != us);
                found.push(relation.at(us, is_across, (reach & safe).len() as usize));
            }
        }
    }

    #[inline(always)]
    fn palace(&self, safe: SquareSet, found: &mut Found) {
        let &Self { position, us, ours, .. } = self;
        let general = position.general(!us);
        let can_check = |moves: SquareSet, posts| usize::from((moves & safe).intersects(posts));
        let mut checks = can_check(both(ours.horses), horse_ring(general));
        // Most of the time no safe square is in line with the general.
        if ((ours.cannon_moves | both(ours.chariots)) & safe).intersects(cross(general)) {
            checks |= can_check(ours.cannon_moves, attacks::cannon_posts(position, general)) << 1
                | can_check(both(ours.chariots), attacks::chariot(position, general)) << 2;
        }
        let steps = general_steps(position, !us) - position.army(!us) - ours.all;
        found.push(CHECKS.at(us, checks, steps.len().min(3) as usize));
        for depth in 0..3 {
            let rank = if us == Color::Red { Square::RANKS - 1 - depth } else { depth };
            found.push(PALACE.at(us, depth, ours.all.files_on(rank) >> 3 & 7));
        }
    }

    #[inline(always)]
    fn threats(&self, found: &mut Found) {
        let &Self { position, us, ours, theirs } = self;
        // These are attacked all the time, to little effect.
        let guarded_soldiers = position.pieces(!us, Kind::Soldier) & theirs.all;
        let victims = position.army(!us) - position.pieces(!us, Kind::General) - guarded_soldiers;
        let by_horse = ours.small | both(ours.horses);
        let by_cannon = ours.up_to_cannons();
        for victim in victims & ours.all {
            let misses = |reach: SquareSet| usize::from(!reach.contains(victim));
            let class = misses(ours.small) + misses(by_horse) + misses(by_cannon);
            let kind = position.occupant(victim).index() / 2;
            found.push(THREAT.at(us, kind - 1, 2 * class + 1 - misses(theirs.all)));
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
