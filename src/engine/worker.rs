//! The long-lived thread that searches and counts.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use super::mate;
use super::style::Style;
use crate::board::{Move, Position};
use crate::movegen::{Perft, PerftError};
use crate::search::{Report, Request, Searcher, Signals};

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
    Search(Box<Request>, Style),
    Prove { request: Box<Request>, hash_mb: usize },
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

/// Does an [`Engine`](super::Engine)'s thinking.
pub struct Worker {
    searcher: Arc<Mutex<Searcher>>,
    jobs: mpsc::Receiver<Job>,
}

impl Worker {
    pub(super) fn new(searcher: Arc<Mutex<Searcher>>) -> (mpsc::Sender<Job>, Self) {
        let (sender, jobs) = mpsc::channel();
        (sender, Self { searcher, jobs })
    }

    /// Works on the calling thread until `on_event` breaks or the engine is dropped.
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
        let searcher = || self.searcher.lock().unwrap_or_else(PoisonError::into_inner);
        let signals = &controls.signals;
        let on_report = |report: &Report| {
            if on_event(Event::Progress(report)).is_break() {
                controls.stop();
            }
        };
        let answer = match task {
            Task::Search(request, style) => {
                let rng = &mut rand::rng();
                Answer::Search(style.search(*request, &mut searcher(), signals, rng, on_report))
            }
            Task::Prove { request, hash_mb } => {
                Answer::Search(mate::search(&request, hash_mb, &mut searcher(), signals, on_report))
            }
            Task::Count { position, depth, threads } => {
                let perft = Perft { threads, ..Perft::default() };
                Answer::Count(perft.divide(&position, depth, &controls.stop_count))
            }
        };
        on_event(Event::Finished(answer))
    }
}
