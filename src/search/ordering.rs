//! Hands out a node's moves, likeliest first, generating no more of them than are asked for.

use arrayvec::ArrayVec;

use super::history::{Context, History};
use super::{exchange, params};
use crate::board::Move;
use crate::movegen::{Gen, MAX_MOVES, MoveList};
use crate::rules::Game;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    ListCaptures,
    GoodCaptures,
    Killer,
    ListQuiets,
    Quiets,
    BadCaptures,
}

/// Moves that leave in order of their scores. Most nodes take only a few, so nothing is sorted.
struct Ranking {
    moves: MoveList,
    /// A score above the move's index, so that one vector maximum finds both.
    ranks: ArrayVec<i32, MAX_MOVES>,
}

impl Ranking {
    const TAKEN: i32 = i32::MIN;

    #[inline(always)]
    fn add_score(&mut self, score: i32) {
        self.ranks.push(score * MAX_MOVES as i32 + self.ranks.len() as i32);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        let mut best = Self::TAKEN;
        for &rank in &self.ranks {
            best = best.max(rank);
        }
        if best == Self::TAKEN {
            return None;
        }
        let index = best as usize % MAX_MOVES;
        self.ranks[index] = Self::TAKEN;
        Some(self.moves[index])
    }
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    skips_quiets: bool,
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
            skips_quiets: false,
            ranking: Ranking { moves: MoveList::new(), ranks: ArrayVec::new() },
            bad_captures: MoveList::new(),
            bad_captures_given: 0,
        }
    }

    /// From now on, only captures, and the table's move if it is still to come.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Whether only captures that lose material are left, the latest move among them.
    #[inline(always)]
    pub fn is_at_bad_captures(&self) -> bool {
        self.stage == Stage::BadCaptures
    }

    #[inline(always)]
    pub fn next(&mut self, game: &Game, history: &History) -> Option<Move> {
        let position = game.position();
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::ListCaptures;
                    if self.table_move.is_some() {
                        return self.table_move;
                    }
                }
                Stage::ListCaptures => {
                    self.list_captures(game, history);
                    self.stage = Stage::GoodCaptures;
                }
                Stage::GoodCaptures => match self.ranking.take_best() {
                    None => self.stage = Stage::Killer,
                    mv if mv == self.table_move => {}
                    Some(mv) if exchange::wins_at_least(position, mv, 0) => return Some(mv),
                    Some(mv) => self.bad_captures.push(mv),
                },
                Stage::Killer | Stage::ListQuiets | Stage::Quiets if self.skips_quiets => {
                    self.stage = Stage::BadCaptures;
                }
                Stage::Killer => {
                    self.stage = Stage::ListQuiets;
                    if let Some(mv) = self.killer
                        && self.killer != self.table_move
                        && position.piece_at(mv.to).is_none()
                        && game.generator().is_legal(mv)
                    {
                        return Some(mv);
                    }
                }
                Stage::ListQuiets => {
                    self.list_quiets(game, history);
                    self.stage = Stage::Quiets;
                }
                Stage::Quiets => match self.ranking.take_best() {
                    None => self.stage = Stage::BadCaptures,
                    mv if mv == self.table_move || mv == self.killer => {}
                    mv => return mv,
                },
                Stage::BadCaptures => {
                    self.bad_captures_given += 1;
                    return self.bad_captures.get(self.bad_captures_given - 1).copied();
                }
            }
        }
    }

    #[inline(always)]
    fn list_captures(&mut self, game: &Game, history: &History) {
        let position = game.position();
        game.generator().list(position.army(!position.side_to_move()), &mut self.ranking.moves);
        for index in 0..self.ranking.moves.len() {
            let mv = self.ranking.moves[index];
            self.ranking
                .add_score(32 * exchange::gain(position, mv) + history.of_capture(position, mv));
        }
    }

    #[inline(always)]
    fn list_quiets(&mut self, game: &Game, history: &History) {
        let position = game.position();
        self.ranking.moves.clear();
        self.ranking.ranks.clear();
        game.generator().list(!position.occupied(), &mut self.ranking.moves);
        for index in 0..self.ranking.moves.len() {
            let mv = self.ranking.moves[index];
            let is_safe_check =
                Gen::checks_directly(position, mv) && exchange::wins_at_least(position, mv, 0);
            let bonus = if is_safe_check { params::safe_check_bonus() } else { 0 };
            self.ranking.add_score(history.of_quiet(position, self.context, mv) + bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::super::history::Arrival;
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
            let mut picker = Picker::new(table_move, killer, [Arrival::NONE; 2]);
            let mut picked: Vec<_> = std::iter::from_fn(|| picker.next(game, &history)).collect();
            assert!(table_move.is_none() || table_move == picked.first().copied());
            picked.sort();
            legal.sort();
            assert_eq!(picked, legal, "{}", game.position());
        });
    }
}
