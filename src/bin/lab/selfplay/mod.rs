//! `lab selfplay`: the engine plays itself, and each move is kept with its score.

use std::io::{self, Write};
use std::path::PathBuf;

use chuhe::board::Color;
use chuhe::eval::Evaluator;
use chuhe::rules::Game;
use chuhe::search::{Request, Score, Searcher, Signals, Variety};
use indicatif::{ProgressBar, ProgressStyle};
use rand::prelude::*;

use crate::openings::Generator;
use crate::shard::{self, Record, Writer};
use crate::{Failure, endings};

/// The score that a mate is stored as, less its moves.
const MATE_SCORE: i32 = 30_000;
const MAX_PLIES: usize = 600;
/// Both sides must see a lead this large for [`SETTLED_PLIES`] before a game is given up.
const WINNING_SCORE: i32 = 1400;
const DRAWN_SCORE: i32 = 25;
const SETTLED_PLIES: usize = 8;
/// Level scores end a game after this many plies without a capture, and any score after three times that.
const STALLED_PLIES: u32 = 24;
/// The share of won games that are played to the mate, so that the data shows how it is done.
const PLAYED_OUT_SHARE: f64 = 0.15;
/// How many times the nodes a game from a random ending gets, as its wins take long plans.
const ENDING_EFFORT: u64 = 3;
/// For this many plies, chance decides among moves within [`VARIETY_MARGIN`] of the best.
const VARIED_PLIES: usize = 20;
const VARIETY_MARGIN: u16 = 40;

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
    /// No iteration starts after this many nodes of a move.
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    nodes: u64,
    /// The games that start from a random ending, in percent.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(..=100))]
    endings_percent: u8,
    /// Play with this network, instead of the built-in one.
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Play with the classical Eval.
    #[arg(long, conflicts_with = "network")]
    classical: bool,
}

impl SelfPlay {
    pub fn run(self) -> Result<(), Failure> {
        let mut searcher = Searcher::default();
        // A game's searches fit in it, and it fits in the cache.
        searcher.set_hash(1)?;
        if let Some(path) = &self.network {
            searcher.set_evaluator(Evaluator::Network(crate::open_network(path)?));
        } else if self.classical {
            searcher.set_evaluator(Evaluator::Classical);
        }
        std::fs::create_dir_all(&self.folder)
            .map_err(|error| format!("{}: {error}", self.folder.display()))?;
        let mut shard =
            Writer::open(&self.folder.join(format!("{}.{}", self.seed, shard::EXTENSION)))?;
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {msg} positions an hour")?;
        let progress =
            ProgressBar::new(self.games.into()).with_style(style).with_position(shard.games);
        let mut positions = 0;
        while shard.games < self.games.into() {
            let mut rng = StdRng::seed_from_u64(u64::from(self.seed) << 32 | shard.games);
            let record = self.play(&mut rng, &mut searcher)?;
            shard.append(&record)?;
            positions += record.moves.len();
            progress.set_message(format!(
                "{:.0}",
                positions as f64 * 3600.0 / progress.elapsed().as_secs_f64()
            ));
            progress.inc(1);
        }
        Ok(())
    }

