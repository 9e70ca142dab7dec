//! `lab gauge`: how well a network's static scores predict the results of games.
//!
//! It sorts networks in seconds, where a match takes an hour. It sees strategic errors, which
//! decide games between deep searches, and hardly sees tactical ones, which a search mends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chuhe::board::{Kind, Position};
use chuhe::eval::Evaluator;
use chuhe::record::{GameResult, Reader};
use rayon::prelude::*;

use crate::labels::logistic;
use crate::shard::{self, TrainingGame};
use crate::{Failure, at_path, open_network};

/// Earlier positions are shared by many games, and say little about any one result.
const FIRST_PLY: usize = 20;

/// Measure how well networks predict the results of games. Lower is better.
#[derive(clap::Args)]
pub struct GaugeCommand {
    /// Files of games with results, shards, or folders of shards.
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// A network to measure; repeat it for several [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Vec<PathBuf>,
}

impl GaugeCommand {
    pub fn run(self) -> Result<(), Failure> {
        let mut evaluators = Vec::new();
        for path in &self.network {
            evaluators.push((path.display().to_string(), Evaluator::Network(open_network(path)?)));
        }
        if evaluators.is_empty() {
            evaluators.push(("built-in".into(), Evaluator::default()));
        }
        let games = read_games(&self.games)?;
        for (name, evaluator) in evaluators {
            let halves = [0, 1].map(|first| {
                let half: Vec<&TrainingGame> = games.iter().skip(first).step_by(2).collect();
                Outcomes::of_static_scores(half, &evaluator)
            });
            let [odd, even] = halves.each_ref().map(|half| half.fit().error);
            let [first, second] = halves;
            let all = first.merged(second);
            let (Fit { error, unit }, positions) = (all.fit(), all.positions());
            if positions == 0.0 {
                return Err(format!("no game has a quiet position from ply {FIRST_PLY} on").into());
            }
            writeln!(
                io::stdout(),
                "{name}: error {error:.5} (odd games {odd:.5}, even {even:.5}) in {positions} positions; \
                 odds of e to 1 at {unit:.0}"
            )?;
        }
        Ok(())
    }
}

/// The games of these files that have a result.
pub fn read_games(paths: &[PathBuf]) -> Result<Vec<TrainingGame>, Failure> {
    let mut games = Vec::new();
    for path in paths {
        if path.is_dir() || shard::is_shard(path) {
            games.append(&mut shard::load(path)?);
        } else {
            at_path(path, || read_file(path, &mut games))?;
        }
    }
    games.retain(|game| game.result != GameResult::Unknown);
    if games.is_empty() {
        return Err("there is no game with a result".into());
    }
    Ok(games)
}

fn read_file(path: &Path, games: &mut Vec<TrainingGame>) -> Result<(), Failure> {
    for game in Reader::new(File::open(path)?) {
        let game = game?;
        let moves = game.moves().into_iter().map(|mv| (mv, 0)).collect();
        let (start, result) = (game.start().clone(), game.result());
        games.push(TrainingGame { start, moves, leaves: Vec::new(), result });
    }
    Ok(())
}

/// Hands `visit` the positions of a game that a static score can judge. A capture, a recapture or
/// a move of the general usually means a fight in progress.
fn each_quiet_position(game: &TrainingGame, mut visit: impl FnMut(&Position)) {
    let (mut position, mut follows_capture) = (game.start.clone(), false);
    for (ply, &(mv, _)) in game.moves.iter().enumerate() {
        let is_capture = position.piece_at(mv.to).is_some();
        let moves_general = position.piece_at(mv.from).is_some_and(|it| it.kind() == Kind::General);
        if ply >= FIRST_PLY && !(is_capture || follows_capture || moves_general) {
            visit(&position);
        }
        position.make(mv);
        follows_capture = is_capture;
    }
}

/// For each score, how often the side to move went on to lose, draw and win.
#[derive(Default)]
pub struct Outcomes(BTreeMap<i32, [f64; 3]>);

/// The logistic curve from scores to results that fits best.
pub struct Fit {
    /// The mean squared error that it leaves.
    pub error: f64,
    /// The score at which it gives odds of e to 1.
    pub unit: f32,
}

impl Outcomes {
    pub fn of_static_scores<'a>(
        games: impl IntoParallelIterator<Item = &'a TrainingGame>,
        evaluator: &Evaluator,
    ) -> Self {
        let add_game = |mut outcomes: Self, game: &TrainingGame| {
            each_quiet_position(game, |position| {
                if let Some(half_points) = game.half_points(position.side_to_move()) {
                    outcomes.0.entry(evaluator.evaluate(position)).or_default()[half_points] += 1.0;
                }
            });
            outcomes
        };
        games.into_par_iter().fold(Self::default, add_game).reduce(Self::default, Self::merged)
    }

    fn merged(mut self, other: Self) -> Self {
        for (score, counts) in other.0 {
            let totals = self.0.entry(score).or_default();
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        self
    }

    fn positions(&self) -> f64 {
        self.0.values().flatten().sum()
    }

    fn error(&self, unit: f32) -> f64 {
        let of_score = |(&score, counts): (&i32, &[f64; 3])| -> f64 {
            let expected = f64::from(logistic(score as f32 / unit));
            counts
                .iter()
                .zip([0.0, 0.5, 1.0])
                .map(|(n, result)| n * (expected - result).powi(2))
                .sum()
        };
        self.0.iter().map(of_score).sum::<f64>() / self.positions().max(1.0)
    }

    /// By ternary search, as the error has one minimum.
    pub fn fit(&self) -> Fit {
        let (mut low, mut high) = (20.0, 5000.0);
        while high - low > 0.1 {
            let third = (high - low) / 3.0;
            if self.error(low + third) < self.error(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        Fit { error: self.error(low), unit: low }
    }
}

#[cfg(test)]
mod tests {
    use chuhe::board::Color;

    use super::*;

    #[test]
    fn the_fit_finds_the_curve_that_made_the_results_and_the_error_that_it_leaves() {
        let chances =
            (-10..=10).map(|step| (70 * step, f64::from(logistic(step as f32 * 70.0 / 430.0))));
        let outcomes =
            Outcomes(chances.clone().map(|(score, p)| (score, [1.0 - p, 0.0, p])).collect());
        let variance = chances.map(|(_, p)| p * (1.0 - p)).sum::<f64>() / 21.0;
        let Fit { error, unit } = outcomes.fit();
        assert!((unit - 430.0).abs() < 1.0 && (error - variance).abs() < 1e-6, "{unit} {error}");
    }

    #[test]
    fn only_quiet_positions_after_the_opening_count() {
        let shuffle = "b0c2 b9c7 c2b0 c7b9 ".repeat(5);
        let moves = format!("{shuffle} h2e2 h7e7 e2e6 f9e8 e0e1 a6a5");
        let moves = moves.split_whitespace().map(|mv| (mv.parse().unwrap(), 0)).collect();
        let mut sides = Vec::new();
        let (start, result) = (Position::default(), GameResult::Draw);
        let game = TrainingGame { start, moves, leaves: Vec::new(), result };
        each_quiet_position(&game, |position| sides.push(position.side_to_move()));
        assert_eq!(sides, [Color::Red, Color::Black, Color::Black]);
    }
}
