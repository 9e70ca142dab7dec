//! How large one game may be. A text may hold any number of them.

use crate::rules::MAX_GAME_PLIES;

/// The most bytes in one game, and between two games. Text is measured as UTF-8.
pub const MAX_GAME_BYTES: usize = 16 << 20;

/// The most moves in one game, variations included.
pub const MAX_TREE_MOVES: usize = 500_000;

/// The most variations inside one another.
pub const MAX_NESTING: usize = 1_000;

/// The most tags that are read for one game.
pub const MAX_TAGS: usize = 1_000;

/// The most bytes that a packed `CCBridge` library unpacks to, and the most of a newer one that
/// wait in memory because they are stored out of order.
pub const MAX_LIBRARY_BYTES: usize = 256 << 20;

/// The most games, or places for games, in a `CCBridge` library.
pub const MAX_LIBRARY_GAMES: usize = 1_000_000;

/// The limit that a game or a file exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// [`MAX_GAME_BYTES`].
    #[error("the game is larger than the limit of {} MiB", MAX_GAME_BYTES >> 20)]
    Bytes,
    /// [`MAX_GAME_BYTES`], outside any game.
    #[error("no game starts within the limit of {} MiB", MAX_GAME_BYTES >> 20)]
    Gap,
    /// [`MAX_TREE_MOVES`].
    #[error("the game and its variations exceed the limit of {MAX_TREE_MOVES} moves")]
    Moves,
    /// [`MAX_GAME_PLIES`], from the start to the end of any one line.
    #[error("a line is longer than the limit of {MAX_GAME_PLIES} plies")]
    Plies,
    /// [`MAX_NESTING`].
    #[error("variations are nested deeper than the limit of {MAX_NESTING}")]
    Nesting,
    /// [`MAX_TAGS`].
    #[error("the game has more than the limit of {MAX_TAGS} tags")]
    Tags,
    /// [`MAX_LIBRARY_BYTES`].
    #[error("the library needs more than the limit of {} MiB unpacked", MAX_LIBRARY_BYTES >> 20)]
    LibraryBytes,
    /// [`MAX_LIBRARY_GAMES`].
    #[error("the library has more than the limit of {MAX_LIBRARY_GAMES} games")]
    LibraryGames,
}
