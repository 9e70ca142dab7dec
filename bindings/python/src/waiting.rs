//! Long work that leaves Python running, and that Ctrl-C stops.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{panic, thread};

use chuhe::search::Signals;
use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(20);
/// Room for the deepest search. A thread of Python's may have far less.
const STACK_BYTES: usize = 16 << 20;

/// Does `work` on a thread of its own, while the caller's waits without the GIL.
///
/// What the work tells goes to `hear`. An exception from that, or from a signal's handler, stops
/// the work through `signals` and is raised once it has ended.
pub fn wait_for<T: Send, News: Send>(
    py: Python<'_>,
    signals: &Signals,
    work: impl FnOnce(&dyn Fn(News)) -> T + Send,
    mut hear: impl FnMut(News) -> PyResult<()>,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, move || work(&|news| drop(sender.send(news))))?;
        let mut listen = || loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(POLL)) {
                Ok(news) => hear(news)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
            }
            py.check_signals()?;
        };
        let heard = listen().inspect_err(|_| signals.stop());
        let done = py.detach(|| worker.join()).unwrap_or_else(|it| panic::resume_unwind(it));
        heard.map(|()| done)
    })
}
