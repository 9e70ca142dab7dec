//! The requests that need only the rules.

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::order::{self, Played};
use super::view::{GameView, LoopMove, ReviewView, Step, json_text};
use crate::json::Outline;
use crate::notation::Notation;
use crate::record::Record;
use crate::review::{Review, title, without_review};

#[derive(Deserialize)]
struct MoveOrder {
    #[serde(flatten)]
    played: Played,
    /// A move in any notation.
    text: String,
    /// Settles a move that two notations could claim.
    notation: String,
}

/// The step that a move makes.
///
/// # Errors
/// With the rule that it breaks, or if the order is malformed.
pub fn play(order: &[u8]) -> Result<String, Refusal> {
    let order: MoveOrder = order::read(order)?;
    let mut game = order.played.game()?;
    let notation: Notation = order.notation.parse().map_err(Refusal::new)?;
    let mv = notation.read_move(game.position(), &order.text)?;
    // Only `play` knows when a game is too long.
    game.play(mv).map_err(Refusal::new)?;
    game.take_back();
    Ok(json_text(&Step::make(&mut game, mv)))
}

/// An outline of a game, with all that follows from the rules.
///
/// # Errors
/// If it is no legal game.
pub fn unfold(outline: &[u8]) -> Result<String, Refusal> {
    Ok(json_text(&GameView::live(&order::read::<Outline>(outline)?.to_record()?)?))
}

/// The moves of the repetition that a line ends in, each with its class.
pub fn explain(line: &[u8]) -> Result<String, Refusal> {
    let moves = order::read::<Played>(line)?.game()?.explain();
    Ok(json_text(&moves.into_iter().map(LoopMove::of).collect::<Vec<_>>()))
}

#[derive(Serialize)]
struct SavedReview {
    title: String,
    game: GameView,
    review: ReviewView,
}

/// A game and its review, for a page that has no service to ask.
pub fn saved_review(record: &Record, review: &Review) -> String {
    let review = ReviewView::of(&record.to_game(), review);
    let game = GameView::read_only(&without_review(record));
    json_text(&SavedReview { title: title(record), game, review })
}
