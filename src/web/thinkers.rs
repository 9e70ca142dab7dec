//! A few engines, each lent to one request at a time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hyper::StatusCode;
use tokio::sync::Semaphore;

use super::refusal::Refusal;
use super::reply::{self, Feed, Reply};
use crate::engine::Thinker;
use crate::engine::options::Spec;

/// Fewer than the connections that a browser opens to one server, so that moves still get through.
const MAX_SEARCHES: usize = 4;
/// A page that drops one search for another must not be refused while the first winds down.
const WAIT_FOR_TURN: Duration = Duration::from_secs(2);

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
        let mut thinker = idle.map_or_else(|| new_thinker(&self.options), Ok)?;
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

fn new_thinker(options: &EngineOptions) -> Result<Thinker, Refusal> {
    let mut thinker = Thinker::new().map_err(Refusal::internal)?;
    for (name, value) in options {
        let option = Spec::find(name).expect("the command line names only real options");
        let refuse = |error| Refusal::internal(format_args!("{name}: {error}"));
        option.set(&mut thinker.engine, value).map_err(refuse)?;
    }
    Ok(thinker)
}
