use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;

use rand::prelude::*;

use super::layout::Layout;
use super::*;
use crate::board::{Color, Position};
use crate::engine::Engine;
use crate::prover::Prover;
use crate::rules::{Game, Reason};
use crate::search::{Limits, Request, Score, Signals};

/// Between them: every kind as lead and as second attacker, twins, screens and two armed sides.
const NAMES: [&str; 8] =
    ["H v AE", "CA v A", "PP v A", "HP v K", "R v H", "R v C", "C v P", "P v P"];

fn ending(name: &str) -> Ending {
    name.parse().unwrap()
}

fn build(names: &[&str], threads: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let builder = Builder { threads, ..Builder::new(folder.path()) };
    for name in names {
        builder.build(ending(name), |_| {}).unwrap();
    }
    folder
}

/// Read whole, so that the folder can go.
static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let folder = build(&NAMES, 2);
    let tables = Tables::open(folder.path()).unwrap();
    tables.endings().for_each(|ending| tables.load(ending).unwrap());
    tables
});

/// Random positions of an ending, with either colour the stronger and on either wing.
fn samples(name: &str, seed: u64) -> impl Iterator<Item = Position> {
    let (layout, mut rng) = (Layout::new(ending(name)), StdRng::seed_from_u64(seed));
    let sample = move || {
        let (diagram, room) = layout.diagram(rng.random_range(0..layout.frames));
        let lead = (room.into_iter().choose(&mut rng)?, layout.lead);
        let side = *Color::ALL.choose(&mut rng)?;
        let position = Position::new(diagram.placement().chain([lead]), side).ok()?;
        let position = if rng.random() { position.mirrored() } else { position };
        Some(if rng.random() { position.flipped() } else { position })
    };
    std::iter::repeat_with(sample).flatten()
}

fn engine() -> Engine {
    let mut engine = Engine::default();
    engine.configure(|it| (it.hash_mb, it.tables) = (1, TABLES.clone())).unwrap();
    engine
}

fn score(fen: &str, limit: u32, depth: u32) -> Score {
    let mut request =
        Request::new(Game::new(fen.parse().unwrap())).with_limits(Limits::depth(depth));
    request.game.set_no_capture_limit(limit);
    let report = engine().analyze(&request, &Signals::default(), |_| {});
    assert!(report.tbhits > 0);
    report.lines[0].score
}

#[test]
fn every_entry_follows_from_its_successors() {
    for ending in TABLES.endings() {
        assert!(TABLES.verify(ending, 2).unwrap() > 0, "{ending}");
    }
}

#[test]
fn a_wrong_entry_is_found() {
    let (folder, ending) = (build(&["R v K"], 1), ending("R v K"));
    let layout = Layout::new(ending);
    let mut rows = generator::generate(&layout, folder.path(), 1, &mut || {}).unwrap();
    let position: Position = "3k5/9/9/9/9/9/9/9/R8/4K4 w".parse().unwrap();
    let (frame, lead) = layout.locate(diagram::Diagram::of(&position));
    rows[0][frame][lead.index()] += 2;
    fs::write(table::path_of(folder.path(), ending), table::pack(&layout, &rows, 1)).unwrap();
    let found = Tables::open(folder.path()).unwrap().verify(ending, 1);
    assert!(matches!(found, Err(TableError::Wrong(..))), "{found:?}");
}

#[test]
fn short_mates_are_those_of_the_prover() {
    let (mut prover, mut mates) = (Prover::new(4).unwrap(), 0);
    for position in NAMES.iter().flat_map(|name| samples(name, 1).take(60)) {
        let request = Request::new(Game::new(position.clone())).with_limits(Limits::depth(5));
        let solution = prover.solve(&request, &Signals::default(), |_| ControlFlow::Continue(()));
        let mate = TABLES.probe(&position).unwrap().mate().filter(|it| (1..=3).contains(it));
        assert_eq!(solution.mate().map(|it| it as i32).filter(|&it| it > 0), mate, "{position}");
        mates += u32::from(mate.is_some());
    }
    assert!(mates > 30, "{mates}");
}

#[test]
fn the_engine_wins_in_the_promised_number_of_moves() {
    let mut engine = engine();
    for name in ["H v AE", "PP v A", "R v H", "R v C"] {
        for start in samples(name, 2).filter(|it| TABLES.probe(it).unwrap().is_win()).take(8) {
            let (winner, mate) = (start.side_to_move(), TABLES.probe(&start).unwrap().mate());
            let mut game = Game::new(start.clone());
            while game.outcome().is_none() {
                game.play(engine.choose_move(&game, Limits::depth(1)).unwrap()).unwrap();
            }
            let outcome = game.outcome().unwrap();
            assert_eq!(outcome.winner, Some(winner), "{start}");
            if let Some(moves) = mate {
                assert!(matches!(outcome.reason, Reason::Checkmate | Reason::Stalemate));
                assert_eq!(game.plies() as i32, 2 * moves - 1, "{start}");
            }
        }
    }
}

