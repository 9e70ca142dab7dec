//! A move of the game beside its best rival, and how far their difference can be trusted.

use super::standing::expectation;
use super::{Flaw, Mark, Prospect};
use crate::board::{Move, Position};

/// The error to expect in a loss after a first look, and how much of it each further look leaves.
const FIRST_ERROR: f64 = 0.022;
const ERROR_LEFT: f64 = 0.85;
/// How much it matters to be on the right side of each mark's limit. Players look at their mistakes.
const STAKES: [(Mark, f64); 3] =
    [(Mark::Inaccuracy, 0.2), (Mark::Mistake, 1.0), (Mark::Blunder, 0.2)];

pub(super) struct Comparison {
    position: Position,
    played: Prospect,
    /// None if there is no other move.
    rival: Option<Prospect>,
    /// How often it has been searched, each time deeper.
    pub looks: usize,
    /// The mover's winning chances after the move, and after the rival.
    chances: [f64; 2],
}

impl Comparison {
    pub fn new(position: Position, played: Prospect, rival: Option<Prospect>) -> Self {
        let mut comparison = Self { position, played, rival, looks: 1, chances: [0.0; 2] };
        comparison.weigh();
        comparison
    }

    pub fn mv(&self) -> Move {
        self.played.line[0]
    }

    pub fn played(&self) -> &Prospect {
        &self.played
    }

    pub fn best(&self) -> &Prospect {
        self.rival.as_ref().filter(|rival| rival.score > self.played.score).unwrap_or(&self.played)
    }

    /// Takes the result of a deeper look. A mate is a proof, which stands even if that look missed it.
    pub fn revise(&mut self, found: [Option<Prospect>; 2]) {
        for (own, found) in [Some(&mut self.played), self.rival.as_mut()].into_iter().zip(found) {
            if let Some((own, found)) = own.zip(found) {
                let earlier = std::mem::replace(own, found);
                own.learn_mate(earlier);
            }
        }
        self.looks += 1;
        self.weigh();
    }

    /// Takes over a mate that begins with the best play of the next position.
    pub fn learn_from_next(&mut self, best: &Prospect) {
        if best.score.mate().is_some() {
            self.played.learn_mate(best.before(self.mv()));
            self.weigh();
        }
    }

    /// Takes over a mate that was found after the opponent's last move.
    pub fn learn_from_last(&mut self, last_played: &Prospect) {
        let Some(moves) = last_played.score.mate() else { return };
        let (known, mv) = (last_played.after(), self.mv());
        for own in [Some(&mut self.played), self.rival.as_mut()].into_iter().flatten() {
            if known.line.first().is_some_and(|&first| (first == mv) == (own.line[0] == mv)) {
                own.learn_mate(known.clone());
            } else if moves > 0 {
                // No defence lasts longer than the best.
                own.learn_mate(Prospect::new(known.score, own.line[..1].to_vec()));
            }
        }
        self.weigh();
    }

    fn weigh(&mut self) {
        let chances = |it: &Prospect| expectation(it.score, &self.position);
        self.chances = [chances(&self.played), self.rival.as_ref().map_or(0.0, chances)];
    }

    /// Negative if the move is better than its rival.
    fn gap(&self) -> f64 {
        self.chances[1] - self.chances[0]
    }

    /// Whether it would be faulted on the strength of a first look.
    pub fn is_unconfirmed(&self) -> bool {
        let flaw = || Flaw::of_scores(self.played.score, self.best().score);
        self.looks == 1
            && (Mark::for_loss(self.gap()).is_some() || flaw().is_some_and(Flaw::is_short_mate))
    }

    /// How likely a deeper look is to change the mark, given other guesses at the gap.
    fn doubt(&self, guesses: [f64; 2]) -> f64 {
        let (gap, further_looks) = (self.gap(), self.looks as i32 - 1);
        // The deeper its own look, the less its neighbours have to tell it.
        let guesses = guesses.map(|guess| gap + (guess - gap) * 0.5_f64.powi(further_looks));
        let [low, high] = [f64::min, f64::max].map(|pick| guesses.into_iter().fold(gap, pick));
        let error = FIRST_ERROR * ERROR_LEFT.powi(further_looks);
        let doubt_of = |(mark, stake): (Mark, f64)| {
            let limit = mark.least_loss();
            stake * (-(limit - limit.clamp(low, high)).abs() / error).exp()
        };
        if self.rival.is_some() { STAKES.into_iter().map(doubt_of).sum() } else { 0.0 }
    }
}

/// The doubt about each move, from the last to the first. `at_end` is the chances of the side to
/// move after them all.
///
/// A move is suspect if the game then went worse than the later moves' losses explain, or if the
/// position promised more than any of its moves keeps.
pub(super) fn doubts(all: &[Comparison], at_end: f64) -> impl Iterator<Item = (usize, f64)> {
    let mut in_hindsight = at_end;
    all.iter().enumerate().rev().map(move |(ply, it)| {
        let ([played, rival], outcome) = (it.chances, 1.0 - in_hindsight);
        in_hindsight = played.max(rival).midpoint(outcome + it.gap().max(0.0));
        let promised =
            ply.checked_sub(1).map_or(played.max(rival), |last| 1.0 - all[last].chances[0]);
        (ply, it.doubt([rival - outcome, it.gap() + promised - played.max(rival)]))
    })
}
