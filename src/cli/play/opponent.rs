//! The engine, asked for one move at a time.

use crate::board::Move;
use crate::cli::shared::{Failure, interrupt};
use crate::engine::{Engine, Settings};
use crate::rules::Game;
use crate::search::{Limits, Report, Request};

pub struct Opponent {
    engine: Engine,
    limits: Limits,
}

impl Opponent {
    pub fn new(settings: Settings, limits: Limits) -> Result<Self, Failure> {
        let engine =
            Engine::new(settings).map_err(|error| Failure::at("cannot start the engine", error))?;
        Ok(Self { engine, limits })
    }

    /// Its move at its level. None after Ctrl-C.
    pub fn reply(&mut self, game: &Game) -> Option<Move> {
        let request = Request::new(game.clone()).with_limits(self.limits);
        unless_interrupted(&self.engine.play(&request, interrupt::signals(), |_| {}))
    }

    /// The best move that it can find, whatever its level. None after Ctrl-C.
    pub fn hint(&mut self, game: &Game) -> Option<Move> {
        let request = Request::new(game.clone()).with_limits(self.limits);
        unless_interrupted(&self.engine.analyze(&request, interrupt::signals(), |_| {}))
    }
}

fn unless_interrupted(report: &Report) -> Option<Move> {
    report.best_move().filter(|_| !interrupt::signals().is_stopped())
}
