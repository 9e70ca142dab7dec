//! Finding a repetition and ruling on it.

use std::cmp::Ordering;

use super::chase::{Reading, chased_by};
use super::{Class, Game, Outcome, Reason, RuleSet};
use crate::board::{Color, Move, Position, SquareSet};

/// What one side did with all of its moves in a repetition, by WXF rules. The greater fault loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Conduct {
    Permitted,
    PerpetualChase,
    PerpetualCheck,
}

impl Game {
    /// How many plies ago the position now occurred before, latest first.
    #[inline(always)]
    pub(crate) fn recurrences(&self) -> impl Iterator<Item = usize> {
        let (now, frame) = (self.plies(), self.frame());
        let reach = if self.may_be_repeated() { frame.reversible as usize } else { 0 };
        #[expect(clippy::range_plus_one, reason = "an inclusive range is slower to step through")]
        (2..reach / 2 + 1)
            .map(|moves| moves * 2)
            .filter(move |plies| self.frames[now - plies].key == frame.key)
    }

    /// The ruling on a repetition that is due now, and the number of plies that it judges.
    pub(crate) fn repetition(&self) -> Option<(usize, Outcome)> {
        match self.recurrences().nth(1) {
            Some(span) => Some((span, self.rule_on(span, |at, mv| self.chinese_class(at, mv)))),
            None if self.rules().set == RuleSet::Chinese => self.nine_forcing_moves(),
            None => None,
        }
    }

    /// Whether `mv` loses by the repetition rule at once, or after a reply that completes the cycle.
    pub(crate) fn forfeits(&mut self, mv: Move) -> bool {
        // Two plies can make a third occurrence only of a position that has had its second.
        let is_near_nine_moves = self.is_near_nine_moves();
        if !self.may_hold_repeat() && !is_near_nine_moves {
            return false;
        }
        let opponent = Some(!self.position().side_to_move());
        let verdict = |game: &Self| game.repetition().map(|(_, it)| it.winner == opponent);
        self.make(mv);
        let forfeits = verdict(self).unwrap_or_else(|| {
            self.legal_moves().into_iter().any(|reply| {
                if !self.may_occur_thrice(reply) && !is_near_nine_moves {
                    return false;
                }
                self.make(reply);
                let forfeits = verdict(self) == Some(true);
                self.unmake();
                forfeits
            })
        });
        self.unmake();
        forfeits
    }

    /// The ruling on a repetition made of the last `span` plies. Under Chinese rules, `class_of`
    /// classes the moves that give no check.
    pub(crate) fn rule_on(
        &self,
        span: usize,
        mut class_of: impl FnMut(&Position, Move) -> Class,
    ) -> Outcome {
        let outcome = match self.rules().set {
            RuleSet::Wxf => self.wxf_ruling(span),
            RuleSet::Chinese => self.chinese_ruling(span, &mut class_of),
        };
        if outcome.winner.is_none() && self.rules().binds_red(self.position()) {
            return Outcome { winner: Some(Color::Black), reason: Reason::EarlyRepetition };
        }
        outcome
    }

    fn wxf_ruling(&self, span: usize) -> Outcome {
        let [red, black] = Color::ALL.map(|side| self.conduct(side, span, Reading::Standard));
        let winner = match red.cmp(&black) {
            Ordering::Equal => return Outcome { winner: None, reason: Reason::Repetition },
            Ordering::Less => Color::Red,
            Ordering::Greater => Color::Black,
        };
        let reason = match red.max(black) {
            Conduct::PerpetualCheck => Reason::PerpetualCheck,
            _ => Reason::PerpetualChase,
        };
        Outcome { winner: Some(winner), reason }
    }

