//! The classical `Eval`: material plus position, by game phase.

mod armies;
mod drawn;
mod tally;
mod terms;
mod weights;

pub(super) use armies::KnownArmies;
use armies::{Armies, Census, census_unit};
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

/// What each piece on each square adds, in one look-up.
static PIECE_SQUARE: [[Eval; Square::COUNT]; Piece::COUNT] = table!(|piece| table!(|square| {
    let piece = Piece::ALL[piece];
    let [material, placement] = tally::piece_terms(piece, Square::at(square));
    let ([a, b], [c, d]) = (weights::WEIGHTS[material], weights::WEIGHTS[placement]);
    let sign = sign(piece.color()) as i16;
    Eval {
        piece_squares: Phased::new([sign * (a + c), sign * (b + d)]),
        census: census_unit(piece, Square::at(square)),
    }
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
/// assert!(chuhe::eval::evaluate_classical(&a_chariot_up) > 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn evaluate(position: &Position) -> i32 {
    Eval::new(position).with(Armies::of(position), position)
}

/// [`evaluate`] for a position in a line of play, keeping what a move leaves as it was.
#[derive(Clone, Copy, Default)]
pub(crate) struct Eval {
    /// Material and placement, from Red's side.
    piece_squares: Phased,
    census: Census,
}

impl Eval {
    pub fn new(position: &Position) -> Self {
        let mut eval = Self::default();
        position.placement().for_each(|(square, piece)| eval.count(piece, square, 1));
        eval
    }

    #[inline(always)]
    fn count(&mut self, piece: Piece, square: Square, times: i32) {
        let one = PIECE_SQUARE[piece.index()][square.index()];
        self.piece_squares = self.piece_squares + one.piece_squares * times;
        self.census = self.census.wrapping_add(one.census.wrapping_mul(times as Census));
    }

    /// The Eval after the move that gave `undo`.
    #[inline(always)]
    pub fn after(mut self, &Undo { mv, piece, captured, .. }: &Undo) -> Self {
        self.count(piece, mv.from, -1);
        self.count(piece, mv.to, 1);
        if let Some(victim) = captured {
            self.count(victim, mv.to, -1);
        }
        self
    }

    /// The worth of `position`, which this Eval is of.
    #[inline(always)]
    pub fn value(self, position: &Position, known: &mut KnownArmies) -> i32 {
        self.with(known.get(self.census, position), position)
    }

    #[inline(always)]
    fn with(self, Armies { sum, phase, scales }: Armies, position: &Position) -> i32 {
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
        let mut known = KnownArmies::default();
        random_play(21, 10, |game| {
            let mut position = game.position().clone();
            let eval = Eval::new(&position);
            for mv in game.legal_moves() {
                let undo = position.make(mv);
                assert_eq!(
                    eval.after(&undo).value(&position, &mut known),
                    evaluate(&position),
                    "{position}"
                );
                position.unmake(undo);
            }
        });
    }

    #[test]
    fn a_soldier_that_steps_onto_the_last_rank_stops_counting_as_an_attacker() {
        let mut position: Position = "3k5/7P1/9/9/9/9/9/9/9/4K4 w".parse().unwrap();
        let (eval, mut known) = (Eval::new(&position), KnownArmies::default());
        assert!(eval.value(&position, &mut known) > 0);
        let undo = position.make("h8h9".parse().unwrap());
        assert_eq!(eval.after(&undo).value(&position, &mut known), 0);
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