#[test]
fn a_search_scores_a_draw_as_nothing_and_sees_into_the_tables() {
    assert_eq!(score("4k4/4a4/4b4/9/9/9/9/9/9/N2K5 w", 120, 4), Score::Cp(0));
    // The horse takes the soldier, for which there is no table.
    let after: Position = "3k5/4a4/9/9/9/9/9/1N7/9/4K4 b".parse().unwrap();
    let moves = -TABLES.probe(&after).unwrap().mate().unwrap();
    assert_eq!(score("3k5/4a4/9/9/9/9/9/1p7/9/N3K4 w", 120, 3), Score::Mate(moves + 1));
}

#[test]
fn a_mate_that_the_no_capture_limit_forestalls_is_not_promised() {
    let fen = "3k5/4a4/9/9/9/9/9/9/9/N3K4 w";
    let mut game = Game::new(fen.parse().unwrap());
    assert_eq!(TABLES.answer(&game).unwrap().best.drawn_after, None);
    game.set_no_capture_limit(4);
    assert_eq!(TABLES.answer(&game).unwrap().best.drawn_after, Some(4));
    assert_eq!(score(fen, 4, 2).mate(), None);
}

fn files(folder: &tempfile::TempDir) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| (path.file_name().unwrap().into(), fs::read(path).unwrap());
    let mut files: Vec<_> = paths.map(read).collect();
    files.sort();
    files
}

#[test]
fn the_files_are_the_same_for_any_threads_and_after_a_break() {
    let (whole, resumed) = (build(&["CA v P"], 1), build(&["C v P"], 3));
    let builder = Builder { threads: 3, ..Builder::new(resumed.path()) };
    assert!(!builder.plan(ending("CA v P")).unwrap().endings.contains(&ending("C v P")));
    builder.build(ending("CA v P"), |_| {}).unwrap();
    assert!(files(&whole) == files(&resumed));
}

#[test]
fn a_damaged_file_is_never_trusted_and_is_built_again() {
    let (folder, ending) = (build(&["H v A"], 1), ending("H v A"));
    let path = table::path_of(folder.path(), ending);
    let sound = fs::read(&path).unwrap();
    let flipped = (0..sound.len()).step_by(37).map(|at| {
        let mut bytes = sound.clone();
        bytes[at] ^= 4;
        bytes
    });
    let cut = [0, 3, 12, sound.len() - 1].map(|length| sound[..length].to_vec());
    let another = fs::read(folder.path().join("HvK.egt")).unwrap();
    for bytes in flipped.chain(cut).chain([another]) {
        fs::write(&path, bytes).unwrap();
        let loaded = Tables::open(folder.path()).unwrap().load(ending);
        assert!(matches!(loaded, Err(TableError::Damaged(..))), "{loaded:?}");
    }
    Builder::new(folder.path()).build(ending, |_| {}).unwrap();
    assert!(fs::read(&path).unwrap() == sound);
}

#[test]
fn a_file_of_version_1_opens() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/tables-1");
    let (stored, ending) = (Tables::open(folder).unwrap(), ending("H v A"));
    for position in samples("H v A", 3).take(500) {
        assert_eq!(stored.probe(&position), TABLES.probe(&position));
    }
    assert!(stored.verify(ending, 1).is_ok());
}

#[test]
fn an_ending_too_large_is_refused_with_its_size() {
    for name in ["RRCCHHPPPPPAAEE v RRCCHHPPPPPAAEE", "RCAAEE v RAAEE"] {
        let refusal = Builder::new("unused").build(ending(name), |_| {}).unwrap_err().to_string();
        assert!(refusal.contains("too large") && refusal.contains("B of memory"), "{refusal}");
    }
}

#[test]
fn an_ending_has_many_names() {
    for name in ["R v HEE", "rvhee", "KNBB vs KR", "车对马象象", "R - H+E+E"] {
        assert_eq!(ending(name).to_string(), "R v HEE");
    }
    assert_eq!("AA v E".parse::<Ending>(), Err(ParseEndingError::NoAttacker));
    assert!(matches!("RRR v K".parse::<Ending>(), Err(ParseEndingError::TooMany(_))));
    assert!(matches!("Q v K".parse::<Ending>(), Err(ParseEndingError::Malformed(_))));
}