    /// Grades the moves of `side` in the last `span` plies.
    pub(crate) fn conduct(&self, side: Color, span: usize, reading: Reading) -> Conduct {
        let frames = &self.frames[self.frames.len() - span..];
        let plies = || frames.iter().rev().filter_map(|f| Some((f.undo?, f.safety.in_check)));
        let checks = plies().filter(|&(undo, check)| check && undo.piece.color() == side).count();
        if checks == span / 2 {
            return Conduct::PerpetualCheck;
        }
        if checks > 0 && reading == Reading::Standard {
            return Conduct::Permitted;
        }

        // Walk backwards, following the pieces that every move so far has chased.
        let mut position = self.position().clone();
        let mut victims = position.army(!side);
        for (undo, _) in plies() {
            position.unmake(undo);
            if undo.piece.color() == side {
                victims = chased_by(&mut position, undo.mv, victims, reading);
                if victims.is_empty() {
                    return Conduct::Permitted;
                }
            } else if victims.contains(undo.mv.to) {
                victims ^= SquareSet::single(undo.mv.to) | SquareSet::single(undo.mv.from);
            }
        }
        Conduct::PerpetualChase
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::testing::random_play;

    fn after(fen: &str, moves: &str) -> Game {
        let mut game = Game::new(fen.parse().unwrap());
        moves.split(' ').for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
        game
    }

    #[test]
    fn recurrences_are_all_the_equal_positions_of_the_history() {
        let mut found = 0;
        random_play(60, 300, |game| {
            let earlier = game.frames.iter().rev().enumerate().skip(1);
            let equal = earlier.filter(|(_, frame)| frame.key == game.position().key());
            assert!(game.recurrences().eq(equal.map(|(plies, _)| plies)), "{}", game.position());
            found += game.recurrences().count();
        });
        assert!(found > 0);
    }

    #[test]
    fn a_forfeit_is_what_ruling_on_every_reply_finds() {
        let after_each = |game: &Game| {
            let game = game.clone();
            game.legal_moves().into_iter().map(move |mv| {
                let mut game = game.clone();
                game.make(mv);
                (mv, game)
            })
        };
        let (mut rng, mut found) = (StdRng::seed_from_u64(61), 0);
        for rules in [RuleSet::Wxf, RuleSet::Chinese].repeat(5) {
            let start = "3k5/9/9/9/9/9/9/9/9/R4K3 w".parse().unwrap();
            let mut game = Game::new(start).with_rules(rules);
            while game.plies() < 40 && game.outcome().is_none() {
                let opponent = Some(!game.position().side_to_move());
                let loses = |game: &Game| game.repetition().map(|(_, it)| it.winner == opponent);
                let mut checks = Vec::new();
                for (mv, next) in after_each(&game) {
                    let by_reply = || after_each(&next).any(|(_, it)| loses(&it) == Some(true));
                    let expected = loses(&next).unwrap_or_else(by_reply);
                    assert_eq!(game.forfeits(mv), expected, "{} {mv}", game.position());
                    found += usize::from(expected);
                    checks.extend(next.in_check().then_some(mv));
                }
                // Checks that go back and forth soon make a cycle.
                let moves = if checks.is_empty() { game.legal_moves().to_vec() } else { checks };
                let last = game.moves().nth(game.plies().wrapping_sub(2));
                let back = moves.iter().find(|mv| last.is_some_and(|last| mv.to == last.from));
                game.make(*back.or(moves.choose(&mut rng)).unwrap());
            }
        }
        assert!(found > 0);
    }

    #[test]
    fn no_repetition_reaches_across_a_pass_and_a_pass_can_be_taken_back() {
        let mut game = after(crate::board::START_FEN, "h0g2");
        let before = game.position().clone();
        game.pass();
        game.make("g2h0".parse().unwrap());
        game.pass();
        assert_eq!(game.position().key(), Game::default().position().key());
        assert_eq!(game.recurrences().count(), 0);
        (0..3).for_each(|_| game.unmake());
        assert_eq!(game.position(), &before);
    }

    #[test]
    fn only_the_harsh_reading_counts_a_fresh_attacker_on_a_piece_already_under_threat() {
        let game = after("5k3/9/5r3/R8/9/9/9/5A3/5C3/3K5 w", "a6a7 f7f6 a7a6 f6f7");
        assert_eq!(game.conduct(Color::Red, 4, Reading::Standard), Conduct::Permitted);
        assert_eq!(game.conduct(Color::Red, 4, Reading::Harsh), Conduct::PerpetualChase);
    }
}
