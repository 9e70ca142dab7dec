//! The judgement on one move.

use super::mark::rounded;
use super::standing::expectation;
use super::{Finding, Flaw, Mark, Prospect, Standing};
use crate::board::{Color, Move, Position};
use crate::movegen::Gen;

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
    /// The best play after the move, all of it legal.
    pub reply: Vec<Move>,
    /// The winning chances that the mover gave away, from 0 to 1.
    pub loss: f64,
    /// None unless the move is bad.
    pub mark: Option<Mark>,
    /// What is wrong with it, if the lines show that. A short mate is told even where the game was
    /// decided anyway, and so without a mark.
    pub flaw: Option<Flaw>,
}

impl Verdict {
    pub(super) fn new(position: Position, mv: Move, here: &Finding, next: &Finding) -> Self {
        let own = here.played.clone().filter(|played| played.line.first() == Some(&mv));
        let played = legal_part(&position, own.unwrap_or_else(|| next.best.before(mv)));
        let best = legal_part(&position, here.best.clone());
        let is_best = best.line.first() == Some(&mv);
        let [with_best, with_played] = [&best, &played].map(|it| expectation(it.score, &position));
        let loss = if is_best { 0.0 } else { rounded((with_best - with_played).max(0.0)) };
        let mark = Mark::for_loss(loss);
        let flaw = Flaw::of(&position, &played, &best)
            .filter(|flaw| !is_best && (mark.is_some() || flaw.is_short_mate()));

        let (mut reached, reply) = (position.clone(), played.after());
        reached.make(mv);
        let (before, after) =
            (Standing::new(best.score, &position), Standing::new(reply.score, &reached));
        Self {
            position,
            mv,
            before,
            after,
            best_line: best.line,
            reply: reply.line,
            loss,
            mark,
            flaw,
        }
    }

    /// Who played it.
    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    /// Whether it is the engine's own choice.
    pub fn is_best(&self) -> bool {
        self.best_line.first() == Some(&self.mv)
    }

    /// Whether it has a mark or a flaw, so that the best line is worth showing.
    pub fn is_faulted(&self) -> bool {
        self.mark.is_some() || self.flaw.is_some()
    }
}

/// A finding may come from anywhere.
fn legal_part(start: &Position, mut prospect: Prospect) -> Prospect {
    let mut position = start.clone();
    let plays = |&mv: &Move| Gen::new(&position).is_legal(mv).then(|| position.make(mv)).is_some();
    prospect.line = prospect.line.into_iter().take_while(plays).collect();
    prospect
}
