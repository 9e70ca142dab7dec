//! `chuhe play`: a game against the engine in the terminal.

mod args;
mod command;
mod contest;
mod keyboard;
mod language;
mod opponent;
mod phrases;
mod resume;
mod screen;
mod session;
mod terms;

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
use screen::Screen;
use session::Session;

/// Enough to vary the opening, and too little to give anything away.
const VARIETY: u16 = 10;

pub fn run(args: &Args) -> Result<(), Failure> {
    let screen = Screen::new(args);
    let game = setup::read_under(&args.fen, &args.moves, args.rules).map_err(Failure::input)?.game;
    let player = match args.side {
        Some(Side::Red) => Color::Red,
        Some(Side::Black) => Color::Black,
        None => game.position().side_to_move(),
    };
    let books = args.book.iter().map(Book::open);
    let level = Level::new(args.level).unwrap_or_default();
    let settings = Settings {
        level,
        variety: VARIETY,
        books: books.collect::<Result<_, _>>().map_err(Failure::input)?,
        tables: args.tables.open()?,
        ..Settings::default()
    };
    let move_time = args.time.or(Some(Duration::from_secs(1)));
    let limits = Limits { move_time, depth: args.depth, ..Limits::default() };
    let opponent = Opponent::new(settings, limits)?;
    Session::new(Contest::new(game, player, level), opponent, screen, args).run()
}
