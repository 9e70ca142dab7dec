//! `lab tune`: fits the classical Eval's weights to self-play games, starting from nothing.

mod model;
mod source;

use std::io::{self, Write};
use std::path::PathBuf;

use chuhe::board::Color;
use model::{Model, Sample};
use rand::prelude::*;

use crate::labels::{Games, Labels};
use crate::{Failure, note};

const BATCH: usize = 8192;

/// Fit the classical Eval to self-play games, and print the new `src/eval/classical/weights.rs`.
#[derive(clap::Args)]
pub struct Tune {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    labels: Labels,
    /// The steps of descent, of 8192 positions each.
    #[arg(long, default_value_t = 6000)]
    steps: u32,
}

impl Tune {
    pub fn run(self) -> Result<(), Failure> {
        let Games { training, held_out } = Games::read(&self.shards, u64::MAX)?;
        let [mut samples, held_out] = [training, held_out].map(|games| {
            let mut samples = Vec::new();
            for game in games {
                self.labels.each(&game, |position, target| {
                    let is_red = position.side_to_move() == Color::Red;
                    samples.push(Sample::new(position, if is_red { target } else { 1.0 - target }));
                });
            }
            samples
        });
        let built_in = Model::built_in().loss(&held_out);
        note(format_args!("held-out loss of the built-in weights: {built_in:.6}"));

        let (mut model, mut optimiser) = (Model::blank(), model::Adam::default());
        samples.shuffle(&mut StdRng::seed_from_u64(0));
        for (step, batch) in (1..=self.steps).zip(samples.chunks(BATCH).cycle()) {
            let progress = step as f32 / self.steps as f32;
            optimiser.step(&mut model, batch, 0.1 + 6.0 * (1.0 - progress).powi(2));
            if step % self.steps.div_ceil(5) == 0 {
                note(format_args!("step {step}: held-out loss {:.6}", model.loss(&held_out)));
            }
        }
        Ok(io::stdout().write_all(source::render(&model).as_bytes())?)
    }
}
