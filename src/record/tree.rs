//! A game with its tags, comments, variations and result.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::iter::successors;

use smallvec::SmallVec;

use super::encoding::is_line_break;
use super::{Fault, Limit, MAX_NESTING, MAX_TREE_MOVES, Warning};
use crate::board::{Color, Move, Position, Undo, excerpt};
use crate::notation::token::{Token, first_token};
use crate::notation::{LineError, checked};
use crate::rules::{Game, MAX_GAME_PLIES, Rules};

/// The most warnings that one game keeps.
const MAX_WARNINGS: usize = 10;

/// A place in a [`Record`]: its start, or the position after one of its moves.
///
/// It means nothing to another record, whose methods may panic on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl NodeId {
    /// The start of any record, where the opening comment is.
    pub const START: Self = Self(0);
}

/// Nodes refer to each other by index, so nothing that handles a tree needs to recurse.
#[derive(Clone, Debug, Default)]
struct TreeNode {
    mv: Option<Move>,
    parent: Option<NodeId>,
    /// Most have one, which then takes no allocation.
    children: SmallVec<[NodeId; 2]>,
    plies: usize,
    nesting: usize,
    lead_in: String,
    comment: String,
    glyphs: Vec<u8>,
}

/// A tree of legal moves from a start position. Its tags and comments hold no control characters,
/// other than the line feeds of a comment, so they are safe to print.
///
/// ```
/// use chuhe::notation::Notation;
/// use chuhe::record::{NodeId, Record};
///
/// let mut record = Record::default();
/// let main = record.add_line(NodeId::START, &["a0a1".parse()?, "h7e7".parse()?])?;
/// record.add_glyph(main[0], 6);
/// let better = record.add_line(NodeId::START, &["h2e2".parse()?])?;
/// record.add_comment(better[0], "is usual");
/// assert!(record.to_pgn(Notation::Wxf).contains("1. R9+1?! (1. C2.5 {is usual}) 1... C8.5 *"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    tags: Vec<(String, String)>,
    start: Position,
    nodes: Vec<TreeNode>,
    result: GameResult,
    warnings: Vec<Warning>,
}

impl Default for Record {
    fn default() -> Self {
        Self::new(Position::default())
    }
}

impl Record {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        let (nodes, result) = (vec![TreeNode::default()], GameResult::Unknown);
        Self { tags: Vec::new(), start, nodes, result, warnings: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The recorded result.
    pub fn result(&self) -> GameResult {
        self.result
    }

    /// Changes the result.
    pub fn set_result(&mut self, result: GameResult) {
        self.result = result;
    }

    /// Takes the result from a field of a file.
    pub(crate) fn read_result(&mut self, value: &str) {
        match GameResult::from_field(value) {
            Some(result) => self.result = result,
            None => self.warn(Warning::NoResult { value: excerpt(value) }),
        }
    }

    /// What the file left in doubt, though the game could be read: a cut variation, results that
    /// disagree, or moves that were taken for a comment. Show them to whoever opened it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Whether a tag or a comment holds U+FFFD, which stands for bytes that did not decode.
    pub(super) fn has_replacement_character(&self) -> bool {
        let tags = self.tags.iter().map(|(_, value)| value);
        let comments = self.nodes.iter().flat_map(|node| [&node.lead_in, &node.comment]);
        tags.chain(comments).any(|text| text.contains(char::REPLACEMENT_CHARACTER))
    }

    /// The name and value of each tag, in the order of the file.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1)
    }

