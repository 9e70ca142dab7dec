//! The generator's slow twin: each entry against its successors, by [`Gen`](crate::movegen::Gen).

use rayon::prelude::*;

use super::builder::thread_pool;
use super::value::Value;
use super::{Ending, TableError, Tables, Verdict};
use crate::board::Position;

impl Tables {
    /// Checks that the value of every position of `ending` follows from those of its moves, and
    /// returns their number. It takes far longer than to build the table.
    ///
    /// # Errors
    /// With a position that is wrong, or if a table is missing or damaged.
    pub fn verify(&self, ending: Ending, threads: usize) -> Result<u64, TableError> {
        let layout = &self.table(ending)?.layout;
        let check = |position: Position| {
            let wrong = || TableError::Wrong(ending, position.to_string());
            self.follows(&position)?.then_some(1_u64).ok_or_else(wrong)
        };
        let frames = (0..layout.frames).into_par_iter();
        thread_pool(threads)?
            .install(|| frames.flat_map_iter(|it| layout.positions(it)).map(check).sum())
    }

    fn follows(&self, position: &Position) -> Result<bool, TableError> {
        let (value, moves) = (self.value(position)?, self.ranked(position)?);
        let Some(&(_, best)) = moves.first() else { return Ok(value == Value::at(0)) };
        Ok(match value.verdict() {
            Verdict::Mate(_) | Verdict::RuleWin => best == value,
            Verdict::RuleLoss if best.verdict() != Verdict::RuleLoss => false,
            Verdict::RuleLoss => {
                let slowest = moves.iter().filter(|(_, it)| it.merit() > value.merit());
                for &(mv, _) in slowest {
                    let next = position.after(&[mv]);
                    if !self.is_vain_check(&next, value)? {
                        return Ok(false);
                    }
                }
                true
            }
            Verdict::Draw | Verdict::Unsolved => {
                best.level().is_none()
                    && (value.may_win() || moves.iter().all(|(_, it)| !it.may_win()))
                    && (value.may_lose() || moves.iter().any(|(_, it)| !it.may_lose()))
            }
        })
    }

    /// Whether the side to move is in check, and gets back to `before` with no check of its own.
    fn is_vain_check(&self, position: &Position, before: Value) -> Result<bool, TableError> {
        let Some(&(answer, value)) = self.ranked(position)?.first() else { return Ok(false) };
        let next = position.after(&[answer]);
        Ok(position.in_check() && !next.in_check() && value == before.before(false))
    }
}
