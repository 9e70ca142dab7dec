//! Time controls, and the clock that each side plays on.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use chuhe::search::Clock;
use serde::{Deserialize, Serialize};

const MAX_SECONDS: f64 = 1e6;

/// Written `[MOVES/]SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    /// The base time is given again after each run of this many moves.
    moves: Option<u32>,
    base_ms: u64,
    increment_ms: u64,
}

impl TimeControl {
    pub fn new_clock(self) -> Clock {
        Clock {
            remaining: Duration::from_millis(self.base_ms),
            increment: Duration::from_millis(self.increment_ms),
            moves_to_go: self.moves,
        }
    }

    /// The clock after a move that took `spent`. An overrun that was forgiven is not carried over.
    pub fn after_move(self, mut clock: Clock, spent: Duration) -> Clock {
        clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            clock.remaining += Duration::from_millis(self.base_ms);
            clock.moves_to_go = self.moves;
        }
        clock
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&n| n > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let base_ms = milliseconds(base).filter(|&ms| ms > 0)?;
            Some(Self { moves, base_ms, increment_ms: milliseconds(increment)? })
        };
        read().ok_or("expected [MOVES/]SECONDS[+INCREMENT], such as 5+0.05, 3 or 40/10")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", self.base_ms as f64 / 1e3, self.increment_ms as f64 / 1e3)
    }
}

/// Reads a number of seconds.
pub fn milliseconds(seconds: &str) -> Option<u64> {
    let seconds: f64 = seconds.parse().ok()?;
    (0.0..=MAX_SECONDS).contains(&seconds).then(|| (seconds * 1e3).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_kind_of_control() {
        for (text, shown) in [("5+0.05", "5+0.05"), ("3", "3+0"), ("40/10+.1", "40/10+0.1")] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), shown);
        }
        for text in ["", "0", "0/5", "5+", "-1", "5+-1", "inf", "nan", "1e30", "5+0,05"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn time_is_added_after_each_move_and_each_period() {
        let control: TimeControl = "2/1+0.1".parse().unwrap();
        let mut clock = control.new_clock();
        for (spent, left, to_go) in [(300, 800, 1), (500, 1400, 2), (1500, 100, 1)] {
            clock = control.after_move(clock, Duration::from_millis(spent));
            assert_eq!((clock.remaining.as_millis(), clock.moves_to_go), (left, Some(to_go)));
        }
    }
}
