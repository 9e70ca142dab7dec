//! `lab learn`: rounds of self-play, training and a match, for as long as it is left running.

mod command;
mod record;
mod round;

pub use command::Learn;
