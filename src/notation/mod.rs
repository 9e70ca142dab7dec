//! Moves as people write them.
