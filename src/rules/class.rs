//! What a move of a repetition does.

use std::fmt;

use crate::board::{Move, Position, SquareSet};
use crate::movegen::Gen;

/// The class of a move, from the lightest to the heaviest. The heaviest that fits is its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Class {
    /// None of the others (闲): offers, sacrifices and blocks among them.
    Idle,
    /// A chase that takes two pieces, as neither wins the victim alone (联合捉). Chinese rules only.
    JointChase,
    /// A new threat to win material (捉).
    Chase,
    /// A new threat to mate by a run of checks (杀). Chinese rules only.
    MateThreat,
    /// It attacks the general (将).
    Check,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Idle => "idle",
            Self::JointChase => "joint chase",
            Self::Chase => "chase",
            Self::MateThreat => "mate threat",
            Self::Check => "check",
        })
    }
}

/// A referee's call on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub class: Class,
    pub victims: SquareSet,
}

impl Call {
    pub const IDLE: Self = Self { class: Class::Idle, victims: SquareSet::EMPTY };

    /// A threat to nothing is idle.
    pub fn on(class: Class, victims: SquareSet) -> Self {
        if victims.is_empty() { Self::IDLE } else { Self { class, victims } }
    }

    /// A threat by the side to move to the other's general.
    pub fn on_general(class: Class, position: &Position) -> Self {
        Self::on(class, SquareSet::single(position.general(!position.side_to_move())))
    }

    /// The call on `mv`, if it gives check.
    pub fn check(position: &Position, mv: Move) -> Option<Self> {
        Gen::new(position).gives_check(mv).then(|| Self::on_general(Class::Check, position))
    }
}
