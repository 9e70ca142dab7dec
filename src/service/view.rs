//! What the page is told, with the rules already applied. `web/page/types.js` has the same shapes.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::board::{Color, Move, Position};
use crate::json::{Notes, Outline, Reason, Summaries};
use crate::notation::Notation;
use crate::record::Record;
use crate::review::{Finding, Mark, Review, Standing};
use crate::rules::{ClassedMove, Game};
use crate::search::{Line, Report};

/// As much of a line as the page has room for.
const SHOWN_PLIES: usize = 12;
/// The page is sent some 600 bytes for each move, and holds them all.
pub const MAX_LIVE_MOVES: usize = 100_000;

pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every view has only text for keys")
}

/// Moves in each notation, so that a change of language needs no server.
type Spellings = BTreeMap<&'static str, String>;

fn spellings(position: &Position, moves: &[Move]) -> Spellings {
    let spell = |notation: &Notation| (notation.name(), notation.write_line(position, moves));
    Notation::ALL.iter().map(spell).collect()
}

/// A position, and the move that led to it.
#[derive(Serialize)]
pub struct Step {
    #[serde(rename = "move")]
    mv: Option<Move>,
    text: Spellings,
    fen: String,
    turn: Color,
    number: u32,
    /// Where the general stands, if it is in check.
    check: Option<String>,
    /// The legal moves, with spaces between them.
    legal: String,
    ending: Option<Ending>,
}

#[derive(Serialize)]
struct Ending {
    result: &'static str,
    reason: String,
}

impl Step {
    /// Makes a legal move.
    pub fn make(game: &mut Game, mv: Move) -> Self {
        let text = spellings(game.position(), &[mv]);
        game.make(mv);
        Self { mv: Some(mv), text, ..Self::at(game) }
    }

    fn at(game: &Game) -> Self {
        let (position, side) = (game.position(), game.position().side_to_move());
        Self {
            mv: None,
            text: Spellings::new(),
            fen: position.to_string(),
            turn: side,
            number: position.move_number(),
            check: game.in_check().then(|| position.general(side).to_string()),
            legal: game.legal_moves().iter().map(Move::to_string).collect::<Vec<_>>().join(" "),
            ending: game
                .outcome()
                .map(|it| Ending { result: it.result(), reason: it.reason.to_string() }),
        }
    }
}

/// One move of a repetition.
#[derive(Serialize)]
pub struct LoopMove {
    side: Color,
    text: Spellings,
    class: String,
    /// The square and the FEN letter of each.
    victims: Vec<(String, char)>,
}

impl LoopMove {
    pub fn of(ClassedMove { before, mv, class, victims, .. }: ClassedMove) -> Self {
        let victims = victims.into_iter().map(|it| (it.to_string(), before.occupant(it).letter()));
        let (side, text) = (before.side_to_move(), spellings(&before, &[mv]));
        Self { side, text, class: class.to_string(), victims: victims.collect() }
    }
}

#[derive(Serialize)]
pub struct GameView {
    tags: Vec<(String, String)>,
    result: String,
    nodes: Nodes,
}

/// Depth first from the start. Of a node's children, the first goes on with its line.
///
/// A step is many times the size of its move, so each is made only as it is written.
struct Nodes {
    start: Game,
    outline: Outline,
    with_legal_moves: bool,
}

#[derive(Serialize)]
struct Node<'a> {
    parent: Option<usize>,
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    notes: &'a Notes,
}

impl Serialize for Nodes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The plies of each node so far, so that the game can be taken back to any parent.
        let (mut game, mut plies) = (self.start.clone(), Vec::new());
        serializer.collect_seq(self.outline.nodes.iter().map(|node| {
            while game.plies() > node.parent.map_or(0, |parent| plies[parent]) {
                game.take_back();
            }
            let mut step = match node.mv {
                Some(mv) => Step::make(&mut game, mv),
                None => Step::at(&game),
            };
            if !self.with_legal_moves {
                step.legal.clear();
            }
            plies.push(game.plies());
            Node { parent: node.parent, step, notes: &node.notes }
        }))
    }
}

