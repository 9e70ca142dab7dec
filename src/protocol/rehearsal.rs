//! A whole conversation on one thread, with every search cut short, for the fuzzer.

use std::io::{self, Read};

use super::driver::Driver;
use super::input::{self, Line};
use super::output::Output;
use super::session::Session;

/// A fuzzer must not choose files to open, nor how much memory or how many threads to take.
const RISKY_WORDS: [&str; 5] = ["file", "hash", "memory", "threads", "cores"];

fn is_risky(line: &Line) -> bool {
    let letters: String = line.text.chars().filter(char::is_ascii_alphabetic).collect();
    RISKY_WORDS.iter().any(|word| letters.to_ascii_lowercase().contains(word))
}

/// # Panics
/// If the session does, or if it outlives its input.
pub fn rehearse(greeting: &str, commands: &[u8]) {
    let (mut driver, worker) = Driver::new();
    super::translator::set_option(&mut driver, "Hash", "1");
    let mut session = Session::new(driver, Output::new(io::sink()));
    let finish_search = |session: &mut Session| worker.cut_short(|event| session.on_event(event));

    let mut stream = greeting.as_bytes().chain(&b"\n"[..]).chain(commands);
    let mut lines = 0;
    while let Some(line) = input::read_line(&mut stream).filter(|_| !session.is_closed()) {
        // So that commands meet both an idle engine and a busy one.
        if line.text.len() % 2 == 0 {
            finish_search(&mut session);
        }
        if !is_risky(&line) {
            session.on_input(Some(line));
            lines += 1;
        }
    }
    session.on_input(None);
    // A line orders at most one search, and one in the background may follow it.
    for _ in 0..2 * lines {
        finish_search(&mut session);
    }
    assert!(session.is_closed());
}
