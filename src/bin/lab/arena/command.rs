//! `lab match`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use chuhe::protocol::client::Spec;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::adjudication::Adjudication;
use super::clock::{TimeControl, milliseconds};
use super::journal::{Journal, Run};
use super::record::Record;
use super::schedule::{Schedule, Source};
use super::seat::Seat;
use super::setup::{Entrant, Pace, Setup, Terms};
use super::summary::{Reporting, Tally};
use super::warn;
use crate::Failure;
use crate::openings::{self, Generator};

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 100_000;
/// How often progress is logged when stderr is no terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(30);
const INTERRUPTED_STATUS: i32 = 130;

/// Play two engines against each other, each opening with both colours
#[derive(clap::Args)]
pub struct Match {
    /// The engine whose results are shown, as PROTO:COMMAND[,Option=value...] with PROTO ucci or uci
    first: Spec,
    /// Its opponent
    second: Spec,
    /// An even number of games [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = even)]
    games: Option<u32>,
    /// The clock, in seconds: 5+0.05, 3 (sudden death) or 40/10 (10 for every 40 moves)
    #[arg(long, default_value = "5+0.05", group = "pace")]
    tc: TimeControl,
    /// Search this many nodes a move, with no clock
    #[arg(long, value_name = "N", group = "pace", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this deep, with no clock
    #[arg(long, value_name = "N", group = "pace", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Forgive a clock that is overrun by up to this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0, conflicts_with_all = ["nodes", "depth"])]
    grace: u32,
    /// Let the engines think on each other's time, which takes two cores a game
    #[arg(long, conflicts_with_all = ["nodes", "depth"])]
    ponder: bool,
    /// How long to wait for a move when there is no clock, or after `stop`
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Games to play at once
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1024))]
    jobs: u32,
    /// One opening a line: ICCS moves, a FEN, or `FEN moves ...` [default: random openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The length of a random opening
    #[arg(long, value_name = "N", default_value_t = 8, conflicts_with = "openings", value_parser = value_parser!(u8).range(0..=40))]
    opening_plies: u8,
    /// Decides the openings and their order [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    adjudication: Adjudication,
    /// Save each game to this new file as it finishes
    #[arg(long, short = 'o', value_name = "FILE")]
    games_file: Option<PathBuf>,
    /// If the games file exists, keep its games and play those that are missing
    #[arg(long, requires = "games_file")]
    resume: bool,
    #[command(flatten)]
    reporting: Reporting,
}

fn even(text: &str) -> Result<u32, &'static str> {
    let games = text.parse().ok().filter(|games| games % 2 == 0 && *games > 0);
    games.ok_or("expected an even number above zero, as each opening is played twice")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = milliseconds(text).filter(|&ms| ms > 0).map(Duration::from_millis);
    time.ok_or("expected a number of seconds above zero")
}

