//! The referee that a game keeps, which remembers its calls.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::novelty;
use crate::board::{Move, Position};
use crate::rules::class::Call;

const MOST_REMEMBERED: usize = 4096;

/// A call takes up to some milliseconds and depends on nothing but the position and the move, so
/// the copies of a game share one memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Referee {
    calls: Arc<Mutex<HashMap<(u64, Move), Call>>>,
}

impl Referee {
    /// The call on a legal move.
    pub fn call(&self, position: &Position, mv: Move) -> Call {
        let mut calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        if calls.len() >= MOST_REMEMBERED {
            calls.clear();
        }
        *calls.entry((position.key(), mv)).or_insert_with(|| novelty::call(position, mv))
    }
}
