//! Checks the move numbers of a text, which show a lost, doubled or misplaced move.

use super::step::Step;
use super::{LineError, MoveError};
use crate::board::{Color, Position};

/// How plies map to numbers.
#[derive(Clone, Copy)]
struct Scheme {
    plies_per_number: u32,
    /// 1 if Black starts, and has the first number alone.
    skipped: u32,
}

/// The first number that is out of step. A set-up position may be numbered from anywhere.
pub(super) fn check(steps: &[Step], start: &Position) -> Result<(), LineError> {
    let skipped = u32::from(start.side_to_move() == Color::Black);
    let Err(error) = Scheme { plies_per_number: 2, skipped }.check(steps, start) else {
        return Ok(());
    };
    // Some lists number every ply, and some pair Black's first move with Red's reply.
    let plies_per_number = if numbers_every_ply(steps) { 1 } else { 2 };
    let other = Scheme { plies_per_number, skipped: 0 }.check(steps, start);
    other.map_err(|other| if other.index > error.index { other } else { error })
}

fn numbers_every_ply(steps: &[Step]) -> bool {
    matches!(steps.first(), Some(Step::Number { .. }))
        && steps.windows(2).all(|pair| {
            !matches!(pair[1], Step::Move(..))
                || matches!(pair[0], Step::Number { dots: false, .. })
        })
}

impl Scheme {
    fn check(self, steps: &[Step], start: &Position) -> Result<(), LineError> {
        let mut first = (*start == Position::default()).then_some(1);
        let (mut index, mut ply, mut outer) = (0, 0_u32, Vec::new());
        for (at, step) in steps.iter().enumerate() {
            match *step {
                Step::Move(..) => (index, ply) = (index + 1, ply + 1),
                Step::Open => {
                    outer.push(ply);
                    ply = ply.saturating_sub(1);
                }
                Step::Close => ply = outer.pop().unwrap_or(ply),
                Step::Number { value, dots } => {
                    let passed = (ply + self.skipped) / self.plies_per_number;
                    let due =
                        first.get_or_insert(value.saturating_sub(passed)).saturating_add(passed);
                    let leads = (ply + self.skipped).is_multiple_of(2);
                    let (text, cause) = if value != due {
                        (value.to_string(), MoveError::Misnumbered(due))
                    } else if dots && leads && matches!(steps.get(at + 1), Some(Step::Move(..))) {
                        (format!("{value}..."), MoveError::OutOfTurn)
                    } else {
                        continue;
                    };
                    let plies = ply + u32::from(start.side_to_move() == Color::Black);
                    let (number, side) =
                        (start.move_number() + plies / 2, Color::ALL[plies as usize % 2]);
                    return Err(LineError { index, number, side, text, cause });
                }
            }
        }
        Ok(())
    }
}
