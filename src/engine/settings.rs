//! All that can be chosen about an engine.

use super::Level;
use crate::book::Book;
use crate::endgame::Tables;
use crate::eval::Evaluator;
use crate::search::DEFAULT_HASH_MB;

/// How an [`Engine`](super::Engine) thinks. The rules are not here: each game holds its own.
///
/// ```
/// use chuhe::engine::{Engine, Settings};
/// use chuhe::eval::Evaluator;
///
/// let mut settings = Settings::default();
/// settings.hash_mb = 1;
/// settings.evaluator = Evaluator::Classical;
/// assert_eq!(Engine::new(settings)?.settings().hash_mb, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The threads of one search, counting the caller's. With the default of 1, none is started.
    pub threads: usize,
    /// The size of the hash table, at least 1. A search for a mate may take as much again.
    pub hash_mb: usize,
    /// How positions are judged. A level below the best plays with the classical Eval regardless,
    /// so that it keeps its strength when the network grows stronger.
    pub evaluator: Evaluator,
    /// How strongly it plays.
    pub level: Level,
    /// The opening books that it plays from, asked in this order.
    pub books: Vec<Book>,
    /// The endgame tables that it plays from, at its best level, and analyses with.
    pub tables: Tables,
    /// How much worse than the best a move may look and still be played, a horse being about 400.
    pub variety: u16,
    /// Fixes what books, levels and variety leave to chance. Without one, no two games are alike.
    pub seed: Option<u64>,
}

impl Default for Settings {
    /// Full strength on one thread, with the built-in network and no book or table.
    fn default() -> Self {
        Self {
            threads: 1,
            hash_mb: DEFAULT_HASH_MB,
            evaluator: Evaluator::default(),
            level: Level::MAX,
            books: Vec::new(),
            tables: Tables::default(),
            variety: 0,
            seed: None,
        }
    }
}
