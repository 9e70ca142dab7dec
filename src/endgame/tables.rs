//! Probing: the tables of one or more folders, and what they say of a position or a game.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs, io};

use super::layout::Diagram;
use super::table::{Table, ending_of};
use super::value::Value;
use super::{Ending, MOST_PROBES, RatedMove, Solver, TableError, Verdict};
use crate::board::{Move, Position};
use crate::rules::{Game, Outcome, Reason};
use crate::search::{Score, Tablebase};

/// A table has no distance for a win by perpetual check. One is taken to fit in this many plies.
pub(super) const RULE_WIN_PLIES: u32 = 90;

/// The tables that some folders held when they were opened. The default is none.
///
/// A file is read and checked when it is first needed. Clones share what has been read.
#[derive(Clone, Default)]
pub struct Tables(Option<Arc<Catalogue>>);

struct Catalogue {
    /// The folder of each ending, and its table once that has been read.
    tables: BTreeMap<Ending, (PathBuf, OnceLock<Result<Table, TableError>>)>,
    most_pieces: u32,
}

/// How a game goes on with the best play by both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Continuation {
    /// The moves to the end of the game. Where the table has no winner either, only the first few.
    pub line: Vec<Move>,
    /// How it ends.
    pub outcome: Option<Outcome>,
    /// The plies after which the no-capture limit draws an ending that the table calls won.
    pub drawn_after: Option<usize>,
}

/// The value of a game and of each of its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// For the side to move. If the game is over, this is its result.
    pub verdict: Verdict,
    /// The same with no history and no limit on moves.
    pub table_verdict: Verdict,
    /// The best play from there.
    pub best: Continuation,
    /// Every legal move, best first.
    pub moves: Vec<RatedMove>,
}

/// The paths in a folder. One that does not exist has none.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, TableError> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    match paths {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        paths => paths.map_err(|error| TableError::io(folder, &error)),
    }
}

/// A sort key that puts the best move first, from the move's value to the side that makes it.
pub(super) fn move_order(
    value: Value,
    is_capture: bool,
    is_check: bool,
) -> Reverse<(i32, bool, bool)> {
    // To check in turn would make a perpetual check mutual, and a draw.
    let is_mutual = value.verdict() == Verdict::RuleWin && is_check;
    // A capture resets the no-capture count, which suits all but the loser.
    Reverse((value.merit(), !is_mutual, is_capture != value.may_lose()))
}

