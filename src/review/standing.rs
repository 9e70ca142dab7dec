//! A score as players read it: as winning chances, and from Red's side.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::Color;
use crate::search::Score;

/// The share of the point that the side to move can expect, a draw being half.
fn winning_chances(score: Score) -> f64 {
    match score {
        Score::Cp(value) => 1.0 / (1.0 + (-f64::from(value) / 300.0).exp()),
        Score::Mate(moves) => f64::from(moves > 0),
    }
}

/// Spells a [`Score`] as `{"cp":31}` or `{"mate":4}`, under `#[serde(with = "JsonScore")]`.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Score", rename_all = "lowercase")]
pub enum JsonScore {
    Cp(i32),
    Mate(i32),
}

/// A score, and the side to move that it speaks for.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub score: Score,
    pub side: Color,
}

impl Standing {
    /// The winning chances of either side, from 0 to 1.
    pub fn chances(self, side: Color) -> f64 {
        let chances = winning_chances(self.score);
        if side == self.side { chances } else { 1.0 - chances }
    }

    /// The score of the move that led here, as a search would give it to the mover.
    pub fn for_last_mover(self) -> Score {
        match self.score {
            Score::Cp(value) => Score::Cp(-value),
            Score::Mate(moves @ ..=0) => Score::Mate(1 - moves),
            Score::Mate(moves) => Score::Mate(-moves),
        }
    }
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
    fn chances_rise_with_the_score_from_a_lost_game_to_a_won_one() {
        let scores = [-3000, -400, -1, 0, 1, 400, 3000].map(Score::Cp);
        let scores = [&[Score::Mate(0)], &scores[..], &[Score::Mate(9)]].concat();
        assert!(scores.is_sorted_by(|&a, &b| winning_chances(a) < winning_chances(b)));
        assert!((winning_chances(Score::Cp(0)) - 0.5).abs() < 1e-9);
    }

    #[test]
    fn a_standing_is_shown_for_red_and_scored_for_the_last_mover() {
        for (score, for_red, for_black, for_last_mover) in [
            (Score::Cp(31), "+31", "-31", Score::Cp(-31)),
            (Score::Mate(2), "+M2", "-M2", Score::Mate(-2)),
            (Score::Mate(-2), "-M2", "+M2", Score::Mate(3)),
            (Score::Mate(0), "0-1", "1-0", Score::Mate(1)),
        ] {
            let standings = Color::ALL.map(|side| Standing { score, side });
            assert_eq!(standings.map(|standing| standing.to_string()), [for_red, for_black]);
            assert_eq!(standings[0].for_last_mover(), for_last_mover);
        }
    }
}
