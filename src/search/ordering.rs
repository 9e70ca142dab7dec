//! Staged move ordering: hands out a node's moves, likeliest first, generating no more of them than are asked for.

use super::exchange;
use super::history::{Context, History};
use super::ranking::Ranking;
use crate::board::Move;
use crate::movegen::MoveList;
use crate::rules::Game;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TableMove,
    ListCaptures,
    GoodCaptures,
    ListQuiets,
    Quiets,
    BadCaptures,
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    /// Of the quiet moves, only checks are still wanted.
    only_checks: bool,
    ranking: Ranking,
    bad_captures: MoveList,
    bad_captures_given: usize,
}

impl Picker {
    /// `table_move` must be legal; `killer` may be anything.
    #[inline(always)]
    pub fn new(table_move: Option<Move>, killer: Option<Move>, context: Context) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            killer,
            context,
            only_checks: false,
            ranking: Ranking::default(),
            bad_captures: MoveList::new(),
            bad_captures_given: 0,
        }
    }

    /// From now on, passes over the quiet moves that give no check.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        if !self.only_checks && self.stage == Stage::Quiets {
            self.ranking.keep_checks();
        }
        self.only_checks = true;
    }

    #[inline(always)]
    pub fn next(&mut self, game: &Game, history: &History) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::ListCaptures;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage <= Stage::GoodCaptures {
            if let Some(mv) = self.next_good_capture(game, history) {
                return Some(mv);
            }
            self.stage = Stage::ListQuiets;
            if let Some(mv) = self.killer
                && self.killer != self.table_move
                && game.position().piece_at(mv.to).is_none()
                && game.generator().is_legal(mv)
            {
                return Some(mv);
            }
        }
        if self.stage <= Stage::Quiets {
            if self.stage == Stage::ListQuiets {
                self.ranking.list_quiets(game, history, &self.context, self.only_checks);
                self.stage = Stage::Quiets;
            }
            while let best @ Some(_) = self.ranking.take_best() {
                if best != self.table_move && best != self.killer {
                    return best;
                }
            }
        }
        self.stage = Stage::BadCaptures;
        self.bad_captures_given += 1;
        self.bad_captures.get(self.bad_captures_given - 1).copied()
    }

    /// Whether the latest move is known to be a capture that loses no material.
    #[inline(always)]
    pub fn is_at_good_captures(&self) -> bool {
        self.stage == Stage::GoodCaptures
    }

    /// The next capture that loses no material. Those that do are put by for the end.
    #[inline(always)]
    pub fn next_good_capture(&mut self, game: &Game, history: &History) -> Option<Move> {
        if self.stage > Stage::GoodCaptures {
            return None;
        } else if self.stage < Stage::GoodCaptures {
            self.ranking.list_captures(game, history);
            self.stage = Stage::GoodCaptures;
        }
        loop {
            match self.ranking.take_best()? {
                mv if Some(mv) == self.table_move => {}
                mv if exchange::wins_at_least(game.position(), mv, 0) => return Some(mv),
                mv => self.bad_captures.push(mv),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::testing::random_play;

    #[test]
    fn gives_every_legal_move_once_whatever_the_hints() {
        let (history, mut rng) = (History::default(), StdRng::seed_from_u64(5));
        let mut earlier_moves = Vec::new();
        random_play(5, 20, |game| {
            let mut legal = game.legal_moves().to_vec();
            let table_move = legal.choose(&mut rng).copied().filter(|_| rng.random());
            earlier_moves.extend(legal.choose(&mut rng));
            let killer = earlier_moves.iter().rev().nth(rng.random_range(0..3)).copied();
            let mut picker = Picker::new(table_move, killer, Context::default());
            let mut given: Vec<_> = std::iter::from_fn(|| picker.next(game, &history)).collect();
            assert!(table_move.is_none() || table_move == given.first().copied());
            given.sort();
            legal.sort();
            assert_eq!(given, legal, "{}", game.position());
        });
    }

    #[test]
    fn skipping_quiet_moves_at_any_point_drops_no_check_or_capture() {
        let (history, mut rng, mut dropped) = (History::default(), StdRng::seed_from_u64(6), 0);
        random_play(6, 20, |game| {
            let mut picker = Picker::new(None, None, Context::default());
            let first = rng.random_range(0..8);
            let mut given: Vec<_> =
                (0..first).filter_map(|_| picker.next(game, &history)).collect();
            picker.skip_quiets();
            given.extend(std::iter::from_fn(|| picker.next(game, &history)));
            for mv in game.legal_moves() {
                let times = given.iter().filter(|&&it| it == mv).count();
                let is_capture = game.position().piece_at(mv.to).is_some();
                let least = usize::from(is_capture || game.generator().gives_check(mv));
                assert!((least..=1).contains(&times), "{} {mv}", game.position());
                dropped += 1 - times;
            }
        });
        assert!(dropped > 50_000);
    }
}
