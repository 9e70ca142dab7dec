//! What is known of each position of a game.

use crate::board::Move;
use crate::search::Score;

/// Further on, a line says more about the search than about the position.
pub(super) const LINE_PLIES: usize = 8;

/// A line of play, and what it is worth to the side that begins it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Prospect {
    /// For the side to move.
    pub score: Score,
    /// The moves; none once the game is over.
    pub line: Vec<Move>,
}

impl Prospect {
    /// A prospect that was stored, or found elsewhere.
    pub fn new(score: Score, line: Vec<Move>) -> Self {
        Self { score, line }
    }

    /// The same play as seen one ply earlier, by the side that leads to it with `mv`.
    pub(super) fn before(&self, mv: Move) -> Self {
        Self::new(for_last_mover(self.score), [&[mv], &self.line[..]].concat())
    }

    /// The same play as the opponent sees it after the first move.
    pub(super) fn after(&self) -> Self {
        let score = match self.score {
            Score::Cp(value) => Score::Cp(value.saturating_neg()),
            Score::Mate(moves @ 1..) => Score::Mate(1 - moves),
            Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
        };
        Self::new(score, self.line.iter().skip(1).copied().collect())
    }

    /// Takes over `other` if that is a mate, and no mate as short is known.
    pub(super) fn learn_mate(&mut self, other: Self) {
        let length = |it: &Self| it.score.mate().map_or(u32::MAX, i32::unsigned_abs);
        if length(&other) < length(self) {
            *self = other;
        }
    }

    /// With every move changed by `map`, and no more of them than are worth showing.
    pub(super) fn shown(&self, map: impl Fn(Move) -> Move) -> Self {
        Self::new(self.score, self.line.iter().copied().take(LINE_PLIES).map(map).collect())
    }
}

/// The score of the move that led to a position with this score.
pub(super) fn for_last_mover(score: Score) -> Score {
    match score {
        Score::Cp(value) => Score::Cp(value.saturating_neg()),
        Score::Mate(moves @ ..=0) => Score::Mate(1_i32.saturating_sub(moves)),
        Score::Mate(moves) => Score::Mate(-moves),
    }
}

/// What is known of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Finding {
    /// The best play.
    #[cfg_attr(feature = "json", serde(flatten))]
    pub best: Prospect,
    /// The play that begins with the game's own move. Without it, the next finding stands in.
    #[cfg_attr(feature = "json", serde(skip_serializing_if = "Option::is_none"))]
    pub played: Option<Prospect>,
}

impl Finding {
    /// A finding that was stored, or made elsewhere.
    pub fn new(best: Prospect, played: Option<Prospect>) -> Self {
        Self { best, played }
    }
}
