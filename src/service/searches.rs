//! The requests that need an engine. Each is checked first, and then becomes a [`Search`].

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::Refusal;
use super::order::{self, Played};
use super::view::{Analysis, ReviewView, Step, json_text};
use crate::engine::{Engine, Level};
use crate::review::{self, Review};
use crate::rules::Game;
use crate::search::{Limits, Request, Signals};

const MOVE_TIME: Duration = Duration::from_millis(1500);
/// A forgotten tab does not keep a core busy for ever.
const ANALYSIS_TIME: Duration = Duration::from_secs(600);
/// Enough that no two games are alike, at next to no cost in strength.
const VARIETY: u16 = 20;
const MAX_LINES: usize = 5;
const MAX_REVIEW_MS: u64 = 10_000;

#[derive(Deserialize)]
struct ChoiceOrder {
    #[serde(flatten)]
    played: Played,
    /// Full strength if left out.
    level: Option<u32>,
}

#[derive(Deserialize)]
struct AnalysisOrder {
    #[serde(flatten)]
    played: Played,
    lines: usize,
}

#[derive(Deserialize)]
struct ReviewOrder {
    #[serde(flatten)]
    played: Played,
    /// For each position.
    time_ms: u64,
}

/// A request that has been checked, and waits for an engine.
#[derive(Clone, Debug)]
pub struct Search {
    game: Game,
    task: Task,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Choose(Level),
    Draw,
    Analyze { lines: usize },
    Review { time: Duration },
}

impl Search {
    /// It will feed the step that the engine's move makes.
    ///
    /// # Errors
    /// If the order is malformed, or there is no legal move.
    pub fn choose(order: &[u8]) -> Result<Self, Refusal> {
        let order: ChoiceOrder = order::read(order)?;
        let game = order.played.game()?;
        let level = order.level.map_or(Some(Level::MAX), Level::new);
        let level = level.ok_or_else(|| outside("level", Level::MIN..=Level::MAX))?;
        if game.legal_moves().is_empty() {
            return Err(Refusal::new("there is no legal move"));
        }
        Ok(Self { game, task: Task::Choose(level) })
    }

    /// It will feed whether the engine accepts a draw, which the side to move offers it.
    ///
    /// # Errors
    /// If the order is malformed.
    pub fn draw(order: &[u8]) -> Result<Self, Refusal> {
        Ok(Self { game: order::read::<Played>(order)?.game()?, task: Task::Draw })
    }

    /// It will feed the best lines whenever the search has news.
    ///
    /// # Errors
    /// If the order is malformed.
    pub fn analyze(order: &[u8]) -> Result<Self, Refusal> {
        let order: AnalysisOrder = order::read(order)?;
        let game = order.played.game()?;
        Ok(Self {
            game,
            task: Task::Analyze { lines: within("lines", order.lines, 1..=MAX_LINES)? },
        })
    }

    /// It will feed how many positions are done, and at last the review.
    ///
    /// # Errors
    /// If the order is malformed.
    pub fn review(order: &[u8]) -> Result<Self, Refusal> {
        let order: ReviewOrder = order::read(order)?;
        let game = order.played.game()?;
        let time = Duration::from_millis(within("time_ms", order.time_ms, 1..=MAX_REVIEW_MS)?);
        Ok(Self { game, task: Task::Review { time } })
    }

    /// Searches on the calling thread, and gives `feed` each answer as one line of JSON.
    ///
    /// It sets the level and the variety of `engine`, and leaves its other settings.
    pub fn run(self, engine: &mut Engine, signals: &Signals, mut feed: impl FnMut(String)) {
        let mut game = self.game;
        let lasting = |time| Request::new(game.clone()).with_limits(Limits::move_time(time));
        match self.task {
            Task::Choose(level) => {
                // What a deeper search left behind would make a low level strong.
                if level < Level::MAX {
                    engine.clear();
                }
                // Only a change of the hash table can be refused.
                _ = engine.configure(|it| (it.level, it.variety) = (level, VARIETY));
                if let Some(mv) = engine.play(&lasting(MOVE_TIME), signals, |_| {}).best_move() {
                    feed(json_text(&Step::make(&mut game, mv)));
                }
            }
            Task::Draw => {
                let accepted =
                    engine.accepts_draw(&game, Limits::move_time(MOVE_TIME / 4), signals);
                feed(json_text(&json!({ "accepted": accepted })));
            }
            Task::Analyze { lines } => {
                engine.analyze(&Request { lines, ..lasting(ANALYSIS_TIME) }, signals, |report| {
                    feed(json_text(&Analysis::of(game.position(), report)));
                });
            }
            Task::Review { time } => {
                let (limits, total) = (Limits::move_time(time), game.plies() + 1);
                let on_progress = |done| feed(json_text(&json!({ "done": done, "total": total })));
                if let Some(findings) = review::examine(&game, engine, limits, signals, on_progress)
                {
                    feed(json_text(&ReviewView::of(&game, &Review::new(&game, findings))));
                }
            }
        }
    }
}

fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Refusal> {
    if range.contains(&value) { Ok(value) } else { Err(outside(name, range)) }
}

fn outside(name: &str, range: RangeInclusive<impl Display>) -> Refusal {
    let (least, most) = range.into_inner();
    Refusal::new(format_args!("`{name}` must be from {least} to {most}"))
}
