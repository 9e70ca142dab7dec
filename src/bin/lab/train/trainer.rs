//! Epochs of training: positions go through a shuffle buffer for each thread, and into batches.

use std::time::Instant;

use chuhe::board::Position;
use chuhe::eval::Network;
use chuhe::eval::training::{self, BUCKETS, Input, Perspective, Relations, Shape};
use rand::prelude::*;
use rayon::prelude::*;

use super::backprop::{self, Pass};
use super::checkpoint::Checkpoint;
use super::model::Model;
use super::optimiser::{Optimiser, Step};
use crate::labels::{Games, Labels};
use crate::shard::TrainingGame;
use crate::{Failure, note};

const BATCH: usize = 8192;
/// A game's positions share one result, so they must not all be learnt at once. Each game is dealt
/// into this many slices, and the slices of all games are shuffled. The number is odd, so that each
/// slice has both sides to move.
const SLICES: usize = 7;
/// The slices that are decoded and shuffled together, in about 150 MB.
const BUFFER_SLICES: usize = 32_768;
/// The rate rises over this share of the run, while Adam's means settle.
const WARM_UP_SHARE: f32 = 0.03;
/// The result is the mean of the weights over this last share of the run.
const AVERAGED_SHARE: f32 = 0.4;
/// The games on which the effect of rounding the weights is measured, at most.
const ROUNDING_GAMES: usize = 4096;

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub labels: Labels,
    pub epochs: u32,
    pub rate: f32,
    pub decay: f32,
    pub seed: u32,
    pub threads: usize,
}

pub struct Trainer<'a> {
    recipe: Recipe,
    games: &'a Games,
    optimiser: Optimiser,
    model: Model,
    /// One of each for each thread.
    buffers: Vec<Samples>,
    gradients: Vec<Model>,
}

pub struct Trained {
    pub model: Model,
    /// The held-out loss before and after.
    pub losses: [f64; 2],
    /// The factor by which the held-out scores have grown, on average.
    growth: f64,
    /// For each output bucket, how much lower its mean output is once the weights are rounded.
    shortfalls: [f32; BUCKETS],
}

impl Trained {
    /// The network file, in which an output of 1 is a score of `score`.
    ///
    /// The weights to the output are rounded coarsely, and neurons are never negative, so the errors
    /// add up to an offset for the side to move. The output's biases take it back.
    pub fn export(&self, score: u16) -> Vec<u8> {
        let mut model = self.model.clone();
        let biases = &mut model.blocks[self.model.shape.output_biases()].0;
        biases.iter_mut().zip(self.shortfalls).for_each(|(bias, shortfall)| *bias += shortfall);
        model.export(score)
    }

    /// The scale that keeps the scores as large as they were before. The search's margins and the
    /// chances are tuned to their size.
    pub fn held_scale(&self) -> u16 {
        (f64::from(self.model.scale) / self.growth).round().max(1.0) as u16
    }
}

/// Every [`SLICES`]th ply of a game, from this one.
type Slice<'a> = (&'a TrainingGame, usize);

impl<'a> Trainer<'a> {
    pub fn new(recipe: Recipe, games: &'a Games, model: Model) -> Self {
        let buffers = (0..recipe.threads).map(|_| Samples::default()).collect();
        let gradients = vec![Model::zero(model.shape); recipe.threads];
        Self { recipe, games, optimiser: Optimiser::new(model.clone()), model, buffers, gradients }
    }