    fn play(&self, rng: &mut impl Rng, searcher: &mut Searcher) -> Result<Record, Failure> {
        let is_ending = rng.random_ratio(self.endings_percent.into(), 100);
        let (opening, nodes) = if is_ending {
            searcher.clear();
            (endings::random(rng), ENDING_EFFORT * self.nodes)
        } else {
            let generator =
                Generator { plies: rng.random_range(2..=9), max_score: 500, nodes: self.nodes };
            (generator.generate(rng, searcher), self.nodes)
        };
        let mut record =
            Record { start: opening.position().clone(), moves: Vec::new(), winner: None };
        let mut request = Request::new(Game::new(record.start.clone()));
        (request.limits.soft_nodes, request.limits.nodes) = (Some(nodes), Some(20 * nodes));
        let is_played_out = is_ending || rng.random_bool(PLAYED_OUT_SHARE);
        let mut red_scores = Vec::new();
        record.winner = loop {
            if let Some(outcome) = request.game.outcome() {
                break outcome.winner;
            }
            match adjudicate(&request.game, &red_scores) {
                Verdict::Drawn => break None,
                Verdict::Won(winner) if !is_played_out => break Some(winner),
                Verdict::Won(_) | Verdict::Open => {}
            }
            let is_varied = !is_ending && record.moves.len() < VARIED_PLIES;
            request.variety =
                Variety { margin: if is_varied { VARIETY_MARGIN } else { 0 }, seed: rng.random() };
            let report = searcher.search(&request, &Signals::default(), |_| {});
            let line = report.lines.first().ok_or("the search found no move")?;
            let score = match line.score {
                Score::Cp(score) => score,
                Score::Mate(moves) => moves.signum() * MATE_SCORE - moves,
            };
            red_scores.push(if request.game.position().side_to_move() == Color::Red {
                score
            } else {
                -score
            });
            record.moves.push((line.pv[0], score as i16));
            request.game.play(line.pv[0])?;
        };
        Ok(record)
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Open,
    Drawn,
    Won(Color),
}

fn adjudicate(game: &Game, red_scores: &[i32]) -> Verdict {
    let Some(latest) = red_scores.last_chunk::<SETTLED_PLIES>() else { return Verdict::Open };
    let is_level = latest.iter().all(|score| score.abs() <= DRAWN_SCORE);
    let patience = if is_level { STALLED_PLIES } else { 3 * STALLED_PLIES };
    if game.no_capture_plies() >= patience || game.plies() >= MAX_PLIES {
        Verdict::Drawn
    } else if latest.iter().all(|&score| score >= WINNING_SCORE) {
        Verdict::Won(Color::Red)
    } else if latest.iter().all(|&score| score <= -WINNING_SCORE) {
        Verdict::Won(Color::Black)
    } else {
        Verdict::Open
    }
}

/// Count the games, positions and results of self-play shards.
#[derive(clap::Args)]
pub struct Stats {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
}

impl Stats {
    pub fn run(self) -> Result<(), Failure> {
        let (mut positions, mut results) = (0, [0; 3]);
        shard::read_all(&self.shards, |record| {
            positions += record.moves.len();
            results[record.winner.map_or(2, Color::index)] += 1;
            Ok(())
        })?;
        let ([red, black, drawn], games) = (results, results.iter().sum::<u64>());
        let summary = format!(
            "{games} games, {positions} positions: Red won {red}, Black won {black}, {drawn} drawn"
        );
        Ok(writeln!(io::stdout(), "{summary}")?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carrying_on_gives_the_same_shard_as_one_run() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (folder, games) in [(0, 6), (1, 1), (1, 3), (1, 6)] {
            let (folder, network) = (folders[folder].path().into(), None);
            let (seed, nodes, endings_percent, classical) = (7, 50, 50, false);
            SelfPlay { folder, seed, games, nodes, endings_percent, network, classical }
                .run()
                .unwrap();
        }
        let [whole, resumed] =
            folders.map(|folder| std::fs::read(folder.path().join("7.shard")).unwrap());
        assert!(whole.len() > 400);
        assert_eq!(whole, resumed);
    }

    #[test]
    fn a_game_ends_early_only_when_its_scores_have_settled() {
        let game = |plies: u32| {
            Game::new(format!("4k4/9/9/9/9/9/9/9/9/R2K5 w {plies} 60").parse().unwrap())
        };
        assert_eq!(adjudicate(&game(0), &[-2000; 8]), Verdict::Won(Color::Black));
        assert_eq!(
            adjudicate(&game(0), &[2000, 2000, 2000, 2000, 2000, 300, 2000, 2000]),
            Verdict::Open
        );
        assert_eq!(adjudicate(&game(30), &[5; 8]), Verdict::Drawn);
        assert_eq!(adjudicate(&game(30), &[200; 8]), Verdict::Open);
    }
}
