//! Tools for contributors: matches, self-play, training and tuning.

mod adam;
mod arena;
mod chances;
mod labels;
mod openings;
mod selfplay;
mod shard;
mod spsa;
mod train;
mod tune;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use chuhe::eval::Network;
use clap::Parser;

/// Whatever ends a subcommand early; its text is shown to the user.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Tools for working on Chuhe.
#[derive(Parser)]
#[command(version)]
enum Command {
    Chances(chances::Chances),
    Match(Box<arena::Match>),
    Merge(arena::Merge),
    Selfplay(selfplay::SelfPlay),
    Spsa(Box<spsa::Spsa>),
    Stats(selfplay::Stats),
    Train(train::Train),
    Tune(tune::Tune),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Chances(command) => command.run(),
            Self::Match(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Selfplay(command) => command.run(),
            Self::Spsa(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Tune(command) => command.run(),
        }
    }
}

/// Tells the user how things are going, if anyone is listening.
fn note(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

fn open_network(path: &Path) -> Result<Network, Failure> {
    Ok(Network::open(path).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn main() -> ExitCode {
    let Err(failure) = Command::parse().run() else { return ExitCode::SUCCESS };
    note(format_args!("error: {failure}"));
    ExitCode::FAILURE
}
