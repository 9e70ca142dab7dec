//! The way back from the shape that [`game`](super::game()) writes.

use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::outline::{Node, Notes, Outline};
use crate::board::Move;
use crate::record::{GameResult, NodeId, Record};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Game {
    tags: Tags,
    start_fen: Option<String>,
    moves: Option<Vec<Move>>,
    result: GameResult,
    comment: String,
    tree: Vec<Node>,
}

/// An object's entries in their order, which a map would lose.
#[derive(Default)]
struct Tags(Vec<(String, String)>);

impl<'de> Visitor<'de> for Tags {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of tags")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(tag) = map.next_entry()? {
            self.0.push(tag);
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

/// Reads what [`game`](super::game()) writes. One of `moves` and `tree` is enough, and no other key is needed.
///
/// ```
/// let record = chuhe::json::read_game(r#"{"tags": {"Red": "Lin"}, "moves": ["h2e2"]}"#)?;
/// assert_eq!((record.tag("Red"), record.moves().len()), (Some("Lin"), 1));
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// # Errors
/// If it has another shape, is no legal game, or `moves` is not the main line of `tree`.
pub fn read_game(json: &str) -> serde_json::Result<Record> {
    let Game { tags, start_fen, moves, result, comment, tree } = serde_json::from_str(json)?;
    let plain = |mv: Option<Move>, parent| Node { mv, parent, notes: Notes::default() };
    let mut nodes = vec![plain(None, None)];
    if tree.is_empty() {
        let moves = moves.as_ref().ok_or_else(|| Error::missing_field("moves"))?;
        nodes.extend(moves.iter().zip(0..).map(|(&mv, parent)| plain(Some(mv), Some(parent))));
    }
    // An outline counts the start among its nodes.
    let place = |parent: Option<usize>| parent.map_or(Some(0), |index| index.checked_add(1));
    nodes.extend(tree.into_iter().map(|node| Node { parent: place(node.parent), ..node }));

    let outline = Outline { fen: start_fen, tags: tags.0, result: result.to_string(), nodes };
    let mut record = outline.to_record().map_err(Error::custom)?;
    if moves.is_some_and(|moves| moves != record.moves()) {
        return Err(Error::custom("`moves` is not the main line of `tree`"));
    }
    record.add_comment(NodeId::START, &comment);
    Ok(record)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::Notation;
    use crate::record::Reader;

    #[test]
    fn a_game_comes_back_whole() {
        let annotated =
            "[Red \"Lin\"]\n[Event \"Cup\"]\n{Start} 1. h2e2! {Usual} ({Or} 1. c3c4 g6g5) h9g7 1-0";
        for text in [annotated, "[FEN \"3k5/9/9/9/9/9/9/9/R8/4K4 b\"]\n1... d9d8 *"] {
            let record = Reader::new(text.as_bytes()).next().unwrap().unwrap();
            let json = serde_json::to_string(&crate::json::game(&record)).unwrap();
            let read = read_game(&json).unwrap();
            assert_eq!(read.to_pgn(Notation::Iccs), record.to_pgn(Notation::Iccs));
        }
    }

    #[test]
    fn what_is_no_game_is_refused() {
        for (json, cause) in [
            ("{}", "missing field `moves`"),
            (r#"{"moves": ["h2h8"]}"#, "illegal"),
            (r#"{"moves": [], "result": "won"}"#, "not a result"),
            (r#"{"moves": [], "tree": [{"move": "h2e2"}]}"#, "not the main line"),
            (r#"{"tree": [{"move": "h2e2", "parent": 0}]}"#, "lacks its move or its parent"),
        ] {
            let error = read_game(json).unwrap_err().to_string();
            assert!(error.contains(cause), "{json}: {error}");
        }
    }
}
