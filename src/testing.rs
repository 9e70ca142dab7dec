//! Seeded positions for the unit tests.

use rand::prelude::*;

use crate::rules::Game;

/// Calls `visit` on every position of `games` random games.
pub fn random_play(seed: u64, games: usize, mut visit: impl FnMut(&mut Game)) {
    let mut rng = StdRng::seed_from_u64(seed);
    for _ in 0..games {
        let mut game = Game::default();
        while game.plies() < 200
            && let Some(&mv) = game.legal_moves().choose(&mut rng)
        {
            game.make(mv);
            visit(&mut game);
        }
    }
}
