//! `chuhe play`: a game against the engine in the terminal.

mod args;
mod command;
mod contest;
mod opponent;
mod resume;
mod session;

use std::time::Duration;

use super::shared::Failure;
use super::shared::setup;
use crate::board::Color;
use crate::book::Book;
use crate::engine::{Level, Settings};
use crate::search::Limits;
pub use args::Args;
use args::Side;
use contest::Contest;
use opponent::Opponent;
use session::Session;

/// Enough to vary the opening, and too little to give anything away.
const VARIETY: u16 = 10;

pub fn run(args: &Args) -> Result<(), Failure> {
    let game = setup::read_under(&args.fen, &args.moves, args.rules).map_err(Failure::input)?.game;
    let player = match args.side {
        Some(Side::Red) => Color::Red,
        Some(Side::Black) => Color::Black,
        None => game.position().side_to_move(),
    };
    let books = args.book.iter().map(Book::open);
    let settings = Settings {
        level: Level::new(args.level).unwrap_or_default(),
        variety: VARIETY,
        books: books.collect::<Result<_, _>>().map_err(Failure::input)?,
        ..Settings::default()
    };
    let move_time = args.time.or(Some(Duration::from_secs(1)));
    let limits = Limits { move_time, depth: args.depth, ..Limits::default() };
    let opponent = Opponent::new(settings, limits)?;
    Session::new(Contest::new(game, player, args.level), opponent, args).run()
}
