//! The command line, one file a subcommand.

use std::process::ExitCode;

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    crate::protocol::run();
    ExitCode::SUCCESS
}
