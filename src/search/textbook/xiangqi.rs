//! Xiangqi as the textbook search sees it.

use super::{Playable, WIN};
use crate::board::Move;
use crate::eval;
use crate::movegen::MoveList;
use crate::rules::{Game, Reason};
use crate::search::value::RULE_WIN;

impl Playable for Game {
    type Move = Move;
    type Moves = MoveList;

    fn legal_moves(&self) -> MoveList {
        Game::legal_moves(self)
    }

    fn make(&mut self, mv: Move) {
        Game::make(self, mv);
    }

    fn unmake(&mut self, _: Move) {
        self.take_back();
    }

    fn result(&self) -> Option<i32> {
        let outcome = self.outcome()?;
        let is_mate = matches!(outcome.reason, Reason::Checkmate | Reason::Stalemate);
        let stake = if is_mate { WIN } else { RULE_WIN };
        let us = self.position().side_to_move();
        Some(outcome.winner.map_or(0, |winner| if winner == us { stake } else { -stake }))
    }

    fn evaluate(&self) -> i32 {
        eval::evaluate_classical(self.position())
    }
}

/// A value of the textbook search, as the full search would report it.
#[cfg(any(test, feature = "cli"))]
pub(crate) fn score(value: i32) -> crate::search::Score {
    use crate::search::Score;
    let plies = WIN - value.abs();
    if plies < WIN / 2 { Score::Mate(value.signum() * (plies + 1) / 2) } else { Score::Cp(value) }
}
