//! Making a [`Book`] from games.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::format::BookEntry;
use super::{Book, Format, Results};
use crate::board::{Color, Move, Position};
use crate::record::{GameResult, NodeId, Record};
use crate::rules::{Game, PlayError};

/// How far into each game a book usually goes.
pub const DEFAULT_PLIES: usize = 30;

/// The annotation glyphs for `?` and `??`.
const BAD_MOVE_GLYPHS: [u8; 2] = [2, 4];

/// A position's key and a move, both mirrored if the book stores the mirror image.
type StoredMove = (u64, Move);

/// No move earned a place in the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the book would be empty: no move is in {0} or more games and did not lose them all")]
pub struct EmptyBook(u32);

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    results: Results,
    /// Variations, and games whose result is not known.
    undecided: u32,
}

impl Tally {
    fn half_points(self) -> u64 {
        self.results.half_points() + u64::from(self.undecided)
    }
}

/// Collects games. A move weighs the half points that it scored: 2 a win, 1 a draw, 0 a loss.
#[derive(Clone, Debug)]
pub struct Builder {
    plies: usize,
    format: Format,
    moves: HashMap<StoredMove, Tally>,
    keeps_duplicates: bool,
    /// The fingerprint of each record so far.
    games: HashSet<u64>,
    /// The moves that have been taken from the variations of each of those games.
    variations: HashSet<(u64, StoredMove)>,
    duplicates: u64,
}

impl Builder {
    /// A builder of a `BOOK.DAT` that takes the first `plies` moves of each game.
    pub fn new(plies: usize) -> Self {
        Self::of_format(Format::Dat, plies)
    }

    /// The same for any format.
    pub fn of_format(format: Format, plies: usize) -> Self {
        Self {
            plies,
            format,
            moves: HashMap::new(),
            keeps_duplicates: false,
            games: HashSet::new(),
            variations: HashSet::new(),
            duplicates: 0,
        }
    }

    /// Whether [`Builder::add_record`] counts every copy of a game. By default a game counts once.
    pub fn keep_duplicates(self, keep: bool) -> Self {
        Self { keeps_duplicates: keep, ..self }
    }

    /// How many records were copies of an earlier one, and so were not counted.
    pub fn duplicates(&self) -> u64 {
        self.duplicates
    }

    /// Adds a game. One with no `winner` counts as drawn.
    ///
    /// # Errors
    /// If one of the moves that it would take is illegal; nothing is added then.
    pub fn add(
        &mut self,
        start: &Position,
        moves: &[Move],
        winner: Option<Color>,
    ) -> Result<(), PlayError> {
        self.add_game(start, moves, GameResult::decided(winner))
    }

    fn add_game(
        &mut self,
        start: &Position,
        moves: &[Move],
        result: GameResult,
    ) -> Result<(), PlayError> {
        let mut game = Game::new(start.clone());
        // A move that a game repeats counts once.
        let mut played = HashSet::new();
        for &mv in moves.iter().take(self.plies) {
            let position = game.position();
            played.insert((as_stored(self.format, position, mv), position.side_to_move()));
            game.play(mv)?;
        }
        for (stored, side) in played {
            let Tally { results, undecided } = self.moves.entry(stored).or_default();
            *match result {
                GameResult::Unknown => undecided,
                GameResult::Draw => &mut results.draws,
                _ if result.winner() == Some(side) => &mut results.wins,
                _ => &mut results.losses,
            } += 1;
        }
        Ok(())
    }

    /// Adds the main line of a game, with its recorded result, and its variations, with none.
    ///
    /// A move of a variation that is marked `?` or `??` is left out, but not the reply to it. A game
    /// with the start, main line and result of an earlier one adds only its new variations.
    pub fn add_record(&mut self, record: &Record) {
        let game = record.fingerprint();
        if self.keeps_duplicates || self.games.insert(game) {
            let added = self.add_game(record.start(), &record.moves(), record.result());
            debug_assert!(added.is_ok(), "a record holds only legal moves");
        } else {
            self.duplicates += 1;
        }
        for stored in variation_moves(self.format, record, self.plies) {
            if self.keeps_duplicates || self.variations.insert((game, stored)) {
                self.moves.entry(stored).or_default().undecided += 1;
            }
        }
    }

    /// The book of the moves that were played in at least `min_games` games. A `BOOK.DAT` leaves
    /// out those that only lost.
    ///
    /// # Errors
    /// If there is no such move.
    pub fn build(&self, min_games: u32) -> Result<Book, EmptyBook> {
        let is_dat = self.format == Format::Dat;
        let is_kept = |tally: &Tally| {
            tally.results.games() + u64::from(tally.undecided) >= min_games.into()
                && (tally.half_points() > 0 || !is_dat)
        };
        let mut kept: Vec<_> = self.moves.iter().filter(|(_, tally)| is_kept(tally)).collect();
        kept.sort_unstable_by_key(|&(&(key, mv), tally)| (key, Reverse(tally.half_points()), mv));

        let (mut entries, most) = (Vec::new(), if is_dat { u16::MAX.into() } else { i32::MAX });
        for position in kept.chunk_by(|a, b| a.0.0 == b.0.0) {
            // The weights of a very common position are scaled down together to fit the format.
            let divisor = position[0].1.half_points().div_ceil(most as u64).max(1);
            for &(&(key, mv), tally) in position {
                let score = tally.half_points().div_ceil(divisor) as i32;
                let results = if is_dat { Results::default() } else { tally.results };
                entries.push(BookEntry { key, mv, score, results });
            }
        }
        if entries.is_empty() {
            Err(EmptyBook(min_games.max(1)))
        } else {
            Ok(Book { format: self.format, entries: entries.into() })
        }
    }
}

/// The moves within the first `plies` that only the variations of a game have.
fn variation_moves(format: Format, record: &Record, plies: usize) -> HashSet<StoredMove> {
    if record.line_from(NodeId::START).take(plies).all(|node| record.children(node).len() < 2) {
        return HashSet::new();
    }
    let (mut main, mut others) = (HashSet::new(), HashSet::new());
    let mut waiting = vec![(NodeId::START, record.start().clone(), 1, true)];
    while let Some((node, position, ply, is_main)) = waiting.pop() {
        for (index, &child) in record.children(node).iter().enumerate() {
            let mv = record.move_to(child).expect("only the start has no move");
            let is_main = is_main && index == 0;
            if is_main {
                main.insert(as_stored(format, &position, mv));
            } else if !record.glyphs(child).iter().any(|glyph| BAD_MOVE_GLYPHS.contains(glyph)) {
                others.insert(as_stored(format, &position, mv));
            }
            if ply < plies {
                waiting.push((child, position.after(&[mv]), ply + 1, is_main));
            }
        }
    }
    &others - &main
}

/// A position and its mirror image share one of their keys, because a reader of `BOOK.DAT` that
/// finds one of them does not look for the other. It is the lower, unless both have the top bit set.
/// TCHESS asks for such a key as a decimal float, which `SQLite` misreads if it is far from -1.
fn as_stored(format: Format, position: &Position, mv: Move) -> StoredMove {
    let (direct, mirrored) = (format.key(position), format.key(&position.mirrored()));
    let rank = |key: u64| ((key >> 63 == 1).then(|| key.abs_diff((-1f64).to_bits())), key);
    if rank(mirrored) < rank(direct) { (mirrored, mv.mirrored()) } else { (direct, mv) }
}
