//! The requests that need only the rules and the game files.

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::order::{self, Played};
use super::view::{GameView, ReviewView, Step, json_text};
use crate::json::Outline;
use crate::notation::Notation;
use crate::record::{Fault, Reader, Record};
use crate::review::{Finding, Review, title, without_review};

/// A list any longer is of no use in a menu.
const MAX_LISTED_GAMES: usize = 100_000;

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

#[derive(Deserialize)]
struct PgnOrder {
    game: Outline,
    /// Those of a review, to be written into the game.
    #[serde(default)]
    findings: Vec<Finding>,
}

/// The game as PGN in coordinates, which every other program reads.
///
/// # Errors
/// If it is no legal game.
pub fn pgn(order: &[u8]) -> Result<String, Refusal> {
    let order: PgnOrder = order::read(order)?;
    let (record, notation) = (order.game.to_record()?, Notation::Iccs);
    if order.findings.is_empty() {
        return Ok(record.to_pgn(notation));
    }
    Ok(Review::new(&record.to_game(), order.findings).to_pgn(&record, notation))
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

/// One game of a file, and a list of them all.
#[derive(Serialize)]
struct Opened {
    /// From 1.
    number: usize,
    /// Without the remarks of a saved review, which the page shows in its own way.
    game: GameView,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<ReviewView>,
    games: Vec<Listed>,
}

impl Opened {
    fn new(number: usize, record: &Record) -> Result<Self, Refusal> {
        let review = Review::saved_in(record).map(|it| ReviewView::of(&record.to_game(), &it));
        let bare = review.is_some().then(|| without_review(record));
        let game = GameView::live(bare.as_ref().unwrap_or(record))?;
        Ok(Self { number, game, review, games: Vec::new() })
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Listed {
    Good { title: String },
    Bad(Refusal),
}

/// Game `number` of a file, or else its first good game and the list.
///
/// # Errors
/// If there is no such game that can be read.
pub fn open(file: &[u8], number: Option<usize>) -> Result<String, Refusal> {
    let mut games = Reader::new(file).zip(1..);
    if let Some(number) = number {
        let (game, _) = games
            .find(|&(_, place)| place == number)
            .ok_or_else(|| Refusal::new(format_args!("there is no game {number}")))?;
        return Ok(json_text(&Opened::new(number, &game?)?));
    }
    let (mut first_good, mut list) = (None, Vec::new());
    for (game, number) in games {
        if number > MAX_LISTED_GAMES {
            let cause = format!("only the first {MAX_LISTED_GAMES} games of a file are listed");
            list.push(Listed::Bad(Refusal::new(cause).coded("notListed").with(MAX_LISTED_GAMES)));
            break;
        }
        let listed = game.map_err(Refusal::from).and_then(|record| {
            if first_good.is_none() {
                first_good = Some(Opened::new(number, &record)?);
            }
            Ok(Listed::Good { title: title(&record) })
        });
        list.push(listed.unwrap_or_else(Listed::Bad));
    }
    match first_good {
        Some(opened) => Ok(json_text(&Opened { games: list, ..opened })),
        None => Err(match list.into_iter().next() {
            Some(Listed::Bad(refusal)) => refusal,
            _ => Fault::NoGame.into(),
        }),
    }
}
