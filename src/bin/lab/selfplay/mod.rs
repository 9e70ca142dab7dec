//! `lab selfplay`: the engine plays itself, and each move is kept with its score.

mod game;
mod starts;

use std::path::{Path, PathBuf};

use chuhe::endgame::Tables;
use chuhe::engine::Engine;
use chuhe::eval::Evaluator;
use indicatif::{ProgressBar, ProgressStyle};
use rand::prelude::*;

use crate::shard::{self, Writer};
use crate::{Failure, at_path};
pub use game::Effort;
use game::play;
pub use starts::{StartOptions, Starts};

/// Play games against itself on one core, into the shard of one seed.
#[derive(clap::Args)]
pub struct SelfPlay {
    /// The folder of shards.
    folder: PathBuf,
    /// Names the shard and decides its games. Run it again to carry on.
    #[arg(long)]
    seed: u32,
    /// Stop when the shard holds this many games.
    #[arg(long, default_value_t = 1_000_000)]
    games: u32,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    starts: StartOptions,
    /// Play with this network, Chuhe's or Fairy-Stockfish's, instead of the built-in one.
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Play with the classical Eval.
    #[arg(long, conflicts_with = "network")]
    classical: bool,
}

impl SelfPlay {
    pub fn run(self) -> Result<(), Failure> {
        let evaluator = match &self.network {
            Some(path) => Evaluator::Network(crate::open_network(path)?),
            None if self.classical => Evaluator::Classical,
            None => Evaluator::default(),
        };
        let starts = &Starts::new(&self.starts)?;
        at_path(&self.folder, || Ok(std::fs::create_dir_all(&self.folder)?))?;
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {msg} positions an hour")?;
        let progress = ProgressBar::new(self.games.into()).with_style(style);
        let mut earlier_positions = None;
        let path = self.folder.join(format!("{}.{}", self.seed, shard::EXTENSION));
        let series =
            Series { evaluators: &[evaluator], starts, effort: self.effort, seed: self.seed };
        series.fill(&path, |shard| {
            let fresh = shard.positions - *earlier_positions.get_or_insert(shard.positions);
            let hourly = fresh as f64 * 3600.0 / progress.elapsed().as_secs_f64();
            progress.set_message(format!("{hourly:.0}"));
            progress.set_position(shard.games);
            shard.games < self.games.into()
        })
    }
}

pub struct Series<'a> {
    /// One that plays itself, or two that play each start twice, the first as Red first.
    pub evaluators: &'a [Evaluator],
    pub starts: &'a Starts,
    pub effort: Effort,
    pub seed: u32,
}

impl Series<'_> {
    /// Plays the games that the shard at `path` lacks, for as long as `wants_more` of it.
    pub fn fill(
        self,
        path: &Path,
        mut wants_more: impl FnMut(&Writer) -> bool,
    ) -> Result<(), Failure> {
        let mut shard = Writer::open(path)?;
        let player = |evaluator: &Evaluator| player(evaluator, &self.starts.tables);
        let mut players = self.evaluators.iter().map(player).collect::<Result<Vec<_>, _>>()?;
        while wants_more(&shard) {
            let (start, turn) =
                (shard.games / players.len() as u64, shard.games as usize % players.len());
            let mut rng = StdRng::seed_from_u64(u64::from(self.seed) << 32 | start);
            let start = self.starts.pick(&mut rng, &mut players[0]);
            players.rotate_left(turn);
            shard.append(&play(start, &mut players, self.effort, &mut rng)?)?;
            players.rotate_right(turn);
        }
        Ok(())
    }
}

fn player(evaluator: &Evaluator, tables: &Tables) -> Result<Engine, Failure> {
    let mut engine = Engine::default();
    // A game's searches fit in it, and it fits in the cache.
    engine.configure(|it| {
        (it.hash_mb, it.evaluator, it.tables) = (1, evaluator.clone(), tables.clone());
    })?;
    Ok(engine)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    #[test]
    fn carrying_on_gives_the_same_shard_as_one_run() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (folder, games) in [(0, 6), (1, 1), (1, 3), (1, 6)] {
            let (folder, games) = (folders[folder].path().to_str().unwrap(), games.to_string());
            let settings = ["--seed=7", "--nodes=50", "--endings-percent=50", "--games", &games];
            let words = ["lab", "selfplay", folder].into_iter().chain(settings);
            crate::Command::parse_from(words).run().unwrap();
        }
        let [whole, resumed] =
            folders.map(|folder| std::fs::read(folder.path().join("7.shard")).unwrap());
        assert!(whole.len() > 400);
        assert_eq!(whole, resumed);
    }
}
