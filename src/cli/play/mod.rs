//! `chuhe play`: a game against the engine in the terminal.

mod command;
mod contest;
mod opponent;
mod resume;
mod session;

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::Failure;
use super::diagram::Glyphs;
use super::flags::{MoveFlags, RuleFlags, depth_up_to, seconds};
use super::setup::Setup;
use crate::board::Color;
use crate::book::Book;
use crate::engine::Settings;
use crate::search::{Limits, MAX_DEPTH};
use contest::Contest;
use opponent::Opponent;
use session::Session;

/// Enough to vary the opening, and too little to give anything away.
const VARIETY: u16 = 10;

#[derive(clap::Args)]
#[command(after_help = command::HELP)]
pub struct Args {
    /// The side that you play [default: the side to move]
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Side>,
    /// The engine's strength, from 1 for a beginner to 10 for its best
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = depth_up_to(Settings::default().level as u32))]
    level: u32,
    /// Where the game starts
    #[arg(long, default_value = "startpos")]
    fen: String,
    #[command(flatten)]
    moves: MoveFlags,
    /// The longest that the engine thinks over a move or a hint [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The most plies that it looks ahead
    #[arg(long, value_name = "N", value_parser = depth_up_to(MAX_DEPTH))]
    depth: Option<u32>,
    /// An opening book for the engine
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    /// How to draw the pieces [default: chinese with a Chinese notation, else letters]
    #[arg(long, value_enum, value_name = "STYLE")]
    board: Option<Glyphs>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Red,
    Black,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let game = Setup::read_under(&args.fen, &args.moves, args.rules).map_err(Failure::Input)?.game;
    let player = match args.side {
        Some(Side::Red) => Color::Red,
        Some(Side::Black) => Color::Black,
        None => game.position().side_to_move(),
    };
    let books = args.book.iter().map(|path| Book::open(path));
    let settings = Settings {
        level: args.level as usize,
        variety: VARIETY,
        books: books.collect::<Result<_, _>>().map_err(Failure::input)?,
        no_capture_limit: args.rules.no_capture_limit,
        ..Settings::default()
    };
    let move_time = args.time.or(Some(Duration::from_secs(1)));
    let limits = Limits { move_time, depth: args.depth, ..Limits::default() };
    let opponent = Opponent::new(settings, limits)?;
    Session::new(Contest::new(game, player, args.level), opponent, args).run()
}
