//! The classes of moves as a search can afford them.

use std::collections::HashMap;

use super::trial::Trial;
use crate::board::{Move, Position};
use crate::rules::chase::{Reading, chased_by};
use crate::rules::{Class, Game, RuleSet};

/// So many of the game's latest moves are put to the referee, if they have gone round.
const REFEREED_PLIES: usize = 16;
/// Enough for most mates in one or two.
const MATE_NODES: u32 = 24;
const MOST_REMEMBERED: usize = 1 << 16;

/// The referee's own calls on the loops that a game has been through, and a guess at other moves.
#[derive(Default)]
pub(crate) struct Estimates {
    known: HashMap<(u64, Move), Class>,
}

impl Estimates {
    pub fn new(game: &Game) -> Self {
        let mut estimates = Self::default();
        if game.rules().set != RuleSet::Chinese || !game.may_hold_repeat() {
            return estimates;
        }
        let (mut past, mut left_of_lap) = (game.clone(), 0);
        for _ in 0..REFEREED_PLIES.min(game.frame().reversible as usize) {
            left_of_lap = past.recurrences().next().unwrap_or(0).max(left_of_lap);
            if let Some(mv) = past.take_back().filter(|_| left_of_lap > 0) {
                let class = game.chinese_class(past.position(), mv);
                estimates.known.insert((past.position().key(), mv), class);
                left_of_lap -= 1;
            }
        }
        estimates
    }

    /// The class of a move that neither checks nor captures.
    pub fn class(&mut self, position: &Position, mv: Move) -> Class {
        let key = (position.key(), mv);
        self.known.get(&key).copied().unwrap_or_else(|| {
            let class = guess(position, mv);
            if self.known.len() < MOST_REMEMBERED {
                self.known.insert(key, class);
            }
            class
        })
    }
}

/// A chase as the WXF has it, or a short mate that was not there before.
fn guess(position: &Position, mv: Move) -> Class {
    let (side, mut next) = (position.side_to_move(), position.clone());
    if mv.from == position.general(side) && position.in_check() {
        return Class::Idle;
    }
    if !chased_by(&mut next, mv, position.army(!side), Reading::Standard).is_empty() {
        return Class::Chase;
    }
    next.make(mv);
    let can_mate = |position: Position| Trial::new(position, side).can_mate(MATE_NODES);
    if can_mate(next) && !can_mate(position.clone()) { Class::MateThreat } else { Class::Idle }
}
