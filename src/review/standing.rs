//! A score as players read it: as winning chances, and from Red's side.

use std::fmt;

use super::finding::for_last_mover;
use crate::board::{Color, Position};
use crate::eval::Chances;
use crate::search::Score;

pub(super) const WINS_BY_RULE: &str = "wins by the repetition rule";

/// A score, and the side to move that it speaks for.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// For `side`.
    pub score: Score,
    /// The side to move.
    pub side: Color,
    /// The share of the point that it can expect, a draw being half.
    expected: f64,
}

impl Standing {
    /// What `score` means for the side to move in `position`.
    pub fn new(score: Score, position: &Position) -> Self {
        Self { score, side: position.side_to_move(), expected: expectation(score, position) }
    }

    /// The winning chances of either side, from 0 to 1.
    pub fn chances(self, side: Color) -> f64 {
        if side == self.side { self.expected } else { 1.0 - self.expected }
    }

    /// The score of the move that led here, as a search would give it to the mover.
    pub fn for_last_mover(self) -> Score {
        for_last_mover(self.score)
    }

    /// The side that can make the other lose by perpetual check or chase.
    pub fn rule_winner(self) -> Option<Color> {
        let winner = self.score.is_rule_win().then_some(self.side);
        winner.or(self.score.is_rule_loss().then_some(!self.side))
    }

    /// As it displays, but with a win by the repetition rule in words.
    pub fn describe(self) -> String {
        self.rule_winner().map_or_else(|| self.to_string(), |side| format!("{side} {WINS_BY_RULE}"))
    }
}

/// The winning chances of the side to move.
pub(super) fn expectation(score: Score, position: &Position) -> f64 {
    let chances = Chances::in_hasty_play(score.worth(), position);
    f64::from(2 * chances.win + chances.draw) / 2000.0
}

impl fmt::Display for Standing {
    /// From Red's side: `+31`, `-M4` if Black mates in four, or the result once a side has no move.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign: i64 = if self.side == Color::Red { 1 } else { -1 };
        let red_wins = self.chances(Color::Red) > 0.5;
        f.pad(&match self.score {
            Score::Cp(0) => "0".into(),
            Score::Cp(value) => format!("{:+}", sign * i64::from(value)),
            Score::Mate(0) => if red_wins { "1-0" } else { "0-1" }.into(),
            Score::Mate(moves) => {
                format!("{}M{}", if red_wins { '+' } else { '-' }, moves.unsigned_abs())
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standing_is_shown_for_red_and_scored_for_the_last_mover() {
        for (score, for_red, for_black, for_last_mover) in [
            (Score::Cp(31), "+31", "-31", Score::Cp(-31)),
            (Score::Mate(2), "+M2", "-M2", Score::Mate(-2)),
            (Score::Mate(-2), "-M2", "+M2", Score::Mate(3)),
            (Score::Mate(0), "0-1", "1-0", Score::Mate(1)),
        ] {
            let standings = [Position::default(), Position::default().flipped()]
                .map(|it| Standing::new(score, &it));
            assert_eq!(standings.map(|standing| standing.to_string()), [for_red, for_black]);
            assert_eq!(standings[0].for_last_mover(), for_last_mover);
        }
    }
}
