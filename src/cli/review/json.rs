//! A review as JSON.

use serde::Serialize;

use crate::board::Move;
use crate::cli::shared::games::tags_in_order;
use crate::notation::Notation;
use crate::record::Record;
use crate::review::{JsonScore, Mark, Review, Summaries, Verdict};
use crate::search::Score;

#[derive(Serialize)]
pub struct JsonReview<'a> {
    file: &'a str,
    #[serde(serialize_with = "tags_in_order")]
    tags: &'a Record,
    start_fen: String,
    result: String,
    moves: Vec<JsonMove>,
    summary: Summaries,
}

#[derive(Serialize)]
struct JsonMove {
    ply: usize,
    side: String,
    #[serde(rename = "move")]
    mv: String,
    text: String,
    #[serde(with = "JsonScore")]
    score: Score,
    loss: f64,
    mark: Option<Mark>,
    best: BestLine,
}

#[derive(Serialize)]
struct BestLine {
    #[serde(with = "JsonScore")]
    score: Score,
    pv: Vec<String>,
    text: String,
}

impl<'a> JsonReview<'a> {
    pub fn of(file: &'a str, record: &'a Record, review: &Review, notation: Notation) -> Self {
        let moves = review.verdicts.iter().zip(1..);
        Self {
            file,
            tags: record,
            start_fen: record.start().to_string(),
            result: record.result().to_string(),
            moves: moves.map(|(verdict, ply)| JsonMove::of(verdict, ply, notation)).collect(),
            summary: review.summaries(),
        }
    }
}

impl JsonMove {
    fn of(verdict: &Verdict, ply: usize, notation: Notation) -> Self {
        Self {
            ply,
            side: verdict.side().to_string().to_lowercase(),
            mv: verdict.mv.to_string(),
            text: notation.write_move(&verdict.position, verdict.mv),
            score: verdict.after.for_last_mover(),
            loss: verdict.loss,
            mark: verdict.mark,
            best: BestLine {
                score: verdict.before.score,
                pv: verdict.best_line.iter().map(Move::to_string).collect(),
                text: notation.write_line(&verdict.position, &verdict.best_line),
            },
        }
    }
}
