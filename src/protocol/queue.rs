//! The order in which commands are carried out while the engine is busy.

use std::collections::VecDeque;

use super::driver::State;
use super::input::{Line, MAX_LINE_BYTES};

/// Input is left unread while this many lines, or this many bytes, are waiting.
const MAX_LINES: usize = 4096;
const MAX_BYTES: usize = 2 * MAX_LINE_BYTES;

/// When a command that arrives during a search has its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// At once, ahead of any that wait.
    AtOnce,
    /// It concerns the latest search, so it passes all commands but those that start one.
    WithSearch,
    /// After the commands before it.
    InOrder,
    /// After the commands before it, and after a search that ends by itself.
    AfterMove,
    /// When the search is over.
    WhenIdle,
    /// When the search is over, and it stops one that would never be.
    Starts,
    /// It stops every search that was ordered before it, and is carried out during the last.
    Stops,
    /// It stops every search that was ordered before it, and is carried out after them.
    Cancels,
}

/// What to do next.
pub enum Step {
    Execute(Line),
    Stop,
    /// Stop a search whose move is no longer wanted.
    Cancel,
    Wait,
}

/// Commands that have been read and not yet carried out.
#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<(Turn, Line)>,
    bytes: usize,
}

impl Queue {
    pub fn push(&mut self, turn: Turn, line: Line) {
        self.bytes += line.text.len();
        self.waiting.push_back((turn, line));
    }

    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_LINES || self.bytes >= MAX_BYTES
    }

    /// In `batch` mode nothing interrupts a search that ends by itself.
    pub fn next(&mut self, state: State, batch: bool) -> Step {
        match state {
            State::Idle => self.take(0),
            State::Stopping => Step::Wait,
            State::Bounded | State::QuickCount if batch => Step::Wait,
            _ => self.next_while_busy(state),
        }
    }

    fn next_while_busy(&mut self, state: State) -> Step {
        let unbounded = state == State::Unbounded;
        let mut behind_start = false;
        for (index, &(turn, _)) in self.waiting.iter().enumerate() {
            match turn {
                Turn::Stops if behind_start => return Step::Stop,
                Turn::Stops => return self.take(index),
                Turn::Starts if unbounded => return Step::Stop,
                Turn::Starts => behind_start = true,
                // Scripts follow `go perft` with `isready` or `quit`, and expect the count first.
                _ if state == State::QuickCount => {}
                Turn::Cancels => return Step::Cancel,
                Turn::AtOnce => return self.take(index),
                Turn::WithSearch if !behind_start => return self.take(index),
                Turn::InOrder if index == 0 => return self.take(index),
                Turn::AfterMove if index == 0 && unbounded => return self.take(index),
                _ => {}
            }
        }
        // No `stop` could be read behind a full queue.
        if unbounded && self.is_full() { Step::Stop } else { Step::Wait }
    }

    fn take(&mut self, index: usize) -> Step {
        let Some((_, line)) = self.waiting.remove(index) else { return Step::Wait };
        self.bytes -= line.text.len();
        Step::Execute(line)
    }
}
