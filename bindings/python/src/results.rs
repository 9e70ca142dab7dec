//! The library's answers as the data classes of `chuhe._results`, field by field in their order.

use chuhe::board::{Color, Move, Position};
use chuhe::prover::{self, Solution};
use chuhe::review::Verdict;
use chuhe::rules::Outcome;
use chuhe::search::{Bound as ScoreBound, Line, Report, Score};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

pub fn new<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Object<'py> {
    py.import("chuhe._results")?.call_method1(class, fields)
}

/// Dictionaries and lists, in the shape of the JSON.
pub fn plain<'py>(py: Python<'py>, value: &impl serde::Serialize) -> Object<'py> {
    let json = serde_json::to_string(value).map_err(crate::arguments::value_error)?;
    py.import("json")?.call_method1("loads", (json,))
}

pub fn side(color: Color) -> &'static str {
    ["red", "black"][color.index()]
}

fn coordinates(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub fn outcome(py: Python<'_>, outcome: Outcome) -> Object<'_> {
    let Outcome { winner, reason } = outcome;
    let fields = (outcome.result(), winner.map(side), reason.to_string(), outcome.to_string());
    new(py, "Outcome", fields)
}

fn score(py: Python<'_>, score: Score) -> Object<'_> {
    let cp = if let Score::Cp(worth) = score { Some(worth) } else { None };
    new(py, "Score", (cp, score.mate()))
}

pub fn analysis<'py>(py: Python<'py>, report: &Report, position: &Position) -> Object<'py> {
    let line = |line: &Line| {
        let bound = match line.bound {
            ScoreBound::Exact => "exact",
            ScoreBound::Lower => "lower",
            ScoreBound::Upper => "upper",
        };
        let chances = line.score.chances(position);
        let wdl = (chances.win, chances.draw, chances.loss);
        new(py, "Line", (coordinates(&line.pv), score(py, line.score)?, bound, wdl))
    };
    let lines: Vec<_> = report.lines.iter().map(line).collect::<PyResult<_>>()?;
    new(py, "Analysis", (lines, report.depth, report.nodes, report.elapsed.as_secs_f64()))
}

pub fn solution<'py>(py: Python<'py>, solution: &Solution) -> Object<'py> {
    let (status, no_mate_within) = match solution.verdict {
        prover::Verdict::Mate(_) => ("mate", Some(solution.no_mate_within)),
        prover::Verdict::NoMate => ("no-mate", None),
        _ => ("unknown", Some(solution.no_mate_within)),
    };
    let (mate, pv) = (solution.mate(), coordinates(solution.line()));
    new(py, "Solution", (status, mate, pv, solution.is_shortest(), no_mate_within, solution.nodes))
}

pub fn verdict<'py>(py: Python<'py>, verdict: &Verdict) -> Object<'py> {
    let fields = (
        verdict.position.to_string(),
        side(verdict.side()),
        verdict.mv.to_string(),
        score(py, verdict.after.for_last_mover())?,
        verdict.loss,
        verdict.mark.map(|mark| mark.name().to_lowercase()),
        verdict.flaw.map(|flaw| flaw.to_string()),
        coordinates(&verdict.best_line),
        score(py, verdict.before.score)?,
    );
    new(py, "Verdict", fields)
}
