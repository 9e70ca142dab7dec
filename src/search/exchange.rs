//! Static exchange evaluation: who gains if both sides keep capturing on one square.
//!
//! Attackers vanish as well as appear, as screens and legs change, so each turn asks afresh which
//! pieces hit the square. Only legal captures count, which covers pins and facing generals.

use super::value::Value;
use crate::board::{Color, Kind, Move, Piece, Position, Square, SquareSet};

const CHEAPEST_FIRST: [Kind; 7] = [
    Kind::Soldier,
    Kind::Advisor,
    Kind::Elephant,
    Kind::Horse,
    Kind::Cannon,
    Kind::Chariot,
    Kind::General,
];

/// What capturing `piece` on `square` wins. A general is never captured.
#[inline(always)]
pub(super) fn worth(piece: Piece, square: Square) -> Value {
    const BY_KIND: [Value; 7] = [0, 180, 180, 400, 900, 400, 80];
    let is_crossed_soldier = piece.kind() == Kind::Soldier && square.territory() != piece.color();
    BY_KIND[piece.kind().index()] << u32::from(is_crossed_soldier)
}

/// What `mv` captures, if anything, is worth.
#[inline(always)]
pub(super) fn gain(position: &Position, mv: Move) -> Value {
    position.piece_at(mv.to).map_or(0, |victim| worth(victim, mv.to))
}

/// Whether the legal move `mv` wins at least `threshold`, either side stopping when it likes.
#[inline(always)]
pub(super) fn wins_at_least(position: &Position, mv: Move, threshold: Value) -> bool {
    let surplus = gain(position, mv) - threshold;
    let at_risk = worth(position.occupant(mv.from), mv.to);
    surplus >= 0
        && (surplus >= at_risk
            || crate::cpu::accelerated(
                #[inline(always)]
                || survives_recaptures(position, mv, at_risk - surplus),
            ))
}

/// `lead` is how far past the threshold the first recapture would put the opponent.
#[inline(always)]
fn survives_recaptures(position: &Position, mv: Move, mut lead: Value) -> bool {
    let mover = position.side_to_move();
    let mut side = !mover;
    // The pieces that have not yet been in the exchange. The square itself is on no path to it.
    let mut waiting = position.occupied() - SquareSet::single(mv.from) - SquareSet::single(mv.to);
    loop {
        let Some(from) = cheapest_capturer(position, side, mv.to, waiting) else {
            return side != mover;
        };
        // Reaching the threshold exactly is enough for the mover, and so not for the opponent.
        lead = worth(position.occupant(from), mv.to) - lead;
        if lead < Value::from(side == mover) {
            return side == mover;
        }
        waiting ^= SquareSet::single(from);
        side = !side;
    }
}

#[inline(always)]
fn cheapest_capturer(
    position: &Position,
    side: Color,
    square: Square,
    waiting: SquareSet,
) -> Option<Square> {
    let capturers = position.hitters(position.aimers(side, square) & waiting, square, waiting);
    if capturers.is_empty() {
        return None;
    }
    for kind in CHEAPEST_FIRST {
        for from in capturers & position.pieces(side, kind) {
            let general = if kind == Kind::General { square } else { position.general(side) };
            let occupied = waiting ^ SquareSet::single(from) | SquareSet::single(square);
            let aimers = position.general_aimers(!side, general) & waiting;
            if position.hitters(aimers, general, occupied).is_empty() {
                return Some(from);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::movegen::Gen;
    use crate::testing::random_play;

    /// Makes the move, and then the cheapest legal recapture if that pays.
    fn played_out(position: &mut Position, mv: Move) -> Value {
        let won = gain(position, mv);
        let undo = position.make(mv);
        let price = |reply: &Move| {
            let kind = position.occupant(reply.from).kind();
            (CHEAPEST_FIRST.iter().position(|&other| other == kind), reply.from)
        };
        let replies = Gen::new(position).moves().into_iter().filter(|reply| reply.to == mv.to);
        let lost = replies.min_by_key(price).map_or(0, |reply| played_out(position, reply).max(0));
        position.unmake(undo);
        won - lost
    }

    #[test]
    fn agrees_with_playing_the_exchange_out() {
        let mut losing_moves = 0;
        random_play(11, 40, |game| {
            let mut position = game.position().clone();
            for mv in game.legal_moves() {
                let value = played_out(&mut position, mv);
                assert!(wins_at_least(&position, mv, value), "{position} {mv} is {value}");
                assert!(!wins_at_least(&position, mv, value + 1), "{position} {mv} is {value}");
                losing_moves += usize::from(value < 0);
            }
        });
        assert!(losing_moves > 10_000);
    }

    #[test]
    fn a_cannon_whose_screen_captures_no_longer_backs_it_up() {
        let position: Position = "3k5/9/r8/9/p8/9/R8/9/C8/4K4 w".parse().unwrap();
        assert!(!wins_at_least(&position, "a3a5".parse().unwrap(), -819));
    }
}
