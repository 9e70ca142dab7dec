//! One conversation with a GUI: which protocol it is in, and what happens next.

use std::time::Instant;

use super::cecp::{self, Cecp};
use super::driver::{Driver, Event, State};
use super::input::{Line, split_word};
use super::output::Output;
use super::queue::{Queue, Step, Turn};
use super::translator::{Ends, Translator};
use super::universal::{self, Dialect, Universal};

#[derive(Clone, Copy)]
enum Protocol {
    Universal(Dialect),
    Cecp,
}

impl Protocol {
    /// The protocol that this line changes to.
    fn chosen_by(line: &Line) -> Option<Self> {
        match split_word(&line.text).0.to_ascii_lowercase().as_str() {
            "uci" => Some(Self::Universal(Dialect::Uci)),
            "ucci" => Some(Self::Universal(Dialect::Ucci)),
            "xboard" => Some(Self::Cecp),
            _ => None,
        }
    }

    fn turn(self, line: &Line) -> Turn {
        match self {
            Self::Universal(_) => universal::turn(line),
            Self::Cecp => cecp::turn(line),
        }
    }

    fn translator(self) -> Box<dyn Translator> {
        match self {
            Self::Universal(dialect) => Box::new(Universal::new(dialect)),
            Self::Cecp => Box::new(Cecp::new()),
        }
    }
}

/// Everything that the reading and the searching thread share.
pub struct Session {
    ends: Ends,
    queue: Queue,
    /// The protocol of the latest line read, which may be ahead of the translator's.
    protocol: Protocol,
    translator: Box<dyn Translator>,
    input_ended: bool,
    /// When a search last ran its course. The time of one that waited for it starts no sooner.
    free_since: Instant,
}

impl Session {
    pub fn new(driver: Driver, out: Output) -> Self {
        let protocol = Protocol::Universal(Dialect::Uci);
        Self {
            ends: Ends { driver, out },
            queue: Queue::default(),
            protocol,
            translator: protocol.translator(),
            input_ended: false,
            free_since: Instant::now(),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.ends.out.is_closed()
    }

    pub fn wants_input(&self) -> bool {
        !self.input_ended && !self.queue.is_full()
    }

    /// Takes in a line, or the end of input.
    pub fn on_input(&mut self, line: Option<Line>) {
        match line {
            None => self.input_ended = true,
            Some(line) if line.text.is_empty() => return,
            Some(line) => {
                log::debug!("> {}", line.text);
                let chosen = Protocol::chosen_by(&line);
                self.protocol = chosen.unwrap_or(self.protocol);
                let turn = if chosen.is_some() { Turn::Starts } else { self.protocol.turn(&line) };
                self.queue.push(turn, line);
            }
        }
        self.advance();
    }

    pub fn on_event(&mut self, event: Event) {
        match event {
            Event::Progress(report) => {
                self.translator.progress(report, &mut self.ends);
                self.ends.out.flush();
            }
            Event::Finished(answer) => {
                self.ends.driver.finish(answer);
                self.advance();
            }
        }
    }

    /// Does all that can be done without waiting for the search or for input.
    fn advance(&mut self) {
        while !self.is_closed() && (self.conclude() || self.step()) {
            self.ends.out.flush();
        }
    }

    /// Gives the engine's answer, if it is due.
    fn conclude(&mut self) -> bool {
        let stopped = self.ends.driver.state() == State::Stopping;
        let Some((answer, gesture)) = self.ends.driver.take_answer() else { return false };
        self.translator.conclude(answer, gesture, &mut self.ends);
        if !stopped {
            self.free_since = Instant::now();
        }
        true
    }

    /// Acts on the next command, if one has its turn.
    fn step(&mut self) -> bool {
        let state = self.ends.driver.state();
        match (self.queue.next(state, self.ends.driver.options.batch), state) {
            (Step::Execute(mut line), _) => {
                if let Some(protocol) = Protocol::chosen_by(&line) {
                    self.translator = protocol.translator();
                }
                line.arrived = line.arrived.max(self.free_since);
                self.translator.execute(&line, &mut self.ends);
            }
            (Step::Stop, _) => self.ends.driver.stop(),
            (Step::Cancel, _) => {
                self.translator.cancel();
                self.ends.driver.stop();
            }
            (Step::Wait, State::Unbounded) if self.input_ended => self.ends.driver.stop(),
            (Step::Wait, State::Idle) if self.input_ended => self.ends.out.close(),
            (Step::Wait, State::Idle) => {
                let Some(go) = self.translator.background() else { return false };
                self.ends.driver.start(&go, Instant::now());
            }
            (Step::Wait, _) => return false,
        }
        true
    }
}
