//! The generator's slow twin: each entry against its successors, by [`Gen`](crate::movegen::Gen).

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::layout::Layout;
use super::value::Value;
use super::{Ending, TableError, Tables, Verdict, parallel};
use crate::board::{Color, Position};

impl Tables {
    /// Checks that the value of every position of `ending` follows from those of its moves, and
    /// returns their number. It takes far longer than to build the table.
    ///
    /// # Errors
    /// With a position that is wrong, or if a table is missing or damaged.
    pub fn verify(&self, ending: Ending, threads: usize) -> Result<u64, TableError> {
        let layout = &self.table(ending)?.layout;
        let (count, fault) = (AtomicU64::new(0), OnceLock::new());
        parallel::for_each(threads, 0..layout.frames, |frame| {
            let mut checked = 0;
            for position in positions(layout, frame).take_while(|_| fault.get().is_none()) {
                checked += 1;
                match self.follows(&position) {
                    Ok(true) => {}
                    Ok(false) => _ = fault.set(TableError::Wrong(ending, position.to_string())),
                    Err(error) => _ = fault.set(error),
                }
            }
            count.fetch_add(checked, Relaxed);
        });
        fault.into_inner().map_or(Ok(count.into_inner()), Err)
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
                    let mut next = position.clone();
                    next.make(mv);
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
        let mut next = position.clone();
        next.make(answer);
        Ok(position.in_check() && !next.in_check() && value == before.before(false))
    }
}

/// The legal positions of a frame.
fn positions(layout: &Layout, frame: usize) -> impl Iterator<Item = Position> {
    let ((diagram, room), lead) = (layout.diagram(frame), layout.lead);
    room.into_iter().flat_map(move |square| {
        let placement = || diagram.placement().chain([(square, lead)]);
        Color::ALL.map(|side| Position::new(placement(), side).ok()).into_iter().flatten()
    })
}
