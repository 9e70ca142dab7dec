//! The requests that need only the rules and the game files.

use serde::{Deserialize, Serialize};

use super::refusal::Refusal;
use super::reply::{self, Reply};
use super::view::{GameView, JsonFinding, Notes, Step};
use crate::board::{Move, Position};
use crate::notation::Notation;
use crate::record::{Fault, GameResult, Limit, MAX_TAGS, NodeId, Reader, Record};
use crate::review::{Finding, Review, title};
use crate::rules::Game;

/// A list any longer is of no use in a menu.
const MAX_LISTED_GAMES: usize = 100_000;

/// A position with the moves that led to it.
#[derive(Deserialize)]
pub struct Played {
    fen: String,
    moves: Vec<String>,
}

impl Played {
    pub fn game(&self) -> Result<Game, Refusal> {
        let mut game = Game::new(self.fen.parse()?);
        for mv in &self.moves {
            game.play(coordinates(mv)?).map_err(Refusal::bad_request)?;
        }
        Ok(game)
    }
}

#[derive(Deserialize)]
pub struct MoveOrder {
    #[serde(flatten)]
    played: Played,
    /// A move in any notation.
    text: String,
    /// Settles a move that two notations could claim.
    notation: String,
}

/// Replies with the [`Step`] that a move makes, or with the rule that it breaks.
pub fn play(order: &MoveOrder) -> Result<Reply, Refusal> {
    let mut game = order.played.game()?;
    let notation: Notation = order.notation.parse().map_err(Refusal::bad_request)?;
    let mv = notation.read_move(game.position(), &order.text)?;
    // Only `play` knows when a game is too long.
    game.play(mv).map_err(Refusal::bad_request)?;
    game.take_back();
    Ok(reply::json(&Step::make(&mut game, mv)))
}

/// A [`GameView`] without all that follows from the rules.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The usual start if left out.
    fen: Option<String>,
    tags: Vec<(String, String)>,
    result: String,
    /// The start comes first, and each move after its parent.
    nodes: Vec<OutlineNode>,
}

#[derive(Deserialize)]
struct OutlineNode {
    parent: Option<usize>,
    #[serde(rename = "move")]
    mv: Option<String>,
    #[serde(flatten)]
    notes: Notes,
}

impl Outline {
    fn record(&self) -> Result<Record, Refusal> {
        let start = self.fen.as_deref().map_or_else(|| Ok(Position::default()), str::parse)?;
        let mut record = Record::new(start);
        if self.tags.len() > MAX_TAGS {
            return Err(Refusal::bad_request(Limit::Tags));
        }
        self.tags.iter().for_each(|(name, value)| record.set_tag(name, value));
        let results = [GameResult::RedWins, GameResult::BlackWins, GameResult::Draw];
        let result = results.into_iter().find(|result| result.to_string() == self.result);
        record.set_result(result.unwrap_or_default());

        let mut ids = vec![NodeId::START];
        for node in self.nodes.iter().skip(1) {
            let parent = node.parent.and_then(|parent| ids.get(parent).copied());
            let (parent, mv) = parent
                .zip(node.mv.as_deref())
                .ok_or_else(|| Refusal::bad_request("a node lacks its move or its parent"))?;
            ids.extend(record.add_line(parent, &[coordinates(mv)?]).map_err(Refusal::bad_request)?);
        }
        self.nodes.iter().zip(&ids).for_each(|(node, &id)| node.notes.add_to(&mut record, id));
        Ok(record)
    }
}

/// Replies with the [`GameView`] of an outline.
pub fn unfold(outline: &Outline) -> Result<Reply, Refusal> {
    Ok(reply::json(&GameView::of(&outline.record()?)))
}

#[derive(Deserialize)]
pub struct PgnOrder {
    game: Outline,
    /// Those of a review, to be written into the game.
    #[serde(default)]
    findings: Vec<JsonFinding>,
}

/// Replies with the game in coordinates, which every other program reads.
pub fn pgn(order: PgnOrder) -> Result<Reply, Refusal> {
    let (record, notation) = (order.game.record()?, Notation::Iccs);
    let finding = |JsonFinding { score, line }| {
        let line = line.iter().map(|mv| coordinates(mv)).collect::<Result<_, _>>()?;
        Ok(Finding { score, line })
    };
    let findings = order.findings.into_iter().map(finding).collect::<Result<Vec<_>, Refusal>>()?;
    let text = if findings.is_empty() {
        record.to_pgn(notation)
    } else {
        Review::new(&record, findings).to_pgn(&record, notation)
    };
    Ok(reply::whole("text/plain; charset=utf-8", text))
}

/// One game of a file, and a list of them all.
#[derive(Serialize)]
struct Opened {
    /// From 1.
    number: usize,
    game: GameView,
    games: Vec<Listed>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Listed {
    Title(String),
    Error(String),
}

/// Replies with game `number` of a file, or else with its first good game and the list.
pub fn open(file: &[u8], number: Option<usize>) -> Result<Reply, Refusal> {
    let mut games = Reader::new(file).zip(1..);
    if let Some(number) = number {
        let (game, _) = games
            .find(|&(_, place)| place == number)
            .ok_or_else(|| Refusal::bad_request(format_args!("there is no game {number}")))?;
        let game = GameView::of(&game.map_err(Refusal::bad_request)?);
        return Ok(reply::json(&Opened { number, game, games: Vec::new() }));
    }
    let (mut first_good, mut list) = (None, Vec::new());
    for (game, number) in games {
        if number > MAX_LISTED_GAMES {
            let cause = format!("only the first {MAX_LISTED_GAMES} games of a file are listed");
            list.push(Listed::Error(cause));
            break;
        }
        list.push(match game {
            Ok(record) => {
                first_good.get_or_insert_with(|| (number, GameView::of(&record)));
                Listed::Title(title(&record))
            }
            Err(error) => Listed::Error(error.to_string()),
        });
    }
    match (first_good, list.first()) {
        (Some((number, game)), _) => Ok(reply::json(&Opened { number, game, games: list })),
        (None, Some(Listed::Error(cause))) => Err(Refusal::bad_request(cause)),
        (None, _) => Err(Refusal::bad_request(Fault::NoGame)),
    }
}

fn coordinates(text: &str) -> Result<Move, Refusal> {
    text.parse().map_err(Refusal::bad_request)
}
