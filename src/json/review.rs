//! A review as `chuhe review` prints it.

use serde::Serialize;

use super::game::Tags;
use crate::board::{Color, Move, Position};
use crate::notation::Notation;
use crate::record::{GameResult, Record};
use crate::review::{Flaw, Mark, Review, Summary, Verdict};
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
    reason: Option<Reason>,
    best: BestLine,
    reply: Vec<Move>,
}

#[derive(Serialize)]
struct BestLine {
    score: Score,
    pv: Vec<Move>,
    text: String,
}

/// A flaw as data, for those who have their own words for it, and in English.
#[derive(Serialize)]
pub struct Reason {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    piece: Option<String>,
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    in_return: Option<String>,
    text: String,
}

impl Reason {
    pub fn of(flaw: Flaw) -> Self {
        let (kind, moves, pieces) = match flaw {
            Flaw::AllowsMate(moves) => ("allows_mate", Some(moves), [None; 2]),
            Flaw::MissesMate(moves) => ("misses_mate", Some(moves), [None; 2]),
            Flaw::LosesByRule => ("loses_by_rule", None, [None; 2]),
            Flaw::MissesRuleWin => ("misses_rule_win", None, [None; 2]),
            Flaw::LosesPiece { piece, in_return } => {
                ("loses_piece", None, [Some(piece), in_return])
            }
            Flaw::MissesPiece(piece) => ("misses_piece", None, [Some(piece), None]),
        };
        let [piece, in_return] = pieces.map(|piece| piece.map(|piece| piece.to_string()));
        Self { kind, moves, piece, in_return, text: flaw.to_string() }
    }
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
            reason: verdict.flaw.map(Reason::of),
            reply: verdict.reply.clone(),
            best: BestLine {
                score: verdict.before.score,
                pv: verdict.best_line.clone(),
                text: notation.write_line(&verdict.position, &verdict.best_line),
            },
        }
    }
}
