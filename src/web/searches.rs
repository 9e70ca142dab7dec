//! The requests that need an engine. Each is checked first, and then becomes a [`Job`].

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::games::Played;
use super::refusal::Refusal;
use super::thinkers::Job;
use super::view::{Analysis, ReviewView, Step};
use crate::engine::Settings;
use crate::record::{NodeId, Record};
use crate::review::{self, Review};
use crate::search::Limits;

const MOVE_TIME: Duration = Duration::from_millis(1500);
/// A forgotten tab does not keep a core busy for ever.
const ANALYSIS_TIME: Duration = Duration::from_secs(600);
/// Enough that no two games are alike, at next to no cost in strength.
const VARIETY: u16 = 20;
const MAX_LINES: usize = 5;
const MAX_REVIEW_MS: usize = 10_000;

#[derive(Deserialize)]
pub struct ChoiceOrder {
    #[serde(flatten)]
    played: Played,
    /// Full strength if left out.
    level: Option<usize>,
}

#[derive(Deserialize)]
pub struct AnalysisOrder {
    #[serde(flatten)]
    played: Played,
    lines: usize,
}

#[derive(Deserialize)]
pub struct ReviewOrder {
    #[serde(flatten)]
    played: Played,
    /// For each position.
    time_ms: usize,
}

/// Feeds the engine's move as a [`Step`].
pub fn choose(order: &ChoiceOrder) -> Result<Job, Refusal> {
    let mut game = order.played.game()?;
    let full_strength = Settings::default().level;
    let level = within("level", order.level.unwrap_or(full_strength), 1..=full_strength)?;
    if game.legal_moves().is_empty() {
        return Err(Refusal::bad_request("there is no legal move"));
    }
    Ok(Box::new(move |thinker, feed| {
        // What a deeper search left behind would make a low level strong.
        if level < full_strength {
            thinker.engine.clear();
        }
        let settings = &mut thinker.engine.settings;
        (settings.analysing, settings.lines) = (false, 1);
        (settings.level, settings.variety) = (level, VARIETY);
        let report = thinker.think(&game, lasting(MOVE_TIME), || feed.is_read(), |_| {});
        if let Some(mv) = report.and_then(|report| report.best_move()) {
            feed.send(&Step::make(&mut game, mv));
        }
    }))
}

/// Feeds an [`Analysis`] whenever the search has news.
pub fn analyze(order: &AnalysisOrder) -> Result<Job, Refusal> {
    let game = order.played.game()?;
    let lines = within("lines", order.lines, 1..=MAX_LINES)?;
    Ok(Box::new(move |thinker, feed| {
        let settings = &mut thinker.engine.settings;
        (settings.analysing, settings.lines) = (true, lines);
        thinker.think(
            &game,
            lasting(ANALYSIS_TIME),
            || feed.is_read(),
            |report| {
                feed.send(&Analysis::of(game.position(), report));
            },
        );
    }))
}

/// Feeds how many positions are done, and at last a [`ReviewView`].
pub fn review(order: &ReviewOrder) -> Result<Job, Refusal> {
    let game = order.played.game()?;
    let time = Duration::from_millis(within("time_ms", order.time_ms, 1..=MAX_REVIEW_MS)? as u64);
    let mut record = Record::new(game.start());
    let moves: Vec<_> = game.moves().collect();
    record.add_line(NodeId::START, &moves).map_err(Refusal::bad_request)?;
    Ok(Box::new(move |thinker, feed| {
        let settings = &mut thinker.engine.settings;
        (settings.analysing, settings.lines) = (true, 1);
        let findings = review::examine(&record, settings.no_capture_limit, |game, on_report| {
            feed.send(&json!({ "done": moves.len() - game.plies(), "total": moves.len() + 1 }));
            thinker.think(game, lasting(time), || feed.is_read(), on_report)
        });
        if let Some(findings) = findings {
            feed.send(&ReviewView::of(&record, &Review::new(&record, findings)));
        }
    }))
}

fn lasting(time: Duration) -> Limits {
    Limits { move_time: Some(time), ..Limits::default() }
}

fn within(name: &str, value: usize, range: RangeInclusive<usize>) -> Result<usize, Refusal> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(Refusal::bad_request(format_args!("`{name}` must be from {least} to {most}")))
}
