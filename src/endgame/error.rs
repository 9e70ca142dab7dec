//! Why a table cannot be had.

use std::io;
use std::path::{Path, PathBuf};

use super::Ending;

/// Why a table cannot be read or built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The folder has no table for this ending.
    #[error("there is no table for {0}")]
    Missing(Ending),
    /// The file is not as it was written.
    #[error("{} is damaged: {}", .0.display(), .1)]
    Damaged(PathBuf, &'static str),
    /// The file has this version, which only a later release reads.
    #[error("{} is a table of version {}, which needs a later Chuhe", .0.display(), .1)]
    Version(PathBuf, u32),
    /// The system would not read or write this path.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, String),
    /// Building it would pass the limit on memory.
    #[error("{ending} is too large: it takes {} of memory to build, and the limit is {}",
        size(*.needed_mb), size(*.limit_mb))]
    #[non_exhaustive]
    TooLarge {
        /// What was asked for.
        ending: Ending,
        /// About what it takes, or `u64::MAX` if that is more.
        needed_mb: u64,
        /// The limit.
        limit_mb: u64,
    },
    /// The value of the position with this FEN does not follow from those of its moves.
    #[error("the table for {0} is wrong about {1}")]
    Wrong(Ending, String),
}

impl TableError {
    pub(super) fn io(path: &Path, error: &io::Error) -> Self {
        Self::Io(path.into(), error.to_string())
    }
}

fn size(megabytes: u64) -> String {
    match megabytes {
        ..100_000 => format!("{megabytes} MB"),
        100_000..1_000_000_000 => format!("{} GB", megabytes >> 10),
        _ => "more than 900 TB".into(),
    }
}
