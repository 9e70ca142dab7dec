//! What the subcommands share.

pub mod batch;
pub mod diagram;
mod failure;
pub mod flags;
pub mod games;
pub mod interrupt;
pub mod lines;
pub mod output;
pub mod output_file;
pub mod setup;

pub use failure::Failure;
