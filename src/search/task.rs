//! What a node is asked, and what it knows of itself and of each move.

use super::table::Entry;
use super::value::Value;
use crate::board::Move;

/// What a node is asked.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub alpha: Value,
    pub beta: Value,
    pub depth: i32,
    /// A cut-off is expected.
    pub is_cut: bool,
    /// A move to leave out, to see whether any other comes near it.
    pub excluded: Option<Move>,
}

impl Task {
    /// Finds the value, if it lies between `alpha` and `beta`.
    #[inline(always)]
    pub fn window(alpha: Value, beta: Value, depth: i32) -> Self {
        Self { alpha, beta, depth, is_cut: false, excluded: None }
    }

    /// Only asks whether the value reaches `beta`.
    #[inline(always)]
    pub fn test(beta: Value, depth: i32, is_cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, is_cut, excluded: None }
    }
}

/// What is known about a node before its moves are searched.
pub(super) struct Node {
    pub entry: Option<Entry>,
    /// Legal.
    pub table_move: Option<Move>,
    pub table_move_captures: bool,
    /// It is, or has been, on a principal variation.
    pub was_pv: bool,
    /// Corrected; none in check.
    pub eval: Option<Value>,
    /// How far correction history moved `eval`.
    pub correction: Value,
    /// Eval has risen since our last move.
    pub is_improving: bool,
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_capture: bool,
    pub history: i32,
}
