//! Fitting a network to self-play games.

mod backprop;
mod block;
mod checkpoint;
mod command;
mod model;
mod optimiser;
mod samples;
#[cfg(test)]
mod tests;
mod trainer;

pub use command::{CONTINUING_RATE, Train, fraction, thread_count};
pub use model::Model;
pub use trainer::{Recipe, Trainer};
