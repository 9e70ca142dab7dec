//! The class of one move: what it threatens that was not threatened before.
//!
//! A side's threats are what it could do if it moved twice in a row. They are found before and
//! after the move, and compared.

use super::exchange::{Bound, MATE, Terms, gains_by_trade, value};
use super::lookahead::Lookahead;
use crate::board::geometry::{domain, path};
use crate::board::{Color, Kind, Move, Position, Square, SquareSet};
use crate::rules::Class;
use crate::rules::repetition::{Classification, origin};

/// The budget of the search for one mate threat.
const MATE_NODES: u32 = 6000;

/// One way to win material.
#[derive(Clone, Copy, Debug)]
struct Threat {
    first: Move,
    victims: SquareSet,
    gain: i32,
    is_joint: bool,
}

/// The class of a legal move. `last` is the opponent's move before it, if that captured nothing.
pub(super) fn classify(position: &Position, mv: Move, last: Option<Move>) -> Classification {
    // Where a budget runs out, the order of moves matters. So all four reflections are judged as one.
    let reflect = |position: &Position, square: fn(Square) -> Square| {
        let image = |mv: Move| Move::new(square(mv.from), square(mv.to));
        let Classification { class, victims } = classify(position, image(mv), last.map(image));
        Classification { class, victims: victims.into_iter().map(square).collect() }
    };
    let (side, mirror) = (position.side_to_move(), position.mirrored());
    if side == Color::Black {
        return reflect(&position.flipped(), Square::flipped);
    } else if (mirror.key(), mv.mirrored(), last.map(Move::mirrored)) < (position.key(), mv, last) {
        return reflect(&mirror, Square::mirrored);
    }

    let next = position.after(&[mv]);
    if next.in_check() {
        return Classification::against_general(Class::Check, position);
    } else if position.in_check() && mv.from == position.general(side) {
        return Classification::IDLE;
    }
    let [mut before, mut after] = [position.clone(), next].map(|it| without_offers(it, side));
    if has_new_mate(&mut before, &mut after, mv) {
        return Classification::against_general(Class::MateThreat, position);
    }
    let mut threats = new_threats(&mut before, &mut after, mv, last);
    // A chase is named after its heaviest victim, and is joint only if no one piece wins that.
    let chariots = position.pieces(!side, Kind::Chariot);
    if threats.iter().any(|threat| threat.victims.intersects(chariots)) {
        threats.retain(|threat| threat.victims.intersects(chariots));
    }
    let is_joint = threats.iter().all(|threat| threat.is_joint);
    let victims =
        threats.iter().filter(|it| it.is_joint == is_joint).flat_map(|it| it.victims).collect();
    Classification::of(if is_joint { Class::JointChase } else { Class::Chase }, victims)
}

/// A board on which `side` may not take a piece that could safely take first: that is an offer
/// (兑, 献). It is no offer if accepting it loses material or is mated.
fn without_offers(position: Position, side: Color) -> Lookahead {
    let mut board = Lookahead::new(position, side);
    let mut offers = board.captures();
    offers.retain(|capture| {
        let acceptance = Move::new(capture.to, capture.from);
        board.after_pass(Lookahead::captures).contains(&acceptance) && {
            let ignored = hanging(&mut board) | board.after_pass(hanging);
            let terms = Terms { bound: Bound::Upper, ..Terms::whole(ignored) };
            board.after_pass(|board| board.exchange(acceptance, terms)).value >= 0
        }
    });
    board.set_offers(offers);
    board
}

/// One more way to mate is enough.
fn has_new_mate(before: &mut Lookahead, after: &mut Lookahead, mv: Move) -> bool {
    let mut old = Vec::new();
    while let Some(first) = after.mating_check(MATE_NODES, |first| !old.contains(&first)) {
        let same = Move::new(origin(first.from, mv), first.to);
        if before.mating_check(MATE_NODES, |check| check == same).is_none() {
            return true;
        }
        old.push(first);
    }
    false
}

/// The threats to win material that `mv` creates, or makes greater.
fn new_threats(
    before: &mut Lookahead,
    after: &mut Lookahead,
    mv: Move,
    last: Option<Move>,
) -> Vec<Threat> {
    // The mover's pieces that hang whatever it does have no bearing on its threats.
    let still_hanging = after.after_pass(hanging);
    let mut new = threats(after, still_hanging);
    new.retain(|&threat| !is_incidental(&after.position, threat));
    if new.is_empty() {
        return new;
    }
    let is_same = |old: &Threat, new: &Threat| {
        old.first == Move::new(origin(new.first.from, mv), new.first.to)
    };
    let still_hanging = still_hanging.into_iter().map(|square| origin(square, mv)).collect();
    let old = threats(before, still_hanging);
    new.retain(|new| {
        !old.iter().any(|old| {
            (old.victims.intersects(new.victims) || is_same(old, new)) && old.gain >= new.gain
        })
    });

    // A move also creates a threat by saving a piece that the opponent would have taken in return.
    // But that only renews a threat which a counter-attack had parried. If the opponent's own move
    // left the victim hanging (自毙), the reply adds nothing.
    let saved = before.after_pass(hanging) - still_hanging;
    if !new.is_empty()
        && !saved.is_empty()
        && let Some(last) = last
    {
        let latent = threats(before, saved | still_hanging);
        let earlier = before.position.after(&[Move::new(last.to, last.from)]);
        let mut parried = Vec::new();
        if !before.position.in_check() && earlier.checkers(!before.attacker).is_empty() {
            let mut earlier = without_offers(earlier, before.attacker);
            let ignored = earlier.after_pass(hanging);
            parried = threats(&mut earlier, ignored);
        }
        new.retain(|new| {
            let victims = new.victims.into_iter().map(|victim| origin(victim, last)).collect();
            !latent.iter().any(|old| is_same(old, new) && old.gain >= new.gain)
                || parried.iter().any(|old| is_same(old, new) || old.victims.intersects(victims))
        });
    }
    new
}

