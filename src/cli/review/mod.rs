//! `chuhe review`: what each move of a game cost, as a table, JSON, PGN or a web page.

mod args;
mod outputs;
mod table;

use std::thread;

use indicatif::{ProgressBar, ProgressStyle};

use super::shared::{Failure, games, interrupt};
use crate::engine::Engine;
use crate::record::{ReadError, Record};
use crate::review::{self, Review};
pub use args::Args;
use outputs::Outputs;

/// A game as it was read, with the name of its file.
type Entry = (String, Result<Record, ReadError>);

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut outputs = Outputs::create(args)?;
    let tables = args.tables.open()?;
    let mut engines =
        (0..args.jobs).map(|_| args.size.engine(tables.clone())).collect::<Result<Vec<_>, _>>()?;
    let mut round = Vec::new();
    let tally = games::for_each(&args.files, |name, mut game| {
        if let Ok(record) = &mut game {
            record.set_rules(args.rules.over(record.rules()));
        }
        round.push((name.to_owned(), game));
        if round.len() < args.jobs {
            return Ok(());
        }
        review_round(&std::mem::take(&mut round), &mut engines, args, &mut outputs)
    })?;
    review_round(&round, &mut engines, args, &mut outputs)?;
    if tally.good > 0 {
        outputs.commit()?;
    }
    tally.verdict()
}

/// Reviews a game on each engine, and writes them in order.
fn review_round(
    round: &[Entry],
    engines: &mut [Engine],
    args: &Args,
    outputs: &mut Outputs,
) -> Result<(), Failure> {
    let records = round.iter().filter_map(|(_, game)| game.as_ref().ok());
    let progress = progress_bar(records.clone().map(|record| record.moves().len() + 1).sum());
    let reviews = thread::scope(|scope| {
        let start = |(record, engine)| {
            let progress = &progress;
            let job = move || review_game(record, engine, args, progress);
            crate::search::thread().spawn_scoped(scope, job)
        };
        let jobs = records.zip(engines).map(start).collect::<Result<Vec<_>, _>>()?;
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
    engine: &mut Engine,
    args: &Args,
    progress: &ProgressBar,
) -> Option<Review> {
    let mut game = record.to_game();
    args.rules.apply(&mut game);
    engine.clear();
    let on_progress = |_| progress.inc(1);
    let findings =
        review::examine(&game, engine, args.limits(), interrupt::signals(), on_progress)?;
    Some(Review::new(&game, findings))
}

/// It shows only on a terminal.
fn progress_bar(positions: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {eta} left");
    ProgressBar::new(positions as u64).with_style(style.expect("the template is well formed"))
}
