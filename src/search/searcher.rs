//! The full search, seen from outside.

use super::{Bound, Line, Remembered, Report, Request, Score, Signals};
use crate::OutOfMemory;
use crate::board::Position;

/// The size of a new [`Searcher`]'s hash table.
pub const DEFAULT_HASH_MB: usize = 16;
/// The most threads of one search.
pub const MAX_THREADS: usize = 256;

/// The full search, and what it remembers from one move to the next.
#[derive(Default)]
pub struct Searcher {}

/// Looks into a [`Searcher`]'s hash table, even while it searches.
#[derive(Clone)]
pub struct Prober {}

impl Prober {
    /// What the table holds on `position`.
    pub fn probe(&self, _position: &Position) -> Option<Remembered> {
        None
    }
}

impl Searcher {
    /// Sets the number of threads, held to 1..=[`MAX_THREADS`].
    pub fn set_threads(&mut self, _threads: usize) {}

    /// Replaces the hash table with an empty one of at least 1 MB.
    ///
    /// # Errors
    /// If there is not that much memory; the old table then stays.
    pub fn set_hash(&mut self, _megabytes: usize) -> Result<(), OutOfMemory> {
        Ok(())
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {}

    /// A view of the hash table, good until the next [`Searcher::set_hash`] or [`Searcher::clear`].
    pub fn prober(&self) -> Prober {
        Prober {}
    }

    /// Searches on the calling thread, and returns the last report that `on_report` was given.
    ///
    /// It may end by itself while pondering or without a limit, at [`MAX_DEPTH`](super::MAX_DEPTH).
    pub fn search(
        &mut self,
        request: &Request,
        _signals: &Signals,
        mut on_report: impl FnMut(&Report),
    ) -> Report {
        let moves =
            request.game.legal_moves().into_iter().filter(|mv| !request.banned.contains(mv));
        let lines = moves.take(request.lines).map(|mv| Line {
            score: Score::Cp(0),
            bound: Bound::Exact,
            pv: vec![mv],
        });
        let report = Report { depth: 1, lines: lines.collect(), ..Report::default() };
        on_report(&report);
        report
    }
}
