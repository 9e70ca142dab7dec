//! What the subcommands share.

pub mod batch;
pub mod diagram;
mod failure;
pub mod flags;
mod game_files;
pub mod games;
pub mod interrupt;
pub mod lines;
pub mod output;
pub mod output_file;
pub mod positions;
pub mod setup;
pub mod tables;

pub use failure::Failure;
