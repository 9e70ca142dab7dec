//! The class of one move: what it threatens that was not threatened before.

use super::threats::Threat;
use super::trial::Trial;
use crate::board::{Color, Kind, Move, Position, Square, SquareSet};
use crate::rules::class::{Call, Class};

/// The call on a legal move.
pub(crate) fn call(position: &Position, mv: Move) -> Call {
    // Where the nodes run out, the order of moves matters. So all four images are judged as one.
    if position.side_to_move() == Color::Black {
        return in_image(call(&position.flipped(), mv.flipped()), Square::flipped);
    }
    let mirror = position.mirrored();
    if (mirror.key(), mv.mirrored()) < (position.key(), mv) {
        return in_image(call(&mirror, mv.mirrored()), Square::mirrored);
    }

    let (side, mut next) = (position.side_to_move(), position.clone());
    next.make(mv);
    if next.in_check() {
        return Call::on_general(Class::Check, position);
    } else if position.in_check() && mv.from == position.general(side) {
        return Call::IDLE;
    }
    let [mut before, mut after] = [position.clone(), next].map(|position| {
        let mut trial = Trial::new(position, side);
        trial.set_offers_aside();
        trial
    });
    if has_new_mate(&mut before, &mut after, mv) {
        Call::on_general(Class::MateThreat, position)
    } else {
        chase(&mut before, &mut after, mv)
    }
}

fn in_image(call: Call, image: fn(Square) -> Square) -> Call {
    Call { victims: call.victims.into_iter().map(image).collect(), ..call }
}

/// `first` as it would have been played before `mv`.
fn earlier(first: Move, mv: Move) -> Move {
    if first.from == mv.to { Move::new(mv.from, first.to) } else { first }
}

/// One more way to mate is enough.
fn has_new_mate(before: &mut Trial, after: &mut Trial, mv: Move) -> bool {
    let mut old = Vec::new();
    let nodes = 6000;
    while let Some(first) = after.mating_check(nodes, |first| !old.contains(&first)) {
        if before.mating_check(nodes, |it| it == earlier(first, mv)).is_none() {
            return true;
        }
        old.push(first);
    }
    false
}

fn chase(before: &mut Trial, after: &mut Trial, mv: Move) -> Call {
    let mut threats = after.threats();
    threats.retain(|&threat| !is_incidental(&after.position, threat));
    if !threats.is_empty() {
        let old = before.threats();
        threats.retain(|new| {
            !old.iter().any(|old| {
                (old.victim == new.victim || old.first == earlier(new.first, mv))
                    && (old.gain >= new.gain)
            })
        });
    }
    let victims = |is_joint: bool| -> SquareSet {
        threats.iter().filter(|it| it.is_joint == is_joint).map(|it| it.victim).collect()
    };
    [(Class::Chase, victims(false)), (Class::JointChase, victims(true))]
        .into_iter()
        .find(|(_, victims)| !victims.is_empty())
        .map_or(Call::IDLE, |(class, victims)| Call { class, victims })
}

/// Whether the weaker side's last attacking piece, holding a file of the palace, merely happens to
/// attack a guard from there.
fn is_incidental(position: &Position, threat: Threat) -> bool {
    let side = position.side_to_move();
    let raiders = |side: Color| position.strong_pieces(side) | position.pieces(side, Kind::Soldier);
    matches!(position.occupant(threat.victim).kind(), Kind::Advisor | Kind::Elephant)
        && raiders(side) == SquareSet::single(threat.first.from)
        && raiders(!side).len() > 1
        && (3..=5).contains(&threat.first.from.file())
}
