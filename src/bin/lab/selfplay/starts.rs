//! Where self-play starts: positions of real games, random openings and random endings.

use std::fs::File;
use std::path::{Path, PathBuf};

use chuhe::board::{Color, Kind, Move, Piece, Position, Square};
use chuhe::endgame::Tables;
use chuhe::engine::Engine;
use chuhe::eval::training::can_stand;
use chuhe::record::Reader;
use chuhe::rules::Game;
use rand::prelude::*;

use crate::openings::{Balance, play_random_moves, quick_search};
use crate::{Failure, at_path, open_tables};

/// The rest start at random, or the network would not know what to make of odd positions.
const BOOK_SHARE: f64 = 0.9;
/// A real position gets up to this many random moves, as there are far fewer of them than games.
const MAX_STRAY_PLIES: usize = 2;
/// A random opening is played on for up to this many plies, so that rollouts see every stage.
const MAX_WALK_PLIES: usize = 100;
const WALK_NODES: u64 = 100;
/// A start is drawn again if its result is all but known. Most must also lie near the border between
/// a draw and a win, where an error of judgement shows soonest.
const LEADS: [i32; 2] = [110, 450];
/// The starts that may have a smaller lead.
const LEVEL_SHARE: f64 = 0.35;
const LEAD_NODES: u64 = 300;

/// Which positions the games start from, and what is known of them.
#[derive(clap::Args)]
pub struct StartOptions {
    /// A file of games. Most games then start from a random position of one of them.
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The games that start from a random ending, in percent.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=100))]
    endings_percent: u8,
    /// A folder of endgame tables, from which the endings that it holds get their true scores.
    #[arg(long, value_name = "DIR")]
    pub tables: Option<PathBuf>,
}

pub struct Starts {
    pub tables: Tables,
    book: Vec<(Position, Vec<Move>)>,
    endings_percent: u8,
}

impl Starts {
    pub fn new(options: &StartOptions) -> Result<Self, Failure> {
        let read = |path: &Path| at_path(path, || read_book(path));
        let book = options.openings.as_deref().map(read).transpose()?.unwrap_or_default();
        let tables = options.tables.as_deref().map(open_tables).transpose()?.unwrap_or_default();
        tables.endings().try_for_each(|ending| tables.load(ending))?;
        Ok(Self { tables, book, endings_percent: options.endings_percent })
    }

    /// An unfinished position that depends only on `rng`, if `engine` has one thread.
    pub fn pick(&self, rng: &mut impl Rng, engine: &mut Engine) -> Position {
        if rng.random_ratio(self.endings_percent.into(), 100) {
            return random_ending(rng).position().clone();
        }
        let is_from_book = !self.book.is_empty() && rng.random_bool(BOOK_SHARE);
        let least = if rng.random_bool(LEVEL_SHARE) { 0 } else { LEADS[0] };
        let draw = |engine: &mut Engine| {
            if is_from_book { self.near_book(rng) } else { random_walk(rng, engine) }
        };
        let balance = Balance { leads: [least, LEADS[1]], nodes: LEAD_NODES };
        balance.first_accepted(draw, engine).position().clone()
    }

    fn near_book(&self, rng: &mut impl Rng) -> Option<Game> {
        let (start, moves) = self.book.choose(rng)?;
        let position = start.after(&moves[..rng.random_range(0..moves.len())]);
        play_random_moves(Game::new(position), rng.random_range(0..=MAX_STRAY_PLIES), rng)
    }
}

/// A random opening and then cheap play, up to the last position that was still undecided.
fn random_walk(rng: &mut impl Rng, engine: &mut Engine) -> Option<Game> {
    let mut game = play_random_moves(Game::default(), rng.random_range(2..=9), rng)?;
    engine.clear();
    for _ in 0..rng.random_range(0..=MAX_WALK_PLIES) {
        match quick_search(&game, WALK_NODES, engine) {
            Some((mv, lead)) if lead <= LEADS[1] && game.outcome().is_none() => {
                game.play(mv).ok()?;
            }
            _ => {
                game.take_back();
                break;
            }
        }
    }
    game.outcome().is_none().then_some(game)
}

