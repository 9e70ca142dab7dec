//! Ctrl-C: the first ends the searches, which still answer, and the second ends the process.

use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::search::Signals;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let on_interrupt = || {
        if SIGNALS.is_stopped() {
            std::process::exit(INTERRUPTED);
        }
        SIGNALS.stop();
    };
    if let Err(error) = ctrlc::set_handler(on_interrupt) {
        log::warn!("Ctrl-C will end the process at once: {error}");
    }
    Signals::default()
});

/// Signals that Ctrl-C stops, from the first call on.
pub fn signals() -> &'static Signals {
    &SIGNALS
}

/// The next message, or none once the sender is gone or Ctrl-C has ended the wait.
pub fn receive<T>(messages: &Receiver<T>) -> Option<T> {
    loop {
        match messages.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) if !signals().is_stopped() => {}
            message => return message.ok(),
        }
    }
}
