//! `chuhe review`: what each move of a game cost, as a table, JSON, PGN or a web page.

mod args;
mod json;
mod outputs;
mod table;

use std::thread;

use indicatif::{ProgressBar, ProgressStyle};

use super::shared::{Failure, games, interrupt};
use crate::record::{ReadError, Record};
use crate::review::{self, Review};
use crate::search::{Request, Searcher};
pub use args::Args;
use outputs::Outputs;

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
