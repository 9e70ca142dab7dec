//! `lab train`: fits a network to self-play games.

mod checkpoint;
mod model;
mod optimiser;
mod samples;

use std::f32::consts::PI;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use checkpoint::Checkpoint;
use chuhe::eval::Network;
use chuhe::eval::training::{self, Shape};
use model::Model;
use optimiser::Optimiser;
use rand::prelude::*;
use samples::Samples;

use crate::labels::{Labels, SCORE_UNIT};
use crate::{Failure, note};

const BATCH: usize = 4096;
/// The rate rises over this many steps, while Adam's means settle.
const WARM_UP_STEPS: f32 = 200.0;

/// Train a network on self-play games, on one core.
#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    labels: Labels,
    /// The network file to write. `FILE.checkpoint` lets the same command carry on after a kill.
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The neurons of each side's view: a multiple of 64.
    #[arg(long, default_value = "128", value_parser = shape)]
    width: Shape,
    /// Start from this network, which may be narrower.
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The passes over the positions.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The first learning rate, which falls to nearly 0 along a cosine.
    #[arg(long, default_value_t = 0.003, value_parser = fraction)]
    rate: f32,
    /// The decay of the inputs' weights, as a share of the rate.
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    decay: f32,
    /// The score for an output of 1. Choose it so that a horse is about 400.
    #[arg(long, default_value_t = SCORE_UNIT as u16, value_parser = clap::value_parser!(u16).range(1..))]
    scale: u16,
    /// Decides the first weights and the shuffling.
    #[arg(long, default_value_t = 0)]
    seed: u32,
}

fn shape(width: &str) -> Result<Shape, &'static str> {
    width.parse().ok().and_then(Shape::new).ok_or("expected a multiple of 64, up to 1024")
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        self.run_until(self.epochs)
    }

    fn run_until(&self, last_epoch: u32) -> Result<(), Failure> {
        let first = self.first_model()?;
        let [samples, held_out] = self.labels.collect(Samples::add)?;
        let first_loss = first.loss(&held_out);
        note(format_args!("held-out loss at the start: {first_loss:.6}"));
        // That loss stands for the first model and the targets.
        let Self { epochs, rate, decay, seed, .. } = self;
        let run =
            format!("{epochs} {rate} {decay} {seed} {} {first_loss:.6}", samples.starts.len());
        let checkpoint = Checkpoint {
            path: with_suffix(&self.output, ".checkpoint"),
            run: training::checksum(run.as_bytes()),
        };
        let mut optimiser = Optimiser::new(first);
        for epoch in checkpoint.restore(&mut optimiser)? + 1..=last_epoch {
            let started = Instant::now();
            let loss = training::accelerated(
                #[inline(always)]
                || self.train_epoch(epoch, &samples, &mut optimiser),
            );
            let speed = samples.starts.len() as f64 / started.elapsed().as_secs_f64();
            checkpoint.save(epoch, &mut optimiser)?;
            let held_out = optimiser.model().loss(&held_out);
            note(format_args!(
                "epoch {epoch}: loss {loss:.6}, held out {held_out:.6}, {speed:.0} positions a second"
            ));
        }
        if last_epoch == self.epochs {
            write_whole(&self.output, &optimiser.model().export(self.scale))?;
            fs::remove_file(&checkpoint.path)?;
        }
        Ok(())
    }

    fn rng(&self, epoch: u32) -> SmallRng {
        SmallRng::seed_from_u64(u64::from(self.seed) << 32 | u64::from(epoch))
    }

    fn first_model(&self) -> Result<Model, Failure> {
        let mut model = Model::random(self.width, &mut self.rng(0));
        if let Some(path) = &self.from {
            let network = crate::open_network(path)?;
            let width = Network::weights(&network).0.width();
            if width > self.width.width() {
                return Err(format!("{} needs a --width of {width} or more", path.display()).into());
            }
            model.adopt(&network);
        }
        Ok(model)
    }

    /// One pass in a new order, with half of the boards reflected. Returns its mean loss.
    #[inline(always)]
    fn train_epoch(&self, epoch: u32, samples: &Samples, optimiser: &mut Optimiser) -> f64 {
        let (lenses, mut order) =
            ([model::plain_lens(), training::mirrored()], samples.starts.clone());
        order.shuffle(&mut self.rng(epoch));
        let (steps, mut total) = (order.len().div_ceil(BATCH), 0.0);
        for (batch, step) in order.chunks(BATCH).zip((epoch as usize - 1) * steps..) {
            let (model, mut gradient) = (optimiser.model(), Model::zero(self.width));
            let mut active = model.scratch();
            for (index, &start) in batch.iter().enumerate() {
                samples.prefetch(batch[(index + 4).min(batch.len() - 1)]);
                let lens = &lenses[index % 2];
                total +=
                    f64::from(model.learn(samples.at(start), lens, &mut active, &mut gradient));
            }
            let progress = step as f32 / (steps as f32 * self.epochs as f32);
            let warmth = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            let rate = self.rate * warmth * (0.505 + 0.495 * (PI * progress).cos());
            optimiser.step(gradient, rate, self.decay);
        }
        total / order.len() as f64
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A kill leaves the old file or the new one.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let draft = with_suffix(path, ".draft");
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::Command;

    #[test]
    fn training_lowers_the_loss_and_carries_on_exactly_after_a_kill() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        let selfplay = ["lab", "selfplay", &path(""), "--seed=1", "--games=40", "--nodes=1"];
        Command::parse_from(selfplay).run().unwrap();
        let train = |name: &str, epochs: &str| {
            let settings = ["--width=64", "--rate=0.05", "--epochs", epochs];
            let words = ["lab", "train", &path(""), "-o", &path(name)];
            match Command::parse_from(words.into_iter().chain(settings)) {
                Command::Train(train) => train,
                _ => unreachable!(),
            }
        };
        train("whole", "12").run().unwrap();
        train("resumed", "12").run_until(5).unwrap();
        assert!(train("resumed", "13").run().unwrap_err().to_string().contains("other settings"));
        train("resumed", "12").run().unwrap();
        assert_eq!(fs::read(path("whole")).unwrap(), fs::read(path("resumed")).unwrap());

        let [samples, _] = train("", "1").labels.collect(Samples::add).unwrap();
        let mut model = train("", "1").first_model().unwrap();
        let before = model.loss(&samples);
        model.adopt(&Network::open(path("whole")).unwrap());
        let after = model.loss(&samples);
        assert!(after < 0.75 * before, "{before} to {after}");
    }
}
