//! UCCI and UCI: thin translators onto the engine.

pub mod client;

/// Speaks to a GUI on stdin and stdout until it quits or its input ends.
pub fn run() {}