    /// Adds or replaces a tag. What cannot be part of a tag's name becomes `_`.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        let name = if name.is_empty() { "_".into() } else { name.replace(|c| !names_tag(c), "_") };
        let value = printable(value);
        match self.tags.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(&name)) {
            Some(tag) => tag.1 = value,
            None => self.tags.push((name, value)),
        }
    }

    /// The moves of the main line.
    pub fn moves(&self) -> Vec<Move> {
        self.main_line().filter_map(|node| self.move_to(node)).collect()
    }

    /// A hash of the start, the main line and the result, which copies of a game share whatever
    /// their tags and notes. Another release may hash differently.
    pub fn fingerprint(&self) -> u64 {
        let squares = |mv: Move| [mv.from, mv.to].map(|square| square.index() as u8);
        let line: Vec<u8> = self.moves().into_iter().flat_map(squares).collect();
        BuildHasherDefault::<DefaultHasher>::new().hash_one((self.start.key(), line, self.result))
    }

    /// The rules that its tag `Rules` names, such as `chinese`, or else the default ones.
    pub fn rules(&self) -> Rules {
        self.rules_tag().and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    /// The name in that tag, safe to print, if it is not one of known rules.
    pub(crate) fn unknown_rules(&self) -> Option<String> {
        self.rules_tag().filter(|name| name.parse::<Rules>().is_err()).map(excerpt)
    }

    fn rules_tag(&self) -> Option<&str> {
        ["Rules", "Rule", "RuleSet", "规则", "規則", "棋规", "棋規", "Luật"]
            .into_iter()
            .find_map(|name| self.tag(name))
    }

    /// Names `rules` in that tag, unless it already stands for them. It holds no no-capture limit.
    pub fn set_rules(&mut self, rules: impl Into<Rules>) {
        let tag = rules.into().to_tag();
        if tag != self.rules().to_tag() {
            self.set_tag("Rules", &tag);
        }
    }

    /// A game's start, moves and rules, and the ruling on it as the result.
    ///
    /// # Errors
    /// As [`Record::add_line`].
    pub fn from_game(game: &Game) -> Result<Self, Fault> {
        let mut record = Self::new(game.start());
        let moves: Vec<Move> = game.moves().collect();
        record.add_line(NodeId::START, &moves)?;
        record.set_rules(game.rules());
        record.result = game.outcome().map(|it| GameResult::decided(it.winner)).unwrap_or_default();
        Ok(record)
    }

    /// The main line, played out under [its rules](Record::rules).
    pub fn to_game(&self) -> Game {
        let mut game = Game::new(self.start.clone()).with_rules(self.rules());
        for mv in self.moves() {
            game.make(mv);
        }
        game
    }

    /// The node after each move of the main line.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.line_from(NodeId::START).skip(1)
    }

    /// A node, and each that continues its line.
    pub(crate) fn line_from(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(first), |&node| self.children(node).first().copied())
    }

    /// The last node of the main line.
    pub(crate) fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(NodeId::START)
    }

    /// The position at the end of the main line.
    pub fn final_position(&self) -> Position {
        self.position(self.end())
    }

    /// The position at a node, found by playing from the start.
    pub fn position(&self, node: NodeId) -> Position {
        let path = successors(Some(node), |&node| self.parent(node));
        let moves: Vec<_> = path.filter_map(|node| self.move_to(node)).collect();
        self.start.after(moves.iter().rev())
    }

    /// The move that leads to a node. The start has none.
    pub fn move_to(&self, node: NodeId) -> Option<Move> {
        self.nodes[node.0].mv
    }

    /// The node one move earlier.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.0].parent
    }

    /// The nodes one move later: the line's own continuation, then its variations.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.0].children
    }

    /// The comment that follows the move to a node, or an empty text.
    pub fn comment(&self, node: NodeId) -> &str {
        &self.nodes[node.0].comment
    }

    /// Adds to the comment of a node, on a new line.
    pub fn add_comment(&mut self, node: NodeId, text: &str) {
        append_lines(&mut self.nodes[node.0].comment, text);
    }

    /// The comment that comes before the first move of a variation, or an empty text.
    pub fn lead_in(&self, node: NodeId) -> &str {
        &self.nodes[node.0].lead_in
    }

    pub(crate) fn add_lead_in(&mut self, node: NodeId, text: &str) {
        append_lines(&mut self.nodes[node.0].lead_in, text);
    }

    /// The PGN annotation glyphs of a node. Those from 1 to 6 are `!`, `?`, `!!`, `??`, `!?`, `?!`.
    pub fn glyphs(&self, node: NodeId) -> &[u8] {
        &self.nodes[node.0].glyphs
    }

    /// Adds a glyph, unless the node has it.
    pub fn add_glyph(&mut self, node: NodeId, glyph: u8) {
        if !self.glyphs(node).contains(&glyph) {
            self.nodes[node.0].glyphs.push(glyph);
        }
    }

    pub(crate) fn set_glyphs(&mut self, node: NodeId, glyphs: Vec<u8>) {
        self.nodes[node.0].glyphs = glyphs;
    }

    pub(crate) fn set_comment(&mut self, node: NodeId, text: &str) {
        self.nodes[node.0].comment.clear();
        self.add_comment(node, text);
    }

    pub(crate) fn remove_tag(&mut self, name: &str) {
        self.retain_tags(|other, _| !other.eq_ignore_ascii_case(name));
    }

    pub(super) fn retain_tags(&mut self, keep: impl Fn(&str, &str) -> bool) {
        self.tags.retain(|(name, value)| keep(name, value));
    }

    /// Orders the moves after each node, so that the one with the least key continues the line.
    pub(super) fn sort_variations<K: Ord>(&mut self, key: impl Fn(NodeId) -> K) {
        for parent in 0..self.nodes.len() {
            self.nodes[parent].children.sort_by_key(|&child| key(child));
            for (index, child) in self.nodes[parent].children.clone().into_iter().enumerate() {
                self.nodes[child.0].nesting = self.nodes[parent].nesting + usize::from(index > 0);
                // Only a variation has a place of its own for a comment before its move.
                if index == 0 {
                    let lead_in = std::mem::take(&mut self.nodes[child.0].lead_in);
                    self.add_comment(NodeId(parent), &lead_in);
                }
            }
        }
    }

    /// Takes a move out of the tree, with all that follows it.
    pub(crate) fn cut(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.nodes[parent.0].children.retain(|child| *child != node);
        }
    }

    /// Adds moves played one after another from a node, and returns the node after each.
    /// If the node already has a continuation, they are a variation on it.
    ///
    /// # Errors
    /// If a move is illegal or the tree would pass a limit. The record is then unchanged.
    pub fn add_line(&mut self, from: NodeId, moves: &[Move]) -> Result<Vec<NodeId>, Fault> {
        let (mut position, mut node) = (self.position(from), from);
        let before = (self.nodes.len(), self.children(from).len());
        let line = moves.iter().map(|&mv| {
            (node, _) = self.play(node, &mut position, mv)?;
            Ok(node)
        });
        line.collect::<Result<_, _>>().inspect_err(|_| {
            self.nodes.truncate(before.0);
            self.nodes[from.0].children.truncate(before.1);
        })
    }

    /// Adds one move after `parent`, and makes it in `position`, which is that of `parent`.
    pub(crate) fn play(
        &mut self,
        parent: NodeId,
        position: &mut Position,
        mv: Move,
    ) -> Result<(NodeId, Undo), Fault> {
        let index = self.nodes[parent.0].plies;
        checked(position, mv)
            .map_err(|cause| LineError::new(index, position, &mv.to_string(), cause))?;
        Ok((self.attach(parent, mv)?, position.make(mv)))
    }

    /// Adds a move that is known to be legal after `parent`.
    pub(super) fn attach(&mut self, parent: NodeId, mv: Move) -> Result<NodeId, Limit> {
        let node = self.grow(parent)?;
        self.nodes[node.0].mv = Some(mv);
        Ok(node)
    }

    /// Adds a node whose move is not known yet: see [`Record::fill`].
    pub(super) fn grow(&mut self, parent: NodeId) -> Result<NodeId, Limit> {
        let node = NodeId(self.nodes.len());
        let above = &mut self.nodes[parent.0];
        let plies = above.plies + 1;
        let nesting = above.nesting + usize::from(!above.children.is_empty());
        if node.0 > MAX_TREE_MOVES {
            return Err(Limit::Moves);
        } else if plies > MAX_GAME_PLIES {
            return Err(Limit::Plies);
        } else if nesting > MAX_NESTING {
            return Err(Limit::Nesting);
        }
        above.children.push(node);
        self.nodes.push(TreeNode { parent: Some(parent), plies, nesting, ..TreeNode::default() });
        Ok(node)
    }

    pub(super) fn reserve(&mut self, moves: usize) {
        self.nodes.reserve(moves);
    }

    /// Changes the start of a tree that has no move yet.
    pub(super) fn set_start(&mut self, start: Position) {
        self.start = start;
    }

    /// Gives a grown tree its legal moves, in the order in which it grew. A node that gets none
    /// is cut off, with all that follows it.
    pub(super) fn fill(&mut self, moves: impl IntoIterator<Item = Option<Move>>) {
        for (node, mv) in self.nodes[1..].iter_mut().zip(moves) {
            node.mv = mv;
        }
        let filled: Vec<_> = self.nodes.iter().map(|node| node.mv.is_some()).collect();
        for node in &mut self.nodes {
            node.children.retain(|child| filled[child.0]);
        }
    }
}

