//! The board on which the referee tries lines out.

use std::collections::HashMap;

use crate::board::{Color, Move, Position, Square, SquareSet, Undo};
use crate::movegen::{Gen, MoveList, attacks};

/// A position with the attacker to move, and a line from it.
pub(super) struct Trial {
    pub position: Position,
    pub attacker: Color,
    /// Captures that are out of play while both pieces stand where they stood.
    pub offers: Vec<Move>,
    /// The moves made so far, in all lines.
    pub nodes: u32,
    /// By [`Trial::key`], the most checks that are known not to mate, or `MATES`.
    pub mates: HashMap<u64, u8>,
    /// The line, and the squares that it had touched before each move.
    line: Vec<(Undo, SquareSet)>,
    touched: SquareSet,
    /// Pieces that check the attacker from the start. To see what it threatened before it answered
    /// them, their check is disregarded until they or the general move.
    pardoned: SquareSet,
    general: Square,
}

impl Trial {
    pub fn new(mut position: Position, attacker: Color) -> Self {
        if position.side_to_move() != attacker {
            position.pass();
        }
        Self {
            pardoned: position.checkers(attacker),
            general: position.general(attacker),
            position,
            attacker,
            offers: Vec::new(),
            nodes: 0,
            mates: HashMap::new(),
            line: Vec::new(),
            touched: SquareSet::EMPTY,
        }
    }

    /// What `look` sees once `mv` is made.
    pub fn after<R>(&mut self, mv: Move, look: impl FnOnce(&mut Self) -> R) -> R {
        self.nodes += 1;
        self.line.push((self.position.make(mv), self.touched));
        self.touched |= ends(mv);
        let seen = look(self);
        let (undo, touched) = self.line.pop().expect("a move was made");
        self.position.unmake(undo);
        self.touched = touched;
        seen
    }

    /// What `look` sees with the other side to move.
    pub fn after_pass<R>(&mut self, look: impl FnOnce(&mut Self) -> R) -> R {
        self.position.pass();
        let seen = look(self);
        self.position.pass();
        seen
    }

    pub fn plies(&self) -> usize {
        self.line.len()
    }

    pub fn last_move(&self) -> Option<Move> {
        self.line.last().map(|(undo, _)| undo.mv)
    }

    /// The squares that the line has moved from or to.
    pub fn touched(&self) -> SquareSet {
        self.touched
    }

    /// Where the piece on `square` stood before the line.
    pub fn origin(&self, square: Square) -> Square {
        let moves = self.line.iter().rev().map(|(undo, _)| undo.mv);
        moves.fold(square, |square, mv| if mv.to == square { mv.from } else { square })
    }

    /// Equal only where the same moves are allowed.
    pub fn key(&self) -> u64 {
        let standing = self.offers.iter().map(|&offer| self.is_standing(offer));
        let state =
            standing.fold(u64::from(self.pardoned().len()), |all, it| all * 2 + u64::from(it));
        self.position.key() ^ state
    }

    pub fn in_check(&self) -> bool {
        !self.checkers(self.position.side_to_move()).is_empty()
    }

    /// The moves that end on `targets`.
    pub fn moves(&mut self, targets: SquareSet) -> MoveList {
        let mut moves = MoveList::new();
        if self.pardoned().is_empty() {
            Gen::new(&self.position).list(targets, &mut moves);
        } else {
            let us = self.position.side_to_move();
            let targets = targets - self.position.army(us) - SquareSet::single(self.general);
            for from in self.position.army(us) {
                let piece = self.position.occupant(from);
                for to in attacks::targets(&self.position, piece, from) & targets {
                    let mv = Move::new(from, to);
                    if self.peek(mv, |trial| trial.checkers(us).is_empty()) {
                        moves.push(mv);
                    }
                }
            }
        }
        if !self.offers.is_empty() {
            moves.retain(|mv| !(self.offers.contains(mv) && self.is_standing(*mv)));
        }
        moves
    }

    pub fn captures(&mut self) -> MoveList {
        self.moves(self.position.occupied())
    }

    /// Those of `moves` that give check.
    pub fn checks_among(&mut self, mut moves: MoveList) -> MoveList {
        if self.pardoned().is_empty() {
            let generator = Gen::new(&self.position);
            moves.retain(|mv| generator.gives_check(*mv));
        } else {
            moves.retain(|mv| self.peek(*mv, |trial| trial.in_check()));
        }
        moves
    }

    /// A look that is too slight to count as a node.
    fn peek(&mut self, mv: Move, look: impl FnOnce(&mut Self) -> bool) -> bool {
        let seen = self.after(mv, look);
        self.nodes -= 1;
        seen
    }

    fn checkers(&self, side: Color) -> SquareSet {
        self.position.checkers(side) - self.pardoned()
    }

    fn pardoned(&self) -> SquareSet {
        if self.touched.contains(self.general) {
            SquareSet::EMPTY
        } else {
            self.pardoned - self.touched
        }
    }

    fn is_standing(&self, offer: Move) -> bool {
        !self.touched.intersects(ends(offer))
    }
}

fn ends(mv: Move) -> SquareSet {
    SquareSet::single(mv.from) | SquareSet::single(mv.to)
}
