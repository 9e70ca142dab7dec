//! Tools for contributors: matches, self-play, training and tuning.

mod arena;
mod chances;
mod console;
mod gauge;
mod labels;
mod learn;
mod openings;
mod selfplay;
mod shard;
mod spsa;
mod train;
mod tune;

use std::path::Path;
use std::process::ExitCode;

use chuhe::cli::plumbing::{Failure, Origin, OutputFile, note, write_whole};
use chuhe::endgame::Tables;
use chuhe::eval::Network;
use clap::Parser;

/// Tools for working on Chuhe.
#[derive(Parser)]
#[command(version)]
enum Command {
    Chances(chances::Chances),
    Gauge(gauge::GaugeCommand),
    Learn(learn::Learn),
    Match(Box<arena::Match>),
    Merge(arena::Merge),
    Selfplay(selfplay::SelfPlay),
    Spsa(Box<spsa::Spsa>),
    Stats(shard::Stats),
    Train(train::Train),
    Tune(tune::Tune),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Chances(command) => command.run(),
            Self::Gauge(command) => command.run(),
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

fn main() -> ExitCode {
    let Err(failure) = Command::parse_from(wild::args_os()).run() else { return ExitCode::SUCCESS };
    note(format_args!("error: {failure}"));
    ExitCode::FAILURE
}

/// Runs `action`, and names `path` in its failure.
fn at_path<T>(path: &Path, action: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    action().map_err(|failure| Failure::at(path.display(), failure))
}

fn open_network(path: &Path) -> Result<Network, Failure> {
    at_path(path, || Ok(Network::open(path)?))
}

/// Opens a folder that must hold a table.
fn open_tables(folder: &Path) -> Result<Tables, Failure> {
    let tables = Tables::open(folder)?;
    if tables.is_empty() {
        return Err(Failure::at(folder.display(), "there is no endgame table"));
    }
    Ok(tables)
}

/// Opens a network that training can go on from.
fn open_trainable(path: &Path) -> Result<Network, Failure> {
    let network = open_network(path)?;
    if network.fairy_factor().is_none() && network.parts().0.size().hidden == 0 {
        return Ok(network);
    }
    let cause = "only Chuhe's own networks of one layer can be trained; to learn from this one, \
                 train on the games of `lab selfplay --network`";
    Err(Failure::at(path.display(), cause))
}
