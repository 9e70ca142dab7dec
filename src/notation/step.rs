//! What a transcript of a game is made of.

use std::ops::Range;

use super::token::Written;

#[derive(Debug)]
pub(super) enum Step {
    /// A move, and where its text is kept.
    Move(Written, Range<usize>),
    /// A move number. Dots after it stand for Red's move.
    Number {
        value: u32,
        dots: bool,
    },
    Open,
    Close,
}
