//! A folder of tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs, io};

use super::diagram::Diagram;
use super::table::{Table, ending_of};
use super::value::Value;
use super::{Ending, TableError, Verdict};
use crate::board::Position;

/// The tables that a folder held when it was opened. The default is none.
///
/// A file is read and checked when it is first needed. Clones share what has been read.
#[derive(Clone, Default)]
pub struct Tables(Option<Arc<Folder>>);

struct Folder {
    path: PathBuf,
    tables: BTreeMap<Ending, OnceLock<Result<Table, TableError>>>,
    most_pieces: u32,
}

impl Tables {
    /// Finds the tables in `folder`. One that does not exist holds none.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, TableError> {
        let path = folder.as_ref().to_owned();
        let entries = fs::read_dir(&path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = match entries {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.map_err(|error| TableError::io(&path, &error))?,
        };
        let endings = entries.iter().filter_map(|entry| ending_of(&entry.path()));
        let tables: BTreeMap<_, _> = endings.map(|ending| (ending, OnceLock::new())).collect();
        let most_pieces = tables.keys().map(|ending| ending.pieces()).max();
        Ok(Self(most_pieces.map(|most_pieces| Arc::new(Folder { path, tables, most_pieces }))))
    }

    /// Whether there is no table.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The endings that have a file.
    pub fn endings(&self) -> impl Iterator<Item = Ending> {
        self.0.iter().flat_map(|folder| folder.tables.keys().copied())
    }

    /// Reads the file of `ending` now, and checks it against its checksum.
    ///
    /// # Errors
    /// If it is missing or damaged.
    pub fn load(&self, ending: Ending) -> Result<(), TableError> {
        self.table(ending).map(drop)
    }

    /// The worth of a position under WXF rules, with no history and no limit on moves.
    ///
    /// # Errors
    /// If its table is missing or damaged.
    pub fn probe(&self, position: &Position) -> Result<Verdict, TableError> {
        self.value(position).map(Value::verdict)
    }

    /// Those of the largest ending.
    pub(crate) fn most_pieces(&self) -> u32 {
        self.0.as_ref().map_or(0, |folder| folder.most_pieces)
    }

    pub(super) fn value(&self, position: &Position) -> Result<Value, TableError> {
        let Some((ending, is_flipped)) = Ending::oriented(position) else { return Ok(Value::DRAW) };
        let (table, diagram) = (self.table(ending)?, Diagram::of(position));
        if is_flipped {
            table.value(diagram.flipped(), !position.side_to_move())
        } else {
            table.value(diagram, position.side_to_move())
        }
    }

    pub(super) fn table(&self, ending: Ending) -> Result<&Table, TableError> {
        let found = self.0.as_ref().and_then(|folder| Some((folder, folder.tables.get(&ending)?)));
        let (folder, table) = found.ok_or(TableError::Missing(ending))?;
        // A search passes over a table that fails, so this may be all that is heard of it.
        let open = || Table::open(&folder.path, ending).inspect_err(|error| log::warn!("{error}"));
        table.get_or_init(open).as_ref().map_err(Clone::clone)
    }
}

impl PartialEq for Tables {
    /// Whether one is a clone of the other, or both are empty.
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Eq for Tables {}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.endings()).finish()
    }
}
