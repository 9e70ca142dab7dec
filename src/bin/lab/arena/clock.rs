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

    /// With 1/`odds` of the time and of the increment, unless that is less than a millisecond.
    pub fn divided(self, odds: f64) -> Option<Self> {
        let increment_ms = if self.increment_ms == 0 { 0 } else { share(self.increment_ms, odds)? };
        Some(Self { base_ms: share(self.base_ms, odds)?, increment_ms, ..self })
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

/// 1/`odds` of `amount`, unless that rounds to nothing.
pub fn share(amount: u64, odds: f64) -> Option<u64> {
    Some((amount as f64 / odds).round() as u64).filter(|&share| share > 0)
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
    fn odds_divide_the_time_and_the_increment_but_not_the_moves() {
        let divided = |text: &str, odds| text.parse::<TimeControl>().unwrap().divided(odds);
        for (text, odds, share) in
            [("16+0.16", 16.0, "1+0.01"), ("40/10", 3.0, "40/3.333"), ("1+0.01", 0.5, "2+0.02")]
        {
            assert_eq!(divided(text, odds), share.parse().ok());
        }
        assert_eq!([divided("0.01", 100.0), divided("10+0.01", 100.0)], [None; 2]);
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
