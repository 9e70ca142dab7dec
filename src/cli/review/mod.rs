//! `chuhe review`: what each move of a game cost, as a table, JSON, PGN or a web page.

mod json;
mod outputs;
mod table;

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::flags::{LimitFlags, RuleFlags, SearcherFlags, notation, thread_count};
use super::{Failure, games, interrupt};
use crate::notation::Notation;
use crate::record::{ReadError, Record};
use crate::review::{self, Review};
use crate::search::{Limits, Request, Searcher};
use outputs::Outputs;

const DEFAULT_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(after_help = "With no limit, each position gets half a second.")]
pub struct Args {
    /// Game files of any usual format and encoding; `-` for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also write the games with scores, marks and better lines to this PGN file
    #[arg(long, value_name = "OUT")]
    pgn: Option<PathBuf>,
    /// Also write one self-contained web page, with a score graph and a board
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Print JSON, one object a game, instead of the table
    #[arg(long)]
    json: bool,
    /// How moves are written [default: wxf, but iccs in PGN]
    #[arg(long, value_parser = notation(), ignore_case = true)]
    notation: Option<Notation>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    size: SearcherFlags,
    /// Games to review at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    jobs: usize,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Args {
    fn limits(&self) -> Limits {
        self.limits.or(Limits { move_time: Some(DEFAULT_TIME), ..Limits::default() })
    }
}

/// A game as it was read, with the name of its file.
type Entry = (String, Result<Record, ReadError>);

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut outputs = Outputs::create(args)?;
    let mut searchers =
        (0..args.jobs).map(|_| args.size.searcher()).collect::<Result<Vec<_>, _>>()?;
    let mut round = Vec::new();
    let tally = games::for_each(&args.files, |name, game| {
        round.push((name.to_owned(), game));
        if round.len() < args.jobs {
            return Ok(());
        }
        review_round(&std::mem::take(&mut round), &mut searchers, args, &mut outputs)
    })?;
    review_round(&round, &mut searchers, args, &mut outputs)?;
    if tally.good > 0 {
        outputs.commit()?;
    }
    tally.verdict()
}

/// Reviews a game on each searcher, and writes them in order.
fn review_round(
    round: &[Entry],
    searchers: &mut [Searcher],
    args: &Args,
    outputs: &mut Outputs,
) -> Result<(), Failure> {
    let records = round.iter().filter_map(|(_, game)| game.as_ref().ok());
    let progress = progress_bar(records.clone().map(|record| record.moves().len() + 1).sum());
    let reviews = thread::scope(|scope| {
        let start = |(record, searcher)| {
            let progress = &progress;
            let job = move || review_game(record, searcher, args, progress);
            crate::search::thread().spawn_scoped(scope, job)
        };
        let jobs = records.zip(searchers).map(start).collect::<Result<Vec<_>, _>>()?;
        Ok(jobs.into_iter().map(|job| job.join().expect("a review does not panic")).collect())
    });
    progress.finish_and_clear();
    let reviews: Vec<_> =
        reviews.map_err(|error: std::io::Error| Failure::at("cannot start a job", error))?;
    let mut reviews = reviews.into_iter();
    round.iter().try_for_each(|(name, game)| match game {
        Ok(record) => {
            let review = reviews.next().flatten();
            outputs.add(name, record, &review.ok_or_else(|| Failure::at(name, "interrupted"))?)
        }
        Err(error) => outputs.add_bad(name, error),
    })
}

/// Starts afresh, so that no game depends on those before it. Ctrl-C leaves no review.
fn review_game(
    record: &Record,
    searcher: &mut Searcher,
    args: &Args,
    progress: &ProgressBar,
) -> Option<Review> {
    let signals = interrupt::signals();
    searcher.clear();
    let findings = review::examine(record, args.rules.no_capture_limit, |game, on_report| {
        let request = Request { limits: args.limits(), ..Request::new(game.clone()) };
        let report = searcher.search(&request, signals, on_report);
        progress.inc(1);
        (!signals.is_stopped()).then_some(report)
    })?;
    Some(Review::new(record, findings))
}

/// It shows only on a terminal.
fn progress_bar(positions: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {eta} left");
    ProgressBar::new(positions as u64).with_style(style.expect("the template is well formed"))
}