    /// Trains up to `last_epoch`, going on from the checkpoint. The caller removes its file.
    pub fn run(mut self, mut checkpoint: Checkpoint, last_epoch: u32) -> Result<Trained, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.recipe.threads).build()?;
        pool.install(|| {
            let [first_loss, first_size] = self.measure_held_out();
            let positions = self.games.positions();
            note(format_args!("{positions} positions; held-out loss at the start: {first_loss:.6}"));
            // The first loss identifies the first model and the games.
            let run = format!("{:?} {:?} {positions} {first_loss:.6}", self.recipe, self.model.shape);
            let run = chuhe::plumbing::checksum(run.as_bytes());
            for epoch in checkpoint.restore(run, &mut self.optimiser.parameters)? + 1..=last_epoch {
                let started = Instant::now();
                let loss = self.train_epoch(epoch);
                let speed = positions as f64 / started.elapsed().as_secs_f64();
                checkpoint.save(run, epoch, &self.optimiser.parameters)?;
                let [held_out, _] = self.measure_held_out();
                note(format_args!(
                    "epoch {epoch}: loss {loss:.6}, held out {held_out:.6}, {speed:.0} positions a second"
                ));
            }
            let [loss, size] = self.measure_held_out();
            let growth = if first_size > 0.0 { size / first_size } else { 1.0 };
            let shortfalls = self.measure_rounding()?;
            Ok(Trained { model: self.model, losses: [first_loss, loss], growth, shortfalls })
        })
    }

    /// For each output bucket, the mean output of `model` less that of its file.
    fn measure_rounding(&self) -> Result<[f32; BUCKETS], Failure> {
        let (model, games) = (&self.model, &self.games.training);
        let rounded = Model::of(&Network::from_bytes(&model.export(model.scale as u16))?);
        let mut samples = Samples::default();
        for game in games.iter().step_by(games.len().div_ceil(ROUNDING_GAMES)) {
            samples.add_game(model.shape, self.recipe.labels, game, |_| true);
        }
        let (mut pass, mut totals) = (Pass::new(model.shape), [(0.0, 0); BUCKETS]);
        for sample in (0..samples.entries.len()).map(|index| samples.at(index)) {
            let shortfall = pass.forward(model, sample) - pass.forward(&rounded, sample);
            let (total, count) = &mut totals[sample.bucket];
            (*total, *count) = (*total + f64::from(shortfall / model.scale), *count + 1);
        }
        Ok(totals.map(|total| mean([total]) as f32))
    }

    /// The mean loss and the mean size of a score, for the averaged weights, which it leaves in `model`.
    fn measure_held_out(&mut self) -> [f64; 2] {
        self.optimiser.compose(&mut self.model, |it| &it.average);
        let (model, labels) = (&self.model, self.recipe.labels);
        let of_games = |games: &[TrainingGame]| {
            let mut samples = Samples::default();
            for game in games {
                samples.add_game(model.shape, labels, game, |_| true);
            }
            (backprop::measure(model, &samples), samples.entries.len())
        };
        let parts: Vec<_> = self.games.held_out.par_chunks(64).map(of_games).collect();
        [0, 1].map(|which| mean(parts.iter().map(|(totals, count)| (totals[which], *count))))
    }

    /// One pass in a new order, with half of the slices reflected. Returns its mean loss.
    fn train_epoch(&mut self, epoch: u32) -> f64 {
        let Recipe { seed, epochs, rate, decay, .. } = self.recipe;
        let mut rng = SmallRng::seed_from_u64(u64::from(seed) << 32 | u64::from(epoch));
        let slices = |game| (0..SLICES).map(move |first| (game, first));
        let mut order: Vec<Slice> = self.games.training.iter().flat_map(slices).collect();
        order.shuffle(&mut rng);
        let (fills, mut losses) = (order.len().div_ceil(BUFFER_SLICES), Vec::new());
        for (fill, slices) in order.chunks(order.len().div_ceil(fills)).enumerate() {
            let steps = self.fill_buffers(self.model.shape, slices, rng.random()).div_ceil(BATCH);
            let stride = 1.0 / (steps as f32 * fills as f32 * epochs as f32);
            for step in 0..steps {
                let steps_done = ((epoch as usize - 1) * fills + fill) * steps + step + 1;
                let progress = steps_done as f32 * stride;
                let rate = rate * (progress / WARM_UP_SHARE).min(1.0);
                let averaging = stride / (progress - (1.0 - AVERAGED_SHARE)).max(stride);
                losses.extend(self.gather_gradients(step, steps));
                self.optimiser.step(&mut self.gradients, Step { rate, decay, averaging });
            }
        }
        mean(losses)
    }

    /// Deals the slices out to the threads, and returns the number of samples.
    fn fill_buffers(&mut self, shape: Shape, slices: &[Slice], seed: u64) -> usize {
        let Recipe { labels, threads, .. } = self.recipe;
        let fill = |(thread, samples): (usize, &mut Samples)| {
            let mut rng = SmallRng::seed_from_u64(seed ^ thread as u64);
            samples.clear();
            for &(game, first) in slices.iter().skip(thread).step_by(threads) {
                let mirrored = rng.random_bool(0.5).then(|| game.mirrored());
                let game = mirrored.as_ref().unwrap_or(game);
                samples.add_game(shape, labels, game, |ply| ply % SLICES == first);
            }
            samples.entries.shuffle(&mut rng);
            samples.entries.len()
        };
        self.buffers.par_iter_mut().enumerate().map(fill).sum()
    }

    /// Each thread learns from its share of a batch, and gives its total loss and its samples.
    fn gather_gradients(&mut self, step: usize, steps: usize) -> Vec<(f64, usize)> {
        self.optimiser.compose(&mut self.model, |it| &it.weights);
        let model = &self.model;
        let learn = |(samples, gradient): (&Samples, &mut Model)| {
            let [start, end] = [step, step + 1].map(|step| samples.entries.len() * step / steps);
            let (mut pass, mut total) = (Pass::new(model.shape), 0.0);
            training::vectorised(
                #[inline(always)]
                || {
                    for index in start..end {
                        total += f64::from(pass.learn(model, samples.at(index), gradient));
                    }
                },
            );
            (total, end - start)
        };
        self.buffers.par_iter().zip(&mut self.gradients).map(learn).collect()
    }
}