impl Tables {
    /// Finds the tables in `folder`. One that does not exist holds none.
    ///
    /// # Errors
    /// If the folder cannot be listed.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::open_all([folder])
    }

    /// Finds the tables in several folders. Of two for the same ending, the first is used.
    ///
    /// # Errors
    /// If a folder cannot be listed.
    pub fn open_all(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, TableError> {
        let mut tables = BTreeMap::new();
        for folder in folders {
            let folder = folder.as_ref();
            for ending in list(folder)?.iter().filter_map(|path| ending_of(path)) {
                tables.entry(ending).or_insert_with(|| (folder.to_owned(), OnceLock::new()));
            }
        }
        let most_pieces = tables.keys().map(|ending| ending.pieces()).max();
        Ok(Self(most_pieces.map(|most_pieces| Arc::new(Catalogue { tables, most_pieces }))))
    }

    /// Whether there is no table.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The endings that have a file.
    pub fn endings(&self) -> impl Iterator<Item = Ending> {
        self.0.iter().flat_map(|all| all.tables.keys().copied())
    }

    /// Reads the file of `ending` now, and checks it against its checksum.
    ///
    /// # Errors
    /// If it is missing or damaged.
    pub fn load(&self, ending: Ending) -> Result<(), TableError> {
        self.table(ending).map(drop)
    }

    /// The value of a position under WXF rules, with no history and no limit on moves.
    /// [`Tables::answer`] allows for those.
    ///
    /// # Errors
    /// If its table is missing or damaged.
    pub fn probe(&self, position: &Position) -> Result<Verdict, TableError> {
        self.value(position).map(Value::verdict)
    }

    /// The verdict on a game and on each of its moves, and the best line. Where the no-capture
    /// limit or a repetition is in reach it searches, for up to a few seconds.
    ///
    /// # Errors
    /// If a table that it needs is missing or damaged.
    pub fn answer(&self, game: &Game) -> Result<Answer, TableError> {
        let (position, outcome) = (game.position(), game.outcome());
        let table_verdict = self.value(position)?.under(game.rules(), position).verdict();
        let budget = if outcome.is_some() { 0 } else { MOST_PROBES };
        let mut solver = Solver::new(self, game, budget, &|| false);
        let mut moves = solver.rate(&game.legal_moves(), usize::MAX)?;
        let (verdict, line, outcome) = if let Some(outcome) = outcome {
            let ruling = Verdict::of_ruling(outcome, position.side_to_move());
            for rated in &mut moves {
                (rated.verdict, rated.makes_progress) = (ruling, false);
            }
            (if moves.is_empty() { Verdict::Mate(0) } else { ruling }, Vec::new(), Some(outcome))
        } else {
            let is_drawn = moves.iter().any(|it| it.verdict == Verdict::Draw)
                && moves.iter().all(|it| !it.may_win);
            let verdict = match moves[0].verdict {
                Verdict::Draw | Verdict::Unsolved if is_drawn => Verdict::Draw,
                Verdict::Draw => Verdict::Unsolved,
                verdict => verdict,
            };
            moves.sort_by_key(|it| is_drawn && it.verdict != Verdict::Draw);
            let (line, outcome) = solver.line(&moves[0])?;
            (verdict, line, outcome)
        };
        let is_cut_short = outcome.is_some_and(|it| it.reason == Reason::NoCaptureLimit)
            && table_verdict.is_decisive();
        let best = Continuation { drawn_after: is_cut_short.then_some(line.len()), line, outcome };
        Ok(Answer { verdict, table_verdict, best, moves })
    }

    /// A random position of `ending` that has a legal move, with its best move and its verdict.
    ///
    /// # Errors
    /// If a table that it needs is missing or damaged.
    #[cfg(feature = "lab")]
    #[doc(hidden)]
    pub fn sample(
        &self,
        ending: Ending,
        rng: &mut impl rand::Rng,
    ) -> Result<(Position, Move, Verdict), TableError> {
        let layout = &self.table(ending)?.layout;
        loop {
            let position = layout.random_position(rng);
            if let Some(&(best, _)) = self.ranked(&position)?.first() {
                let verdict = self.probe(&position)?;
                return Ok((position, best, verdict));
            }
        }
    }

    /// Every legal move with its value to the side that makes it, best first.
    pub(super) fn ranked(&self, position: &Position) -> Result<Vec<(Move, Value)>, TableError> {
        let (mut next, mut moves) = (position.clone(), Vec::new());
        for mv in position.legal_moves() {
            let undo = next.make(mv);
            let is_capture = undo.captured.is_some();
            let value = self.value(&next)?.before(is_capture);
            moves.push((move_order(value, is_capture, next.in_check()), mv, value));
            next.unmake(undo);
        }
        moves.sort_by_key(|&(order, ..)| order);
        Ok(moves.into_iter().map(|(_, mv, value)| (mv, value)).collect())
    }

    pub(super) fn value(&self, position: &Position) -> Result<Value, TableError> {
        let Some((ending, is_flipped)) = Ending::oriented(position) else { return Ok(Value::DRAW) };
        self.table(ending)?.value(Diagram::of(position), position.side_to_move(), is_flipped)
    }

    pub(super) fn table(&self, ending: Ending) -> Result<&Table, TableError> {
        let found = self.0.as_ref().and_then(|all| all.tables.get(&ending));
        let (folder, table) = found.ok_or(TableError::Missing(ending))?;
        // A search goes on without a damaged table, so only the log would tell the user.
        let open = || Table::open(folder, ending).inspect_err(|error| log::warn!("{error}"));
        table.get_or_init(open).as_ref().map_err(Clone::clone)
    }
}

impl Tablebase for Tables {
    fn most_pieces(&self) -> u32 {
        self.0.as_ref().map_or(0, |all| all.most_pieces)
    }

    fn probe(&self, game: &Game) -> Option<Score> {
        let (position, limit) = (game.position(), game.no_capture_limit());
        let value = self.value(position).ok()?.under(game.rules(), position);
        let plies = value.level().map_or(0, |_| value.mate_plies().unwrap_or(RULE_WIN_PLIES));
        // A longer win stands only if a capture comes in time, which is for the search to see.
        value.verdict().score().filter(|_| plies <= limit)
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
