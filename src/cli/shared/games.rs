//! The games of several files, one at a time. A bad game costs no other.

use std::io::Read;
use std::path::PathBuf;

use serde::Serialize;

use super::output::complain;
use super::{Failure, game_files, interrupt, lines};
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

/// [`Reading::for_each`], the usual way.
pub fn for_each(
    paths: &[PathBuf],
    mut visit: impl FnMut(&str, Result<Record, ReadError>) -> Result<(), Failure>,
) -> Result<Tally, Failure> {
    Reading::default().for_each(paths, |name, _, game| visit(name, game))
}

/// How games are read.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Whether the legal part of a bad game stands in for it.
    pub keep_legal: bool,
    pub one_per_line: bool,
}

impl Reading {
    /// Gives `visit` each game with the name of its file and its number there. What is wrong with
    /// it, or doubtful, has been reported on stderr.
    ///
    /// It fails if the input cannot be read to its end, so that a part never passes for the whole.
    pub fn for_each(
        self,
        paths: &[PathBuf],
        mut visit: impl FnMut(&str, usize, Result<Record, ReadError>) -> Result<(), Failure>,
    ) -> Result<Tally, Failure> {
        let (signals, mut tally, mut unfinished) = (interrupt::signals(), Tally::default(), None);
        for file in game_files::list(paths)? {
            let (name, mut source) = lines::open(&file.path)?;
            if !file.path.is_file() {
                source = Box::new(
                    interrupt::Input::new(source).map_err(|error| Failure::at(&name, error))?,
                );
            }
            for (game, number) in self.reader(source).zip(1..).take_while(|_| !signals.is_stopped())
            {
                let game = match game {
                    Err(ReadError { fault: Fault::Io(error), .. }) => {
                        return Err(Failure::at(name, error));
                    }
                    Err(ReadError { fault: Fault::NoGame, .. })
                        if file.is_found && !game_files::is_only_for_games(&file.path) =>
                    {
                        complain(format_args!("{name}: passed over, as it holds no game"));
                        continue;
                    }
                    Err(error) => {
                        let stops = matches!(error.fault, Fault::Library(_) | Fault::Limit(_))
                            && error.game.is_none();
                        if stops && !self.keep_legal {
                            unfinished =
                                Some(Failure::at(&name, "it could not be read to its end"));
                        }
                        self.salvage(&name, error)
                    }
                    game => game,
                };
                for warning in game.iter().flat_map(Record::warnings) {
                    complain(format_args!("{name}: game {number}: warning: {warning}"));
                }
                *(if game.is_ok() { &mut tally.good } else { &mut tally.bad }) += 1;
                visit(&name, number, game)?;
            }
            if signals.is_stopped() {
                return Err(Failure::at(name, "interrupted"));
            }
        }
        unfinished.map_or(Ok(tally), Err)
    }

    fn reader<R: Read>(self, source: R) -> Reader<R> {
        Reader::new(source)
            .with_encoding(lines::ENCODING.get().copied())
            .one_per_line(self.one_per_line)
    }

    /// Reports a bad game, and keeps what it may of it.
    fn salvage(self, name: &str, mut error: ReadError) -> Result<Record, ReadError> {
        let Some(part) = error.legal_part.take().filter(|_| self.keep_legal) else {
            complain(format_args!("{name}: {error}"));
            return Err(error);
        };
        complain(format_args!("{name}: {error}; its legal part is kept"));
        Ok(*part)
    }
}
