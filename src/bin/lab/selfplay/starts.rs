//! Where self-play starts: real openings, random ones and random endings.

use std::fs::File;
use std::path::{Path, PathBuf};

use chuhe::board::{Move, Position};
use chuhe::endgame::Tables;
use chuhe::engine::Engine;
use chuhe::record::Reader;
use chuhe::rules::Game;
use rand::prelude::*;

use super::endings;
use crate::Failure;
use crate::openings::Generator;

/// Masters' moves are only borrowed this far, so that the middlegames are the engine's own.
const MAX_BOOK_PLIES: usize = 30;
/// The rest start at random, or the network would not know what to make of odd positions.
const BOOK_SHARE: f64 = 0.8;
/// A real opening gets up to this many random moves, as there are far fewer of them than games.
const MAX_STRAY_PLIES: usize = 2;
const MAX_LEAD: i32 = 500;
const JUDGING_NODES: u64 = 300;

/// Which positions the games start from, and what is known of them.
#[derive(clap::Args)]
pub struct StartOptions {
    /// A file of games. Most games then start from a random early position of one of them.
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The games that start from a random ending, in percent.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(..=100))]
    endings_percent: u8,
    /// A folder of endgame tables, from which the endings that it holds get their true scores.
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

pub struct Starts {
    pub tables: Tables,
    book: Vec<(Position, Vec<Move>)>,
    endings_percent: u8,
}

impl Starts {
    pub fn new(options: &StartOptions) -> Result<Self, Failure> {
        let read = |path: &Path| read_book(path).map_err(|it| format!("{}: {it}", path.display()));
        let book = options.openings.as_deref().map(read).transpose()?.unwrap_or_default();
        let tables = options.tables.as_ref().map(Tables::open).transpose()?.unwrap_or_default();
        if let Some(folder) = options.tables.as_ref().filter(|_| tables.is_empty()) {
            return Err(format!("{}: there is no endgame table", folder.display()).into());
        }
        tables.endings().try_for_each(|ending| tables.load(ending))?;
        Ok(Self { tables, book, endings_percent: options.endings_percent })
    }

    /// An unfinished position that depends only on `rng`, if `engine` has one thread.
    pub fn pick(&self, rng: &mut impl Rng, engine: &mut Engine) -> Position {
        if rng.random_ratio(self.endings_percent.into(), 100) {
            return endings::random(rng).position().clone();
        }
        let (base, plies) = match self.book.choose(rng).filter(|_| rng.random_bool(BOOK_SHARE)) {
            Some((start, moves)) => {
                let mut position = start.clone();
                for &mv in &moves[..rng.random_range(0..moves.len())] {
                    position.make(mv);
                }
                (position, rng.random_range(0..=MAX_STRAY_PLIES))
            }
            None => (Position::default(), rng.random_range(2..=9)),
        };
        let generator = Generator { plies, max_score: MAX_LEAD, nodes: JUDGING_NODES };
        let game = generator.wander(&Game::new(base), rng, engine);
        game.unwrap_or_default().position().clone()
    }
}

fn read_book(path: &Path) -> Result<Vec<(Position, Vec<Move>)>, Failure> {
    let mut book = Vec::new();
    for record in Reader::new(File::open(path)?) {
        let record = record?;
        let mut moves = record.moves();
        moves.truncate(MAX_BOOK_PLIES);
        if !moves.is_empty() {
            book.push((record.start().clone(), moves));
        }
    }
    if book.is_empty() {
        return Err("there is no game with a move".into());
    }
    Ok(book)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_games_start_near_the_given_ones() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn");
        std::fs::write(
            &path,
            "[FEN \"3akab2/9/4b4/p7p/2n6/6N2/P7P/4B4/9/2BAKA3 w\"]\n1. a3a4 i6i5 *",
        )
        .unwrap();
        let starts =
            Starts::new(&StartOptions { openings: Some(path), endings_percent: 0, tables: None });
        let (starts, mut engine) = (starts.unwrap(), Engine::default());
        engine.configure(|settings| settings.hash_mb = 1).unwrap();
        let mut rng = StdRng::seed_from_u64(1);
        let is_from_book = |_: &u32| starts.pick(&mut rng, &mut engine).occupied().len() <= 16;
        assert!((65..95).contains(&(0..100).filter(is_from_book).count()));
    }
}
