//! The games of one shard, which depend on nothing but its seed.

use std::path::Path;

use chuhe::endgame::Tables;
use chuhe::engine::Engine;
use chuhe::eval::Evaluator;
use rand::prelude::*;

use super::game::play;
use super::starts::Starts;
use crate::Failure;
use crate::shard::Writer;

pub struct Series<'a> {
    /// One that plays itself, or two that play each start twice, the first as Red first.
    pub evaluators: &'a [Evaluator],
    pub starts: &'a Starts,
    pub nodes: u64,
    pub seed: u32,
}

impl Series<'_> {
    /// Plays the games that the shard at `path` lacks, for as long as `wants_more` of it.
    pub fn fill(
        self,
        path: &Path,
        mut wants_more: impl FnMut(&Writer) -> bool,
    ) -> Result<(), Failure> {
        let mut shard = Writer::open(path)?;
        let player = |evaluator: &Evaluator| player(evaluator, &self.starts.tables);
        let mut players = self.evaluators.iter().map(player).collect::<Result<Vec<_>, _>>()?;
        while wants_more(&shard) {
            let (start, turn) =
                (shard.games / players.len() as u64, shard.games as usize % players.len());
            let mut rng = StdRng::seed_from_u64(u64::from(self.seed) << 32 | start);
            let start = self.starts.pick(&mut rng, &mut players[0]);
            players.rotate_left(turn);
            shard.append(&play(start, &mut players, self.nodes, &mut rng)?)?;
            players.rotate_right(turn);
        }
        Ok(())
    }
}

fn player(evaluator: &Evaluator, tables: &Tables) -> Result<Engine, Failure> {
    let mut engine = Engine::default();
    // A game's searches fit in it, and it fits in the cache.
    engine.configure(|it| {
        (it.hash_mb, it.evaluator, it.tables) = (1, evaluator.clone(), tables.clone());
    })?;
    Ok(engine)
}
