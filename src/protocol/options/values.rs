//! What the options have been set to.

use crate::book::Book;
use crate::endgame::Tables;
use crate::engine::{Level, Settings};
use crate::eval::{Evaluator, Network};
use crate::rules::Rules;
use crate::search::DEFAULT_HASH_MB;

pub const DEFAULT_OVERHEAD_MS: u32 = 10;

/// The values of all options.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub struct Options {
    pub threads: usize,
    pub hash_mb: usize,
    pub lines: usize,
    pub overhead_ms: u32,
    pub ponder: bool,
    pub rules: Rules,
    pub milliseconds: bool,
    pub batch: bool,
    pub ranks_from_one: bool,
    pub offers_draws: bool,
    pub resigns: bool,
    pub log_file: String,
    pub uses_book: bool,
    pub books: Vec<Book>,
    pub tables: Tables,
    pub level: Level,
    pub variety: u16,
    pub analysing: bool,
    pub shows_chances: bool,
    pub uses_network: bool,
    pub network: Network,
}

impl Options {
    /// The part that concerns the engine.
    pub fn settings(&self) -> Settings {
        let Self { threads, hash_mb, level, variety, .. } = *self;
        let books = if self.uses_book { self.books.clone() } else { Vec::new() };
        Settings {
            threads,
            hash_mb,
            evaluator: self.evaluator(),
            level,
            books,
            tables: self.tables.clone(),
            variety,
            seed: None,
        }
    }

    pub fn evaluator(&self) -> Evaluator {
        if self.uses_network {
            Evaluator::Network(self.network.clone())
        } else {
            Evaluator::Classical
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            hash_mb: DEFAULT_HASH_MB,
            lines: 1,
            overhead_ms: DEFAULT_OVERHEAD_MS,
            ponder: false,
            rules: Rules::default(),
            milliseconds: true,
            batch: false,
            ranks_from_one: false,
            offers_draws: false,
            resigns: false,
            log_file: String::new(),
            uses_book: true,
            books: Vec::new(),
            tables: Tables::default(),
            level: Level::MAX,
            variety: 0,
            analysing: false,
            shows_chances: false,
            uses_network: true,
            network: Network::built_in(),
        }
    }
}
