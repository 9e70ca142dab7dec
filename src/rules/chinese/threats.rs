//! What a side would win if it could move again.

use super::exchange::{Help, Terms};
use super::material::{Reading, worth};
use super::trial::Trial;
use crate::board::{Kind, Move, Square, SquareSet};

/// One way to win material.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threat {
    pub first: Move,
    pub victim: Square,
    pub gain: i32,
    pub is_joint: bool,
}

impl Trial {
    /// Takes out of play each capture whose victim could as well take first (兑, 献).
    pub fn set_offers_aside(&mut self) {
        let mut offers = Vec::new();
        for capture in self.captures() {
            let acceptance = Move::new(capture.to, capture.from);
            let is_mutual = self.after_pass(|trial| trial.captures().contains(&acceptance));
            if is_mutual {
                let loose = self.hanging() | self.after_pass(Self::hanging);
                let terms = Terms { reading: Reading::Greatest, ..whole(loose) };
                if self.after_pass(|trial| trial.exchange(acceptance, terms)).value >= 0 {
                    offers.push(capture);
                }
            }
        }
        self.offers = offers;
        self.mates.clear();
    }

    /// Every threat of the attacker's: by a capture first, and then by a check first.
    pub fn threats(&mut self) -> Vec<Threat> {
        let (ours, theirs) = (self.hanging(), self.after_pass(Self::winnable));
        let (mut threats, mut claimed) = (Vec::new(), SquareSet::EMPTY);
        for first in self.captures() {
            if worth(&self.position, first.to) > 0 {
                threats.extend(self.threat(first, whole(ours | theirs), &mut claimed));
            }
        }
        let mut moves = self.moves(SquareSet::ALL);
        moves.retain(|mv| worth(&self.position, mv.to) == 0);
        let terms = Terms { checks: [2, 0], ..whole(claimed | theirs) };
        for first in self.checks_among(moves) {
            threats.extend(self.threat(first, terms, &mut claimed));
        }
        threats
    }

    /// The threat that starts with `first`. Its victim is `claimed` even if it may be attacked freely.
    fn threat(&mut self, first: Move, terms: Terms, claimed: &mut SquareSet) -> Option<Threat> {
        let (victim, gain) = self.win(first, terms)?;
        *claimed |= SquareSet::single(victim);
        let uncovers_check = self.after(first, |trial| {
            !(trial.position.checkers(!trial.attacker) - SquareSet::single(first.to)).is_empty()
        });
        let is_exempt =
            matches!(self.position.occupant(first.from).kind(), Kind::General | Kind::Soldier);
        let mut wins_with = |help: Help| self.win(first, Terms { help, ..terms }).is_some();
        let is_joint = if is_exempt && wins_with(Help::GeneralAndSoldiers) {
            uncovers_check.then_some(true)?
        } else if victim == first.to {
            !wins_with(Help::NoBacker)
        } else {
            // One piece checks, so that another can move twice.
            uncovers_check
        };
        Some(Threat { first, victim, gain, is_joint })
    }

    /// The piece that `first` wins, and the gain.
    fn win(&mut self, first: Move, terms: Terms) -> Option<(Square, i32)> {
        let gain = self.exchange(first, terms);
        let local = Terms { help: terms.help, ..Terms::LOCAL };
        let is_direct =
            worth(&self.position, first.to) > 0 && self.exchange(first, local).value > 0;
        if gain.value > 0 {
            let victim = if is_direct { Some(first.to) } else { gain.victim };
            return victim.map(|victim| (victim, gain.value));
        }
        // A capturer that leaves another piece to be taken still chases, unless it loses by it.
        let greatest = Terms { reading: Reading::Greatest, ..terms };
        (is_direct && self.exchange(first, greatest).value >= 0).then_some((first.to, 0))
    }

    /// The pieces that the side to move wins by captures on their own squares.
    fn hanging(&mut self) -> SquareSet {
        let captures = self.captures().into_iter();
        captures.filter(|&mv| self.exchange(mv, Terms::LOCAL).value > 0).map(|mv| mv.to).collect()
    }

    /// Those, and the pieces that it wins by checks.
    fn winnable(&mut self) -> SquareSet {
        let mut loose = self.hanging();
        let moves = self.moves(SquareSet::ALL);
        for first in self.checks_among(moves) {
            let terms = Terms { checks: [1, 0], sees_mates: false, ..whole(loose) };
            let gain = self.exchange(first, terms);
            loose |= gain.victim.filter(|_| gain.value > 0).into_iter().collect();
        }
        loose
    }
}

fn whole(loose: SquareSet) -> Terms {
    Terms { is_local: false, checks: [0, 2], loose, sees_mates: true, ..Terms::LOCAL }
}
