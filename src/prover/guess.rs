//! The numbers that a move starts with. They steer the search, and no result rests on them.

use super::table::Numbers;
use super::tree::Tree;
use crate::board::{Color, Move, Position};
use crate::search::exchange;

/// Each loss of this much material, about a horse, makes a mate twice as hard to prove.
const DOUBLING_LOSS: f32 = 400.0;

/// How hard a mate looks in one position, with the root at 1.
#[derive(Clone, Copy)]
pub(super) struct Hardness(f32);

impl Hardness {
    pub fn of(tree: &Tree) -> Self {
        let [first, now] = [&tree.request.game, &tree.game];
        Self(doublings(lead(first.position(), tree.attacker) - lead(now.position(), tree.attacker)))
    }

    /// The numbers after `mv`, or none if it is seen to leave the other side without a move.
    #[inline(always)]
    pub fn guess(self, tree: &mut Tree, mv: Move) -> Option<Numbers> {
        let is_check = tree.game.generator().gives_check(mv);
        let swing = doublings(exchange::gain(tree.game.position(), mv));
        let is_attacking = tree.is_attacking();
        let mut replies = || Some(tree.replies_to(mv) as f32).filter(|&replies| replies > 0.0);
        // The factors were tuned on classical problems, which are not sensitive to them.
        let (proof, disproof) = match (is_attacking, is_check) {
            // Sacrifices are what runs of checks are made of, so they count for less there.
            (true, true) => (replies()? * (self.0 / swing).sqrt(), 1.0),
            (true, false) => ((1.0 + replies()? / 2.0) * self.0 / swing, 1.0),
            (false, true) => (0.9 * self.0 * swing, 0.4 * replies()? / (self.0 * swing)),
            (false, false) => (0.3 * self.0 * swing, 3.0 / (self.0 * swing)),
        };
        Some(Numbers { proof, disproof })
    }
}

#[inline(always)]
fn doublings(material: i32) -> f32 {
    if material == 0 { 1.0 } else { (material as f32 / DOUBLING_LOSS).exp2() }
}

/// The material by which `side` leads.
fn lead(position: &Position, side: Color) -> i32 {
    let worth = |color| -> i32 {
        position.army(color).into_iter().map(|on| exchange::gain(position, Move::new(on, on))).sum()
    };
    worth(side) - worth(!side)
}
