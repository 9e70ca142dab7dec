//! Where quiet moves are likely to give check, worked out once a node for ordering them.

use crate::board::geometry::{horse_ring, path, soldier_origins};
use crate::board::{Kind, Position, Square, SquareSet};
use crate::movegen::attacks;

/// It misses no check, but takes some other moves for checks.
pub(super) struct Checks {
    by_kind: [SquareSet; Kind::ALL.len()],
    /// Pieces that uncover a check by leaving.
    uncovering: SquareSet,
}

impl Checks {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        let general = position.general(!us);
        let (mut uncovering, mut screening) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for aimer in position.general_aimers(us, general) - position.pieces(us, Kind::General) {
            let way = path(aimer, general);
            let blockers = way & position.occupied();
            if blockers.is_empty() {
                screening |= way;
            } else if blockers.len() == position.screens_needed(aimer) + 1 {
                uncovering |= blockers;
            }
        }
        let mut by_kind = [screening; _];
        by_kind[Kind::Horse.index()] |= horse_ring(general);
        by_kind[Kind::Chariot.index()] |= attacks::chariot(position, general);
        by_kind[Kind::Cannon.index()] |= attacks::cannon_posts(position, general);
        by_kind[Kind::Soldier.index()] |= soldier_origins(us, general);
        Self { by_kind, uncovering }
    }

    /// The targets for the piece on `from`.
    #[inline(always)]
    pub fn targets(&self, kind: Kind, from: Square) -> SquareSet {
        if self.uncovering.contains(from) { SquareSet::ALL } else { self.by_kind[kind.index()] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_play;

    #[test]
    fn finds_the_quiet_checks_and_fewer_other_moves() {
        let (mut true_checks, mut others) = (0, 0);
        random_play(51, 40, |game| {
            let (position, checks) = (game.position(), Checks::of(game.position()));
            for mv in game.legal_moves().into_iter().filter(|mv| position.piece_at(mv.to).is_none())
            {
                let kind = position.occupant(mv.from).kind();
                let is_found = checks.targets(kind, mv.from).contains(mv.to);
                if game.generator().gives_check(mv) {
                    assert!(is_found, "{position} {mv}");
                    true_checks += 1;
                } else {
                    others += usize::from(is_found);
                }
            }
        });
        assert!(others < true_checks, "{others} of {true_checks}");
    }
}
