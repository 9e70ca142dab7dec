//! `lab train`: fitting a network to self-play games.

mod backprop;
mod checkpoint;
mod model;
pub mod optimiser;
#[cfg(test)]
mod tests;
mod trainer;

use std::num::NonZero;
use std::path::PathBuf;

use chuhe::eval::Network;
use chuhe::eval::training::{HIDDEN, Shape, Size};
use clap::value_parser;
use rand::prelude::*;

use crate::labels::{Games, Labels};
use crate::{Failure, Origin, OutputFile, note};

pub use checkpoint::Checkpoint;
use checkpoint::Saved;
pub use model::Model;
pub use trainer::{Recipe, Trainer};

/// The learning rate from random weights.
const FIRST_RATE: f32 = 0.002;
/// The learning rate from a trained network. Long labels are noisy, and a higher rate learns the
/// noise.
pub const CONTINUING_RATE: f32 = 0.000_1;
/// The decay of the inputs' weights, as a share of the rate.
pub const DECAY: f32 = 0.01;
/// The default size of the runs that wrote checkpoints of versions 1 and 2.
const EARLIER_SIZE: Size = Size::plain(128);

/// Train a network on self-play games.
#[derive(clap::Args)]
pub struct Train {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// Measure the loss on the games of this shard or folder, and not on a share of the others.
    #[arg(long, value_name = "PATH")]
    held_out: Option<PathBuf>,
    /// A folder of endgame tables. Random positions of theirs are learnt too, with their true values.
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    labels: Labels,
    /// The network file to write. `FILE.checkpoint` lets the same command carry on after a kill.
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Replace the output even if this command did not write it.
    #[arg(long)]
    force: bool,
    /// Start from this network, and keep its size unless a larger one is asked for.
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The neurons of each side's view: a multiple of 64, up to 1024 [default: 256]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Those of them that see relations: a multiple of 64 [default: 64]
    #[arg(long, value_name = "N")]
    relation_width: Option<usize>,
    /// Sets of weights by the general's place and the enemy's chariots: 1, 4 or 8 [default: 4]
    #[arg(long, value_name = "N")]
    input_buckets: Option<usize>,
    /// Give a network of --from that lacks them the extended inputs, such as the rays of chariots.
    #[arg(long)]
    extended: bool,
    /// The passes over the positions [default: 10, or 1 with --from]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The learning rate [default: 0.002, or 0.0001 with --from]
    #[arg(long, value_parser = fraction)]
    rate: Option<f32>,
    /// The decay of the inputs' weights, as a share of the rate.
    #[arg(long, default_value_t = DECAY, value_parser = fraction)]
    decay: f32,
    /// The score for an output of 1 [default: 300, or with --from what keeps the size of its scores]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    scale: Option<u16>,
    /// Decides the first weights and the shuffling.
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// The threads to train on [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

pub fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

pub fn thread_count(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        self.run_until(self.epochs())
    }

    fn epochs(&self) -> u32 {
        self.epochs.unwrap_or(if self.from.is_some() { 1 } else { 10 })
    }

    fn run_until(&self, last_epoch: u32) -> Result<(), Failure> {
        let (&Self { labels, rate, decay, seed, jobs, .. }, epochs) = (self, self.epochs());
        let rate = rate.unwrap_or(if self.from.is_some() { CONTINUING_RATE } else { FIRST_RATE });
        let recipe = Recipe { labels, epochs, rate, decay, seed, threads: thread_count(jobs) };
        let network = self.from.as_deref().map(crate::open_trainable).transpose()?;
        let mut checkpoint_path = self.output.clone();
        checkpoint_path.as_mut_os_string().push(".checkpoint");
        let checkpoint = Checkpoint::open(&checkpoint_path)?;
        let shape = self.shape(network.as_ref(), checkpoint.saved.as_ref())?;
        let origin = Origin { command: "lab train", inputs: &self.shards, force: self.force };
        let mut output = OutputFile::create(&self.output, origin)?;
        output.check()?;
        if shape.size().hidden > 0
            && let Some(saved) = &checkpoint.saved
        {
            note(format_args!(
                "{}: a second layer cannot be trained further, so its network is written as it \
                 was after epoch {}",
                checkpoint_path.display(),
                saved.epochs
            ));
            let model = saved.model(shape);
            output.write(&model.export(self.scale.unwrap_or(model.scale as u16)))?;
            return output.commit();
        }
        let mut first = Model::random(shape, &mut SmallRng::seed_from_u64(seed.into()));
        network.as_ref().inspect(|network| first.adopt(network));
        let mut games = Games::read(&self.shards, u64::MAX)?;
        if let Some(path) = &self.held_out {
            games.hold_out(Games::read(std::slice::from_ref(path), u64::MAX)?);
        }
        if let Some(folder) = &self.tables {
            games.add_solved(folder, seed)?;
        }
        let trained = Trainer::new(recipe, &games, first).run(checkpoint, last_epoch)?;
        if last_epoch == epochs {
            let held = network.map(|_| trained.held_scale());
            let scale = self.scale.or(held).unwrap_or(trained.model.scale as u16);
            output.write(&trained.export(scale))?;
            output.commit()?;
            std::fs::remove_file(checkpoint_path)?;
        }
        Ok(())
    }

    /// The shape that the options ask for. A checkpoint does not name its shape, and one of an
    /// earlier version may have had other defaults or a second layer, so its size decides those.
    fn shape(&self, network: Option<&Network>, saved: Option<&Saved>) -> Result<Shape, Failure> {
        let asked = self.asked_shape(network.unwrap_or(&Network::built_in()).parts().0.size())?;
        let Some(saved) = saved else { return Ok(asked) };
        let earlier = self.asked_shape(EARLIER_SIZE).ok().filter(|_| network.is_none());
        let layered = |shape: Shape| Shape::new(Size { hidden: HIDDEN, ..shape.size() });
        let shapes = [Some(asked), earlier, layered(asked), earlier.and_then(layered)];
        Ok(shapes.into_iter().flatten().find(|&it| saved.fits(it)).unwrap_or(asked))
    }

    fn asked_shape(&self, usual: Size) -> Result<Shape, Failure> {
        let grown = |flag: &str, asked: Option<usize>, usual: usize| match asked {
            Some(less) if less < usual && self.from.is_some() => {
                Err(format!("the network of --from needs a --{flag} of {usual} or more"))
            }
            _ => Ok(asked.unwrap_or(usual)),
        };
        let size = Size {
            width: grown("width", self.width, usual.width)?,
            relation_width: grown("relation-width", self.relation_width, usual.relation_width)?,
            input_buckets: grown("input-buckets", self.input_buckets, usual.input_buckets)?,
            hidden: 0,
            is_extended: self.extended || usual.is_extended,
        };
        Ok(Shape::new(size).ok_or(
            "--width must be a multiple of 64 up to 1024, --relation-width a multiple of 64 up to \
             that, and --input-buckets 1, 4 or 8",
        )?)
    }
}
