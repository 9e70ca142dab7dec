//! `lab chances`: fits the curves that turn a score into wins, draws and losses.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use chuhe::eval::WdlModel;
use chuhe::rules::Game;

use crate::{Failure, shard};

/// Beyond it self-play adjudicates a game, so the result says nothing new.
const MAX_SCORE: i16 = 800;
const SCORE_STEP: f64 = 10.0;
const STAGES: f64 = 16.0;

/// Fit win, draw and loss rates to self-play games, and print the curves for `src/eval/wdl.rs`.
#[derive(clap::Args)]
pub struct Chances {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
}

/// The mover's wins, draws and losses, by score and stage in whole steps.
type Counts = BTreeMap<(i32, i32), [f64; 3]>;

impl Chances {
    pub fn run(self) -> Result<(), Failure> {
        let mut results = Counts::new();
        shard::read_all(&self.shards, |record| {
            let mut game = Game::new(record.start.clone());
            for &(mv, score) in &record.moves {
                let position = game.position();
                let Some(half_points) = record.half_points(position.side_to_move()) else { break };
                if (-MAX_SCORE..=MAX_SCORE).contains(&score) {
                    let steps = [f64::from(score) / SCORE_STEP, WdlModel::stage(position) * STAGES];
                    let cell = steps.map(|it| it.round() as i32).into();
                    results.entry(cell).or_default()[2 - half_points] += 1.0;
                }
                game.play(mv)?;
            }
            Ok(())
        })?;
        if results.is_empty() {
            return Err("there is no game with a result; play some with --whole-percent 100".into());
        }
        Ok(writeln!(io::stdout(), "WdlModel({:.1?})", fit(&results).0)?)
    }
}

fn rates(curves: WdlModel, (score, stage): (i32, i32)) -> [f64; 3] {
    curves.rates(f64::from(score) * SCORE_STEP, f64::from(stage) / STAGES)
}

/// The likeliest curves, by changing one number at a time in ever smaller steps.
fn fit(results: &Counts) -> WdlModel {
    let likelihood = |curves: WdlModel| -> f64 {
        let cells =
            results.iter().flat_map(|(&cell, counts)| rates(curves, cell).into_iter().zip(counts));
        cells.map(|(rate, count)| count * rate.max(1e-12).ln()).sum()
    };
    let mut best = WdlModel([[256.0; 2]; 2]);
    for step in [64.0, 16.0, 4.0, 1.0] {
        while let Some(better) = (0..8).find_map(|change| {
            let mut curves = best;
            let number = &mut curves.0.as_flattened_mut()[change / 2];
            *number += [step, -step][change % 2];
            let is_sane = (1.0..=MAX_SCORE.into()).contains(number);
            (is_sane && likelihood(curves) > likelihood(best)).then_some(curves)
        }) {
            best = better;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_curves_that_made_the_results() {
        let truth = WdlModel([[410.0, 90.0], [150.0, 173.0]]);
        let cells = (-20..=20).flat_map(|score| [0, 8, 16].map(|stage| (5 * score, stage)));
        let found = fit(&cells.map(|cell| (cell, rates(truth, cell))).collect());
        for (found, truth) in found.0.as_flattened().iter().zip(truth.0.as_flattened()) {
            assert!((found - truth).abs() <= 2.0, "{found} for {truth}");
        }
    }
}
