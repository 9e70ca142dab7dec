//! Static exchange evaluation (SEE): who gains if both sides keep capturing on one square.
//!
//! Attackers vanish as well as appear, as screens and legs change, so each turn asks afresh which
//! pieces hit the square. Pins are not seen, but no general is given up or left facing the other.

use super::score::Value;
use crate::board::geometry::{path, table};
use crate::board::{Color, Kind, Move, Piece, Position, Square, SquareSet};

/// By [`Kind`]: the order in which pieces join an exchange, cheapest first.
const CAPTURE_ORDER: [u32; 7] = [6, 1, 2, 3, 5, 4, 0];

/// By the territory that it stands in and by piece, with a last place for an empty square.
static PIECE_VALUES: [[i16; Piece::COUNT + 1]; 2] = table!(|territory| table!(|piece| {
    const BY_KIND: [i16; 8] = [0, 160, 160, 400, 900, 400, 80, 0];
    let is_crossed_soldier = piece / 2 == Kind::Soldier.index() && piece % 2 != territory;
    BY_KIND[piece / 2] << is_crossed_soldier as u32
}; Piece::COUNT + 1); 2);

/// What capturing `piece` on `square` wins. A general is never captured.
#[inline(always)]
fn piece_value(piece: Option<Piece>, square: Square) -> Value {
    PIECE_VALUES[square.territory().index()][piece.map_or(Piece::COUNT, Piece::index)].into()
}

/// The value of the piece that `mv` captures, or 0.
#[inline(always)]
pub(crate) fn gain(position: &Position, mv: Move) -> Value {
    piece_value(position.piece_at(mv.to), mv.to)
}

/// What a recapture of the piece that makes `mv` would win.
#[inline(always)]
pub(super) fn stake(position: &Position, mv: Move) -> Value {
    piece_value(position.piece_at(mv.from), mv.to)
}

/// Whether the legal move `mv` wins at least `threshold`, either side stopping when it likes.
#[inline(always)]
pub(super) fn see_ge(position: &Position, mv: Move, threshold: Value) -> bool {
    let surplus = gain(position, mv) - threshold;
    let at_risk = stake(position, mv);
    if surplus < 0 || surplus >= at_risk {
        return surplus >= 0;
    }
    // The pieces that have not yet been in the exchange. The square itself is on no path to it.
    let waiting = position.occupied() - SquareSet::single(mv.from) - SquareSet::single(mv.to);
    let hitters = hitters(position, !position.side_to_move(), mv.to, waiting);
    hitters.is_empty()
        || crate::cpu::accelerated(
            #[inline(always)]
            || survives_recaptures(position, mv.to, waiting, hitters, at_risk - surplus),
        )
}

#[inline(always)]
fn hitters(position: &Position, side: Color, square: Square, waiting: SquareSet) -> SquareSet {
    position.hitters(position.aimers(side, square) & waiting, square, waiting)
}

/// `lead` is how far past the threshold a recapture by one of `takers` would put the opponent.
#[inline(always)]
fn survives_recaptures(
    position: &Position,
    square: Square,
    mut waiting: SquareSet,
    mut takers: SquareSet,
    mut lead: Value,
) -> bool {
    let mover = position.side_to_move();
    let mut side = !mover;
    while let Some(from) = cheapest_capturer(position, takers, square, waiting) {
        // Reaching the threshold exactly is enough for the mover, and so not for the opponent.
        lead = piece_value(position.piece_at(from), square) - lead;
        if lead < Value::from(side == mover) {
            return side == mover;
        }
        waiting ^= SquareSet::single(from);
        side = !side;
        takers = hitters(position, side, square, waiting);
    }
    side != mover
}

#[inline(always)]
fn cheapest_capturer(
    position: &Position,
    mut takers: SquareSet,
    square: Square,
    waiting: SquareSet,
) -> Option<Square> {
    // The only piece between the generals is pinned. The path is empty unless they share a file.
    let between_generals = path(position.general(Color::Red), position.general(Color::Black));
    if takers.intersects(between_generals) {
        let screens = between_generals & (waiting | SquareSet::single(square));
        takers = if screens.len() == 1 { takers - screens } else { takers };
    }

    let mut cheapest = u32::MAX;
    for from in takers {
        cheapest = cheapest
            .min(CAPTURE_ORDER[position.occupant(from).index() / 2] << 8 | from.index() as u32);
    }
    let from = Square::from_index(cheapest as u8 as usize)?;
    let piece = position.occupant(from);
    if piece.kind() == Kind::General {
        let aimers = position.general_aimers(!piece.color(), square) & waiting;
        let others = waiting ^ SquareSet::single(from);
        return position.hitters(aimers, square, others).is_empty().then_some(from);
    }
    Some(from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::movegen::attacks;
    use crate::testing::random_play;

    /// Whether a capture neither gives up the general that makes it nor leaves the generals facing.
    fn is_allowed(position: &Position, mv: Move) -> bool {
        let (side, mut after) = (position.side_to_move(), position.clone());
        after.make(mv);
        let checkers = after.checkers(side);
        !checkers.contains(after.general(!side))
            && (checkers.is_empty() || after.general(side) != mv.to)
    }

    /// Makes the move, and then the cheapest recapture if that pays.
    fn played_out(position: &mut Position, mv: Move) -> Value {
        let won = gain(position, mv);
        let undo = position.make(mv);
        let reply = position
            .placement()
            .filter(|&(_, piece)| piece.color() == position.side_to_move())
            .filter(|&(from, piece)| attacks::targets(position, piece, from).contains(mv.to))
            .filter(|&(from, _)| is_allowed(position, Move::new(from, mv.to)))
            .min_by_key(|&(from, piece)| (CAPTURE_ORDER[piece.kind().index()], from));
        let lost = reply.map_or(0, |(from, _)| played_out(position, Move::new(from, mv.to)).max(0));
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
                assert!(see_ge(&position, mv, value), "{position} {mv} is {value}");
                assert!(!see_ge(&position, mv, value + 1), "{position} {mv} is {value}");
                losing_moves += usize::from(value < 0);
            }
        });
        assert!(losing_moves > 10_000);
    }

    #[test]
    fn a_cannon_whose_screen_captures_no_longer_backs_it_up() {
        let position: Position = "3k5/9/r8/9/p8/9/R8/9/C8/4K4 w".parse().unwrap();
        assert!(!see_ge(&position, "a3a5".parse().unwrap(), -819));
    }
}
