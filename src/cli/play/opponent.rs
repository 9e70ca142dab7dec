//! The engine, asked for one move at a time.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use crate::board::Move;
use crate::cli::{Failure, interrupt};
use crate::engine::options::Settings;
use crate::engine::{Answer, Engine, Event, Go};
use crate::rules::Game;
use crate::search::Limits;

pub struct Opponent {
    engine: Engine,
    limits: Limits,
    answers: Receiver<Answer>,
}

impl Opponent {
    pub fn new(settings: Settings, limits: Limits) -> Result<Self, Failure> {
        let (mut engine, worker) = Engine::new();
        engine.settings = settings;
        let (sender, answers) = mpsc::channel();
        let forward = move |event: Event| match event {
            Event::Progress(_) => ControlFlow::Continue(()),
            Event::Finished(answer) => {
                sender.send(answer).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            }
        };
        let thread = thread::Builder::new().stack_size(8 << 20).spawn(move || worker.run(forward));
        thread.map_err(|error| Failure::at("cannot start the engine", error))?;
        Ok(Self { engine, limits, answers })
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
        self.engine.settings.analysing = analysing;
        self.engine.set_game(Some(game.clone()));
        self.engine.start(&Go { limits: self.limits, ..Go::default() }, Instant::now());
        let Some(answer) = interrupt::receive(&self.answers) else {
            self.engine.stop();
            return None;
        };
        self.engine.finish(answer);
        match self.engine.take_answer()? {
            (Answer::Search(report), _) => report.best_move(),
            (Answer::Count(_), _) => None,
        }
    }
}
