//! Building a record, and writing it as PGN.

use chuhe::board::Position;
use chuhe::movegen::Gen;
use chuhe::notation::Notation;
use chuhe::record::{GameResult, NodeId, Record};
use rand::prelude::*;

use crate::pgn::ANNOTATED;
use crate::support::{assert_survives_pgn, game, outline};

/// Pieces of text that mean something in a game file.
const SYNTAX: [&str; 28] = [
    "{",
    "}",
    "｛",
    "｝",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "”",
    "\\",
    "\n",
    "\r",
    " ",
    ";",
    "%",
    "1-0",
    "\0",
    "\u{2028}",
    "\u{feff}",
    "\n[Event \"x\"]\n",
    "[DhtmlXQ_red]",
    "START{",
    "|",
    "<br>",
    "&lt;",
    "Cờ 😀",
    "炮二平五",
];

fn hostile_text(rng: &mut StdRng) -> String {
    (0..rng.random_range(0..8)).map(|_| *SYNTAX.choose(rng).unwrap()).collect()
}

#[test]
fn writes_standard_pgn() {
    let expected = r#"[Game "Chinese Chess"]
[Event "Club \"open\""]
[Red "王小明"]
[Black "李大同"]
[Result "1-0"]
[Format "ICCS"]

{An opening.} 1. H2-E2! H9-G7 {solid} ({Or} 1... H7-E7 $14 2. H0-G2 (2. I0-I1))
(1... B9-C7) 2. H0-G2 1-0

"#;
    assert_eq!(game(ANNOTATED).to_pgn(Notation::Iccs), expected);
}

/// Random trees, with text that might be mistaken for a file's own.
pub fn hostile_games() -> Vec<Record> {
    let mut games = Vec::new();
    let mut rng = StdRng::seed_from_u64(3);
    let crowded: Position =
        "4k4/3P1P3/9/3P1P3/3P5/2p3p2/2p3p2/7C1/9/3K5 b - - 4 12".parse().unwrap();
    for start in [Position::default(), crowded].iter().cycle().take(200) {
        let mut record = Record::new(start.clone());
        let mut nodes = vec![NodeId::START];
        for _ in 0..rng.random_range(0..40) {
            let from = *nodes.iter().rev().take(3).choose(&mut rng).unwrap();
            if let Some(&mv) = Gen::new(&record.position(from)).moves().choose(&mut rng) {
                nodes.extend(record.add_line(from, &[mv]).unwrap());
            }
        }
        for _ in 0..4 {
            record.set_tag(&hostile_text(&mut rng), &hostile_text(&mut rng));
            record.add_comment(*nodes.choose(&mut rng).unwrap(), &hostile_text(&mut rng));
            record.add_glyph(*nodes.choose(&mut rng).unwrap(), rng.random_range(0..12));
        }
        record.set_result(*[GameResult::Draw, GameResult::Unknown].choose(&mut rng).unwrap());
        games.push(record);
    }
    games
}

#[test]
fn random_trees_with_hostile_text_round_trip() {
    hostile_games().iter().for_each(assert_survives_pgn);
}

#[test]
fn tags_cannot_contradict_the_game() {
    let mut record = game("h2e2 1-0");
    record.set_tag("fen", "3k5/9/9/9/9/9/9/9/9/4K4 b");
    record.set_tag("Result", "0-1");
    record.set_result(GameResult::Unknown);
    assert_survives_pgn(&record);
}

#[test]
fn a_refused_line_leaves_the_record_unchanged() {
    let mut record = game("h2e2");
    let moves = ["c3c4", "c4c5"].map(|mv| mv.parse().unwrap());
    let refusal = record.add_line(NodeId::START, &moves).unwrap_err();
    assert!(refusal.to_string().ends_with("it is Black's turn"));
    assert_eq!(outline(&record), "h2e2 *");
}
