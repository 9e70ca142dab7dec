//! An evaluation that follows a search's line of play, keeping what each move leaves as it was.

use super::classical::{Eval, KnownArmies};
use super::network::{Accumulators, PLIES};
use super::{Cache, Evaluator};
use crate::board::{Position, Undo};

/// Its state is kept by ply, so taking a move back needs no call.
pub(crate) enum Follower<'a> {
    Classical(Box<[Eval; PLIES]>, KnownArmies),
    Network(Accumulators<'a>),
}

impl<'a> Follower<'a> {
    pub fn new(evaluator: &'a Evaluator, root: &Position) -> Self {
        match evaluator {
            Evaluator::Classical => {
                Self::Classical(Box::new([Eval::new(root); PLIES]), KnownArmies::default())
            }
            Evaluator::Network(network) => Self::Network(Accumulators::new(network)),
        }
    }

    /// The move that gave `undo` was made at `ply`.
    #[inline(always)]
    pub fn make(&mut self, ply: usize, undo: &Undo) {
        match self {
            Self::Classical(evals, _) => {
                evals[(ply + 1) % PLIES] = evals[ply % PLIES].after(undo);
            }
            Self::Network(accumulators) => accumulators.make(ply, undo),
        }
    }

    /// The turn was passed at `ply`.
    #[inline(always)]
    pub fn pass(&mut self, ply: usize) {
        match self {
            Self::Classical(evals, _) => evals[(ply + 1) % PLIES] = evals[ply % PLIES],
            Self::Network(accumulators) => accumulators.pass(ply),
        }
    }

    /// Starts to fetch what [`Follower::value`] will ask of `cache`.
    #[inline(always)]
    pub fn prefetch(&self, key: u64, cache: &Cache) {
        if let Self::Network(_) = self {
            cache.prefetch(key);
        }
    }

    /// The worth of `position`, which is the one at `ply`.
    #[inline(always)]
    pub fn value(&mut self, ply: usize, position: &Position, cache: &mut Cache) -> i32 {
        match self {
            // It costs less than the cache's misses would.
            Self::Classical(evals, known) => evals[ply % PLIES].value(position, known),
            Self::Network(accumulators) => cache.get_or(
                position.key(),
                #[inline(always)]
                || accumulators.value(ply, position),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::eval::Network;
    use crate::eval::network::tests::random_networks;
    use crate::rules::Game;
    use crate::testing::random_play;

    fn evaluators() -> impl Iterator<Item = Evaluator> {
        let networks = random_networks().into_iter().chain([Network::built_in()]);
        networks.map(Evaluator::Network).chain([Evaluator::Classical])
    }

    #[test]
    fn following_a_wandering_line_equals_evaluating_afresh() {
        for evaluator in evaluators() {
            let (mut game, mut ply, mut rng) = (Game::default(), 0, StdRng::seed_from_u64(21));
            let mut follower = Follower::new(&evaluator, game.position());
            let mut cache = Cache::default();
            for _ in 0..4000 {
                match game.legal_moves().choose(&mut rng) {
                    Some(_) if ply < 120 && rng.random_bool(0.05) && !game.in_check() => {
                        game.pass();
                        follower.pass(ply);
                        ply += 1;
                    }
                    Some(&mv) if ply == 0 || ply < 120 && rng.random_bool(0.53) => {
                        let undo = game.make(mv);
                        follower.make(ply, &undo);
                        ply += 1;
                    }
                    _ => {
                        game.unmake();
                        ply -= 1;
                    }
                }
                // Plies that nobody asks about are where laziness could go wrong.
                if rng.random_bool(0.4) {
                    let position = game.position();
                    let afresh = evaluator.evaluate(position);
                    assert_eq!(follower.value(ply, position, &mut cache), afresh, "{position}");
                }
            }
        }
    }

    #[test]
    fn both_colours_are_judged_alike() {
        for evaluator in evaluators() {
            random_play(22, 5, |game| {
                let position = game.position();
                let flipped = evaluator.evaluate(&position.flipped());
                assert_eq!(flipped, evaluator.evaluate(position), "{position}");
            });
        }
    }
}
