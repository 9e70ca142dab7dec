//! A look into the hash table from outside the search, for UCCI's `probe`.

use std::sync::Arc;

use super::table::Table;
use super::{Bound, Score, Searcher, value};
use crate::board::{Move, Position};
use crate::movegen::Gen;

/// What the hash table remembers of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remembered {
    /// A legal move that was best or good enough.
    pub best_move: Option<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: u32,
}

/// Looks into a [`Searcher`]'s hash table, even while it searches.
pub struct TableReader(Arc<Table>);

impl TableReader {
    /// Good until the next [`Searcher::set_hash`].
    pub fn new(searcher: &Searcher) -> Self {
        Self(Arc::clone(&searcher.table))
    }

    pub fn probe(&self, position: &Position) -> Option<Remembered> {
        let entry = self.0.probe(position.key(), 0)?;
        Some(Remembered {
            best_move: entry.mv.filter(|&mv| Gen::new(position).is_legal(mv)),
            score: value::to_score(entry.value),
            bound: entry.bound?,
            depth: entry.depth as u32,
        })
    }
}
