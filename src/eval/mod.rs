//! `Eval`: what a position is worth without searching it. Material plus position, by game phase.

mod classical;
mod drawn;
mod terms;
mod weights;

use classical::{OPENING_PHASE, Tally};
use terms::{Phased, WEIGHT_COUNT};

use crate::board::geometry::table;
use crate::board::{Color, Piece, Position, Square, Undo};
use crate::cpu;

/// The insides of Eval, for the tuner. No part of the library's promise.
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod tuning {
    pub use super::classical::{OPENING_PHASE, Tally, phase, piece_terms, tally_relations};
    pub use super::drawn::{DEFENCES, FORCES, FULL_SCALE, scale_place};
    pub use super::terms::{TERMS, Term, WEIGHT_COUNT};
    pub use super::weights::{SCALES, WEIGHTS};
}

static PHASED: [Phased; WEIGHT_COUNT] =
    table!(|index| Phased::new(weights::WEIGHTS[index]); WEIGHT_COUNT);

/// Material and placement in one look-up, from Red's side.
static PIECE_SQUARE: [[Phased; Square::COUNT]; Piece::COUNT] = table!(|piece| table!(|square| {
    let piece = Piece::ALL[piece];
    let [material, placement] = classical::piece_terms(piece, Square::at(square));
    let ([a, b], [c, d]) = (weights::WEIGHTS[material], weights::WEIGHTS[placement]);
    let sign = sign(piece.color()) as i16;
    Phased::new([sign * (a + c), sign * (b + d)])
}; Square::COUNT); Piece::COUNT);

#[inline(always)]
const fn sign(color: Color) -> i32 {
    match color {
        Color::Red => 1,
        Color::Black => -1,
    }
}

impl Tally for Phased {
    #[inline(always)]
    fn add(&mut self, color: Color, index: usize, count: u32) {
        *self = *self + PHASED[index] * (sign(color) * count as i32);
    }
}

/// The worth of `position` to the side to move, a horse being about 400.
///
/// ```
/// let a_chariot_up = "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".parse()?;
/// assert!(chuhe::eval::evaluate(&a_chariot_up) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn evaluate(position: &Position) -> i32 {
    Eval::new(position).value(position)
}

/// [`evaluate`] along a line of play, with the piece-square sum kept up to date move by move.
pub(crate) struct Eval {
    sum: Phased,
    earlier_sums: Vec<Phased>,
}

impl Eval {
    pub fn new(position: &Position) -> Self {
        let worths =
            position.placement().map(|(square, piece)| PIECE_SQUARE[piece.index()][square.index()]);
        Self {
            sum: worths.fold(Phased::default(), |sum, worth| sum + worth),
            earlier_sums: Vec::new(),
        }
    }

    /// Follows the move that gave `undo`.
    #[inline(always)]
    pub fn make(&mut self, &Undo { mv, piece, captured, .. }: &Undo) {
        let worth = |piece: Piece, square: Square| PIECE_SQUARE[piece.index()][square.index()];
        let lost = worth(piece, mv.from)
            + captured.map_or(Phased::default(), |victim| worth(victim, mv.to));
        self.earlier_sums.push(self.sum);
        self.sum = self.sum + worth(piece, mv.to) + lost * -1;
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.sum = self.earlier_sums.pop().expect("there is a move to take back");
    }

    /// The worth of the position that the line has reached.
    #[inline(always)]
    pub fn value(&self, position: &Position) -> i32 {
        cpu::accelerated(
            #[inline(always)]
            || {
                let mut sum = self.sum;
                classical::tally_relations(position, &mut sum);
                let ([opening, ending], phase) = (sum.parts(), classical::phase(position));
                let for_red = opening * phase + ending * (OPENING_PHASE - phase);
                let leader = if for_red > 0 { Color::Red } else { Color::Black };
                let scale = match drawn::scale_place(position, leader) {
                    Some((force, defence)) => weights::SCALES[force][defence].into(),
                    None => drawn::FULL_SCALE,
                };
                sign(position.side_to_move()) * for_red * scale
                    / (OPENING_PHASE * drawn::FULL_SCALE)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_play;

    #[test]
    fn following_moves_equals_evaluating_afresh() {
        random_play(21, 10, |game| {
            let mut position = game.position().clone();
            let (mut eval, before) = (Eval::new(&position), evaluate(&position));
            for mv in game.legal_moves() {
                let undo = position.make(mv);
                eval.make(&undo);
                assert_eq!(eval.value(&position), evaluate(&position), "{position}");
                position.unmake(undo);
                eval.unmake();
            }
            assert_eq!(eval.value(&position), before);
        });
    }

    #[test]
    fn reflections_are_worth_the_same() {
        random_play(22, 50, |game| {
            let position = game.position();
            assert_eq!(evaluate(&position.mirrored()), evaluate(position), "{position}");
            assert_eq!(evaluate(&position.flipped()), evaluate(position), "{position}");
        });
    }
}
