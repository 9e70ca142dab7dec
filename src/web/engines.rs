//! A few engines, each lent to one request at a time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hyper::StatusCode;
use tokio::sync::Semaphore;

use super::denial::Denial;
use super::reply::{self, Reply};
use crate::engine::{Engine, Settings};
use crate::search::{self, Signals};
use crate::service::{Refusal, Search};

/// Fewer than the connections that a browser opens to one server, so that moves still get through.
const MAX_SEARCHES: usize = 4;
/// A page that drops one search for another must not be refused while the first winds down.
const WAIT_FOR_TURN: Duration = Duration::from_secs(2);

pub struct Engines {
    settings: Settings,
    turns: Arc<Semaphore>,
    /// The latest to be used goes out first, as its hash table likely knows the game.
    idle: Mutex<Vec<Engine>>,
}

impl Engines {
    pub fn new(settings: Settings) -> Self {
        Self { settings, turns: Semaphore::new(MAX_SEARCHES).into(), idle: Mutex::default() }
    }

    /// Runs `search` on another thread, and replies with what it feeds.
    pub async fn start(self: &Arc<Self>, search: Search) -> Result<Reply, Denial> {
        let turn = tokio::time::timeout(WAIT_FOR_TURN, Arc::clone(&self.turns).acquire_owned());
        let Ok(Ok(turn)) = turn.await else {
            let cause = format!("{MAX_SEARCHES} searches are running, which is the limit");
            let refusal = Refusal::new(cause).coded("busy");
            return Err(Denial { status: StatusCode::SERVICE_UNAVAILABLE, refusal });
        };
        let idle = self.idle().pop();
        let engine = idle.map_or_else(|| Engine::new(self.settings.clone()), Ok);
        let mut engine = engine.map_err(Denial::internal)?;
        let (engines, signals) = (Arc::clone(self), Arc::<Signals>::default());
        let (mut feed, reply) = reply::stream(Arc::clone(&signals));
        let job = move || {
            search.run(&mut engine, &signals, &mut feed);
            engines.idle().push(engine);
            drop(turn);
        };
        search::thread().spawn(job).map_err(Denial::internal)?;
        Ok(reply)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Engine>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
