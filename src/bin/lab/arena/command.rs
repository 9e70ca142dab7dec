//! `lab match`.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;

use chuhe::protocol::client::Spec;

use super::conditions::Conditions;
use super::journal::{Journal, Run};
use super::pgn::PgnFile;
use super::progress::{Progress, stop_on_interrupt};
use super::record::Record;
use super::schedule::Schedule;
use super::seat::Seat;
use super::setup::{PLACES, Setup, Terms};
use super::summary::{Reporting, Tally};
use crate::Failure;

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_SPRT_GAMES: u32 = 100_000;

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
    /// Give the second engine 1/N of the clock and increment, or of the nodes
    #[arg(long, value_name = "N", conflicts_with = "depth", value_parser = odds)]
    odds: Option<f64>,
    #[command(flatten)]
    conditions: Conditions,
    /// Save each game to this new file as it finishes
    #[arg(long, short = 'o', value_name = "FILE")]
    games_file: Option<PathBuf>,
    /// If the games file exists, keep its games and play those that are missing
    #[arg(long, requires = "games_file")]
    resume: bool,
    /// Write each game to this new file as PGN
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

fn even(text: &str) -> Result<u32, &'static str> {
    let games = text.parse().ok().filter(|games| games % 2 == 0 && *games > 0);
    games.ok_or("expected an even number above zero, as each opening is played twice")
}

fn odds(text: &str) -> Result<f64, &'static str> {
    let odds = text.parse().ok().filter(|odds| (0.001..=1000.0).contains(odds));
    odds.ok_or("expected a number from 0.001 to 1000, such as 4 for a quarter of the time")
}

/// The files that games go to as they finish.
struct Outputs {
    journal: Option<Journal>,
    pgn: Option<PgnFile>,
}

impl Match {
    pub fn run(&self) -> Result<(), Failure> {
        let usual = if self.reporting.is_sequential() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        let games = self.games.unwrap_or(usual);
        let terms = self.terms()?;
        let resumed = self.games_file.as_ref().filter(|path| self.resume && path.exists());
        let earlier = resumed.map(|path| Run::<Setup>::read(path)).transpose()?;
        let supply = self.conditions.supply(earlier.as_ref().map(|run| run.setup.seed))?;
        let tables = (0..self.conditions.jobs.min(games / 2)).map(|_| self.seats());
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        let engines = tables[0].each_ref().map(Seat::entrant);
        let setup =
            Setup { engines, terms, openings: supply.description.clone(), seed: supply.seed };
        let mut outputs = self.outputs(&setup, earlier.as_ref())?;

        let played = earlier.map(|run| run.entries).unwrap_or_default();
        let mut tally = Tally::default();
        for game in &played {
            tally.add(0, game);
        }
        let schedule = Schedule::new(supply, games / 2, &played);
        let stopped = stop_on_interrupt()?;
        stopped.fetch_or(self.reporting.is_decided(&tally), Relaxed);
        let mut progress = Progress::new("games", games, tally.games(), setup.seed);

        let outcome = thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for seats in tables {
                let (sender, schedule, stopped) = (sender.clone(), &schedule, &*stopped);
                scope.spawn(move || {
                    let report = |result| drop(sender.send(result));
                    let worked = schedule.work(seats, terms, stopped, |game| report(Ok(game)));
                    worked.unwrap_or_else(|failure| report(Err(failure)));
                });
            }
            drop(sender);
            let outcome = self.collect(results, &setup, &mut outputs, &mut tally, &mut progress);
            stopped.store(true, Relaxed);
            outcome
        });
        progress.finish();
        self.reporting.print(&setup, &tally)?;
        outcome
    }

    /// Saves and counts games until there are no more, or the test needs no more.
    fn collect(
        &self,
        results: mpsc::Receiver<Result<Record, Failure>>,
        setup: &Setup,
        Outputs { journal, pgn }: &mut Outputs,
        tally: &mut Tally,
        progress: &mut Progress,
    ) -> Result<(), Failure> {
        let mut warned = [false; 2];
        for game in results {
            let game = game?;
            tally.add(0, &game);
            journal.as_mut().map(|journal| journal.append(&game)).transpose()?;
            pgn.as_mut().map(|pgn| pgn.append(setup, &game)).transpose()?;
            if let Some(culprit) = game.culprit() {
                progress.warn(game.forfeit_note(format_args!("the {} engine", PLACES[culprit])));
                if let Some(text) = tally.forfeit_warning(culprit).filter(|_| !warned[culprit]) {
                    progress.warn(text);
                    warned[culprit] = true;
                }
            }
            progress.advance(self.reporting.standing(tally));
            if self.reporting.is_decided(tally) {
                break;
            }
        }
        Ok(())
    }

    fn terms(&self) -> Result<Terms, Failure> {
        let terms = self.conditions.terms();
        let Some(odds) = self.odds else { return Ok(terms) };
        let pace = terms.pace.divided(odds);
        let pace = pace.ok_or(format!("odds of {odds} leave nothing of {}", terms.pace))?;
        Ok(Terms { second_pace: (pace != terms.pace).then_some(pace), ..terms })
    }

    fn seats(&self) -> Result<[Seat<'_>; 2], Failure> {
        Ok([self.conditions.seat(&self.first)?, self.conditions.seat(&self.second)?])
    }

    fn outputs(&self, setup: &Setup, earlier: Option<&Run<Setup>>) -> Result<Outputs, Failure> {
        if self.pgn.is_some() && self.pgn == self.games_file {
            return Err("--pgn and --games-file name the same file".into());
        }
        if let Some((path, run)) = self.games_file.as_ref().zip(earlier) {
            let other_seed = (run.setup.seed != setup.seed).then(|| "the seed".into());
            if let Some(what) = run.setup.difference(setup, false).or(other_seed) {
                return Err(format!("{} and this match differ in {what}", path.display()).into());
            }
        }
        let played = earlier.into_iter().flat_map(Run::games);
        let pgn = self.pgn.as_ref().map(|path| PgnFile::open(path, played)).transpose()?;
        let journal = self.games_file.as_ref().map(|path| Journal::open(path, setup, earlier));
        Ok(Outputs { journal: journal.transpose()?, pgn })
    }
}
