//! Why a command did not succeed, and the exit status that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use super::output::complain;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or a failed check.
    Input(String),
    /// Flags that do not go together.
    Usage(String),
    /// Stdout would take no more.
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

    /// Tells the user, and returns the exit status.
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            // The reader has what it wanted, as with `| head`.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => (format!("cannot write the output: {error}"), 1),
            Self::Input(message) => (message, 1),
            Self::Usage(message) => (message, 2),
        };
        complain(message);
        ExitCode::from(status)
    }
}
