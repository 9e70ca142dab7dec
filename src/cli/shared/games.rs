//! The games of several files, one at a time. A bad game costs no other.

use std::path::PathBuf;

use serde::Serialize;

use super::output::complain;
use super::{Failure, interrupt, lines};
use crate::record::{Fault, ReadError, Reader, Record};

/// How many games were read, and how many games or whole files were not.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub good: u64,
    pub bad: u64,
}

impl Tally {
    /// The failure that any bad game makes of the command, once the good ones are dealt with.
    pub fn verdict(self) -> Result<(), Failure> {
        match self {
            Self { good: 0, .. } => Err(Failure::input("no game could be read")),
            Self { bad: 0, .. } => Ok(()),
            Self { good, bad } => Err(Failure::Input(format!("{good} read, {bad} left out"))),
        }
    }
}

/// What stands for a bad game in JSON.
#[derive(Serialize)]
pub struct BadGame<'a> {
    line: usize,
    error: String,
    file: &'a str,
    game: Option<usize>,
}

impl<'a> BadGame<'a> {
    pub fn of(file: &'a str, error: &ReadError) -> Self {
        Self { line: error.line.unwrap_or(1), error: error.to_string(), file, game: error.game }
    }
}

/// Gives `visit` each game with the name of its file. A bad one has been reported on stderr.
///
/// It fails if the input cannot be read to its end, so that a part never passes for the whole.
pub fn for_each(
    paths: &[PathBuf],
    mut visit: impl FnMut(&str, Result<Record, ReadError>) -> Result<(), Failure>,
) -> Result<Tally, Failure> {
    let (signals, mut tally) = (interrupt::signals(), Tally::default());
    for path in paths {
        let (name, source) = lines::open(path)?;
        for game in Reader::new(source) {
            match &game {
                _ if signals.is_stopped() => break,
                Ok(_) => tally.good += 1,
                Err(ReadError { fault: Fault::Io(error), .. }) => {
                    return Err(Failure::at(name, error));
                }
                Err(error) => {
                    tally.bad += 1;
                    complain(format_args!("{name}: {error}"));
                }
            }
            visit(&name, game)?;
        }
        if signals.is_stopped() {
            return Err(Failure::at(name, "interrupted"));
        }
    }
    Ok(tally)
}
