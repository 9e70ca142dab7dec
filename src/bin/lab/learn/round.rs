//! One round. Each step goes on from what a kill left of it, or starts again if that is gone.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chuhe::board::Color;
use chuhe::eval::{Evaluator, Network};
use chuhe::plumbing::checksum;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{RoundResult, file_of};
use crate::gauge::Outcomes;
use crate::labels::{Games, Labels};
use crate::selfplay::{Effort, Series, Starts};
use crate::shard::{self, TrainingGame};
use crate::train::{CONTINUING_RATE, Checkpoint, DECAY, Model, Recipe, Trainer, fraction};
use crate::{Failure, write_whole};

/// The shards of each step, which the threads share out. A fixed number makes the games the same
/// for any `--jobs`.
const SHARDS: u64 = 16;
/// The most passes of training in a round. Later ones gain little.
const MAX_PASSES: u32 = 6;

/// The size of a round.
#[derive(clap::Args)]
pub struct Plan {
    /// The positions that self-play adds in a round.
    #[arg(long, default_value_t = 2_000_000, value_parser = value_parser!(u64).range(1..))]
    positions: u64,
    #[command(flatten)]
    effort: Effort,
    /// Train on about this many of the latest positions, if so many are at hand.
    #[arg(long, default_value_t = 6_000_000, value_parser = value_parser!(u64).range(1..))]
    window: u64,
    #[command(flatten)]
    labels: Labels,
    /// The epochs of each pass of training.
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The learning rate.
    #[arg(long, default_value_t = CONTINUING_RATE, value_parser = fraction)]
    rate: f32,
    /// The decay of the inputs' weights, as a share of the rate.
    #[arg(long, default_value_t = DECAY, value_parser = fraction)]
    decay: f32,
    /// The pairs of games between the candidate and the best network. They are trained on too.
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u64).range(1..1 << 32))]
    pairs: u64,
    /// The nodes of a move in that match. Shallower games reward tactics, and miss gains in strategy.
    #[arg(long, default_value_t = 25_000, value_parser = value_parser!(u64).range(1..1 << 40))]
    match_nodes: u64,
}

pub struct Round<'a> {
    pub number: u32,
    pub plan: &'a Plan,
    pub folder: &'a Path,
    pub starts: &'a Starts,
    /// A folder of endgame tables, whose positions are learnt too.
    pub tables: Option<&'a Path>,
    pub seed: u32,
    pub threads: usize,
    pub best: Network,
    /// The games that the gauge is read on. Without any, there is only one candidate.
    pub gauge_games: Option<&'a [TrainingGame]>,
}

/// A network that a round has trained.
struct Candidate {
    file: Vec<u8>,
    passes: u32,
    /// The held-out loss before and after the last pass.
    losses: [f64; 2],
    gauge: Option<f64>,
}

/// The network that a round trained. Round 0's is the one that the run started from.
pub fn network_path(folder: &Path, round: u32) -> PathBuf {
    folder.join(format!("round-{round:04}.nnue"))
}

