//! The classical `Eval`: material plus position, by game phase.

mod drawn;
mod tally;
mod terms;
mod weights;

use drawn::Scale;
pub(super) use drawn::attackers;
use tally::Tally;
pub(super) use tally::{OPENING_PHASE, phase};
use terms::{Phased, WEIGHT_COUNT};

use crate::board::geometry::table;
use crate::board::{Color, Piece, Position, Square, Undo};

/// The insides of Eval, for the tuner.
#[cfg(feature = "lab")]
pub mod tuning {
    pub use super::drawn::{DEFENCES, FORCES, FULL_SCALE, Scale, scale};
    pub use super::tally::{
        OPENING_PHASE, Tally, phase, piece_terms, tally_armies, tally_relations,
    };
    pub use super::terms::{TERMS, Term, WEIGHT_COUNT};
    pub use super::weights::{SCALES, WEIGHTS};
}

/// Padded, so that the compiler can see that no count indexes past it.
static PHASED: [Phased; WEIGHT_COUNT + 256] = table!(|index| {
    Phased::new(if index < WEIGHT_COUNT { weights::WEIGHTS[index] } else { [0; 2] })
}; WEIGHT_COUNT + 256);

/// Material and placement in one look-up, from Red's side.
static PIECE_SQUARE: [[Phased; Square::COUNT]; Piece::COUNT] = table!(|piece| table!(|square| {
    let piece = Piece::ALL[piece];
    let [material, placement] = tally::piece_terms(piece, Square::at(square));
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

/// The worth of `position` to the side to move by material plus position, a horse being about 400.
///
/// ```
/// let a_chariot_up = "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".parse()?;
/// assert!(chuhe::eval::evaluate(&a_chariot_up) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn evaluate(position: &Position) -> i32 {
    Eval::new(position).value(position)
}

/// What only a capture can change.
#[derive(Clone, Copy)]
struct Armies {
    sum: Phased,
    phase: i32,
    /// For a lead of Red, and of Black.
    scales: [u8; 2],
}

impl Armies {
    #[inline(always)]
    fn of(position: &Position) -> Self {
        let mut armies = Self { sum: Phased::default(), phase: phase(position), scales: [0; 2] };
        tally::tally_armies(position, &mut armies.sum);
        for leader in Color::ALL {
            armies.scales[leader.index()] = match drawn::scale(position, leader) {
                Scale::Zero => 0,
                Scale::Weight(force, defence) => weights::SCALES[force][defence],
                Scale::Full => drawn::FULL_SCALE as u8,
            };
        }
        armies
    }
}

/// [`evaluate`] for a position in a line of play, keeping what a move leaves as it was.
#[derive(Clone, Copy)]
pub(crate) struct Eval {
    piece_squares: Phased,
    armies: Armies,
}

impl Eval {
    pub fn new(position: &Position) -> Self {
        let worths =
            position.placement().map(|(square, piece)| PIECE_SQUARE[piece.index()][square.index()]);
        Self {
            piece_squares: worths.fold(Phased::default(), |sum, worth| sum + worth),
            armies: Armies::of(position),
        }
    }

    /// The Eval of `position`, which the move that gave `undo` has just led to.
    #[inline(always)]
    pub fn after(mut self, position: &Position, &Undo { mv, piece, captured, .. }: &Undo) -> Self {
        let worth = |piece: Piece, square: Square| PIECE_SQUARE[piece.index()][square.index()];
        self.piece_squares = self.piece_squares + worth(piece, mv.to) - worth(piece, mv.from);
        if let Some(victim) = captured {
            self.piece_squares = self.piece_squares - worth(victim, mv.to);
            self.armies = Armies::of(position);
        }
        self
    }

    /// The worth of `position`, which this Eval is of.
    #[inline(always)]
    pub fn value(&self, position: &Position) -> i32 {
        let Armies { sum, phase, scales } = self.armies;
        let mut sum = sum + self.piece_squares;
        tally::tally_relations(position, &mut sum);
        let [opening, ending] = sum.parts();
        let for_red = opening * phase + ending * (OPENING_PHASE - phase);
        let scaled = for_red * i32::from(scales[usize::from(for_red < 0)]);
        sign(position.side_to_move()) * scaled / (OPENING_PHASE * drawn::FULL_SCALE)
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
            let eval = Eval::new(&position);
            for mv in game.legal_moves() {
                let undo = position.make(mv);
                assert_eq!(
                    eval.after(&position, &undo).value(&position),
                    evaluate(&position),
                    "{position}"
                );
                position.unmake(undo);
            }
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
