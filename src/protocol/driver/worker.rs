//! The long-lived thread that searches and counts.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::movegen::{Perft, PerftError};
use crate::search::{Report, Request, Signals};

/// What a piece of work came to.
pub enum Answer {
    /// The last report of a search.
    Search(Report),
    /// The leaves below each move.
    Count(Result<Vec<(Move, u64)>, PerftError>),
}

/// News from the worker.
pub enum Event<'a> {
    Progress(&'a Report),
    Finished(Answer),
}

pub(super) enum Task {
    Play(Box<Request>),
    Analyze(Box<Request>),
    Count { position: Box<Position>, depth: u32, threads: usize },
}

/// Steers one task, of either kind.
pub(super) struct Controls {
    pub signals: Signals,
    stop_count: AtomicBool,
}

impl Controls {
    pub fn new(signals: Signals) -> Self {
        Self { signals, stop_count: false.into() }
    }

    pub fn stop(&self) {
        self.signals.stop();
        self.stop_count.store(true, Relaxed);
    }
}

pub(super) struct Job {
    pub task: Task,
    pub controls: Arc<Controls>,
}

/// Does a [`Driver`](super::Driver)'s thinking.
pub struct Worker {
    engine: Arc<Mutex<Engine>>,
    jobs: mpsc::Receiver<Job>,
}

impl Worker {
    pub(super) fn new(engine: Arc<Mutex<Engine>>) -> (mpsc::Sender<Job>, Self) {
        let (sender, jobs) = mpsc::channel();
        (sender, Self { engine, jobs })
    }

    /// Works on the calling thread until `on_event` breaks or the driver is dropped.
    pub fn run(self, mut on_event: impl FnMut(Event) -> ControlFlow<()>) {
        for job in &self.jobs {
            if self.work(job, &mut on_event).is_break() {
                return;
            }
        }
    }

    /// Does the least of the job that is waiting, if one is.
    #[cfg(feature = "fuzz")]
    pub fn cut_short(&self, mut on_event: impl FnMut(Event)) {
        if let Ok(job) = self.jobs.try_recv() {
            job.controls.stop();
            _ = self.work(job, |event| {
                on_event(event);
                ControlFlow::Continue(())
            });
        }
    }

    fn work(
        &self,
        Job { task, controls }: Job,
        mut on_event: impl FnMut(Event) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let engine = || self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        let signals = &controls.signals;
        let on_report = |report: &Report| {
            if on_event(Event::Progress(report)).is_break() {
                controls.stop();
            }
        };
        let answer = match task {
            Task::Play(request) => Answer::Search(engine().play(&request, signals, on_report)),
            Task::Analyze(request) => {
                Answer::Search(engine().analyze(&request, signals, on_report))
            }
            Task::Count { position, depth, threads } => {
                let perft = Perft { threads, ..Perft::default() };
                Answer::Count(perft.divide(&position, depth, &controls.stop_count))
            }
        };
        on_event(Event::Finished(answer))
    }
}