impl Round<'_> {
    pub fn run(&self) -> Result<RoundResult, Failure> {
        let Plan { positions, effort, pairs, match_nodes, .. } = *self.plan;
        fs::create_dir_all(self.games())?;
        let best = Evaluator::Network(self.best.clone());
        let played = self.play("play", std::slice::from_ref(&best), effort, positions)?;

        let games = self.training_games()?;
        let trained_on = games.positions();
        let Candidate { file: candidate, passes, losses, gauge } = self.candidate(games)?;
        let gauge = self.gauge(self.best.clone()).zip(gauge).map(Into::into);

        // A match that an earlier candidate began would mix two networks' results.
        let name = format!("test-{:08x}", checksum(&candidate));
        let players = [Evaluator::Network(Network::from_bytes(&candidate)?), best];
        let whole = Effort { nodes: match_nodes, whole_percent: 100, ..effort };
        let tested = self.play(&name, &players, whole, pairs)?;
        let pairs = self.count_pairs(&name)?;

        let kept = 2 * pairs[4] + pairs[3] > 2 * pairs[0] + pairs[1];
        if kept {
            write_whole(&network_path(self.folder, self.number), &candidate)?;
        }
        let (round, positions, nodes) = (self.number, played + tested, effort.nodes);
        Ok(RoundResult { round, positions, nodes, trained_on, passes, losses, gauge, pairs, kept })
    }

    fn games(&self) -> PathBuf {
        self.folder.join("games")
    }

    fn shard(&self, name: &str, index: u64) -> PathBuf {
        self.games().join(format!("{:06}-{name}-{index:02}.{}", self.number, shard::EXTENSION))
    }

    /// Fills a step's shards with `units`: positions of one evaluator, or pairs of games between two.
    /// Returns their positions.
    fn play(
        &self,
        name: &str,
        evaluators: &[Evaluator],
        effort: Effort,
        units: u64,
    ) -> Result<u64, Failure> {
        let per_unit = evaluators.len() as u64;
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left")?;
        let progress = ProgressBar::new(units * per_unit).with_style(style);
        progress.set_prefix(format!("round {}: {}", self.number, &name[..4]));
        let positions = AtomicU64::new(0);
        (0..SHARDS).par_bridge().try_for_each(|index| {
            let quota = (units + index) / SHARDS * per_unit;
            let seed = checksum(format!("{} {} {name} {index}", self.seed, self.number).as_bytes());
            let (series, mut shown) = (Series { evaluators, starts: self.starts, effort, seed }, 0);
            series.fill(&self.shard(name, index), |shard| {
                let done = if per_unit == 1 { shard.positions } else { shard.games };
                progress.inc(done - std::mem::replace(&mut shown, done));
                if shown >= quota {
                    positions.fetch_add(shard.positions, Relaxed);
                }
                shown < quota
            })
        })?;
        progress.finish_and_clear();
        Ok(positions.into_inner())
    }

    fn training_games(&self) -> Result<Games, Failure> {
        // This round's match is left out, so that a kill during it leads to the same candidate.
        let mut shards = shard::list(&[self.games()])?;
        shards.retain(|path| *path < self.games().join(format!("{:06}-test", self.number)));
        let mut games = Games::read(&shards, self.plan.window)?;
        if let Some(folder) = self.tables {
            games.add_solved(folder, self.seed ^ self.number)?;
        }
        Ok(games)
    }

    fn gauge(&self, network: Network) -> Option<f64> {
        let outcomes = Outcomes::of_static_scores(self.gauge_games?, &Evaluator::Network(network));
        Some(outcomes.fit().error)
    }

    /// Trains pass after pass for as long as the gauge falls. Each carries what the one before
    /// has learnt about late positions back to earlier ones, with no new games.
    fn candidate(&self, mut games: Games) -> Result<Candidate, Failure> {
        let mut candidate = self.pass(1, &self.best, &mut games)?;
        while candidate.gauge.is_some() && candidate.passes < MAX_PASSES {
            let from = Network::from_bytes(&candidate.file)?;
            let next = self.pass(candidate.passes + 1, &from, &mut games)?;
            if next.gauge >= candidate.gauge {
                break;
            }
            candidate = next;
        }
        Ok(candidate)
    }

    /// Trains on games that `from` has rescored. A weak network learns more from their outcomes
    /// alone, so those are tried too, at a lower rate as they are noisier.
    fn pass(&self, number: u32, from: &Network, games: &mut Games) -> Result<Candidate, Failure> {
        games.rescore(&Evaluator::Network(from.clone()));
        let Plan { labels, epochs, rate, decay, .. } = *self.plan;
        let seed = checksum(format!("{} {} {number}", self.seed, self.number).as_bytes());
        let recipe = Recipe { labels, epochs, rate, decay, seed, threads: self.threads };
        let usual = self.train(number, from, games, recipe)?;
        if usual.gauge.is_none() {
            return Ok(usual);
        }
        let (labels, rate) = (Labels { result_percent: 100, ..labels }, rate / 2.0);
        let by_outcome = self.train(number, from, games, Recipe { labels, rate, ..recipe })?;
        Ok(if by_outcome.gauge < usual.gauge { by_outcome } else { usual })
    }

    fn train(
        &self,
        passes: u32,
        from: &Network,
        games: &Games,
        recipe: Recipe,
    ) -> Result<Candidate, Failure> {
        // The settings and the shards may change between two runs, so the name depends on them.
        let start = checksum(&file_of(from));
        let run = checksum(format!("{recipe:?} {} {start}", games.positions()).as_bytes());
        let path = self.games().join(format!("{run:08x}.checkpoint"));
        let checkpoint = Checkpoint::open(&path)?;
        let trained =
            Trainer::new(recipe, games, Model::of(from)).run(checkpoint, recipe.epochs)?;
        fs::remove_file(path)?;
        let file = trained.export(trained.held_scale());
        let gauge = self.gauge(Network::from_bytes(&file)?);
        Ok(Candidate { file, passes, losses: trained.losses, gauge })
    }

    /// The pairs in which the first player scored 0 to 4 half points.
    fn count_pairs(&self, name: &str) -> Result<[u32; 5], Failure> {
        let mut pairs = [0; 5];
        for index in 0..SHARDS {
            for [as_red, as_black] in shard::load(&self.shard(name, index))?.as_chunks().0 {
                let points = [as_red.half_points(Color::Red), as_black.half_points(Color::Black)];
                let points: Option<usize> = points.into_iter().sum();
                pairs[points.ok_or("a game of the match has no result")?] += 1;
            }
        }
        Ok(pairs)
    }
}
