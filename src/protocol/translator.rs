//! What every protocol has in common.

use super::driver::{Answer, Driver, Go};
use super::input::Line;
use super::logging;
use super::options;
use super::output::Output;
use crate::board::excerpt;
use crate::engine::Gesture;
use crate::search::Report;

/// The engine's name, as a GUI shows it.
pub const NAME: &str = concat!("Chuhe ", env!("CARGO_PKG_VERSION"));

/// The two ends that a translator stands between.
pub struct Ends {
    pub driver: Driver,
    pub out: Output,
}

/// Turns one protocol's commands into calls on the engine, and its events into replies.
pub trait Translator: Send {
    /// Carries out a command whose turn has come. The first is the protocol's own name.
    fn execute(&mut self, line: &Line, ends: &mut Ends);

    /// Shows how the search is going.
    fn progress(&mut self, report: &Report, ends: &mut Ends);

    /// Closes the work in hand.
    fn conclude(&mut self, answer: Answer, gesture: Option<Gesture>, ends: &mut Ends);

    /// Learns that the search is being stopped by a command that makes its move pointless.
    fn cancel(&mut self) {}

    /// What to think about when there is nothing else to do.
    fn background(&mut self) -> Option<Go> {
        None
    }
}

/// Sets an option of the idle engine, or says why not. None if no option has that name.
pub fn set_option(driver: &mut Driver, name: &str, value: &str) -> Option<Result<(), String>> {
    let old_log = driver.options.log_file.clone();
    let mut outcome =
        driver.set_option(options::find(name)?, value).map_err(|error| error.to_string());
    if driver.options.log_file != old_log
        && let Err(error) = logging::direct_to(&driver.options.log_file)
    {
        driver.options.log_file = old_log;
        outcome = Err(format!("cannot open `{}`: {error}", excerpt(value)));
    }
    Some(outcome.map_err(|reason| format!("{}: {reason}", excerpt(name))))
}
