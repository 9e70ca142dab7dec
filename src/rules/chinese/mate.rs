//! Mates by an unbroken run of checks (连将杀).

use arrayvec::ArrayVec;

use super::trial::Trial;
use crate::board::{Move, SquareSet};
use crate::movegen::MAX_MOVES;

/// The longest run that is looked for.
const MOST_CHECKS: u8 = 12;
const MATES: u8 = u8::MAX;

impl Trial {
    /// Whether the side to move mates by checks, as far as `nodes` moves can tell.
    pub fn can_mate(&mut self, nodes: u32) -> bool {
        self.mating_check(nodes, |_| true).is_some()
    }

    /// The first check of the shortest mate, among the checks that are `wanted`.
    pub fn mating_check(&mut self, nodes: u32, wanted: impl Fn(Move) -> bool) -> Option<Move> {
        let (mut checks, limit) = (self.checks(), self.nodes + nodes);
        checks.retain(|(_, mv)| wanted(*mv));
        for length in 1..=MOST_CHECKS {
            for &(_, mv) in &checks {
                if self.after(mv, |trial| trial.is_mated(length - 1, limit))? {
                    return Some(mv);
                }
            }
            checks.retain(|(_, mv)| self.after(*mv, |trial| !trial.has_escaped()));
        }
        None
    }

    /// Whether some answer to check is known to end the run, however long it may be.
    fn has_escaped(&self) -> bool {
        self.mates.get(&self.key()) == Some(&MOST_CHECKS)
    }

    /// Whether every answer to check is mated within `more` checks. None if the nodes ran out.
    fn is_mated(&mut self, more: u8, limit: u32) -> Option<bool> {
        let answers = self.moves(SquareSet::ALL);
        if more == 0 {
            return Some(answers.is_empty());
        }
        // To take something is the likeliest way out.
        let occupied = self.position.occupied();
        let (captures, others): (ArrayVec<_, MAX_MOVES>, ArrayVec<_, MAX_MOVES>) =
            answers.into_iter().partition(|mv| occupied.contains(mv.to));
        for mv in captures.into_iter().chain(others) {
            let (mates, has_escaped) =
                self.after(mv, |trial| Some((trial.mates(more, limit)?, trial.has_escaped())))?;
            if has_escaped {
                self.mates.insert(self.key(), MOST_CHECKS);
            }
            if !mates {
                return Some(false);
            }
        }
        Some(true)
    }

    fn mates(&mut self, length: u8, limit: u32) -> Option<bool> {
        let key = self.key();
        match self.mates.get(&key) {
            Some(&known) if known >= length => return Some(known == MATES),
            _ if self.nodes >= limit => return None,
            _ => {}
        }
        let mut known = MOST_CHECKS;
        for (_, mv) in self.checks() {
            let (is_mated, has_escaped) = self.after(mv, |trial| {
                Some((trial.is_mated(length - 1, limit)?, trial.has_escaped()))
            })?;
            if is_mated {
                known = MATES;
                break;
            } else if !has_escaped {
                known = length;
            }
        }
        self.mates.insert(key, known);
        Some(known == MATES)
    }

    /// The checks that may yet mate, each with its number of answers, the fewest first.
    fn checks(&mut self) -> ArrayVec<(usize, Move), MAX_MOVES> {
        let (moves, mut checks) = (self.moves(SquareSet::ALL), ArrayVec::new());
        for mv in self.checks_among(moves) {
            self.after(mv, |trial| {
                if !trial.has_escaped() {
                    checks.push((trial.moves(SquareSet::ALL).len(), mv));
                }
            });
        }
        checks.sort_unstable();
        checks
    }
}
