//! `Engine` and `solve`.

use std::ops::ControlFlow;
use std::time::Duration;

use chuhe::engine::{self, Level, Settings};
use chuhe::json;
use chuhe::notation::Notation;
use chuhe::prover::{MAX_MATE_PLIES, Prover};
use chuhe::record::Record;
use chuhe::review::{Review, examine};
use chuhe::search::{MAX_DEPTH, Report, Request, Signals};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::stopping::{heed, watched};
use crate::values::{self, Answer, callback, error, named, plain, within};

/// WebAssembly has 4 GB in all.
const MAX_HASH_MB: usize = 1024;
const YEAR: f64 = 365.0 * 24.0 * 3600.0;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct EngineOptions {
    level: Option<u32>,
    hash_mb: Option<usize>,
    seed: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SearchOptions {
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<f64>,
    lines: Option<usize>,
    banned: Vec<String>,
    notation: Option<String>,
}

struct Question {
    request: Request,
    notation: Notation,
    object: JsValue,
}

impl Question {
    /// With no limit given, it lasts `usual_time` seconds.
    fn new(game: &Game, object: JsValue, usual_time: f64, max_depth: u32) -> Answer<Self> {
        let SearchOptions { depth, nodes, time, lines, banned, notation } =
            values::options(&object)?;
        let time = time.or((depth.is_none() && nodes.is_none()).then_some(usual_time));
        let mut request = Request::new(game.inner.clone());
        request.limits.depth = within("depth", depth, 1..=max_depth)?;
        request.limits.nodes = within("nodes", nodes, 1..=u64::MAX)?;
        request.limits.move_time = within("time", time, 0.0..=YEAR)?.map(Duration::from_secs_f64);
        request.lines = within("lines", lines, 1..=128)?.unwrap_or(1);
        request.banned = banned.iter().map(|text| game.read(text)).collect::<Answer<_>>()?;
        Ok(Self { request, notation: named(notation.as_deref())?.unwrap_or(Notation::Wxf), object })
    }

    fn work<T>(&self, work: impl FnOnce(&Request, &Signals) -> T) -> Answer<T> {
        watched(callback(&self.object, "shouldStop"), |signals| work(&self.request, signals))
    }

    fn analysis(&self, report: &Report) -> Answer {
        plain(&json::analysis(self.request.game.position(), report, self.notation))
    }
}

/// A player and analyst. It thinks on the thread that calls it, so in a page give it a worker.
#[wasm_bindgen]
pub struct Engine(engine::Engine);

#[wasm_bindgen]
impl Engine {
    /// By default at full strength, with a hash table of 16 MB.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "EngineOptions")] options: JsValue,
    ) -> Answer<Engine> {
        let EngineOptions { level, hash_mb, seed } = values::options(&options)?;
        let mut settings = Settings::default();
        let level = within("level", level, Level::MIN.number()..=Level::MAX.number())?;
        settings.level = level.and_then(Level::new).unwrap_or(Level::MAX);
        settings.hash_mb = within("hashMb", hash_mb, 1..=MAX_HASH_MB)?.unwrap_or(settings.hash_mb);
        settings.seed = seed;
        engine::Engine::new(settings).map(Self).map_err(error)
    }

    /// The best lines at full strength, for two seconds unless a limit is given.
    #[wasm_bindgen(unchecked_return_type = "Analysis")]
    pub fn analyze(
        &mut self,
        game: &Game,
        #[wasm_bindgen(unchecked_optional_param_type = "AnalysisOptions")] options: JsValue,
    ) -> Answer {
        let question = Question::new(game, options, 2.0, MAX_DEPTH)?;
        let on_report = callback(&question.object, "onReport");
        let tell = |report: &Report| {
            if let Some(on_report) = &on_report {
                heed(question.analysis(report).and_then(|it| on_report.call1(&JsValue::NULL, &it)));
            }
        };
        question
            .analysis(&question.work(|request, signals| self.0.analyze(request, signals, tell))?)
    }

    /// A move at its level, within a second unless a limit is given. Undefined if there is none.
    #[wasm_bindgen(js_name = chooseMove)]
    pub fn choose_move(
        &mut self,
        game: &Game,
        #[wasm_bindgen(unchecked_optional_param_type = "MoveOptions")] options: JsValue,
    ) -> Answer<Option<String>> {
        let question = Question::new(game, options, 1.0, MAX_DEPTH)?;
        let report = question.work(|request, signals| self.0.play(request, signals, |_| {}))?;
        Ok(report.best_move().map(|mv| mv.to_string()))
    }

    /// What each move cost, or null if it was stopped. The limits are for a move: by default half a second.
    #[wasm_bindgen(unchecked_return_type = "Review | null")]
    pub fn review(
        &mut self,
        game: &Game,
        #[wasm_bindgen(unchecked_optional_param_type = "SearchOptions")] options: JsValue,
    ) -> Answer {
        let (question, game) = (Question::new(game, options, 0.5, MAX_DEPTH)?, &game.inner);
        let findings =
            question.work(|it, signals| examine(game, &mut self.0, it.limits, signals, |_| {}))?;
        findings.map_or(Ok(JsValue::NULL), |findings| {
            let review = Review::new(game, findings);
            plain(&json::review(
                &Record::from_game(game).map_err(error)?,
                &review,
                question.notation,
            ))
        })
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// Proves the shortest mate for the side to move, within ten seconds unless a limit is given.
#[wasm_bindgen(unchecked_return_type = "Solution")]
pub fn solve(
    game: &Game,
    #[wasm_bindgen(unchecked_optional_param_type = "SearchOptions")] options: JsValue,
) -> Answer {
    let question = Question::new(game, options, 10.0, MAX_MATE_PLIES)?;
    let mut prover = Prover::new(64).map_err(error)?;
    let solution =
        question.work(|it, signals| prover.solve(it, signals, |_| ControlFlow::Continue(())))?;
    plain(&json::solution(game.inner.position(), &solution, question.notation))
}
