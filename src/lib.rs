//! Chuhe (楚河), a xiangqi engine.
//!
//! Each module uses only those before it in this list: [`board`], [`movegen`], [`rules`],
//! [`eval`], [`search`], [`notation`], [`record`].
//!
//! ```
//! use chuhe::rules::Game;
//!
//! let mut game = Game::default();
//! game.play("h2e2".parse()?)?;
//! assert_eq!(game.legal_moves().len(), 45);
//! assert_eq!(game.outcome(), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod board;
pub mod eval;
pub mod movegen;
pub mod notation;
pub mod record;
pub mod rules;
pub mod search;

// The insides of the binaries, which are no part of the library's promise.
#[cfg(feature = "cli")]
mod book;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod protocol;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod web;

mod checksum;
mod cpu;
mod memory;
#[cfg(test)]
mod testing;

pub use memory::OutOfMemory;
