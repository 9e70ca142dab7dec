//! The judgement on one move.

use super::{Finding, Standing};
use crate::board::{Color, Move, Position};
use crate::movegen::Gen;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// It loses 5% or more in winning chances.
    Inaccuracy,
    /// It loses 10% or more.
    Mistake,
    /// It loses 20% or more.
    Blunder,
}

impl Mark {
    fn for_loss(loss: f64) -> Option<Self> {
        match loss {
            0.20.. => Some(Self::Blunder),
            0.10.. => Some(Self::Mistake),
            0.05.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// Its English name, with a capital.
    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// The judgement on one move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Where it was played.
    pub position: Position,
    /// What was played.
    pub mv: Move,
    /// How the game stood with the best play.
    pub before: Standing,
    /// How it stood after the move.
    pub after: Standing,
    /// The best play instead, all of it legal.
    pub best_line: Vec<Move>,
    /// The winning chances that the mover gave away, from 0 to 1.
    pub loss: f64,
    /// None unless the move is bad.
    pub mark: Option<Mark>,
}

impl Verdict {
    pub(super) fn new(position: Position, mv: Move, before: &Finding, after: &Finding) -> Self {
        let (side, best_line) = (position.side_to_move(), legal_part(&position, &before.line));
        let before = Standing::new(before.score, &position);
        let mut next = position.clone();
        next.make(mv);
        let after = Standing::new(after.score, &next);
        // Two searches seldom agree exactly, and that is no fault of the best move.
        let is_best = best_line.first() == Some(&mv);
        let loss = if is_best { 0.0 } else { before.chances(side) - after.chances(side) };
        let loss = (loss.max(0.0) * 1000.0).round() / 1000.0;
        Self { position, mv, before, after, best_line, loss, mark: Mark::for_loss(loss) }
    }

    /// Who played it.
    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    /// Whether it is the engine's own choice.
    pub fn is_best(&self) -> bool {
        self.best_line.first() == Some(&self.mv)
    }
}

/// A finding may come from anywhere.
fn legal_part(start: &Position, line: &[Move]) -> Vec<Move> {
    let mut position = start.clone();
    let plays = |&mv: &Move| Gen::new(&position).is_legal(mv).then(|| position.make(mv)).is_some();
    line.iter().copied().take_while(plays).collect()
}
