//! The engine, asked for one move at a time.

use crate::board::Move;
use crate::cli::shared::{Failure, interrupt};
use crate::engine::{Engine, Level, Settings};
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

    pub fn set_level(&mut self, level: Level) {
        // Only a change of the hash table can be refused.
        _ = self.engine.configure(|settings| settings.level = level);
    }

    /// Whether it agrees to a draw that the side to move offers. Not after Ctrl-C.
    pub fn accepts_draw(&mut self, game: &Game) -> bool {
        let signals = interrupt::signals();
        self.engine.accepts_draw(game, self.limits, signals) && !signals.is_stopped()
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
