//! A game tree as a flat list, because JSON readers refuse deep nesting. Every shape of a game that
//! has its variations is made from this one.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::values::read_result;
use crate::board::{FenError, Move, Position};
use crate::record::{Fault, Limit, MAX_TAGS, NodeId, Record};

/// All that a [`Record`] holds, and nothing that follows from the rules.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The usual start if left out.
    pub fen: Option<String>,
    pub tags: Vec<(String, String)>,
    pub result: String,
    /// The start comes first, and each move after its parent. Of a node's children, the first goes
    /// on with its line.
    pub nodes: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    #[serde(rename = "move")]
    pub mv: Option<Move>,
    /// The place in the list of the node before.
    pub parent: Option<usize>,
    #[serde(flatten)]
    pub notes: Notes,
}

/// Why an [`Outline`] is no game.
#[derive(Debug, thiserror::Error)]
pub enum OutlineError {
    #[error(transparent)]
    Start(#[from] FenError),
    #[error("a node lacks its move or its parent")]
    Orphan,
    #[error(transparent)]
    Line(#[from] Fault),
    #[error("{}", Limit::Tags)]
    Tags,
}

impl Outline {
    /// Its nodes are depth first, so the main line leads the list.
    pub fn of(record: &Record) -> Self {
        let (mut waiting, mut nodes) = (vec![(NodeId::START, None)], Vec::new());
        while let Some((id, parent)) = waiting.pop() {
            let children = record.children(id).iter().rev();
            waiting.extend(children.map(|&child| (child, Some(nodes.len()))));
            nodes.push(Node { mv: record.move_to(id), parent, notes: Notes::of(record, id) });
        }
        Self {
            fen: Some(record.start().to_string()),
            tags: record.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            result: record.result().to_string(),
            nodes,
        }
    }

    pub fn to_record(&self) -> Result<Record, OutlineError> {
        let start = self.fen.as_deref().map_or_else(|| Ok(Position::default()), str::parse)?;
        let mut record = Record::new(start);
        if self.tags.len() > MAX_TAGS {
            return Err(OutlineError::Tags);
        }
        self.tags.iter().for_each(|(name, value)| record.set_tag(name, value));
        record.set_result(read_result(&self.result).unwrap_or_default());

        // A position is kept until its last child has come, so that no line is played twice.
        let places = || self.nodes.iter().enumerate().skip(1);
        let last_child: HashMap<_, _> =
            places().filter_map(|(place, node)| Some((node.parent?, place))).collect();
        let mut positions = HashMap::from([(0, record.start().clone())]);
        let mut ids = vec![NodeId::START];
        for (place, node) in places() {
            let (parent, mv) = node.parent.zip(node.mv).ok_or(OutlineError::Orphan)?;
            let mut position = positions.get(&parent).ok_or(OutlineError::Orphan)?.clone();
            ids.push(record.play(ids[parent], &mut position, mv)?.0);
            if last_child[&parent] == place {
                positions.remove(&parent);
            }
            if last_child.contains_key(&place) {
                positions.insert(place, position);
            }
        }
        self.nodes.iter().zip(&ids).for_each(|(node, &id)| node.notes.add_to(&mut record, id));
        Ok(record)
    }
}

/// What a game file says about a move.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    #[serde(skip_serializing_if = "String::is_empty")]
    lead_in: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    glyphs: Vec<u8>,
}

impl Notes {
    fn of(record: &Record, node: NodeId) -> Self {
        Self {
            lead_in: record.lead_in(node).into(),
            comment: record.comment(node).into(),
            glyphs: record.glyphs(node).into(),
        }
    }

    fn add_to(&self, record: &mut Record, node: NodeId) {
        record.add_lead_in(node, &self.lead_in);
        record.add_comment(node, &self.comment);
        self.glyphs.iter().for_each(|&glyph| record.add_glyph(node, glyph));
    }
}
