//! From the classes of the moves to a ruling.

use std::cmp::Ordering;

use crate::board::{Color, Move, Position, SquareSet};
use crate::rules::{Class, Game, Outcome, Reason, RuleSet};

/// Nine moves of each side.
const NINE_MOVES: usize = 18;

/// What one side did with all of its moves. The higher grade loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    /// A move was idle.
    Permitted,
    /// None was idle, and one was a joint chase.
    Joint,
    Forcing,
    Checking,
}

/// The lightest and the heaviest class among one side's moves.
#[derive(Clone, Copy)]
struct Range(Class, Class);

impl Range {
    fn grade(self) -> Grade {
        match self.0 {
            Class::Idle => Grade::Permitted,
            Class::JointChase => Grade::Joint,
            Class::Chase | Class::MateThreat => Grade::Forcing,
            Class::Check => Grade::Checking,
        }
    }

    fn offence(self) -> Reason {
        match self {
            Self(Class::Check, _) => Reason::PerpetualCheck,
            Self(Class::MateThreat, Class::MateThreat) => Reason::PerpetualMateThreat,
            Self(_, Class::Chase | Class::JointChase) => Reason::PerpetualChase,
            _ => Reason::MixedThreats,
        }
    }
}

impl Game {
    /// The full referee's class for a legal move in any position.
    pub(crate) fn chinese_class(&self, position: &Position, mv: Move) -> Class {
        self.referee.call(position, mv).class
    }

    /// The ruling on the last `span` plies, given a way to class a move that is no check.
    pub(in crate::rules) fn chinese_ruling(
        &self,
        span: usize,
        class_of: &mut impl FnMut(&Position, Move) -> Class,
    ) -> Outcome {
        let [red, black] = Color::ALL.map(|side| self.range(side, span, class_of));
        match red.grade().cmp(&black.grade()) {
            Ordering::Equal => Outcome { winner: None, reason: Reason::Repetition },
            Ordering::Less => Outcome { winner: Some(Color::Red), reason: black.offence() },
            Ordering::Greater => Outcome { winner: Some(Color::Black), reason: red.offence() },
        }
    }

    /// The loss of a side to move that has made nine forcing moves in a row, on three squares or
    /// more, and the plies that they span. It takes no third occurrence, but it does take a second,
    /// and no capture or soldier's advance: an attack that gets somewhere may be of any length.
    pub(in crate::rules) fn nine_forcing_moves(&self) -> Option<(usize, Outcome)> {
        if (self.frame().reversible as usize) < NINE_MOVES {
            return None;
        }
        let frames = &self.frames[self.plies() - NINE_MOVES..];
        let has_circled = (0..NINE_MOVES)
            .any(|first| frames[first + 1..].iter().any(|it| it.key == frames[first].key));
        let own_moves = frames.iter().skip(1).step_by(2).filter_map(|frame| frame.undo);
        if !has_circled || own_moves.map(|undo| undo.mv.to).collect::<SquareSet>().len() < 3 {
            return None;
        }
        let class_of = &mut |position: &Position, mv: Move| self.chinese_class(position, mv);
        let side = self.position().side_to_move();
        if self.range(side, NINE_MOVES, class_of).grade() == Grade::Permitted {
            return None;
        }
        let outcome = self.chinese_ruling(NINE_MOVES, class_of);
        (outcome.winner == Some(!side)).then_some((NINE_MOVES, outcome))
    }

    /// Whether two more plies could come under [`Game::nine_forcing_moves`].
    pub(in crate::rules) fn is_near_nine_moves(&self) -> bool {
        self.rules().set == RuleSet::Chinese && self.frame().reversible as usize + 2 >= NINE_MOVES
    }

    /// It stops at the first idle move, which settles the grade.
    fn range(
        &self,
        side: Color,
        span: usize,
        class_of: &mut impl FnMut(&Position, Move) -> Class,
    ) -> Range {
        let plies = || self.frames[self.frames.len() - span..].iter();
        let mut position = self.position().clone();
        plies().rev().filter_map(|frame| frame.undo).for_each(|undo| position.unmake(undo));
        let mut range = Range(Class::Check, Class::Idle);
        for frame in plies() {
            let Some(undo) = frame.undo.filter(|_| range.0 != Class::Idle) else { break };
            if undo.piece.color() == side {
                let is_check = frame.safety.in_check;
                let class = if is_check { Class::Check } else { class_of(&position, undo.mv) };
                range = Range(range.0.min(class), range.1.max(class));
            }
            position.make(undo.mv);
        }
        range
    }
}