impl GameView {
    /// For a page on which moves are made.
    pub fn live(record: &Record) -> Result<Self, TooManyMoves> {
        let mut view = Self::read_only(record);
        view.nodes.with_legal_moves = true;
        if view.nodes.outline.nodes.len() - 1 > MAX_LIVE_MOVES {
            Err(TooManyMoves)
        } else {
            Ok(view)
        }
    }

    /// For a page on which no move can be made.
    pub fn read_only(record: &Record) -> Self {
        let outline = Outline::of(record);
        let (tags, result) = (outline.tags.clone(), outline.result.clone());
        let start = Game::new(record.start().clone()).with_rules(record.rules());
        let nodes = Nodes { start, outline, with_legal_moves: false };
        Self { tags, result, nodes }
    }
}

/// A game is past [`MAX_LIVE_MOVES`].
#[derive(Debug, thiserror::Error)]
#[error("the game and its variations exceed the page's limit of {MAX_LIVE_MOVES} moves")]
pub struct TooManyMoves;

/// A score from Red's side.
#[derive(Serialize)]
struct Balance {
    label: String,
    chances: f64,
}

impl From<Standing> for Balance {
    fn from(standing: Standing) -> Self {
        Self { label: standing.to_string(), chances: standing.chances(Color::Red) }
    }
}

#[derive(Serialize)]
pub struct Analysis {
    depth: u32,
    nodes: u64,
    lines: Vec<AnalysisLine>,
}

#[derive(Serialize)]
struct AnalysisLine {
    #[serde(flatten)]
    balance: Balance,
    #[serde(rename = "move")]
    mv: Move,
    text: Spellings,
}

impl Analysis {
    pub fn of(position: &Position, report: &Report) -> Self {
        let line = |Line { score, pv, .. }: &Line| AnalysisLine {
            balance: Standing::new(*score, position).into(),
            mv: pv[0],
            text: spellings(position, &pv[..pv.len().min(SHOWN_PLIES)]),
        };
        let lines = report.lines.iter().map(line).collect();
        Self { depth: report.depth, nodes: report.nodes, lines }
    }
}

#[derive(Serialize)]
pub struct ReviewView {
    /// The start, and then each move of the main line.
    points: Vec<Point>,
    summary: Summaries,
    /// The page only hands these back, to have them written into its PGN.
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Point {
    #[serde(flatten)]
    balance: Balance,
    loss: f64,
    mark: Option<Mark>,
    is_best: bool,
    reason: Option<Reason>,
    /// For a move with a mark or a reason: the line to play instead, and the one that answers it.
    better: Vec<Step>,
    reply: Vec<Step>,
}

impl ReviewView {
    pub fn of(game: &Game, review: &Review) -> Self {
        let mut game = game.clone();
        while game.take_back().is_some() {}
        let start = review.findings.first().map(|finding| Point {
            balance: Standing::new(finding.best.score, game.position()).into(),
            loss: 0.0,
            mark: None,
            is_best: false,
            reason: None,
            better: Vec::new(),
            reply: Vec::new(),
        });
        let mut points = Vec::from_iter(start);
        for verdict in &review.verdicts {
            let steps = |game: &Game, line: &[Move]| {
                let Some(mut game) = verdict.is_faulted().then(|| game.clone()) else {
                    return vec![];
                };
                line.iter().map(|&mv| Step::make(&mut game, mv)).collect()
            };
            let better = steps(&game, &verdict.best_line);
            game.make(verdict.mv);
            points.push(Point {
                balance: verdict.after.into(),
                loss: verdict.loss,
                mark: verdict.mark,
                is_best: verdict.is_best(),
                reason: verdict.flaw.map(Reason::of),
                better,
                reply: steps(&game, &verdict.reply),
            });
        }
        Self { points, summary: Summaries::of(review), findings: review.findings.clone() }
    }
}
