//! The flags of `chuhe play`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::language::Language;
use super::phrases::HELP;
use crate::cli::shared::diagram::Glyphs;
use crate::cli::shared::flags::{MoveFlags, RuleFlags, depth_up_to, seconds};
use crate::cli::shared::tables::TableFlags;
use crate::engine::Level;
use crate::search::MAX_DEPTH;

#[derive(clap::Args)]
#[command(after_help = Language::En.word(HELP))]
pub struct Args {
    /// The side that you play [default: the side to move]
    #[arg(long, value_enum, ignore_case = true)]
    pub side: Option<Side>,
    /// The engine's strength, from 1 for a beginner to 10 for its best
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = depth_up_to(Level::MAX.number()))]
    pub level: u32,
    /// Where the game starts
    #[arg(long, default_value = "startpos")]
    pub fen: String,
    #[command(flatten)]
    pub moves: MoveFlags,
    /// The longest that the engine thinks over a move or a hint [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// The most plies that it looks ahead
    #[arg(long, value_name = "N", value_parser = depth_up_to(MAX_DEPTH))]
    pub depth: Option<u32>,
    /// An opening book for the engine
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    #[command(flatten)]
    pub tables: TableFlags,
    #[command(flatten)]
    pub rules: RuleFlags,
    /// How to draw the pieces [default: chinese with a Chinese notation, else letters]
    #[arg(long, value_enum, value_name = "STYLE")]
    pub board: Option<Glyphs>,
    /// The language of the messages, which also chooses the notation [default: the system's]
    #[arg(long, alias = "lang", value_enum, ignore_case = true)]
    pub language: Option<Language>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    Red,
    Black,
}
