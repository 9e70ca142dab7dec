//! What the search and the prover have found, as `chuhe analyze` and `chuhe solve` print it.

use serde::Serialize;

use crate::board::{Move, Position};
use crate::eval::Chances;
use crate::notation::Notation;
use crate::prover::{Solution, Verdict};
use crate::search::{Bound, Line, Report, Score};

#[derive(Serialize)]
struct Analysis<'a> {
    fen: &'a Position,
    bestmove: Option<Move>,
    depth: u32,
    nodes: u64,
    tbhits: u64,
    time_ms: u128,
    lines: Vec<JsonLine<'a>>,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    score: Score,
    bound: &'static str,
    wdl: [u32; 3],
    pv: &'a [Move],
    text: String,
}

impl<'a> JsonLine<'a> {
    fn of(position: &Position, line: &'a Line, notation: Notation) -> Self {
        let Chances { win, draw, loss } = line.score.chances(position);
        Self {
            score: line.score,
            bound: match line.bound {
                Bound::Exact => "exact",
                Bound::Lower => "lower",
                Bound::Upper => "upper",
            },
            wdl: [win, draw, loss],
            pv: &line.pv,
            text: notation.write_line(position, &line.pv),
        }
    }
}

/// A search of `position`, as `chuhe analyze --json` prints it.
pub fn analysis<'a>(
    position: &'a Position,
    report: &'a Report,
    notation: Notation,
) -> impl Serialize + use<'a> {
    Analysis {
        fen: position,
        bestmove: report.best_move(),
        depth: report.depth,
        nodes: report.nodes,
        tbhits: report.tbhits,
        time_ms: report.elapsed.as_millis(),
        lines: report.lines.iter().map(|line| JsonLine::of(position, line, notation)).collect(),
    }
}

#[derive(Serialize)]
struct JsonSolution<'a> {
    fen: &'a Position,
    status: &'static str,
    mate: Option<u32>,
    pv: &'a [Move],
    text: String,
    shortest: bool,
    no_mate_within: Option<u32>,
    nodes: u64,
    time_ms: u128,
}

/// What has been proved of `position`, as `chuhe solve --json` prints it.
pub fn solution<'a>(
    position: &'a Position,
    solution: &'a Solution,
    notation: Notation,
) -> impl Serialize + use<'a> {
    let (status, no_mate_within) = match solution.verdict {
        Verdict::Mate(_) => ("mate", Some(solution.no_mate_within)),
        Verdict::NoMate => ("no-mate", None),
        Verdict::Unknown => ("unknown", Some(solution.no_mate_within)),
    };
    JsonSolution {
        fen: position,
        status,
        mate: solution.mate(),
        pv: solution.line(),
        text: notation.write_line(position, solution.line()),
        shortest: solution.is_shortest(),
        no_mate_within,
        nodes: solution.nodes,
        time_ms: solution.elapsed.as_millis(),
    }
}
