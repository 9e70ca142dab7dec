//! `DhtmlXQ`, the bracketed fields in which forums and web pages carry games.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use super::setup::{self, PIECE_COUNT};
use super::source::Source;
use super::{Fault, GameResult, Limit, MAX_TAGS, NodeId, ReadError, Record};
use crate::board::{Color, Move, Piece, Position, Square, excerpt};

/// What the name of every field follows.
pub(super) const FIELD: &str = "[DhtmlXQ_";
const BEGIN: &str = "[DhtmlXQ]";
const END: &str = "[/DhtmlXQ]";

/// The PGN names of the fields that have one other than their own with a capital.
const TAG_NAMES: [(&str, &str); 7] = [
    ("place", "Site"),
    ("redteam", "RedTeam"),
    ("blackteam", "BlackTeam"),
    ("redrating", "RedElo"),
    ("blackrating", "BlackElo"),
    ("open", "Opening"),
    ("ecco", "ECCO"),
];

/// The fields that say nothing about the game but how to show it.
const DISPLAY_FIELDS: [&str; 6] = ["ver", "init", "firstnum", "length", "refer", "generator"];

/// The next game of the text.
pub(super) fn next(source: &mut Source<impl Read>) -> Option<Result<Record, ReadError>> {
    let mut fields = Vec::new();
    let (mut start, mut line, mut begun) = (source.offset(), source.line(), false);
    let ending = loop {
        let found = source.find(0, &['[']);
        source.advance(found.unwrap_or_else(|end| end));
        let rest = source.rest();
        if source.is_far_from(start) {
            break Err(if fields.is_empty() { Limit::Gap } else { Limit::Bytes }.into());
        } else if rest.is_empty() || begun && !fields.is_empty() && rest.starts_with(BEGIN) {
            break if begun { Err(Fault::Unclosed("the DhtmlXQ block")) } else { Ok(()) };
        } else if rest.starts_with(END) && !fields.is_empty() {
            break Ok(());
        } else if rest.starts_with(FIELD) {
            if fields.is_empty() {
                (start, line) = (source.offset(), source.line());
            }
            match field(source) {
                Ok(field) => fields.push(field),
                Err(fault) => break Err(fault),
            }
        } else {
            begun |= rest.starts_with(BEGIN);
            source.advance(1);
        }
    };
    if ending.is_ok() && fields.is_empty() {
        return None;
    }
    Some(ending.and_then(|()| build(&fields)).map_err(|fault| fault.on_line(line)))
}

/// Takes a name and its value, which any next tag ends: closing tags are often misnamed.
fn field(source: &mut Source<impl Read>) -> Result<(String, String), Fault> {
    let mut end = 0;
    while !["[/DhtmlXQ", "[DhtmlXQ"]
        .iter()
        .any(|tag| end > 0 && source.rest()[end..].starts_with(tag))
    {
        end = source.find(end + 1, &['[']).map_err(|searched| {
            source.advance(searched);
            if source.rest().is_empty() {
                Fault::Unclosed("a DhtmlXQ field")
            } else {
                Limit::Bytes.into()
            }
        })?;
    }
    let (name, value) = source.rest()[FIELD.len()..end].split_once(']').unwrap_or_default();
    let field = (name.to_ascii_lowercase(), unescaped(value));
    source.advance(end);
    Ok(field)
}

/// The text without the line marks and entities of a web page.
fn unescaped(value: &str) -> String {
    let breaks = ["||", "<br>", "<br/>", "<br />", "<BR>"].map(|mark| (mark, "\n"));
    let entities =
        [("&nbsp;", " "), ("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    let value = breaks.iter().chain(&entities).fold(value.to_owned(), |value, (mark, plain)| {
        if value.contains(mark) { value.replace(mark, plain) } else { value }
    });
    value.trim().to_owned()
}

/// A run of moves, and the nodes that it made.
struct Branch {
    /// The ply of its first move, from 1.
    first_ply: usize,
    /// The node that it leaves from, then one for each move. None past an illegal move.
    nodes: Vec<Option<NodeId>>,
}

impl Branch {
    fn node_after(&self, ply: usize) -> Option<&Option<NodeId>> {
        self.nodes.get(ply.checked_sub(self.first_ply - 1)?)
    }
}

