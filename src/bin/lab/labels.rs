//! Turns self-play games into positions to learn from, each with the result to expect of it.

use std::path::PathBuf;

use chuhe::board::{Color, Kind, Position};
use chuhe::rules::Game;

use crate::Failure;
use crate::shard::{self, Record};

/// The score at which the odds are e to 1. It sets the unit of scores, so that a horse is about 400.
pub const SCORE_UNIT: f32 = 300.0;
/// One game in this many is held out, to show overfitting.
const HELD_OUT_EVERY: usize = 20;
/// A stalled game repeats much the same position, with a faded score.
const MAX_QUIET_PLIES: u32 = 30;

/// With no more attackers than this on the board, a short search is too slow to tell a fortress
/// from a win, so the game's result counts for at least [`ENDING_RESULT_SHARE`].
const ENDING_ATTACKERS: u32 = 3;
const ENDING_RESULT_SHARE: f32 = 0.6;

/// Whether so few attackers are left that a win takes a long plan, if there is one.
pub fn is_ending(position: &Position) -> bool {
    let attackers = [Kind::Horse, Kind::Chariot, Kind::Cannon, Kind::Soldier];
    let count = |kind: Kind| Color::ALL.map(|side| position.pieces(side, kind).len());
    attackers.into_iter().flat_map(count).sum::<u32>() <= ENDING_ATTACKERS
}

/// The expected result at this score.
pub fn expectation(score: f32) -> f32 {
    1.0 / (1.0 + (-score / SCORE_UNIT).exp())
}

/// Which games, and what to make of them.
#[derive(clap::Args)]
pub struct Labels {
    /// Shards, or folders of them.
    #[arg(required = true)]
    pub shards: Vec<PathBuf>,
    /// The game's result counts for this many percent of the target, the scores for the rest.
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(..=100))]
    pub result_percent: u8,
    /// A score counts for this many percent of the one a ply before it. With 0, only a position's
    /// own does.
    #[arg(long, default_value_t = 80, value_parser = clap::value_parser!(u8).range(..=100))]
    pub hindsight_percent: u8,
}

impl Labels {
    /// Lets `add` put each quiet position and the mover's target into one of two collections, and
    /// returns the one to learn from and the one held out.
    pub fn collect<T: Default>(
        &self,
        mut add: impl FnMut(&mut T, &Position, f32),
    ) -> Result<[T; 2], Failure> {
        let (mut collections, mut counts, mut games) = (<[T; 2]>::default(), [0_u64; 2], 0);
        shard::read_all(&self.shards, |record| {
            games += 1;
            let which = usize::from(games % HELD_OUT_EVERY == 0);
            let mut game = Game::new(record.start.clone());
            for (&(mv, _), outlook) in record.moves.iter().zip(self.outlooks(&record)) {
                // With a check or a capture to come, no evaluation alone could know the score.
                if !game.in_check()
                    && game.position().piece_at(mv.to).is_none()
                    && game.no_capture_plies() <= MAX_QUIET_PLIES
                {
                    let target = self.target(game.position(), outlook, record.winner);
                    add(&mut collections[which], game.position(), target);
                    counts[which] += 1;
                }
                game.play(mv)?;
            }
            Ok(())
        })?;
        if counts.contains(&0) {
            return Err(format!("{games} games are too few to learn from").into());
        }
        crate::note(format_args!("{} quiet positions, and {} held out", counts[0], counts[1]));
        Ok(collections)
    }

    fn target(&self, position: &Position, outlook: f32, winner: Option<Color>) -> f32 {
        let least = if is_ending(position) { ENDING_RESULT_SHARE } else { 0.0 };
        let share = (f32::from(self.result_percent) / 100.0).max(least);
        share * result(winner, position.side_to_move()) + (1.0 - share) * outlook
    }

    /// For each move, the result that the scores promise its side. Those of the next few plies
    /// stand in for a deeper search, at no cost: this is TD(λ).
    fn outlooks(&self, record: &Record) -> Vec<f32> {
        let hindsight = f32::from(self.hindsight_percent) / 100.0;
        let first = record.start.side_to_move();
        let last = if record.moves.len().is_multiple_of(2) { first } else { !first };
        let (mut later, mut outlooks) =
            (result(record.winner, last), vec![0.0; record.moves.len()]);
        for (outlook, &(_, score)) in outlooks.iter_mut().zip(&record.moves).rev() {
            *outlook = hindsight * (1.0 - later) + (1.0 - hindsight) * expectation(score.into());
            later = *outlook;
        }
        outlooks
    }
}

fn result(winner: Option<Color>, side: Color) -> f32 {
    winner.map_or(0.5, |winner| f32::from(winner == side))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(result_percent: u8, hindsight_percent: u8) -> Labels {
        Labels { shards: Vec::new(), result_percent, hindsight_percent }
    }

    #[test]
    fn an_outlook_blends_its_score_with_later_ones() {
        let moves = ["h2e2", "h9g7", "h0g2"].map(|mv| mv.parse().unwrap());
        let moves = moves.into_iter().zip([0, 0, 29_999]).collect();
        let record = Record { start: Position::default(), moves, winner: Some(Color::Red) };
        assert_eq!(labels(0, 0).outlooks(&record), [0.5, 0.5, 1.0]);
        assert_eq!(labels(0, 100).outlooks(&record), [1.0, 0.0, 1.0]);
        assert_eq!(labels(0, 50).outlooks(&record), [0.625, 0.25, 1.0]);
    }

    #[test]
    fn the_result_counts_for_more_in_an_ending() {
        let positions = [Position::default(), "4k4/9/9/9/9/9/9/9/9/R2K5 w".parse().unwrap()];
        let targets = positions.map(|it| labels(25, 0).target(&it, 0.0, Some(Color::Red)));
        assert_eq!(targets.map(|target| (100.0 * target).round() as u8), [25, 60]);
    }
}
