//! The flags of `chuhe review`.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::shared::flags::{EngineFlags, LimitFlags, RuleFlags, notation, thread_count};
use crate::cli::shared::tables::TableFlags;
use crate::notation::Notation;
use crate::search::Limits;

const DEFAULT_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(
    after_help = "The limits are those of an ordinary move, by default half a second. A plain move gets less, and one whose mark is in doubt more."
)]
pub struct Args {
    /// Game files of any usual format and encoding; `-` for stdin
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Also write the games with scores, marks and better lines to this PGN file
    #[arg(long, value_name = "OUT")]
    pub pgn: Option<PathBuf>,
    /// Also write one self-contained web page, with a score graph and a board
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Print JSON, one object a game, instead of the table
    #[arg(long)]
    pub json: bool,
    /// How moves are written [default: wxf, but iccs in PGN]
    #[arg(long, value_parser = notation(), ignore_case = true)]
    pub notation: Option<Notation>,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub size: EngineFlags,
    #[command(flatten)]
    pub tables: TableFlags,
    /// Games to review at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    pub jobs: usize,
    #[command(flatten)]
    pub rules: RuleFlags,
}

impl Args {
    pub fn limits(&self) -> Limits {
        self.limits.or(Limits::move_time(DEFAULT_TIME))
    }
}
