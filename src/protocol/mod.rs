//! UCCI, UCI and CECP: thin translators onto the engine.
//!
//! One thread reads commands and another searches. Each acts on the shared `Session` itself, so
//! a `go` crosses one thread boundary on its way in, and a `bestmove` none on its way out.

mod cecp;
pub mod client;
mod driver;
mod input;
mod logging;
mod options;
mod output;
mod queue;
#[cfg(feature = "fuzz")]
mod rehearsal;
mod session;
mod translator;
mod universal;

use std::ops::ControlFlow;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::{io, panic, thread};

use driver::{Driver, Worker};
use output::Output;
#[cfg(feature = "fuzz")]
pub(crate) use rehearsal::rehearse;
use session::Session;

/// Speaks to a GUI on stdin and stdout until it quits or its input ends.
pub fn run() {
    logging::init();
    let (driver, worker) = Driver::new();
    let session = Session::new(driver, Output::new(io::stdout()));
    let shared = Arc::new(Shared { session: session.into(), changed: Condvar::new() });
    let for_worker = Arc::clone(&shared);
    let (ended, first_end) = mpsc::channel();
    let spawned = spawn("search", ended.clone(), move || for_worker.work(worker))
        .and_then(|()| spawn("input", ended, move || shared.read()));
    // Whichever thread sees the session close ends it. The other may be blocked for good.
    match spawned.map(|()| first_end.recv()) {
        Ok(Ok(Err(panic))) => panic::resume_unwind(panic),
        Ok(_) => {}
        Err(error) => log::error!("cannot start a thread: {error}"),
    }
}

fn spawn(
    name: &str,
    ended: mpsc::Sender<thread::Result<()>>,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let builder = crate::search::thread().name(name.into());
    builder.spawn(move || drop(ended.send(panic::catch_unwind(panic::AssertUnwindSafe(work)))))?;
    Ok(())
}

struct Shared {
    session: Mutex<Session>,
    /// Wakes the reader when the search has made room in the queue.
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self) {
        let mut stdin = io::stdin().lock();
        loop {
            let line = input::read_line(&mut stdin);
            let mut session = self.lock();
            session.on_input(line);
            let waiting = |session: &mut Session| !session.is_closed() && !session.wants_input();
            let session = self.changed.wait_while(session, waiting);
            if session.unwrap_or_else(PoisonError::into_inner).is_closed() {
                return;
            }
        }
    }

    fn work(&self, worker: Worker) {
        worker.run(|event| {
            let mut session = self.lock();
            session.on_event(event);
            self.changed.notify_one();
            if session.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
}
