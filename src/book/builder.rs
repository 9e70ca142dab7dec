//! Making a [`Book`] from games.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::format::Entry;
use super::{Book, key};
use crate::board::{Color, Move, Position};
use crate::record::Record;
use crate::rules::{Game, PlayError};

/// How far into each game a book usually goes.
pub const DEFAULT_PLIES: usize = 30;

/// No move earned a place in the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the book would be empty: no move is in {0} or more games and did not lose them all")]
pub struct EmptyBook(u32);

#[derive(Clone, Copy, Debug, Default)]
struct Results {
    games: u32,
    half_points: u64,
}

/// Collects games. A move weighs the half points that it scored: 2 a win, 1 a draw, 0 a loss.
#[derive(Clone, Debug)]
pub struct Builder {
    plies: usize,
    moves: HashMap<(u32, Move), Results>,
}

impl Builder {
    /// A builder that takes the first `plies` moves of each game.
    pub fn new(plies: usize) -> Self {
        Self { plies, moves: HashMap::new() }
    }

    /// Adds a game. One with no `winner` was drawn, or its result is not known.
    ///
    /// # Errors
    /// If one of the moves that it would take is illegal; nothing is added then.
    pub fn add(
        &mut self,
        start: &Position,
        moves: &[Move],
        winner: Option<Color>,
    ) -> Result<(), PlayError> {
        let mut game = Game::new(start.clone());
        // A move that a game repeats still has only that one result.
        let mut played = HashSet::new();
        for &mv in moves.iter().take(self.plies) {
            played.insert((as_stored(game.position(), mv), game.position().side_to_move()));
            game.play(mv)?;
        }
        for (stored, side) in played {
            let results = self.moves.entry(stored).or_default();
            results.games += 1;
            results.half_points += winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        }
        Ok(())
    }

    /// Adds the main line of a game, with its recorded result.
    pub fn add_record(&mut self, record: &Record) {
        let added = self.add(record.start(), &record.moves(), record.result().winner());
        debug_assert!(added.is_ok(), "a record holds only legal moves");
    }

    /// The book of the moves that scored and were played in at least `min_games` games.
    ///
    /// # Errors
    /// If there is no such move.
    pub fn build(&self, min_games: u32) -> Result<Book, EmptyBook> {
        let mut kept: Vec<_> = (self.moves.iter())
            .filter(|(_, results)| results.games >= min_games && results.half_points > 0)
            .map(|(&(key, mv), results)| (key, results.half_points, mv))
            .collect();
        kept.sort_unstable_by_key(|&(key, points, mv)| (key, Reverse(points), mv));

        let mut entries = Vec::new();
        for position in kept.chunk_by(|a, b| a.0 == b.0) {
            // The weights of a very common position are scaled down together to fit 16 bits.
            let divisor = position[0].1.div_ceil(u16::MAX.into());
            for &(key, points, mv) in position {
                entries.push(Entry { key, mv, weight: points.div_ceil(divisor) as u16 });
            }
        }
        if entries.is_empty() {
            Err(EmptyBook(min_games.max(1)))
        } else {
            Ok(Book { entries: entries.into() })
        }
    }
}

/// A position and its mirror image share the lower of their keys, because a reader that finds one
/// of them does not look for the other.
fn as_stored(position: &Position, mv: Move) -> (u32, Move) {
    let (direct, mirrored) = (key::of(position), key::of(&position.mirrored()));
    if mirrored < direct { (mirrored, mv.mirrored()) } else { (direct, mv) }
}
