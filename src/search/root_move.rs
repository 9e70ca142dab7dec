//! What is known about one move of the root, and the line that is shown for it.

use super::history::{Context, History};
use super::ordering::Picker;
use super::table::Table;
use super::value::{self, INFINITE, Value};
use super::{Bound, Line};
use crate::board::Move;
use crate::rules::Game;

/// A move of the root, with the latest that is known about it.
#[derive(Clone)]
pub(super) struct RootMove {
    pub mv: Move,
    /// The line after it. Most moves never have one, and so allocate nothing.
    rest: Vec<Move>,
    /// With `favour` in it.
    pub value: Value,
    /// The move's lot under [`Variety`](super::Variety).
    pub favour: Value,
    pub bound: Bound,
    /// The iteration that gave `value`; 0 if none has.
    pub depth: i32,
    pub nodes: u64,
    /// The shortest mates that have been found after the move, for us and against us. They are
    /// proofs, which a later iteration that prunes them away does not undo.
    floor: Value,
    ceiling: Value,
}

impl RootMove {
    pub fn new(mv: Move, favour: Value) -> Self {
        let (floor, ceiling) = (-INFINITE, INFINITE);
        let (rest, bound) = (Vec::new(), Bound::Exact);
        Self { mv, rest, value: 0, favour, bound, depth: 0, nodes: 0, floor, ceiling }
    }

    pub fn true_value(&self) -> Value {
        value::shifted(self.value, -self.favour)
    }

    /// Notes any mate that a search of the window has proved, and returns the best-known value.
    pub fn reconcile(&mut self, found: Value, alpha: Value, beta: Value) -> Value {
        let value = found.clamp(self.floor, self.ceiling);
        if value::is_mate(value) && value > alpha.max(0) {
            self.floor = value;
        } else if value::is_mate(value) && value < beta.min(0) {
            self.ceiling = value;
        }
        value
    }

    /// Takes an exact value, with the line that follows the move.
    pub fn set_exact(&mut self, value: Value, depth: i32, rest: &[Move]) {
        rest.clone_into(&mut self.rest);
        (self.value, self.bound, self.depth) = (value, Bound::Exact, depth);
    }

    /// Takes a bound. That search found no line, so the last one stays if it is recent.
    pub fn set_bound(&mut self, value: Value, bound: Bound, depth: i32) {
        let is_same_mate = value::is_mate(value) && value == self.value;
        if !is_same_mate {
            if self.depth + 1 < depth || value::is_mate(value) {
                self.rest.clear();
            }
            (self.value, self.bound) = (value, bound);
        }
        self.depth = depth;
    }

    /// The move's line. One that has only the move goes on as the table remembers.
    pub fn line(&self, game: &mut Game, table: &Table, history: &History) -> Line {
        let mut pv = [&[self.mv], &self.rest[..]].concat();
        if pv.len() == 1 {
            game.make(pv[0]);
            while pv.len() < self.depth.max(2) as usize && game.outcome().is_none() {
                // A GUI needs a reply to ponder on, even if the table has none.
                let likeliest = || Picker::new(None, None, Context::default()).next(game, history);
                let remembered = table.legal_move(game);
                let Some(mv) = remembered.or_else(|| (pv.len() == 1).then(likeliest)?) else {
                    break;
                };
                game.make(mv);
                pv.push(mv);
            }
            for _ in &pv {
                game.unmake();
            }
        }
        Line { score: value::to_score(self.true_value()), bound: self.bound, pv }
    }
}
