//! A game as `chuhe convert` writes it.

use serde::{Serialize, Serializer};

use super::outline::{Node, Notes, Outline};
use crate::board::{Move, Position};
use crate::record::{GameResult, NodeId, Record};

/// A game's tags as an object, in the order of its file.
pub(super) struct Tags<'a>(pub &'a Record);

impl Serialize for Tags<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.tags())
    }
}

#[derive(Serialize)]
struct Game<'a> {
    tags: Tags<'a>,
    start_fen: &'a Position,
    moves: Vec<Move>,
    final_fen: Position,
    result: GameResult,
    #[serde(skip_serializing_if = "str::is_empty")]
    comment: &'a str,
    /// The nodes without the start. Left out if they would say no more than `moves`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tree: Vec<Node>,
}

/// A game with its tags, comments and variations, as `chuhe convert --json` prints it.
pub fn game(record: &Record) -> impl Serialize {
    let without_start =
        |node: Node| Node { parent: node.parent.and_then(|place| place.checked_sub(1)), ..node };
    let mut tree: Vec<_> =
        Outline::of(record).nodes.into_iter().skip(1).map(without_start).collect();
    let moves = record.moves();
    if tree.len() == moves.len() && tree.iter().all(|node| node.notes == Notes::default()) {
        tree.clear();
    }
    Game {
        tags: Tags(record),
        start_fen: record.start(),
        moves,
        final_fen: record.final_position(),
        result: record.result(),
        comment: record.comment(NodeId::START),
        tree,
    }
}
