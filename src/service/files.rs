//! The requests that read or write a game file.

use serde::{Deserialize, Serialize};

use super::view::{GameView, ReviewView, json_text};
use super::{Refusal, order};
use crate::json::Outline;
use crate::notation::Notation;
use crate::record::{Fault, ReadError, Reader, Record};
use crate::review::{Finding, Review, title, without_review};

/// A list any longer is of no use in a menu.
const MAX_LISTED_GAMES: usize = 100_000;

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
    /// What the file left in doubt, in English.
    warnings: Vec<String>,
}

impl Opened {
    fn new(number: usize, record: &Record) -> Result<Self, Refusal> {
        let review = Review::saved_in(record).map(|it| ReviewView::of(&record.to_game(), &it));
        let bare = review.is_some().then(|| without_review(record));
        let game = GameView::live(bare.as_ref().unwrap_or(record))?;
        Ok(Self { number, game, review, games: Vec::new(), warnings: record.warnings().to_vec() })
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
    if let Some(number) = number {
        return Ok(json_text(&Opened::new(number, &nth_game(file, number)??)?));
    }
    let (mut first_good, mut list) = (None, Vec::new());
    for (game, number) in Reader::new(file).zip(1..) {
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

/// Game `number` of a file, without what cannot be played.
///
/// # Errors
/// If nothing is left of it.
pub fn salvage(file: &[u8], number: usize) -> Result<String, Refusal> {
    let (record, is_whole) = match nth_game(file, number)? {
        Ok(record) => (record, true),
        Err(mut error) => (*error.legal_part.take().ok_or(error)?, false),
    };
    let mut opened = Opened::new(number, &record)?;
    opened.warnings.extend((!is_whole).then(|| "only the legal part of the game is read".into()));
    Ok(json_text(&opened))
}

fn nth_game(file: &[u8], number: usize) -> Result<Result<Record, ReadError>, Refusal> {
    let game = number.checked_sub(1).and_then(|index| Reader::new(file).nth(index));
    game.ok_or_else(|| Refusal::new(format_args!("there is no game {number}")))
}

#[derive(Deserialize)]
struct SaveOrder {
    game: Outline,
    /// Those of a review, to be written into the game.
    #[serde(default)]
    findings: Vec<Finding>,
    /// For [`export`] alone.
    format: Option<Format>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Xqf,
    DhtmlXq,
}

impl SaveOrder {
    fn record(self) -> Result<Record, Refusal> {
        let record = self.game.to_record()?;
        if self.findings.is_empty() {
            return Ok(record);
        }
        Ok(Review::new(&record.to_game(), self.findings).annotate(&record, Notation::Iccs))
    }
}

/// The game as PGN in coordinates, which every other program reads.
///
/// # Errors
/// If it is no legal game.
pub fn pgn(order: &[u8]) -> Result<String, Refusal> {
    Ok(order::read::<SaveOrder>(order)?.record()?.to_pgn(Notation::Iccs))
}

#[derive(Serialize)]
struct Exported {
    bytes: Vec<u8>,
    losses: Vec<String>,
}

/// The game in another program's format, and what that cannot hold.
///
/// # Errors
/// If it is no legal game, or the format is unknown.
pub fn export(order: &[u8]) -> Result<String, Refusal> {
    let order: SaveOrder = order::read(order)?;
    let file = match order.format.ok_or_else(|| Refusal::new("missing field `format`"))? {
        Format::Xqf => order.record()?.to_xqf(),
        Format::DhtmlXq => order.record()?.to_dhtmlxq(),
    };
    Ok(json_text(&Exported { bytes: file.bytes, losses: file.losses }))
}
