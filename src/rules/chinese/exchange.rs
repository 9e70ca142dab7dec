//! Playing an exchange out: captures and checks by both sides, either of which may stop.

use std::cmp::Reverse;

use super::material::{Balance, Reading, worth};
use super::trial::Trial;
use crate::board::{Color, Kind, Move, Square, SquareSet};
use crate::movegen::MoveList;

/// More than all the material.
pub(super) const MATE: i32 = 1000;

/// Which of the opener's pieces may follow its first move up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Help {
    All,
    /// No other piece takes back on the first move's square.
    NoBacker,
    GeneralAndSoldiers,
}

/// What an exchange may consist of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    /// Captures stay on the first move's square.
    pub is_local: bool,
    /// The checks that capture nothing, after the first move: the opener's and its opponent's.
    pub checks: [u8; 2],
    /// Pieces of either side that could be won anyway, and so are no part of this exchange until
    /// they move.
    pub loose: SquareSet,
    pub help: Help,
    pub reading: Reading,
    pub sees_mates: bool,
}

impl Terms {
    pub const LOCAL: Self = Self {
        is_local: true,
        checks: [0, 0],
        loose: SquareSet::EMPTY,
        help: Help::All,
        reading: Reading::Least,
        sees_mates: false,
    };
}

/// How an exchange ends for the side that opens it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    /// Exact from 0 up.
    pub value: i32,
    /// Where the piece that it wins stood at the start.
    pub victim: Option<Square>,
    /// Whether that piece moves before it is taken.
    has_moved: bool,
}

struct Exchange {
    terms: Terms,
    opener: Color,
    first: Move,
    /// A general that takes back after an even trade wins nothing by it.
    is_even_trade: bool,
    /// From this count of nodes on, the sides only take back.
    limit: u32,
}

/// The state of a line.
#[derive(Clone, Copy)]
struct Tally {
    balance: Balance,
    checks: [u8; 2],
}

impl Trial {
    /// What the side to move gains by `first`, against the best defence.
    pub fn exchange(&mut self, first: Move, terms: Terms) -> Gain {
        let position = &self.position;
        let exchange = Exchange {
            terms: Terms { loose: terms.loose - SquareSet::single(first.to), ..terms },
            opener: position.side_to_move(),
            first,
            is_even_trade: worth(position, first.from) == worth(position, first.to),
            limit: self.nodes + 3000,
        };
        let tally = Tally { balance: Balance::default(), checks: terms.checks };
        exchange.play(self, first, tally, -1, MATE)
    }
}

impl Exchange {
    fn play(&self, trial: &mut Trial, mv: Move, mut tally: Tally, low: i32, high: i32) -> Gain {
        let counts = self.counts(trial, mv);
        let is_ours = trial.position.side_to_move() == self.opener;
        let taken = (counts && is_ours).then(|| trial.origin(mv.to));
        if counts {
            tally.balance = tally.balance.without(&trial.position, mv.to, self.opener);
        }
        let has_moved = trial.touched().contains(mv.to);
        let rest = trial.after(mv, |trial| self.search(trial, tally, low, high));
        // A piece that only came to take back is not what the line was after.
        if taken.is_some() && (rest.victim.is_none() || rest.has_moved) {
            Gain { victim: taken, has_moved, ..rest }
        } else {
            rest
        }
    }

    /// Whether `mv` changes the balance.
    fn counts(&self, trial: &Trial, mv: Move) -> bool {
        let position = &trial.position;
        let is_general = mv.from == position.general(self.opener);
        worth(position, mv.to) > 0
            && !(is_general && self.is_even_trade && trial.plies() > 0)
            && !self.is_loose(trial, mv.to)
    }

    /// A piece that backs the first capture up is part of the exchange, loose or not.
    fn is_loose(&self, trial: &Trial, square: Square) -> bool {
        (self.terms.loose - trial.touched()).contains(square)
            && !trial.position.attackers(self.opener, self.first.to).contains(square)
    }

    /// Alpha-beta, with every value from the opener's side.
    fn search(&self, trial: &mut Trial, tally: Tally, mut low: i32, mut high: i32) -> Gain {
        let is_ours = trial.position.side_to_move() == self.opener;
        let (side, sign) = if is_ours { (0, 1) } else { (1, -1) };
        let (now, in_check) = (tally.balance.read(self.terms.reading), trial.in_check());
        let is_enough = |value: i32| if is_ours { value >= high } else { value <= low };
        let mut best = Gain { value: now, victim: None, has_moved: false };
        if !in_check && is_enough(now) {
            return best;
        }
        let is_spent = trial.nodes >= self.limit;
        let mut moves = self.moves(trial, in_check, is_spent, tally.checks[side] > 0);
        if in_check && moves.is_empty() {
            return Gain { value: -sign * MATE, victim: None, has_moved: false };
        }
        if self.terms.sees_mates
            && !is_spent
            && trial.plies() <= 3
            && (!is_ours || self.may_mate())
            && trial.can_mate(600)
        {
            return Gain { value: sign * MATE, victim: None, has_moved: false };
        }
        if is_ours {
            moves.retain(|mv| self.allows(trial, *mv, in_check));
        }
        if in_check && !moves.is_empty() {
            best.value = -sign * (MATE + 1);
        }
        let position = &trial.position;
        moves.sort_by_key(|mv| (Reverse(worth(position, mv.to)), worth(position, mv.from)));
        for mv in moves {
            (low, high) =
                if is_ours { (low.max(best.value), high) } else { (low, high.min(best.value)) };
            if low >= high {
                break;
            }
            let mut tally = tally;
            if !in_check && trial.position.piece_at(mv.to).is_none() {
                tally.checks[side] -= 1;
            }
            let gain = self.play(trial, mv, tally, low, high);
            if sign * gain.value > sign * best.value {
                best = gain;
            }
        }
        best
    }

    fn may_mate(&self) -> bool {
        self.terms.help == Help::All
    }

    fn moves(
        &self,
        trial: &mut Trial,
        in_check: bool,
        is_spent: bool,
        may_check: bool,
    ) -> MoveList {
        if in_check {
            trial.moves(SquareSet::ALL)
        } else if self.terms.is_local {
            trial.moves(SquareSet::single(self.first.to) & trial.position.occupied())
        } else if is_spent {
            trial.moves(trial.last_move().into_iter().map(|mv| mv.to).collect())
        } else {
            let mut moves = trial.captures();
            if may_check {
                let quiet = trial.moves(!trial.position.occupied());
                moves.extend(trial.checks_among(quiet));
            }
            moves
        }
    }

    /// Whether the opener may go on with `mv`.
    fn allows(&self, trial: &Trial, mv: Move, in_check: bool) -> bool {
        let kind = trial.position.occupant(mv.from).kind();
        let is_capture = trial.position.piece_at(mv.to).is_some();
        let is_helper = match self.terms.help {
            Help::All => true,
            Help::NoBacker => !is_capture || mv.to != self.first.to,
            Help::GeneralAndSoldiers => {
                matches!(kind, Kind::General | Kind::Soldier) || in_check && !is_capture
            }
        };
        is_helper && (in_check || !self.is_loose(trial, mv.to))
    }
}