/// The pieces that the side to move wins by captures on their own squares.
fn hanging(board: &mut Lookahead) -> SquareSet {
    let captures = board.captures().into_iter();
    captures.filter(|&mv| board.exchange(mv, Terms::LOCAL).value > 0).map(|mv| mv.to).collect()
}

/// Every way in which the attacker wins material: directly, by an exchange, or by checks. A direct
/// capture is not answered by taking one of its `ignored` pieces.
fn threats(board: &mut Lookahead, ignored: SquareSet) -> Vec<Threat> {
    // A check that is being disregarded must not be given again from the next square.
    let defence = if board.position.in_check() { 0 } else { 2 };
    let direct = hanging(board);
    let mut threats = Vec::new();
    let (captures, others): (Vec<_>, Vec<_>) =
        board.moves(SquareSet::ALL).into_iter().partition(|mv| value(&board.position, mv.to) > 0);
    for first in captures {
        let ignored = if direct.contains(first.to) { direct | ignored } else { direct };
        let terms = Terms { checks: [0, defence], ..Terms::whole(ignored) };
        threats.extend(threat(board, first, terms));
    }
    // A check gets no credit for a piece that is won without it.
    let won = direct | threats.iter().flat_map(|threat| threat.victims).collect();
    let terms = Terms { checks: [2, defence / 2], ..Terms::whole(won) };
    for first in board.checks_among(others.into_iter().collect()) {
        threats.extend(threat(board, first, terms));
    }
    threats
}

/// The threat that starts with `first`, if there is one.
fn threat(board: &mut Lookahead, first: Move, terms: Terms) -> Option<Threat> {
    let taken = value(&board.position, first.to);
    let is_direct = taken > 0 && board.exchange(first, Terms::LOCAL).value > 0;
    let gain = board.exchange(first, terms);
    // A capturer that leaves another piece to be taken still chases, unless it loses by it (26.5).
    let upper = Terms { bound: Bound::Upper, ..terms };
    if gain.value <= 0 && !(is_direct && board.exchange(first, upper).value >= 0) {
        return None;
    }
    let (won, target) = (gain.victims(&board.position), SquareSet::single(first.to));
    let wins_more =
        gain.value > taken && won.into_iter().any(|it| value(&board.position, it) > taken);
    let (victims, is_joint) = if is_direct && !wins_more {
        (target, needs_help(board, first))
    } else if won.is_empty() || gain.value >= MATE && !is_direct {
        // What falls on the way to a mate is not chased.
        return None;
    } else {
        let alone = Terms { is_alone: true, ..terms };
        (won, board.uncovers_check(first) || board.exchange(first, alone).value <= 0)
    };
    let threat = Threat { first, victims, gain: gain.value.max(0), is_joint };
    if taken == 0
        || !matches!(board.position.occupant(first.from).kind(), Kind::General | Kind::Soldier)
    {
        return Some(threat);
    }
    // Generals and soldiers may chase on their own (26.1), but not together with another attacker,
    // nor with a discovered check (26.8).
    let has_backer =
        board.after(first, |board| !board.position.attackers(board.attacker, first.to).is_empty());
    let is_helped = board.uncovers_check(first) || is_direct && is_joint && has_backer;
    is_helped.then_some(Threat { is_joint: true, ..threat })
}

/// Whether a winning capture depends on a second attacking piece: as the cannon's screen, to
/// recapture, or to make the defender's recapture illegal.
fn needs_help(board: &mut Lookahead, capture: Move) -> bool {
    let side = board.attacker;
    let crossed = board.position.pieces(side, Kind::Soldier) - SquareSet::territory(side);
    let helpers = board.position.strong_pieces(side) | crossed;
    if path(capture.from, capture.to).intersects(helpers) {
        return true;
    } else if gains_by_trade(&board.position, capture) {
        return false;
    }
    board.exchange(capture, Terms { is_alone: true, ..Terms::LOCAL }).value <= 0
        || board.after(capture, |board| {
            board.position.attackers(!side, capture.to).into_iter().any(|defender| {
                let recapture = Move::new(defender, capture.to);
                board.after(recapture, |board| board.position.checkers(!side).intersects(helpers))
            })
        })
}

/// Article 26.2: whether the weaker side's only attacking piece, holding a line of its own palace
/// for the draw, merely happens to attack a guard from there.
fn is_incidental(position: &Position, Threat { first, victims, .. }: Threat) -> bool {
    let side = position.side_to_move();
    let raiders = |side: Color| position.strong_pieces(side) | position.pieces(side, Kind::Soldier);
    let force = |side: Color| raiders(side).into_iter().map(|it| value(position, it)).sum::<i32>();
    let is_in_line = |it: Square| it.file() == first.from.file() || it.rank() == first.from.rank();
    !victims.intersects(raiders(!side))
        && raiders(side) == SquareSet::single(first.from)
        && force(!side) > force(side)
        && domain(side, Kind::General).into_iter().any(is_in_line)
}
