//! `lab tune`: fits the classical Eval's weights to self-play games, starting from nothing.

mod model;
mod source;

use std::io::{self, Write};
use std::path::PathBuf;

use chuhe::board::Color;
use chuhe::rules::Game;
use model::{Model, Sample};
use rand::prelude::*;

use crate::Failure;
use crate::shard::{self, Record};

/// One game in this many is held out, to show overfitting.
const HELD_OUT_EVERY: usize = 20;
/// A stalled game repeats much the same position, with a faded score.
const MAX_QUIET_PLIES: u32 = 30;
const MAX_SCORE: i16 = 3000;
const BATCH: usize = 8192;

/// Fit the classical Eval to self-play games, and print the new `src/eval/weights.rs`.
#[derive(clap::Args)]
pub struct Tune {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// The steps of descent, of 8192 positions each.
    #[arg(long, default_value_t = 6000)]
    steps: u32,
    /// The game's result counts for this many percent of the target, the search's score for the rest.
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u8).range(..=100))]
    result_percent: u8,
}

impl Tune {
    pub fn run(self) -> Result<(), Failure> {
        let (mut samples, mut held_out, mut games) = (Vec::new(), Vec::new(), 0);
        shard::read_all(&self.shards, |record| {
            games += 1;
            self.add_samples(
                &record,
                if games % HELD_OUT_EVERY == 0 { &mut held_out } else { &mut samples },
            )
        })?;
        if held_out.is_empty() || samples.is_empty() {
            return Err(format!("{games} games are too few to tune on").into());
        }
        let mut log = io::stderr();
        writeln!(log, "{} quiet positions, and {} held out", samples.len(), held_out.len())?;
        writeln!(
            log,
            "held-out loss of the built-in weights: {:.6}",
            Model::built_in().loss(&held_out)
        )?;

        let (mut model, mut optimiser) = (Model::blank(), model::Adam::default());
        samples.shuffle(&mut StdRng::seed_from_u64(0));
        for (step, batch) in (1..=self.steps).zip(samples.chunks(BATCH).cycle()) {
            let progress = step as f32 / self.steps as f32;
            optimiser.step(&mut model, batch, 0.1 + 6.0 * (1.0 - progress).powi(2));
            if step % self.steps.div_ceil(5) == 0 {
                writeln!(log, "step {step}: held-out loss {:.6}", model.loss(&held_out))?;
            }
        }
        Ok(io::stdout().write_all(source::render(&model).as_bytes())?)
    }

    /// Keeps the positions in which Eval alone could know the score: no check, and no capture to come.
    fn add_samples(&self, record: &Record, samples: &mut Vec<Sample>) -> Result<(), Failure> {
        let result = record.winner.map_or(0.5, |winner| f32::from(winner == Color::Red));
        let result_share = f32::from(self.result_percent) / 100.0;
        let mut game = Game::new(record.start.clone());
        for &(mv, score) in &record.moves {
            let position = game.position();
            if !game.in_check()
                && position.piece_at(mv.to).is_none()
                && (-MAX_SCORE..=MAX_SCORE).contains(&score)
                && game.no_capture_plies() <= MAX_QUIET_PLIES
            {
                let for_red = if position.side_to_move() == Color::Red { score } else { -score };
                let target = result_share * result
                    + (1.0 - result_share) * model::expectation(for_red.into());
                samples.push(Sample::new(position, target));
            }
            game.play(mv)?;
        }
        Ok(())
    }
}
