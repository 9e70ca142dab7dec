//! Tools for contributors: matches, self-play and tuning.

mod arena;
mod openings;
mod selfplay;
mod shard;
mod tune;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Whatever ends a subcommand early; its text is shown to the user.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Tools for working on Chuhe.
#[derive(Parser)]
#[command(version)]
enum Command {
    Match(Box<arena::Match>),
    Merge(arena::Merge),
    Selfplay(selfplay::SelfPlay),
    Stats(selfplay::Stats),
    Tune(tune::Tune),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Match(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Selfplay(command) => command.run(),
        Command::Stats(command) => command.run(),
        Command::Tune(command) => command.run(),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    writeln!(io::stderr(), "error: {failure}").ok();
    ExitCode::FAILURE
}
