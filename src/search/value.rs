//! Scores inside the search: evaluations, then wins by the repetition rule, then mates.

use super::Score;
pub(super) use super::score::MAX_EVAL;

/// From the side to move.
pub(super) type Value = i32;

/// The longest line that the search follows.
pub(super) const MAX_PLY: usize = 128;

pub(super) const DRAW: Value = 0;
/// A win by repetition is no mate: the offender may still vary, and referees differ.
pub(crate) const RULE_WIN: Value = 20_000;
const MATE: Value = 32_000;
pub(super) const INFINITE: Value = MATE + 1;

/// For the side that has no move `ply` plies from the root.
pub(super) const fn mated_at(ply: usize) -> Value {
    ply as Value - MATE
}

/// For the side that a repetition favours `ply` plies from the root.
pub(super) const fn rule_win_at(ply: usize) -> Value {
    RULE_WIN - ply as Value
}

pub(super) const fn is_win(value: Value) -> bool {
    value > MAX_EVAL
}

pub(super) const fn is_loss(value: Value) -> bool {
    value < -MAX_EVAL
}

pub(super) const fn is_decisive(value: Value) -> bool {
    value.abs() > MAX_EVAL
}

pub(super) const fn is_mate(value: Value) -> bool {
    value.abs() > RULE_WIN
}

/// An evaluation moved by `amount`. A win or a loss stays as it is.
pub(super) fn shifted(value: Value, amount: Value) -> Value {
    if is_decisive(value) { value } else { (value + amount).clamp(-MAX_EVAL, MAX_EVAL) }
}

/// The plies from the root to the end of a mate.
pub(super) const fn mate_plies(value: Value) -> i32 {
    MATE - value.abs()
}

/// Counts a mate from a position `plies` further down the line.
pub(super) const fn seen_after(value: Value, plies: i32) -> Value {
    if is_mate(value) { value + value.signum() * plies } else { value }
}

pub(super) const fn to_score(value: Value) -> Score {
    if is_mate(value) {
        Score::Mate(value.signum() * ((mate_plies(value) + 1) / 2))
    } else {
        Score::Cp(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_count_moves_and_rule_wins_are_no_mates() {
        assert_eq!(to_score(-mated_at(1)), Score::Mate(1));
        assert_eq!(to_score(-mated_at(5)), Score::Mate(3));
        assert_eq!(to_score(mated_at(4)), Score::Mate(-2));
        assert_eq!(to_score(rule_win_at(4)), Score::Cp(19_996));
        assert!(is_win(rule_win_at(MAX_PLY)));
    }

    #[test]
    fn a_mate_is_nearer_from_further_down_its_line() {
        assert_eq!(seen_after(mated_at(6), 2), mated_at(4));
        assert_eq!(seen_after(-mated_at(5), -2), -mated_at(7));
        assert_eq!(seen_after(300, 2), 300);
    }
}
