//! Playing levels. The weak ones overlook moves, and the stronger ones see all, but not as far.

use std::fmt;

use super::careless::Carelessness;

/// How strongly an [`Engine`](super::Engine) plays. The default is its best.
///
/// ```
/// use chuhe::engine::Level;
///
/// assert_eq!(Level::new(1), Some(Level::MIN));
/// assert_eq!(Level::new(Level::MAX.number() + 1), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u32);

/// How one level thinks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Manner {
    Careless(Carelessness),
    /// The full search, stopped after about this many nodes.
    Hasty(u64),
    Full,
}

/// From level 1 up.
const MANNERS: [Manner; 10] = [
    careless(1, 0.9, 0.7),
    careless(1, 0.65, 0.45),
    careless(1, 0.4, 0.25),
    careless(1, 0.2, 0.1),
    careless(2, 0.08, 0.04),
    careless(4, 0.02, 0.0),
    Manner::Hasty(4000),
    Manner::Hasty(16_000),
    Manner::Hasty(64_000),
    Manner::Full,
];

const fn careless(depth: u32, misses_reply: f64, misses_move: f64) -> Manner {
    Manner::Careless(Carelessness { depth, misses_reply, misses_move })
}

impl Level {
    /// Level 1, for a beginner.
    pub const MIN: Self = Self(1);
    /// Level 10, full strength.
    pub const MAX: Self = Self(MANNERS.len() as u32);

    /// The level of this number, if there is one.
    pub fn new(number: u32) -> Option<Self> {
        (Self::MIN.0..=Self::MAX.0).contains(&number).then_some(Self(number))
    }

    /// Its number, from 1.
    pub const fn number(self) -> u32 {
        self.0
    }

    pub(super) fn manner(self) -> Manner {
        MANNERS[self.0 as usize - 1]
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::MAX
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