/// The mean of totals with their counts, added in order so that the threads' timing changes nothing.
fn mean(parts: impl IntoIterator<Item = (f64, usize)>) -> f64 {
    let (total, count) = parts.into_iter().fold((0.0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    total / count.max(1) as f64
}

/// For one input, its row in the mover's view and in the other.
type Rows = [u16; 2];

/// One position.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub placements: &'a [Rows],
    pub relations: &'a [Rows],
    pub bucket: usize,
    pub target: f32,
}

#[derive(Clone, Copy)]
pub struct PackedSample {
    start: u32,
    placements: u8,
    relations: u8,
    bucket: u8,
    target: f32,
}

/// A shuffle buffer: positions, decoded into the rows of weights that they use.
#[derive(Default)]
pub struct Samples {
    rows: Vec<Rows>,
    /// In the order in which they are handed out.
    pub entries: Vec<PackedSample>,
}

impl Samples {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
    }

    /// Adds what the `wanted` plies teach.
    fn add_game(
        &mut self,
        shape: Shape,
        labels: Labels,
        game: &TrainingGame,
        wanted: impl Fn(usize) -> bool,
    ) {
        training::vectorised(
            #[inline(always)]
            || {
                labels.each(
                    game,
                    wanted,
                    #[inline(always)]
                    |position, target| self.add(shape, position, target),
                );
            },
        );
    }

    #[inline(always)]
    pub fn add(&mut self, shape: Shape, position: &Position, target: f32) {
        let (is_extended, us) = (shape.size().is_extended, position.side_to_move());
        let views = [us, !us].map(|side| Perspective::of(shape, position, side));
        let (start, placements) = (self.rows.len(), position.occupied().len() as usize);
        let placement = |input: Input| views.map(|it| it.placement(input) as u16);
        let relation = |input: Input| views.map(|it| it.image(input) as u16);
        self.rows.extend(training::placements(position).map(placement));
        self.rows.extend(Relations::of(position, is_extended).map(relation));
        self.entries.push(PackedSample {
            start: start as u32,
            placements: placements as u8,
            relations: (self.rows.len() - start - placements) as u8,
            bucket: training::bucket(position) as u8,
            target,
        });
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> Sample<'_> {
        const AHEAD: usize = 3;
        if let Some(later) = self.entries.get(index + AHEAD) {
            self.rows[later.start as usize..]
                .iter()
                .step_by(16)
                .take(6)
                .for_each(chuhe::plumbing::prefetch);
        }
        let PackedSample { start, placements, relations, bucket, target } = self.entries[index];
        let (placements, rest) = self.rows[start as usize..].split_at(placements.into());
        Sample { placements, relations: &rest[..relations.into()], bucket: bucket.into(), target }
    }
}