fn read_book(path: &Path) -> Result<Vec<(Position, Vec<Move>)>, Failure> {
    let mut book = Vec::new();
    for record in Reader::new(File::open(path)?) {
        let record = record?;
        let moves = record.moves();
        if !moves.is_empty() {
            book.push((record.start().clone(), moves));
        }
    }
    if book.is_empty() {
        return Err("there is no game with a move".into());
    }
    Ok(book)
}

const ATTACKERS: [Kind; 5] =
    [Kind::Horse, Kind::Chariot, Kind::Cannon, Kind::Soldier, Kind::Soldier];

/// An unfinished game with one to three attackers on one side, and up to as many on the other.
/// Games from the opening seldom reach the textbook endings, so self-play starts some there.
fn random_ending(rng: &mut impl Rng) -> Game {
    loop {
        let game = place_ending(rng).map(Game::new);
        if let Some(game) = game.filter(|game| game.outcome().is_none()) {
            return game;
        }
    }
}

fn place_ending(rng: &mut impl Rng) -> Option<Position> {
    let strong = rng.random_range(1..=3);
    let weak = rng.random_range(0..=strong).min(rng.random_range(0..=2));
    let mut board = [None; Square::COUNT];
    for (color, attackers) in [(Color::Red, strong), (Color::Black, weak)] {
        let mut kinds = vec![Kind::General];
        for guard in [Kind::Advisor, Kind::Elephant] {
            kinds.extend([guard].repeat(*[0, 1, 2, 2].choose(rng)?));
        }
        kinds.extend((0..attackers).filter_map(|_| ATTACKERS.choose(rng)));
        for piece in kinds.into_iter().map(|kind| Piece::new(color, kind)) {
            let is_free =
                |&square: &Square| can_stand(piece, square) && board[square.index()].is_none();
            board[Square::all().filter(is_free).choose(rng)?.index()] = Some(piece);
        }
    }
    let placement = Square::all().zip(board).filter_map(|(square, piece)| Some((square, piece?)));
    Position::new(placement, *Color::ALL.choose(rng)?).ok()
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
        assert!((80..100).contains(&(0..100).filter(is_from_book).count()));
    }

    #[test]
    fn without_a_book_starts_reach_every_stage_and_most_are_unbalanced_but_undecided() {
        let options = StartOptions { openings: None, endings_percent: 0, tables: None };
        let (starts, mut engine) = (Starts::new(&options).unwrap(), Engine::default());
        engine.configure(|settings| settings.hash_mb = 1).unwrap();
        let mut rng = StdRng::seed_from_u64(1);
        let positions: Vec<_> = (0..40).map(|_| starts.pick(&mut rng, &mut engine)).collect();
        let pieces = || positions.iter().map(|it| it.occupied().len());
        assert!(pieces().min() < Some(20) && pieces().max() > Some(29));
        let lead = |position: &Position| {
            engine.clear();
            quick_search(&Game::new(position.clone()), LEAD_NODES, &mut engine).unwrap().1
        };
        let leads: Vec<i32> = positions.iter().map(lead).collect();
        assert!(leads.iter().filter(|&&it| it >= LEADS[0]).count() > 28, "{leads:?}");
        assert!(leads.iter().filter(|&&it| it > LEADS[1]).count() < 2, "{leads:?}");
    }

    #[test]
    fn the_textbook_endings_come_up() {
        let mut rng = StdRng::seed_from_u64(1);
        let material = |_| {
            let game = random_ending(&mut rng);
            let pieces = game.position().placement().map(|(_, piece)| piece.letter());
            let mut letters: Vec<char> =
                pieces.filter(|letter| !"KkAB".contains(*letter)).collect();
            letters.sort_unstable();
            String::from_iter(letters)
        };
        let seen: Vec<String> = (0..1500).map(material).collect();
        for ending in ["Raabb", "Na", "Paa"] {
            assert!(seen.iter().any(|it| it == ending), "{ending}");
        }
    }
}
