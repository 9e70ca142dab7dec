//! What a position can say for itself of its moves, by way of [`Gen`].

use super::{Gen, IllegalMove, MoveList};
use crate::board::{Move, Position, Undo};

impl Position {
    /// The legal moves. It takes a [`Game`](crate::rules::Game) to know of repetitions.
    pub fn legal_moves(&self) -> MoveList {
        Gen::new(self).moves()
    }

    /// Whether `mv` is one of [`Position::legal_moves`].
    pub fn is_legal(&self, mv: Move) -> bool {
        Gen::new(self).is_legal(mv)
    }

    /// Plays a move, and returns what [`Position::unmake`] needs to take it back.
    ///
    /// ```
    /// use chuhe::board::Position;
    /// use chuhe::movegen::IllegalMove;
    ///
    /// let mut position = Position::default();
    /// assert_eq!(position.play("h0f1".parse()?), Err(IllegalMove::BlockedLeg));
    /// assert_eq!(position, Position::default());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the move is illegal; the position is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<Undo, IllegalMove> {
        Gen::new(self).check(mv)?;
        Ok(self.make(mv))
    }
}
