//! The ways in which an engine can fail.

use std::io;
use std::time::Duration;

/// How an engine failed. Except after [`ClientError::BadMove`], it is of no further use.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The program could not be started.
    #[error("cannot run {0}: {1}")]
    Spawn(String, io::Error),
    /// It closed its output, with this exit status.
    #[error("the engine ended ({0})")]
    Ended(String),
    /// It did not send this reply within this time.
    #[error("the engine sent no `{0}` within {1:?}")]
    Silent(&'static str, Duration),
    /// Its move is not one on a xiangqi board.
    #[error("the engine played `{0}`, which is not a move")]
    BadMove(String),
    /// It found no move in a simple xiangqi position.
    #[error("the engine does not seem to play xiangqi")]
    NotXiangqi,
    /// It took `go perft` for a search.
    #[error("the engine does not know `go perft`")]
    NoPerft,
    /// The moves of its perft do not add up.
    #[error("the engine's perft gives a total of `{0}`, but its moves add up to {1}")]
    PerftTotal(String, u128),
}
