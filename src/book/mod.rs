//! Opening books in the format of `ElephantEye`'s `BOOK.DAT`.

pub mod builder;
mod format;
mod key;
pub mod lines;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use format::Damage;
use format::Entry;
use rand::prelude::*;

use crate::board::{Move, Position};
use crate::movegen::Gen;
use crate::rules::Game;

/// Why a file cannot be used as a book.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("cannot read the book {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{} is not a usable BOOK.DAT: {}", .0.display(), .1)]
    Damaged(PathBuf, Damage),
}

/// Weighted moves for known positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    /// Sorted by key, and never empty.
    entries: Vec<Entry>,
}

impl Book {
    /// Reads and checks a whole file.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        // A device or a pipe might never end.
        let read = || {
            if fs::metadata(path)?.is_file() {
                fs::read(path)
            } else {
                Err(io::Error::other("it is not a file"))
            }
        };
        let bytes = read().map_err(|error| BookError::Unreadable(path.into(), error))?;
        Self::from_bytes(&bytes).map_err(|damage| BookError::Damaged(path.into(), damage))
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Damage> {
        format::decode(bytes).map(|entries| Self { entries })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.entries.iter().flat_map(|entry| entry.encode()).collect()
    }

    /// The number of moves, over all positions.
    pub fn move_count(&self) -> usize {
        self.entries.len()
    }

    /// The legal moves and their weights for `position`, or failing that for its mirror image.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let generator = Gen::new(position);
        let look_up = |stored: &Position, to_move: fn(Move) -> Move| -> Vec<_> {
            let key = key::of(stored);
            let first = self.entries.partition_point(|entry| entry.key < key);
            let entries = self.entries[first..].iter().take_while(|entry| entry.key == key);
            // A key has only 32 bits, so its moves may be those of another position.
            let moves = entries.map(|entry| (to_move(entry.mv), entry.weight));
            moves.filter(|&(mv, _)| generator.is_legal(mv)).collect()
        };
        let direct = look_up(position, |mv| mv);
        if direct.is_empty() { look_up(&position.mirrored(), Move::mirrored) } else { direct }
    }

    /// A move drawn by weight from those that are not banned and repeat no position of `game`.
    ///
    /// A book knows no history, so it could otherwise lose by perpetual check or chase.
    pub fn choose(&self, game: &Game, banned: &[Move], rng: &mut impl Rng) -> Option<Move> {
        let mut moves = self.moves(game.position());
        moves.retain(|&(mv, _)| !banned.contains(&mv) && !repeats(game, mv));
        let chosen = moves.choose_weighted(rng, |&(_, weight)| u64::from(weight)).ok()?;
        Some(chosen.0)
    }
}

fn repeats(game: &Game, mv: Move) -> bool {
    let mut game = game.clone();
    game.make(mv);
    game.recurrences().next().is_some()
}

#[cfg(test)]
mod tests;
