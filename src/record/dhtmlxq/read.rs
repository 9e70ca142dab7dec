//! Makes a game of its fields.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use super::fields::{self, Field, numbers};
use super::names::tag_name;
use crate::board::{Move, Piece, Square, excerpt};
use crate::record::listing::Listing;
use crate::record::setup::{self, PIECE_COUNT};
use crate::record::source::Source;
use crate::record::{Fault, Limit, MAX_TAGS, MAX_TREE_MOVES, ReadError, Record};

/// The next game of the text.
pub(in crate::record) fn next(source: &mut Source<impl Read>) -> Option<Result<Record, ReadError>> {
    let (line, fields) = fields::next_game(source)?;
    let game = fields.and_then(|fields| list(&fields)).map_err(ReadError::from);
    Some(game.and_then(Listing::play).map_err(|error| ReadError { line: Some(line), ..error }))
}

fn list(fields: &[Field]) -> Result<Listing, Fault> {
    let value = |name: &str| fields.iter().find(|field| field.0 == name).map(|it| it.1.as_str());
    let mut listing = Listing::default();
    if let Some(squares) = value("binit") {
        listing.placement = placement(squares)?;
    } else if let Some(fen) = value("fen") {
        listing.set_start(&fen.parse()?);
    }
    let mut tree = Tree::new(value("movelist").unwrap_or_default(), fields)?;
    for (name, value) in fields {
        if let Some(place) = name.strip_prefix("comment") {
            tree.add_comment(
                numbers(place).or_else(|| numbers(place).map(|[ply]| [0, ply])),
                value,
            );
        } else if name == "result" {
            listing.header.read_result(value);
        } else if let Some(tag) = tag_name(name) {
            if listing.header.tags().count() == MAX_TAGS {
                return Err(Limit::Tags.into());
            }
            listing.set_field(&tag, value);
        }
    }
    let mut waiting = vec![0];
    while let Some(index) = waiting.pop() {
        let node = std::mem::take(&mut tree.nodes[index]);
        waiting.extend(node.children.iter().rev());
        listing.push(node.ply, node.mv, node.comment)?;
    }
    Ok(listing)
}

#[derive(Default)]
struct Node {
    ply: usize,
    mv: Option<Move>,
    comment: String,
    children: Vec<usize>,
}

/// The moves as the fields join them, not yet checked.
struct Tree {
    nodes: Vec<Node>,
    /// For each branch, the node that it leaves from and then one for each of its moves.
    branches: HashMap<usize, Vec<usize>>,
}

impl Tree {
    /// Joins the main line and the fields `move_P_N_K`, where branch K replaces ply N of branch P.
    fn new(main_line: &str, fields: &[Field]) -> Result<Self, Fault> {
        let mut waiting: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (name, value) in fields {
            if let Some(place) = name.strip_prefix("move_") {
                let [parent, ply, id] = numbers(place).ok_or_else(|| bad(name, "is misnamed"))?;
                waiting.entry(parent).or_default().push((id, ply, name, value));
            }
        }
        let mut tree = Self { nodes: vec![Node::default()], branches: HashMap::new() };
        tree.add_branch(0, 0, &moves("movelist", main_line)?)?;
        let mut ready = vec![0];
        while let Some(parent) = ready.pop() {
            for (id, ply, name, value) in waiting.remove(&parent).unwrap_or_default() {
                let from = ply.checked_sub(1).and_then(|before| tree.node_after(parent, before));
                let from = from.ok_or_else(|| bad(name, "replaces a move that is not there"))?;
                tree.add_branch(id, from, &moves(name, value)?)?;
                ready.push(id);
            }
        }
        match waiting.values().flatten().next() {
            Some((_, _, name, _)) => Err(bad(name, "leaves a branch that is not there")),
            None => Ok(tree),
        }
    }

    fn add_branch(&mut self, id: usize, mut node: usize, moves: &[Move]) -> Result<(), Limit> {
        if self.nodes.len() + moves.len() > MAX_TREE_MOVES + 1 {
            return Err(Limit::Moves);
        }
        let mut branch = vec![node];
        for &mv in moves {
            let (child, ply) = (self.nodes.len(), self.nodes[node].ply + 1);
            self.nodes[node].children.push(child);
            self.nodes.push(Node { ply, mv: Some(mv), ..Node::default() });
            node = child;
            branch.push(node);
        }
        self.branches.insert(id, branch);
        Ok(())
    }

    fn node_after(&self, branch: usize, ply: usize) -> Option<usize> {
        let nodes = self.branches.get(&branch)?;
        nodes.get(ply.checked_sub(self.nodes[nodes[0]].ply)?).copied()
    }

    /// Editors leave the comments of deleted moves behind. Those join the opening comment.
    fn add_comment(&mut self, place: Option<[usize; 2]>, text: &str) {
        let node = place.and_then(|[branch, ply]| self.node_after(branch, ply)).unwrap_or(0);
        self.nodes[node].comment.extend([text, "\n"]);
    }
}

/// Pairs of digits: the file, then the row from Black's side. `99` is off the board.
fn squares(value: &str) -> Option<Vec<Option<Square>>> {
    let digits = value.chars().filter(|c| !c.is_whitespace()).map(|c| Some(c.to_digit(10)? as u8));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    let square = |pair: &[u8]| setup::point(pair[0].into(), pair[1].into());
    digits.len().is_multiple_of(2).then(|| digits.chunks(2).map(square).collect())
}

fn placement(value: &str) -> Result<Vec<(Square, Piece)>, Fault> {
    let squares = squares(value).filter(|squares| squares.len() == PIECE_COUNT);
    Ok(setup::placement(squares.ok_or_else(|| bad("binit", "is not 64 digits"))?.into_iter()))
}

fn moves(name: &str, value: &str) -> Result<Vec<Move>, Fault> {
    let squares = squares(value).filter(|squares| squares.len().is_multiple_of(2));
    let squares = squares.ok_or_else(|| bad(name, "is not four digits for each move"))?;
    let moves = squares.chunks(2).map(|pair| Some(Move::new(pair[0]?, pair[1]?)));
    moves.collect::<Option<_>>().ok_or_else(|| bad(name, "names a point off the board"))
}

fn bad(field: &str, complaint: &str) -> Fault {
    Fault::Malformed(format!("the DhtmlXQ field `{}` {complaint}", excerpt(field)))
}
