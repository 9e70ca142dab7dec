//! An engine for callers that wait for each answer.

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Answer, Engine, Event, Go};
use crate::rules::Game;
use crate::search::{self, Limits, Report};

/// How often a silent search asks whether it is still wanted.
const GLANCE: Duration = Duration::from_millis(20);

enum News {
    Progress(Report),
    Finished(Answer),
}

/// An engine with its worker at work.
pub struct Thinker {
    pub engine: Engine,
    news: Receiver<News>,
}

impl Thinker {
    pub fn new() -> io::Result<Self> {
        let ((engine, worker), (sender, news)) = (Engine::new(), mpsc::channel());
        let pass_on = move |event: Event| {
            let news = match event {
                Event::Progress(report) => News::Progress(report.clone()),
                Event::Finished(answer) => News::Finished(answer),
            };
            sender.send(news).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        search::thread().spawn(|| worker.run(pass_on))?;
        Ok(Self { engine, news })
    }

    /// Searches until a limit is reached. A search that stops being wanted has no answer.
    pub fn think(
        &mut self,
        game: &Game,
        limits: Limits,
        is_wanted: impl Fn() -> bool,
        mut on_progress: impl FnMut(&Report),
    ) -> Option<Report> {
        self.engine.set_game(Some(game.clone()));
        self.engine.start(&Go { limits, ..Go::default() }, Instant::now());
        loop {
            match self.news.recv_timeout(GLANCE) {
                Ok(News::Progress(report)) => on_progress(&report),
                Ok(News::Finished(answer)) => self.engine.finish(answer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            match self.engine.take_answer() {
                Some((Answer::Search(report), _)) if is_wanted() => return Some(report),
                Some(_) => return None,
                None if is_wanted() => {}
                None => self.engine.stop(),
            }
        }
    }
}
