//! Ending a game early when both engines agree on how it stands.

use chuhe::board::Color;
use serde::{Deserialize, Serialize};

use super::numbers;
use super::record::Ending;

/// Both engines must report such a score on each of their latest `moves` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agreement {
    score: u32,
    moves: u32,
    /// The moves that each engine must have made.
    after: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
pub struct Adjudication {
    /// Award a win once both engines see a lead of SCORE or more for MOVES moves each
    #[arg(long = "adjudicate-win", value_name = "SCORE,MOVES", value_parser = win_rule)]
    win: Option<Agreement>,
    /// Call a draw once both see SCORE or less for MOVES moves each, and have made AFTER moves
    #[arg(long = "adjudicate-draw", value_name = "SCORE,MOVES,AFTER", value_parser = draw_rule)]
    draw: Option<Agreement>,
    /// Call a draw after this many plies, the opening included
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..=9000))]
    max_plies: u32,
}

fn win_rule(text: &str) -> Result<Agreement, &'static str> {
    match numbers(text) {
        Some([score @ (1..), moves @ (1..)]) => Ok(Agreement { score, moves, after: 0 }),
        _ => Err("expected SCORE,MOVES above zero, such as 1000,4"),
    }
}

fn draw_rule(text: &str) -> Result<Agreement, &'static str> {
    match numbers(text) {
        Some([score, moves @ (1..), after]) => Ok(Agreement { score, moves, after }),
        _ => Err("expected SCORE,MOVES,AFTER with MOVES above zero, such as 10,8,40"),
    }
}

impl Agreement {
    fn holds(self, scores: &[Option<i32>], test: impl Fn(i64, i64) -> bool) -> bool {
        let passes = |score: &Option<i32>| score.is_some_and(|s| test(s.into(), self.score.into()));
        scores.len() / 2 >= self.moves.max(self.after) as usize
            && scores.iter().rev().take(2 * self.moves as usize).all(passes)
    }
}

impl Adjudication {
    /// The winner and the cause, given a score from Red's side for each ply after the opening.
    pub fn ruling(self, plies: usize, scores: &[Option<i32>]) -> Option<(Option<Color>, Ending)> {
        let holds = |rule: Option<Agreement>, test: fn(i64, i64) -> bool| {
            rule.is_some_and(|rule| rule.holds(scores, test))
        };
        if holds(self.win, |score, bar| score >= bar) {
            Some((Some(Color::Red), Ending::Adjudication))
        } else if holds(self.win, |score, bar| score <= -bar) {
            Some((Some(Color::Black), Ending::Adjudication))
        } else if holds(self.draw, |score, bar| score.abs() <= bar) {
            Some((None, Ending::Adjudication))
        } else {
            (plies >= self.max_plies as usize).then_some((None, Ending::MaxPlies))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_must_agree_for_long_enough() {
        let rules = Adjudication {
            win: win_rule("500,2").ok(),
            draw: draw_rule("10,1,2").ok(),
            max_plies: 400,
        };
        let winner = |scores: &[i32]| {
            let scores: Vec<_> = scores.iter().copied().map(Some).collect();
            rules.ruling(9, &scores).map(|(winner, _)| winner)
        };
        assert_eq!(winner(&[0, 500, 600, 500, 900]), Some(Some(Color::Red)));
        assert_eq!(winner(&[-500; 4]), Some(Some(Color::Black)));
        assert_eq!(winner(&[500; 3]), None);
        assert_eq!(winner(&[500, -500, 500, -500]), None);
        assert_eq!(winner(&[90, 90, -10, 10]), Some(None));
        assert_eq!(winner(&[0; 3]), None);
        assert_eq!(rules.ruling(399, &[None; 8]), None);
        assert_eq!(rules.ruling(400, &[]), Some((None, Ending::MaxPlies)));
    }
}
