//! Tools for contributors: matches, self-play and tuning.

fn main() {}
