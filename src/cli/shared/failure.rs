//! Why a command did not succeed.

use std::fmt::Display;
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad input or a failed check.
    #[error("{0}")]
    Input(String),
    /// Flags that do not go together.
    #[error("{0}")]
    Usage(String),
    /// Stdout would take no more.
    #[error("cannot write the output: {0}")]
    Output(io::Error),
}

impl Failure {
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// Bad input, with the file or flag that it came from.
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{place}: {cause}"))
    }
}
