//! A few engines, each lent to one request at a time.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use hyper::StatusCode;
use tokio::sync::Semaphore;

use super::refusal::Refusal;
use super::reply::{self, Feed, Reply};
use crate::engine::options::Spec;
use crate::engine::{Answer, Engine, Event, Go};
use crate::rules::Game;
use crate::search::{Limits, Report};

/// Fewer than the connections that a browser opens to one server, so that moves still get through.
const MAX_SEARCHES: usize = 4;
/// A page that drops one search for another must not be refused while the first winds down.
const WAIT_FOR_TURN: Duration = Duration::from_secs(2);
/// How often a silent search looks whether its page is still there.
const GLANCE: Duration = Duration::from_millis(20);

/// The name and value of each option that every engine is given.
pub type EngineOptions = Vec<(&'static str, String)>;

/// What a request does with its engine.
pub type Job = Box<dyn FnOnce(&mut Thinker, &Feed) + Send>;

pub struct Thinkers {
    options: EngineOptions,
    turns: Arc<Semaphore>,
    /// The latest to be used goes out first, as its hash table likely knows the game.
    idle: Mutex<Vec<Thinker>>,
}

impl Thinkers {
    pub fn new(options: EngineOptions) -> Self {
        Self { options, turns: Semaphore::new(MAX_SEARCHES).into(), idle: Mutex::default() }
    }

    /// Runs `job` on another thread, and replies with what it feeds.
    pub async fn start(self: &Arc<Self>, job: Job) -> Result<Reply, Refusal> {
        let turn = tokio::time::timeout(WAIT_FOR_TURN, Arc::clone(&self.turns).acquire_owned());
        let Ok(Ok(turn)) = turn.await else {
            let cause = format!("{MAX_SEARCHES} searches are running, which is the limit");
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause).coded("busy"));
        };
        let idle = self.idle().pop();
        let mut thinker = idle.map_or_else(|| Thinker::new(&self.options), Ok)?;
        let (thinkers, (feed, reply)) = (Arc::clone(self), reply::stream());
        tokio::task::spawn_blocking(move || {
            job(&mut thinker, &feed);
            thinkers.idle().push(thinker);
            drop(turn);
        });
        Ok(reply)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Thinker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

enum News {
    Progress(Report),
    Finished(Answer),
}

/// An engine with its worker at work.
pub struct Thinker {
    pub engine: Engine,
    news: Receiver<News>,
}

impl Thinker {
    fn new(options: &EngineOptions) -> Result<Self, Refusal> {
        let (mut engine, worker) = Engine::new();
        for (name, value) in options {
            let option = Spec::find(name).expect("the command line names only real options");
            let refuse = |error| Refusal::internal(format_args!("{name}: {error}"));
            option.set(&mut engine, value).map_err(refuse)?;
        }
        let (sender, news) = mpsc::channel();
        let pass_on = move |event: Event| {
            let news = match event {
                Event::Progress(report) => News::Progress(report.clone()),
                Event::Finished(answer) => News::Finished(answer),
            };
            sender.send(news).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        let thread = thread::Builder::new().stack_size(8 << 20);
        thread.spawn(|| worker.run(pass_on)).map_err(Refusal::internal)?;
        Ok(Self { engine, news })
    }

    /// Searches until a limit is reached. If `feed` loses its reader first, there is no answer.
    pub fn think(
        &mut self,
        game: &Game,
        limits: Limits,
        feed: &Feed,
        mut on_progress: impl FnMut(&Report),
    ) -> Option<Report> {
        self.engine.set_game(Some(game.clone()));
        self.engine.start(&Go { limits, ..Go::default() }, Instant::now());
        loop {
            match self.news.recv_timeout(GLANCE) {
                Ok(News::Progress(report)) => on_progress(&report),
                Ok(News::Finished(answer)) => self.engine.finish(answer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            match self.engine.take_answer() {
                Some((Answer::Search(report), _)) if feed.is_read() => return Some(report),
                Some(_) => return None,
                None if feed.is_read() => {}
                None => self.engine.stop(),
            }
        }
    }
}
