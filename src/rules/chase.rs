//! Whether a move chases (捉) a piece: it makes a threat to win that piece where there was none.
//!
//! These functions try captures for either side on the position, whoever is to move, and leave it
//! as they found it.

use super::Game;
use crate::board::{Color, Kind, Move, Position, Square, SquareSet};
use crate::movegen::IllegalMove;

impl Game {
    /// Where the pieces stand that `mv` would chase, if it were played now.
    ///
    /// This judges one move. Only to chase the same piece with every move of a repetition loses,
    /// and a repetition that has checks in it is judged by those.
    ///
    /// ```
    /// use chuhe::board::SquareSet;
    /// use chuhe::rules::Game;
    ///
    /// let game = Game::new("5k3/9/c8/9/9/9/9/1R7/9/3K5 w".parse()?);
    /// assert_eq!(game.chased_by("b2a2".parse()?)?, SquareSet::single("a7".parse()?));
    /// assert!(game.chased_by("b2c2".parse()?)?.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the move is illegal.
    pub fn chased_by(&self, mv: Move) -> Result<SquareSet, IllegalMove> {
        self.generator().check(mv)?;
        let mut position = self.position().clone();
        let survivors = position.army(!position.side_to_move()) - SquareSet::single(mv.to);
        Ok(chased_by(&mut position, mv, survivors, Reading::Standard))
    }
}

/// How to call the cases on which referees disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// Our ruling.
    Standard,
    /// The harshest in use: a check can chase too, and so can a fresh attacker on a piece that was
    /// still under threat from another.
    Harsh,
}

/// Those of `candidates` that `mv` chases, which must capture none of them.
pub(crate) fn chased_by(
    position: &mut Position,
    mv: Move,
    candidates: SquareSet,
    reading: Reading,
) -> SquareSet {
    let side = position.occupant(mv.from).color();
    let mut chased = SquareSet::EMPTY;
    for victim in candidates {
        if !can_be_chased(position, victim) {
            continue;
        }
        let after = trying(position, mv, |position| threats(position, side, victim));
        if after.is_empty() {
            continue;
        }
        let before = threats(position, side, victim);
        let is_new = |attacker: Square| match reading {
            Reading::Standard => before.is_empty(),
            Reading::Harsh => !before.contains(if attacker == mv.to { mv.from } else { attacker }),
        };
        if after.into_iter().any(|attacker| {
            is_new(attacker) && (attacker == mv.to || !was_held_off(position, attacker, victim))
        }) {
            chased |= SquareSet::single(victim);
        }
    }
    chased
}

/// Whether the piece on `victim` is under threat, as it is after a chase and is not before.
pub(crate) fn is_threatened(position: &mut Position, victim: Square) -> bool {
    let side = !position.occupant(victim).color();
    can_be_chased(position, victim) && !threats(position, side, victim).is_empty()
}

/// Generals are checked, not chased, and a soldier is fair game until it crosses the river.
fn can_be_chased(position: &Position, victim: Square) -> bool {
    let piece = position.occupant(victim);
    match piece.kind() {
        Kind::General => false,
        Kind::Soldier => victim.territory() != piece.color(),
        _ => true,
    }
}

/// The pieces of `side` that threaten to win the piece on `victim`.
fn threats(position: &mut Position, side: Color, victim: Square) -> SquareSet {
    let attackers = position.attackers(side, victim).into_iter();
    attackers.filter(|&attacker| is_threat(position, Move::new(attacker, victim))).collect()
}

fn is_threat(position: &mut Position, capture: Move) -> bool {
    let attacker = position.occupant(capture.from).kind();
    let victim = position.occupant(capture.to).kind();
    // Generals and soldiers may attack anything for ever.
    if matches!(attacker, Kind::General | Kind::Soldier) || !is_lawful(position, capture) {
        return false;
    }
    if attacker == victim && is_exchange_offer(position, capture) {
        return false;
    }
    outranks(victim, attacker) || protectors(position, capture).is_empty()
}

/// Whether the victim of `capture` could just as well take its attacker.
fn is_exchange_offer(position: &mut Position, capture: Move) -> bool {
    let defender = position.occupant(capture.to).color();
    position.attackers(defender, capture.from).contains(capture.to)
        && is_lawful(position, Move::new(capture.to, capture.from))
}

/// Whether winning `victim` pays even at the price of `attacker`.
fn outranks(victim: Kind, attacker: Kind) -> bool {
    match attacker {
        Kind::Horse | Kind::Cannon => victim == Kind::Chariot,
        Kind::Advisor | Kind::Elephant => {
            matches!(victim, Kind::Chariot | Kind::Horse | Kind::Cannon)
        }
        _ => false,
    }
}

/// Whether `capture` lets no new attacker at its own general. A check already on is disregarded.
fn is_lawful(position: &mut Position, capture: Move) -> bool {
    let side = position.occupant(capture.from).color();
    let checkers = position.checkers(side);
    trying(position, capture, |position| (position.checkers(side) - checkers).is_empty())
}

/// The pieces that could legally take back after `capture`.
fn protectors(position: &mut Position, capture: Move) -> SquareSet {
    let defender = position.occupant(capture.to).color();
    trying(position, capture, |position| {
        let recapturers = position.attackers(defender, capture.to).into_iter();
        let is_safe = |position: &mut Position| position.checkers(defender).is_empty();
        recapturers.filter(|&from| trying(position, Move::new(from, capture.to), is_safe)).collect()
    })
}

/// Whether `attacker` is a chariot kept from `victim` only by protectors that attack the chariot
/// too. Parrying them unguards the victim as a side effect, and the rules forgive that.
fn was_held_off(position: &mut Position, attacker: Square, victim: Square) -> bool {
    let piece = position.occupant(attacker);
    if piece.kind() != Kind::Chariot
        || !position.attackers(piece.color(), victim).contains(attacker)
    {
        return false;
    }
    let protectors = protectors(position, Move::new(attacker, victim));
    !protectors.is_empty() && (protectors - position.attackers(!piece.color(), attacker)).is_empty()
}

/// What `look` sees once `mv` is made.
fn trying<R>(position: &mut Position, mv: Move, look: impl FnOnce(&mut Position) -> R) -> R {
    let undo = position.make(mv);
    let seen = look(position);
    position.unmake(undo);
    seen
}
