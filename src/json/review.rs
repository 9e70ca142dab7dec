//! A review as `chuhe review` prints it.

use serde::Serialize;

use super::game::Tags;
use crate::board::{Color, Move, Position};
use crate::notation::Notation;
use crate::record::{GameResult, Record};
use crate::review::{Mark, Review, Summary, Verdict};
use crate::search::Score;

#[derive(Serialize)]
struct JsonReview<'a> {
    tags: Tags<'a>,
    start_fen: &'a Position,
    result: GameResult,
    moves: Vec<JsonMove>,
    summary: Summaries,
}

#[derive(Serialize)]
struct JsonMove {
    ply: usize,
    side: Color,
    #[serde(rename = "move")]
    mv: Move,
    text: String,
    score: Score,
    loss: f64,
    mark: Option<Mark>,
    best: BestLine,
}

#[derive(Serialize)]
struct BestLine {
    score: Score,
    pv: Vec<Move>,
    text: String,
}

/// How both sides played.
#[derive(Serialize)]
pub struct Summaries {
    red: Summary,
    black: Summary,
}

impl Summaries {
    pub fn of(review: &Review) -> Self {
        Self { red: review.summary(Color::Red), black: review.summary(Color::Black) }
    }
}

/// The review of a game's main line, as `chuhe review --json` prints it but for the key `file`.
pub fn review(record: &Record, review: &Review, notation: Notation) -> impl Serialize {
    let moves = review.verdicts.iter().zip(1..);
    JsonReview {
        tags: Tags(record),
        start_fen: record.start(),
        result: record.result(),
        moves: moves.map(|(verdict, ply)| JsonMove::of(verdict, ply, notation)).collect(),
        summary: Summaries::of(review),
    }
}

impl JsonMove {
    fn of(verdict: &Verdict, ply: usize, notation: Notation) -> Self {
        Self {
            ply,
            side: verdict.side(),
            mv: verdict.mv,
            text: notation.write_move(&verdict.position, verdict.mv),
            score: verdict.after.for_last_mover(),
            loss: verdict.loss,
            mark: verdict.mark,
            best: BestLine {
                score: verdict.before.score,
                pv: verdict.best_line.clone(),
                text: notation.write_line(&verdict.position, &verdict.best_line),
            },
        }
    }
}
