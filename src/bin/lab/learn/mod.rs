//! `lab learn`: rounds of self-play, training and a match, for as long as it is left running.

mod round;

use std::hash::Hash;
use std::path::PathBuf;
use std::{fmt, fs};

use chuhe::eval::{Network, training};
use clap::value_parser;
use serde::{Deserialize, Serialize};

use crate::arena::journal::{Format, Journal, Run};
use crate::arena::statistics::{Elo, Pentanomial};
use crate::console::print;
use crate::gauge::read_games;
use crate::selfplay::{StartOptions, Starts};
use crate::train::thread_count;
use crate::{Failure, at_path, open_trainable, write_whole};
use round::{Plan, Round, network_path};

/// Improve a network round after round: play, train, match, and keep the winner.
#[derive(clap::Args)]
pub struct Learn {
    /// Where the run lives; `best.nnue` there is its result. Run it again to carry on.
    folder: PathBuf,
    /// The network to start from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Games with results, such as masters', by which candidates are sorted. Nothing is trained on
    /// their results [default: train one candidate a round]
    #[arg(long, value_name = "FILE")]
    gauge: Option<PathBuf>,
    /// Stop after this round [default: never]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// Decides a new run's games [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    #[command(flatten)]
    starts: StartOptions,
    #[command(flatten)]
    plan: Plan,
}

impl Learn {
    pub fn run(self) -> Result<(), Failure> {
        let Self { folder, plan, .. } = &self;
        let (starts, threads) = (&Starts::new(&self.starts)?, thread_count(self.jobs));
        let gauge_games = self.gauge.clone().map(|path| read_games(&[path])).transpose()?;
        let (gauge_games, tables) = (gauge_games.as_deref(), self.starts.tables.as_deref());
        let (mut journal, seed, mut outcomes) = self.open()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        loop {
            let winner = outcomes.iter().rfind(|it| it.kept).map_or(0, |it| it.round);
            let best = open_trainable(&network_path(folder, winner))?;
            write_whole(&folder.join("best.nnue"), &file_of(&best))?;
            let number = outcomes.last().map_or(0, |it| it.round) + 1;
            if self.rounds.is_some_and(|last| number > last) {
                return Ok(());
            }
            let round =
                Round { number, plan, folder, starts, tables, seed, threads, best, gauge_games };
            let outcome = pool.install(|| round.run())?;
            journal.append(&outcome)?;
            print(&outcome)?;
            outcomes.push(outcome);
        }
    }

    /// Starts a run or finds it, and gives its record, its seed and its rounds so far.
    fn open(&self) -> Result<(Journal, u32, Vec<RoundResult>), Failure> {
        let (path, first_path) = (self.folder.join("rounds.jsonl"), network_path(&self.folder, 0));
        let first = self.from.as_deref().map(open_trainable).transpose()?;
        if !path.exists() {
            at_path(&self.folder, || Ok(fs::create_dir_all(&self.folder)?))?;
            write_whole(&first_path, &file_of(&first.unwrap_or_else(Network::built_in)))?;
            let setup = Setup { seed: self.seed.unwrap_or_else(rand::random) };
            return Ok((Journal::open(&path, &setup, None)?, setup.seed, Vec::new()));
        }
        let run = Run::<Setup>::read(&path)?;
        if let Some(first) = first
            && first != open_trainable(&first_path)?
        {
            let folder = self.folder.display();
            return Err(format!("{folder} started from another network; name a new folder").into());
        }
        Ok((Journal::open(&path, &run.setup, Some(&run))?, run.setup.seed, run.entries))
    }
}

fn file_of(network: &Network) -> Vec<u8> {
    let (shape, scaling, blocks) = network.parts();
    training::encode(shape, scaling, &blocks)
}

/// The first line of `rounds.jsonl`, which alone says how far a run has got and which network is best.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// Decides the games and the shuffling.
    pub seed: u32,
}

impl Format for Setup {
    const NAME: &str = "chuhe-learn";
    const WRITER: &str = "lab learn";
    const LATEST_VERSION: u32 = 1;
    type Entry = RoundResult;

    fn identity(outcome: &RoundResult) -> impl Hash + Eq + use<> {
        outcome.round
    }
}