impl Match {
    pub fn run(&self) -> Result<(), Failure> {
        let usual = if self.reporting.is_sequential() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        let games = self.games.unwrap_or(usual);
        let source = self.source()?;
        let resumed = self.games_file.as_ref().filter(|path| self.resume && path.exists());
        let earlier = resumed.map(|path| Run::read(path)).transpose()?;
        let tables = (0..self.jobs.min(games / 2)).map(|_| self.seats());
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        let setup = self.setup(&tables[0], &source, earlier.as_ref());
        let mut journal = self.journal(&setup, earlier.as_ref())?;

        let played = earlier.map(|run| run.games).unwrap_or_default();
        let mut tally = Tally::default();
        for game in &played {
            tally.add(0, game);
        }
        let schedule = Schedule::new(source, setup.seed, games / 2, &played);
        let stopped = stop_on_interrupt()?;
        stopped.fetch_or(self.reporting.is_decided(&tally), Relaxed);
        let mut progress = Progress::new(games, tally.games(), setup.seed);

        let outcome = thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for seats in tables {
                let (sender, schedule, stopped) = (sender.clone(), &schedule, &*stopped);
                scope.spawn(move || {
                    let report = |result| drop(sender.send(result));
                    let worked =
                        schedule.work(seats, setup.terms, stopped, |game| report(Ok(game)));
                    worked.unwrap_or_else(|failure| report(Err(failure)));
                });
            }
            drop(sender);
            let outcome = self.collect(results, journal.as_mut(), &mut tally, &mut progress);
            stopped.store(true, Relaxed);
            outcome
        });
        progress.bar.finish_and_clear();
        self.reporting.print(&setup, &tally)?;
        outcome
    }

    /// Saves and counts games until there are no more, or the test needs no more.
    fn collect(
        &self,
        results: mpsc::Receiver<Result<Record, Failure>>,
        mut journal: Option<&mut Journal>,
        tally: &mut Tally,
        progress: &mut Progress,
    ) -> Result<(), Failure> {
        for game in results {
            let game = game?;
            tally.add(0, &game);
            journal.as_mut().map(|journal| journal.append(&game)).transpose()?;
            progress.advance(&game, self.reporting.standing(tally));
            if self.reporting.is_decided(tally) {
                break;
            }
        }
        Ok(())
    }

    fn source(&self) -> Result<Source, Failure> {
        let generator = Generator { plies: self.opening_plies.into(), ..Generator::default() };
        let listed = self.openings.as_deref().map(openings::read).transpose()?;
        Ok(listed.map_or(Source::Generated(generator), Source::Listed))
    }

    fn seats(&self) -> Result<[Seat<'_>; 2], Failure> {
        let seat = |spec| Seat::new(spec, self.timeout, self.ponder);
        Ok([seat(&self.first)?, seat(&self.second)?])
    }

    fn setup(&self, seats: &[Seat<'_>; 2], source: &Source, earlier: Option<&Run>) -> Setup {
        let engines = [(&self.first, &seats[0]), (&self.second, &seats[1])].map(|(spec, seat)| {
            for (name, _) in spec.options.iter().filter(|(name, _)| !seat.client.has_option(name)) {
                warn(format!("{} does not list the option {name}", seat.client.name()));
            }
            Entrant::new(spec, seat.client.name())
        });
        let pace = self.nodes.map(Pace::Nodes).or(self.depth.map(Pace::Depth));
        let terms = Terms {
            pace: pace.unwrap_or(Pace::Clock(self.tc)),
            grace_ms: self.grace,
            ponder: self.ponder,
            adjudication: self.adjudication,
        };
        let seed = self.seed.or(earlier.map(|run| run.setup.seed));
        let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
        Setup { engines, terms, openings: source.describe(), seed }
    }

    fn journal(&self, setup: &Setup, earlier: Option<&Run>) -> Result<Option<Journal>, Failure> {
        let Some(path) = &self.games_file else { return Ok(None) };
        let Some(run) = earlier else { return Ok(Some(Journal::create(path, setup)?)) };
        let other_seed = (run.setup.seed != setup.seed).then(|| "the seed".into());
        if let Some(what) = run.setup.difference(setup, false).or(other_seed) {
            return Err(format!("{} and this match differ in {what}", path.display()).into());
        }
        Ok(Some(Journal::resume(path, run)?))
    }
}

/// A flag that Ctrl-C raises. A second Ctrl-C exits at once.
fn stop_on_interrupt() -> Result<Arc<AtomicBool>, Failure> {
    let stopped = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&stopped);
    ctrlc::set_handler(move || {
        if flag.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
    })?;
    Ok(stopped)
}

/// A line on stderr: redrawn on a terminal, and otherwise logged now and then.
struct Progress {
    bar: ProgressBar,
    logged: Instant,
}

impl Progress {
    fn new(games: u32, played: u32, seed: u64) -> Self {
        writeln!(io::stderr(), "playing with seed {seed}").ok();
        let style = ProgressStyle::with_template("{pos}/{len} in {elapsed}: {wide_msg}");
        let bar = ProgressBar::new(games.into()).with_style(style.expect("the template is valid"));
        bar.set_position(played.into());
        Self { bar, logged: Instant::now() }
    }

    fn advance(&mut self, game: &Record, standing: String) {
        if let Some(fault) = &game.fault {
            let culprit = if game.half_points() == 0 { "first" } else { "second" };
            let Record { pair, ending, .. } = game;
            let text = format!("pair {pair}: the {culprit} engine forfeits by {ending}: {fault}");
            self.bar.suspend(|| warn(text));
        }
        self.bar.inc(1);
        if !io::stderr().is_terminal() && self.logged.elapsed() >= LOG_INTERVAL {
            writeln!(io::stderr(), "{} games: {standing}", self.bar.position()).ok();
            self.logged = Instant::now();
        }
        self.bar.set_message(standing);
    }
}
