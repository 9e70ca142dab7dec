//! The engine, asked for one move at a time.

use crate::board::Move;
use crate::cli::shared::{Failure, interrupt};
use crate::engine::{Settings, Thinker};
use crate::rules::Game;
use crate::search::Limits;

pub struct Opponent {
    thinker: Thinker,
    limits: Limits,
}

impl Opponent {
    pub fn new(settings: Settings, limits: Limits) -> Result<Self, Failure> {
        let mut thinker =
            Thinker::new().map_err(|error| Failure::at("cannot start the engine", error))?;
        thinker.engine.settings = settings;
        Ok(Self { thinker, limits })
    }

    /// Its move at its level. None after Ctrl-C.
    pub fn reply(&mut self, game: &Game) -> Option<Move> {
        self.think(game, false)
    }

    /// The best move that it can find, whatever its level. None after Ctrl-C.
    pub fn hint(&mut self, game: &Game) -> Option<Move> {
        self.think(game, true)
    }

    fn think(&mut self, game: &Game, analysing: bool) -> Option<Move> {
        self.thinker.engine.settings.analysing = analysing;
        let is_wanted = || !interrupt::signals().is_stopped();
        self.thinker.think(game, self.limits, is_wanted, |_| {})?.best_move()
    }
}
