//! The engine as every protocol sees it: options, a position, start and stop.
//!
//! A [`Driver`] never blocks on a search. Its [`Worker`] thinks on another thread, and whoever
//! runs the worker hands each [`Event::Finished`] back through [`Driver::finish`].

mod worker;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::options::{OptionError, Options, Spec};
use crate::board::{Move, Position};
use crate::engine::{Engine, Etiquette, Gesture};
use crate::rules::Game;
use crate::search::{Limits, Remembered, Report, Request, Signals, TableReader};
pub use worker::{Answer, Event, Worker};
use worker::{Controls, Job, Task};

/// A count this deep takes seconds, so a script may expect to wait for it.
const DEEPEST_QUICK_COUNT: u32 = 6;
/// Ponder hits save about this share of the clock a move, which is as good as an increment.
const PONDER_SAVING: u32 = 128;

/// An order to search the engine's position.
#[derive(Clone, Debug, Default)]
pub struct Go {
    pub limits: Limits,
    /// Hold the answer until [`Driver::stop`].
    pub infinite: bool,
    /// Hold the answer, and the clock, until [`Driver::ponder_hit`].
    pub ponder: bool,
    /// The opponent offers a draw.
    pub draw_offered: bool,
    /// The only moves to consider.
    pub only: Option<Vec<Move>>,
    /// Search the position after this move instead.
    pub after: Option<Move>,
}

/// What the engine is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Idle,
    /// A perft that will soon be done.
    QuickCount,
    /// Work that ends by itself.
    Bounded,
    /// A search that waits to be stopped, or for a ponder hit.
    Unbounded,
    /// Stopped, with the answer about to come.
    Stopping,
}

/// The work in hand, from its start until its answer is taken.
struct Running {
    /// [`State::QuickCount`], [`State::Bounded`] or [`State::Unbounded`].
    extent: State,
    infinite: bool,
    draw_offered: bool,
    /// The game as it stood, since a new position may arrive meanwhile.
    game: Option<Game>,
    controls: Arc<Controls>,
    table: TableReader,
    answer: Option<Answer>,
}

/// A position, the options, and at most one piece of work.
pub struct Driver {
    pub options: Options,
    /// None after a refused position, so that no other one is searched in its place.
    game: Option<Game>,
    banned: Vec<Move>,
    /// The worker holds this lock while it searches, so it is taken here only when idle.
    engine: Arc<Mutex<Engine>>,
    jobs: mpsc::Sender<Job>,
    running: Option<Running>,
}

impl Driver {
    /// A driver at the start position, and the worker that does its thinking.
    pub fn new() -> (Self, Worker) {
        let engine = Arc::default();
        let (jobs, worker) = Worker::new(Arc::clone(&engine));
        let driver = Self {
            options: Options::default(),
            game: Some(Game::default()),
            banned: Vec::new(),
            engine,
            jobs,
            running: None,
        };
        (driver, worker)
    }

    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    pub fn game_mut(&mut self) -> Option<&mut Game> {
        self.game.as_mut()
    }

    /// Replaces the position, and lifts every ban.
    pub fn set_game(&mut self, game: Option<Game>) {
        self.game = game;
        self.banned.clear();
    }

    /// Replaces the moves that are not to be played in this position.
    pub fn ban(&mut self, moves: Vec<Move>) {
        self.banned = moves;
    }

    /// Gives an option a value. The engine must be idle.
    pub fn set_option(&mut self, spec: &Spec, value: &str) -> Result<(), OptionError> {
        let (old_hash_mb, outcome) = (self.options.hash_mb, spec.set(&mut self.options, value));
        let configured = self.engine().configure(|settings| *settings = self.options.settings());
        configured.inspect_err(|_| self.options.hash_mb = old_hash_mb)?;
        if spec.clears && outcome.is_ok() {
            self.clear();
        }
        outcome
    }

    /// Forgets every earlier search. The engine must be idle.
    pub fn clear(&mut self) {
        self.engine().clear();
    }

    /// What the hash table holds on `position`, at any time.
    pub fn probe(&self, position: &Position) -> Option<Remembered> {
        match &self.running {
            Some(running) => running.table.probe(position),
            None => self.engine().table_reader().probe(position),
        }
    }