/// Whether `c` may be part of a tag's name.
pub(super) fn names_tag(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn printable(text: &str) -> String {
    text.replace('\u{feff}', "")
        .replace(|c| is_line_break(c) || c.is_control() || c == '\u{a0}', " ")
        .trim()
        .to_owned()
}

fn append_lines(comment: &mut String, text: &str) {
    let lines: Vec<_> = text.lines().map(printable).collect();
    let text = lines.join("\n");
    if !comment.is_empty() && !text.trim().is_empty() {
        comment.push('\n');
    }
    comment.push_str(text.trim());
}

/// The recorded result, which the moves need not show: most games end by resignation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    RedWins,
    /// `0-1`.
    BlackWins,
    /// `1/2-1/2`.
    Draw,
    /// `*`: unfinished, or not recorded.
    #[default]
    Unknown,
}

impl GameResult {
    const CODES: [Self; 4] = [Self::Unknown, Self::RedWins, Self::BlackWins, Self::Draw];

    /// A win for `winner`, or a draw if there is none.
    pub fn decided(winner: Option<Color>) -> Self {
        match winner {
            Some(Color::Red) => Self::RedWins,
            Some(Color::Black) => Self::BlackWins,
            None => Self::Draw,
        }
    }

    /// None for a draw, and for a result that is not known.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::RedWins => Some(Color::Red),
            Self::BlackWins => Some(Color::Black),
            Self::Draw | Self::Unknown => None,
        }
    }

    /// Reads the value of a result field. A letter or a word that names no side is meant for Red.
    pub(super) fn from_field(value: &str) -> Option<Self> {
        // `'1-0` and `="1-0"` keep a spreadsheet from making a date of it.
        let value = value.trim().trim_start_matches("=\"").trim_matches(['\'', '"']);
        if let Some((Token::Result(winner), _)) = first_token(value) {
            return Some(Self::decided(winner));
        }
        Some(match value.to_lowercase().as_str() {
            "w" | "win" | "red" | "red wins" | "胜" | "勝" | "先胜" | "先勝" | "黑负" | "黑負" => {
                Self::RedWins
            }
            "l" | "loss" | "black" | "black wins" | "负" | "負" | "先负" | "先負" | "红负"
            | "紅負" => Self::BlackWins,
            "d" | "draw" | "和" | "先和" | "平局" => Self::Draw,
            "" | "*" | "?" | "-" | "unknown" | "未知" => Self::Unknown,
            _ => return None,
        })
    }

    /// The result that XQF and `CCBridge` store as this number.
    pub(super) fn from_code(code: usize) -> Self {
        Self::CODES.get(code).copied().unwrap_or_default()
    }

    pub(super) fn code(self) -> u8 {
        Self::CODES.iter().take_while(|&&other| other != self).count() as u8
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::RedWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        })
    }
}
