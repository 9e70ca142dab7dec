//! Chuhe (楚河), a xiangqi engine.
//!
//! | Module | Start with |
//! |---|---|
//! | [`board`] | [`Position`](board::Position), which reads and writes FEN |
//! | [`movegen`] | [`Gen`](movegen::Gen) for legal moves, and [`perft`](movegen::perft()) |
//! | [`rules`] | [`Game`](rules::Game), which rules on mate, perpetual check and chase, and draws |
//! | [`eval`] | [`Evaluator`](eval::Evaluator) |
//! | [`search`] | [`Request`](search::Request) and [`Report`](search::Report), the two ends of a search |
//! | [`prover`] | [`Prover`](prover::Prover), which proves forced mates |
//! | [`endgame`] | [`Tables`](endgame::Tables) of exact endings, and their [`Builder`](endgame::Builder) |
//! | [`notation`] | [`read_position`](notation::read_position), [`read_line`](notation::read_line) and [`Notation`](notation::Notation) |
//! | [`record`] | [`Reader`](record::Reader), for game files |
//! | [`book`] | [`Book`](book::Book) and its [`Builder`](book::Builder) |
//! | [`engine`] | [`Engine`](engine::Engine), which plays at a level and analyses |
//! | [`review`] | [`Review`](review::Review): what each move of a game cost |
//! | `json` | Games and reviews as JSON, with the feature of that name |
//!
//! Each module uses only those above it, and only the last needs a feature. What these pages show keeps
//! working in later releases. Items that they hide serve Chuhe's own binaries, and may change.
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
pub mod book;
pub mod endgame;
pub mod engine;
pub mod eval;
#[cfg(feature = "json")]
pub mod json;
pub mod movegen;
pub mod notation;
pub mod prover;
pub mod record;
pub mod review;
pub mod rules;
pub mod search;

// The insides of the binaries, which are no part of the library's promise.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod protocol;
#[cfg(feature = "json")]
#[doc(hidden)]
pub mod service;
#[cfg(feature = "cli")]
mod web;

mod checksum;
mod cpu;
mod excerpt;
mod memory;
#[cfg(test)]
mod testing;

pub use memory::OutOfMemory;
/// The versions of the two crates whose types show in this one's, so that a program need not guess.
#[doc(no_inline)]
pub use {arrayvec, rand};

/// What `lab` shares with the rest, and is no xiangqi.
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod plumbing {
    pub use crate::checksum::checksum;
    pub use crate::cli::{note, write_whole};
    pub use crate::memory::prefetch;
}