/// What one round did.
#[derive(Serialize, Deserialize)]
pub struct RoundResult {
    /// From 1.
    pub round: u32,
    /// The positions that it played, the match included.
    pub positions: u64,
    pub nodes: u64,
    /// The positions that it trained on.
    pub trained_on: usize,
    /// The passes of training that made the candidate.
    #[serde(default = "one_pass")]
    pub passes: u32,
    /// The held-out loss before and after the last of them.
    pub losses: [f64; 2],
    /// The gauge of the best network so far, and of the candidate.
    pub gauge: Option<[f64; 2]>,
    /// How many pairs of games gave the candidate 0, ½, 1, 1½ and 2 points.
    pub pairs: [u32; 5],
    /// The candidate became the best network.
    pub kept: bool,
}

fn one_pass() -> u32 {
    1
}

impl fmt::Display for RoundResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, positions, trained_on, passes, pairs, kept, .. } = self;
        write!(f, "round {round}: {positions} new positions of {trained_on}, ")?;
        match (self.gauge, self.losses) {
            (Some([before, after]), _) => {
                write!(f, "gauge {before:.5} to {after:.5} at pass {passes}, ")?;
            }
            (None, [before, after]) => write!(f, "held-out loss {before:.6} to {after:.6}, ")?,
        }
        if let Some(Elo { estimate, low, high }) = Pentanomial(*pairs).elo() {
            write!(f, "{estimate:+.0} Elo ({low:+.0} to {high:+.0}), ")?;
        }
        f.write_str(if *kept { "kept" } else { "dropped" })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use clap::Parser;

    use super::*;
    use crate::Command;

    fn learn(folder: &Path, options: &[&str]) -> Vec<RoundResult> {
        let plan = "--seed=3 -j2 --positions=2500 --nodes=1 --pairs=6 --match-nodes=1 --epochs=1";
        let words = ["lab", "learn", folder.to_str().unwrap()].into_iter().chain(plan.split(' '));
        Command::parse_from(words.chain(options.iter().copied())).run().unwrap();
        Run::<Setup>::read(&folder.join("rounds.jsonl")).unwrap().entries
    }

    #[test]
    fn a_stored_run_of_version_1_is_carried_on_from_its_last_winner() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, stored) =
            (folder.path(), include_str!("../../../../tests/lab/stored/learn-1.jsonl"));
        fs::write(folder.join("rounds.jsonl"), stored).unwrap();
        fs::write(network_path(folder, 2), file_of(&Network::built_in())).unwrap();
        let games = folder.join("gauge.txt");
        let shuffle =
            "b0c2 b9c7 c2b0 c7b9 h0g2 h9g7 g2h0 g7h9 a0a1 a9a8 a1a2 a8a7 i0i1 i9i8 i1i2 i8i7";
        fs::write(&games, format!("{shuffle} a3a4 a6a5 c3c4 c6c5 e3e4 e6e5 1-0")).unwrap();
        let outcomes = learn(folder, &["--rounds=3", "--gauge", games.to_str().unwrap()]);
        let gauged: Vec<bool> = outcomes.iter().map(|it| it.gauge.is_some()).collect();
        assert_eq!(gauged, [false, false, true]);
        assert!(fs::read_to_string(folder.join("rounds.jsonl")).unwrap().starts_with(stored));
    }

    #[test]
    fn a_run_keeps_only_winners_and_survives_a_kill_and_the_loss_of_its_games() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, record) = (folder.path(), folder.path().join("rounds.jsonl"));
        assert_eq!(learn(folder, &["--rounds=2"]).len(), 2);
        let whole = fs::read(&record).unwrap();

        // A kill in the second round: no line for it yet, and its shards cut short.
        fs::write(&record, &whole[..whole.len() - 20]).unwrap();
        for path in crate::shard::list(&[folder.join("games")]).unwrap().iter().skip(32).step_by(3)
        {
            let bytes = fs::read(path).unwrap();
            fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
        }
        learn(folder, &["--rounds=2"]);
        assert_eq!(fs::read(&record).unwrap(), whole);

        fs::remove_dir_all(folder.join("games")).unwrap();
        let outcomes = learn(folder, &["--rounds=3"]);
        assert!(outcomes[2].trained_on < outcomes[1].trained_on);
        for RoundResult { pairs, kept, .. } in &outcomes {
            let half_points: u32 = (0..).zip(pairs).map(|(points, count)| points * count).sum();
            assert_eq!((pairs.iter().sum::<u32>(), *kept), (6, half_points > 12));
        }
        let winner = outcomes.iter().rfind(|it| it.kept).map_or(0, |it| it.round);
        let [best, expected] =
            [folder.join("best.nnue"), network_path(folder, winner)].map(fs::read);
        assert_eq!(best.unwrap(), expected.unwrap());
    }
}
