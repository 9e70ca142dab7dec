//! Tools for contributors: matches, self-play, training and tuning.

mod adam;
mod arena;
mod chances;
mod labels;
mod learn;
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
    Learn(learn::Learn),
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
            Self::Learn(command) => command.run(),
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

/// A kill leaves the old file or the new one.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(".draft");
    let written = std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, path));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}

fn main() -> ExitCode {
    let Err(failure) = Command::parse().run() else { return ExitCode::SUCCESS };
    note(format_args!("error: {failure}"));
    ExitCode::FAILURE
}
