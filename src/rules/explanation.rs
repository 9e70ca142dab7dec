//! Why a repetition is ruled as it is: the class of each of its moves.

use super::chase::{Reading, chased_by};
use super::class::Call;
use super::{Class, Game, RuleSet};
use crate::board::{Move, Position, SquareSet};
use crate::movegen::IllegalMove;

/// A move, and what the referee makes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClassedMove {
    /// Its place in the game, from 1.
    pub ply: usize,
    /// The position that it is played in.
    pub before: Position,
    /// The move.
    pub mv: Move,
    /// What it does.
    pub class: Class,
    /// Where its victims stand: the pieces that it chases, or the general that it checks or
    /// threatens to mate.
    pub victims: SquareSet,
}

impl Game {
    /// The moves of the repetition that stands now, first to last, each with its class.
    ///
    /// They are the moves that [`Game::outcome`] has ruled on. If the position stands only for the
    /// second time, they are the lap that led back to it. Otherwise there are none.
    ///
    /// ```
    /// use chuhe::rules::{Class, Game, RuleSet};
    ///
    /// let mut game = Game::new("4k4/9/9/9/c8/9/9/R8/9/3K5 w".parse()?).with_rules(RuleSet::Chinese);
    /// for mv in ["a2e2", "e9f9", "e2a2", "f9e9"] {
    ///     game.play(mv.parse()?)?;
    /// }
    /// let classes: Vec<Class> = game.explain().iter().map(|it| it.class).collect();
    /// assert_eq!(classes, [Class::Check, Class::Idle, Class::Chase, Class::Idle]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self) -> Vec<ClassedMove> {
        let span = self.repetition().map(|(span, _)| span).or_else(|| self.recurrences().next());
        let mut position = self.position().clone();
        let frames = self.frames.iter().enumerate().rev().take(span.unwrap_or(0));
        let mut moves: Vec<ClassedMove> = frames
            .filter_map(|(ply, frame)| {
                let undo = frame.undo?;
                position.unmake(undo);
                Some(self.classed(ply, position.clone(), undo.mv))
            })
            .collect();
        moves.reverse();
        moves
    }

    /// What `mv` would be under the game's rules, if it were played now.
    ///
    /// # Errors
    /// If the move is illegal.
    pub fn classify(&self, mv: Move) -> Result<ClassedMove, IllegalMove> {
        self.generator().check(mv)?;
        Ok(self.classed(self.plies() + 1, self.position().clone(), mv))
    }

    fn classed(&self, ply: usize, mut before: Position, mv: Move) -> ClassedMove {
        let Call { class, victims } = match self.rules().set {
            RuleSet::Wxf => wxf_call(&mut before, mv),
            RuleSet::Chinese => self.referee.call(&before, mv),
        };
        ClassedMove { ply, before, mv, class, victims }
    }
}

fn wxf_call(position: &mut Position, mv: Move) -> Call {
    Call::check(position, mv).unwrap_or_else(|| {
        let survivors = position.army(!position.side_to_move()) - SquareSet::single(mv.to);
        Call::on(Class::Chase, chased_by(position, mv, survivors, Reading::Standard))
    })
}
