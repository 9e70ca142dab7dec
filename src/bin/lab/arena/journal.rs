//! The file of a run: one line of JSON for its setup, then one for each game as it finishes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::Record;
use super::setup::Setup;

const FORMAT: &str = "chuhe-match";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct JournalError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file exists; add --resume to carry on with it, or name another")]
    Exists,
    #[error("this is not a file written by `lab match --games-file`")]
    Foreign,
    #[error("the file has format version {0}, and this program reads version {VERSION}")]
    Version(u32),
    #[error("line {0} is damaged: {1}")]
    Damaged(usize, serde_json::Error),
    #[error("line {0} repeats an earlier game")]
    Repeated(usize),
}

#[derive(Serialize, Deserialize)]
struct Header<T> {
    format: String,
    version: u32,
    setup: T,
}

fn at<T>(path: &Path, action: impl FnOnce() -> Result<T, Fault>) -> Result<T, JournalError> {
    action().map_err(|fault| JournalError { path: path.into(), fault })
}

/// The contents of a file.
pub struct Run {
    pub setup: Setup,
    pub games: Vec<Record>,
    /// The length of the file without a last line that a kill cut short.
    intact_bytes: usize,
}

impl Run {
    pub fn read(path: &Path) -> Result<Self, JournalError> {
        at(path, || {
            let bytes = fs::read(path)?;
            let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').zip(1..);
            let (first, _) = lines.next().ok_or(Fault::Foreign)?;
            let mut run =
                Self { setup: read_header(first)?, games: Vec::new(), intact_bytes: first.len() };
            let mut seen = HashSet::new();
            for (line, number) in lines {
                match serde_json::from_slice::<Record>(line) {
                    Ok(game) if seen.insert((game.pair, game.first_is_red)) => run.games.push(game),
                    Ok(_) => return Err(Fault::Repeated(number)),
                    Err(_) if line.trim_ascii().is_empty() => {}
                    Err(_) if !line.ends_with(b"\n") => {
                        super::warn(format!("{}: the last game is cut short", path.display()));
                        break;
                    }
                    Err(error) => return Err(Fault::Damaged(number, error)),
                }
                run.intact_bytes += line.len();
            }
            Ok(run)
        })
    }
}

fn read_header(line: &[u8]) -> Result<Setup, Fault> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let header = serde_json::from_slice::<Header<serde_json::Value>>(line).ok();
    let header = header.filter(|header| header.format == FORMAT).ok_or(Fault::Foreign)?;
    if header.version != VERSION {
        return Err(Fault::Version(header.version));
    }
    serde_json::from_value(header.setup).map_err(|error| Fault::Damaged(1, error))
}

/// A file that games are being added to.
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    pub fn create(path: &Path, setup: &Setup) -> Result<Self, JournalError> {
        let file = at(path, || match File::options().append(true).create_new(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(Fault::Exists),
            opened => Ok(opened?),
        })?;
        let mut journal = Self { path: path.into(), file };
        journal.append(&Header { format: FORMAT.into(), version: VERSION, setup })?;
        Ok(journal)
    }

    /// Opens the file that `run` was read from, and mends its end.
    pub fn resume(path: &Path, run: &Run) -> Result<Self, JournalError> {
        at(path, || {
            File::options().write(true).open(path)?.set_len(run.intact_bytes as u64)?;
            let mut file = File::options().append(true).open(path)?;
            if !fs::read(path)?.ends_with(b"\n") {
                file.write_all(b"\n")?;
            }
            Ok(Self { path: path.into(), file })
        })
    }

    /// Adds a line with a single write, so that a kill loses at most that line.
    pub fn append(&mut self, entry: &impl Serialize) -> Result<(), JournalError> {
        at(&self.path, || {
            let mut line = serde_json::to_vec(entry).map_err(io::Error::from)?;
            line.push(b'\n');
            Ok(self.file.write_all(&line)?)
        })
    }
}