fn build(fields: &[(String, String)]) -> Result<Record, Fault> {
    let filled = || fields.iter().filter(|(_, value)| !value.is_empty());
    let value = |name: &str| filled().find(|field| field.0 == name).map(|field| field.1.as_str());
    let moves = moves("movelist", value("movelist").unwrap_or_default())?;
    let placement =
        value("binit").map_or(Ok(Position::default().placement().collect()), placement)?;
    let start = setup::start_position(&placement, moves.first().copied(), Color::Red)?;
    let mut record = Record::new(start);
    let branches = grow(&mut record, &moves, fields)?;
    for (name, value) in filled() {
        if let Some(place) = name.strip_prefix("comment") {
            let place = numbers(place).or_else(|| numbers(place).map(|[ply]| [0, ply]));
            let node = place.and_then(|[branch, ply]| *branches.get(&branch)?.node_after(ply)?);
            // Editors leave the comments of deleted moves behind.
            record.add_comment(node.unwrap_or(NodeId::START), value);
        } else if name == "result" {
            record.set_result(GameResult::from_field(value));
        } else if let Some(tag) = tag_name(name) {
            if record.tags().count() == MAX_TAGS {
                return Err(Limit::Tags.into());
            }
            record.set_tag(&tag, value);
        }
    }
    Ok(record)
}

/// Adds the main line and the fields `move_P_N_K`, where branch K replaces ply N of branch P.
fn grow(
    record: &mut Record,
    main_line: &[Move],
    fields: &[(String, String)],
) -> Result<HashMap<usize, Branch>, Fault> {
    let mut waiting: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for (name, value) in fields {
        if let Some(place) = name.strip_prefix("move_") {
            let [parent, ply, id] = numbers(place).ok_or_else(|| bad(name, "is misnamed"))?;
            waiting.entry(parent).or_default().push((id, ply, name, value));
        }
    }
    let nodes = [NodeId::START].into_iter().chain(record.add_line(NodeId::START, main_line)?);
    let mut branches =
        HashMap::from([(0, Branch { first_ply: 1, nodes: nodes.map(Some).collect() })]);
    let mut ready = vec![0];
    while let Some(parent) = ready.pop() {
        for (id, ply, name, value) in waiting.remove(&parent).unwrap_or_default() {
            let from = ply.checked_sub(1).and_then(|before| branches[&parent].node_after(before));
            let from = *from.ok_or_else(|| bad(name, "replaces a move that is not there"))?;
            let nodes = add_variation(record, from, &moves(name, value)?)?;
            branches.insert(id, Branch { first_ply: ply, nodes });
            ready.push(id);
        }
    }
    match waiting.values().flatten().next() {
        Some((_, _, name, _)) => Err(bad(name, "leaves a branch that is not there")),
        None => Ok(branches),
    }
}

/// The nodes of a variation, as [`Branch`] keeps them.
fn add_variation(
    record: &mut Record,
    from: Option<NodeId>,
    moves: &[Move],
) -> Result<Vec<Option<NodeId>>, Fault> {
    let mut nodes = vec![from];
    if let Some(mut node) = from {
        let mut position = record.position(node);
        for &mv in moves {
            match record.play(node, &mut position, mv) {
                Ok(next) => node = next,
                Err(Fault::Move(error)) => {
                    record.note_cut(node, &error);
                    break;
                }
                Err(fault) => return Err(fault),
            }
            nodes.push(Some(node));
        }
    }
    nodes.resize(moves.len() + 1, None);
    Ok(nodes)
}

fn tag_name(field: &str) -> Option<String> {
    if field.starts_with("move") || field == "binit" || DISPLAY_FIELDS.contains(&field) {
        return None;
    }
    let known = TAG_NAMES.iter().find(|(name, _)| *name == field);
    let mut name = known.map_or(field, |(_, tag)| tag).to_owned();
    name.get_mut(..1)?.make_ascii_uppercase();
    Some(name)
}

fn numbers<const N: usize>(text: &str) -> Option<[usize; N]> {
    let numbers: Option<Vec<_>> = text.split('_').map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// Pairs of digits: the file, then the row from Black's side. `99` is off the board.
fn squares(value: &str) -> Option<Vec<Option<Square>>> {
    let digits = value.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(10));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    let square =
        |pair: &[u32]| Square::new(pair[0] as usize, pair[1] as usize).map(Square::flipped);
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
