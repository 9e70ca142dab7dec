//! Chuhe (楚河), a xiangqi engine.
//!
//! Each module uses only those before it in this list: [`board`], [`movegen`], [`rules`].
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
mod cpu;
mod memory;
pub mod movegen;
pub mod rules;
#[cfg(test)]
mod testing;

pub use memory::OutOfMemory;