    pub fn state(&self) -> State {
        match &self.running {
            None => State::Idle,
            Some(running) if running.controls.signals.is_stopped() => State::Stopping,
            Some(running) if running.controls.signals.is_pondering() => State::Unbounded,
            Some(running) => running.extent,
        }
    }

    /// Starts a search whose time runs from `started`. The engine must be idle.
    ///
    /// Without a position the answer has no move, but is held like any other.
    pub fn start(&mut self, go: &Go, started: Instant) {
        let unbounded = go.infinite || go.limits == Limits::default();
        let extent = if unbounded { State::Unbounded } else { State::Bounded };
        let wants_truth =
            self.options.analysing || self.options.lines > 1 || unbounded && !go.ponder;
        let task = if wants_truth { Task::Analyze } else { Task::Play };
        let task = self.request(go, started).map(Box::new).map(task);
        self.begin(task, extent, go);
    }

    /// Starts a perft. The engine must be idle.
    pub fn count(&mut self, depth: u32) {
        let extent = if depth <= DEEPEST_QUICK_COUNT { State::QuickCount } else { State::Bounded };
        let threads = self.options.threads;
        let position = self.game().map(|game| Box::new(game.position().clone()));
        let task = position.map(|position| Task::Count { position, depth, threads });
        self.begin(task, extent, &Go::default());
    }

    /// Ends the work in hand, which still gives its answer.
    pub fn stop(&self) {
        if let Some(running) = &self.running {
            running.controls.stop();
        }
    }

    /// Turns a pondering search into a timed one.
    pub fn ponder_hit(&mut self, draw_offered: bool) {
        if let Some(running) = &mut self.running {
            running.draw_offered |= draw_offered;
            running.controls.signals.ponder_hit();
        }
    }

    /// Takes in the worker's [`Event::Finished`].
    pub fn finish(&mut self, answer: Answer) {
        if let Some(running) = &mut self.running {
            running.answer = Some(answer);
        }
    }

    /// The answer to the work in hand, once it is both known and due. The engine is then idle.
    pub fn take_answer(&mut self) -> Option<(Answer, Option<Gesture>)> {
        let running = self.running.take_if(|running| {
            let signals = &running.controls.signals;
            let held = !signals.is_stopped() && (running.infinite || signals.is_pondering());
            running.answer.is_some() && !held
        })?;
        let answer = running.answer?;
        let gesture = match &answer {
            Answer::Search(report) => {
                let Options { offers_draws, resigns, .. } = self.options;
                let etiquette =
                    Etiquette { draw_offered: running.draw_offered, offers_draws, resigns };
                running.game.and_then(|game| etiquette.gesture(&game, report))
            }
            Answer::Count(_) => None,
        };
        Some((answer, gesture))
    }

    fn request(&self, go: &Go, started: Instant) -> Option<Request> {
        let mut game = self.game.clone()?.with_rules(self.options.rules);
        if let Some(mv) = go.after {
            game.play(mv).ok()?;
        }
        let allowed = |mv: &Move| {
            !self.banned.contains(mv) && go.only.as_ref().is_none_or(|only| only.contains(mv))
        };
        let banned = game.legal_moves().into_iter().filter(|mv| !allowed(mv)).collect();
        let mut limits = go.limits;
        if let Some(clock) = limits.clock.as_mut().filter(|_| self.options.ponder) {
            clock.increment += clock.remaining / PONDER_SAVING;
        }
        let overhead = Duration::from_millis(self.options.overhead_ms.into());
        let lines = self.options.lines;
        Some(Request { limits, banned, lines, overhead, started, ..Request::new(game) })
    }

    fn begin(&mut self, task: Option<Task>, extent: State, go: &Go) {
        let signals = if go.ponder { Signals::pondering() } else { Signals::default() };
        let controls = Arc::new(Controls::new(signals));
        let table = self.engine().table_reader();
        let job = task.map(|task| Job { task, controls: Arc::clone(&controls) });
        let sent = job.is_some_and(|job| self.jobs.send(job).is_ok());
        self.running = Some(Running {
            extent,
            infinite: go.infinite,
            draw_offered: go.draw_offered,
            game: self.game.clone(),
            controls,
            table,
            answer: (!sent).then(|| Answer::Search(Report::default())),
        });
    }

    fn engine(&self) -> MutexGuard<'_, Engine> {
        debug_assert!(self.running.is_none(), "the worker may hold the engine");
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
