use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;

use rand::prelude::*;

use super::layout::Layout;
use super::*;
use crate::board::{Color, Move, Position};
use crate::engine::Engine;
use crate::prover::{self, Prover};
use crate::rules::{Game, Reason, RuleSet};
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
    std::iter::repeat_with(move || {
        let position = layout.random_position(&mut rng);
        let position = if rng.random() { position.mirrored() } else { position };
        if rng.random() { position.flipped() } else { position }
    })
}

/// The wins by perpetual check among the first samples.
fn rule_wins(name: &str, seed: u64) -> impl Iterator<Item = Position> {
    samples(name, seed).take(20_000).filter(|it| TABLES.probe(it) == Ok(Verdict::RuleWin))
}

fn engine() -> Engine {
    let mut engine = Engine::default();
    engine.configure(|it| (it.hash_mb, it.tables) = (1, TABLES.clone())).unwrap();
    engine
}

fn prove(prover: &mut Prover, game: &Game, limits: Limits) -> prover::Solution {
    let request = Request::new(game.clone()).with_limits(limits);
    prover.solve(&request, &Signals::default(), |_| ControlFlow::Continue(()))
}

fn score(fen: &str, limit: u32, depth: u32) -> Score {
    let mut request = Request::new(game(fen, "")).with_limits(Limits::depth(depth));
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
    let (pool, signals) = (builder::thread_pool(1).unwrap(), Signals::default());
    let graph = generator::Graph::new(&layout, &pool, &signals);
    let mut rows = generator::generate(&graph, folder.path(), &mut || {}).unwrap();
    let position: Position = "3k5/9/9/9/9/9/9/9/R8/4K4 w".parse().unwrap();
    let (frame, lead) = layout.locate(layout::Diagram::of(&position));
    rows[0][frame][lead.index()] += 2;
    fs::write(table::path_of(folder.path(), ending), table::pack(&layout, &rows)).unwrap();
    let found = Tables::open(folder.path()).unwrap().verify(ending, 1);
    assert!(matches!(found, Err(TableError::Wrong(..))), "{found:?}");
}

#[test]
fn short_mates_are_those_of_the_prover() {
    let (mut prover, mut mates) = (Prover::new(4).unwrap(), 0);
    for position in NAMES.iter().flat_map(|name| samples(name, 1).take(60)) {
        let solution = prove(&mut prover, &Game::new(position.clone()), Limits::depth(5));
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

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    moves.split_whitespace().for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
    game
}

fn analyze(engine: &mut Engine, game: &Game) -> (String, Score) {
    let request = Request::new(game.clone()).with_limits(Limits::depth(2));
    let report = engine.analyze(&request, &Signals::default(), |_| {});
    (report.lines[0].pv[0].to_string(), report.lines[0].score)
}

#[test]
fn the_engine_and_the_answer_allow_for_the_no_capture_count() {
    let drawn = "9/4n4/5k3/9/9/9/9/1R1K5/9/9 w - - 117 80";
    for (game, best, verdict) in [
        (game(drawn, ""), None, Verdict::Draw),
        (game(drawn, "b2b7"), Some("f7f8"), Verdict::Draw),
        (game("9/9/4k1n2/9/9/9/9/5K3/9/5R3 w - - 113 80", ""), Some("f0e0"), Verdict::Mate(6)),
    ] {
        let (answer, (mv, score)) = (TABLES.answer(&game).unwrap(), analyze(&mut engine(), &game));
        assert_eq!(answer.verdict, verdict, "{}", game.position());
        assert_eq!(Some(score), verdict.score(), "{}", game.position());
        assert!(answer.table_verdict.mate().is_some());
        if let Some(best) = best {
            assert_eq!([mv, answer.best.line[0].to_string()], [best; 2]);
        }
    }
}

#[test]
fn past_the_limit_the_game_is_drawn_and_the_engine_plays_on_but_promises_no_mate() {
    let [fresh, late] =
        [0, 120].map(|count| game(&format!("3k5/4a4/9/9/9/9/9/9/9/N3K4 w - - {count} 90"), ""));
    let answer = TABLES.answer(&late).unwrap();
    assert_eq!(answer.verdict, Verdict::Draw);
    assert!(answer.moves.iter().all(|it| it.verdict == Verdict::Draw));
    let (mv, score) = analyze(&mut engine(), &late);
    assert_eq!(mv, analyze(&mut engine(), &fresh).0);
    assert!(matches!(score, Score::Cp(5000..)), "{score:?}");
}

#[test]
fn a_repetition_that_is_one_or_two_moves_away_counts() {
    let verdict_of = |game: &Game, mv: &str| {
        let moves = TABLES.answer(game).unwrap().moves;
        moves.iter().find(|it| it.mv.to_string() == mv).unwrap().verdict
    };
    let idle = game("3k5/4a4/9/9/9/9/9/9/9/N3K4 w", "a0b2 d9d8 b2a0 d8d9 a0b2 d9d8 b2a0");
    assert_eq!(verdict_of(&idle, "d8d9"), Verdict::Draw);
    assert_eq!(analyze(&mut engine(), &idle), ("d8d9".into(), Score::Cp(0)));

    let checks = game("3k5/R8/9/9/9/9/9/9/9/5K3 w", "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8");
    assert_eq!(verdict_of(&checks, "a9a8"), Verdict::RuleLoss);
    assert!(matches!(TABLES.answer(&checks).unwrap().verdict, Verdict::Mate(1..)));
}

/// A game in a small ending: at any count, near the limit, or after moves that repeat.
fn awkward_game(start: &Position, rng: &mut StdRng) -> Option<Game> {
    let count = match rng.random_range(0..4) {
        0 => rng.random_range(0..120),
        1 => 0,
        _ => rng.random_range(105..120),
    };
    let fen = start.to_string().split(' ').take(2).collect::<Vec<_>>().join(" ");
    let rules = if rng.random_bool(0.2) { RuleSet::Chinese } else { RuleSet::Wxf };
    let mut game = game(&format!("{fen} - - {count} 90"), "").with_rules(rules);
    if count == 0 || rng.random_bool(0.3) {
        // The best moves are the ones that a repetition of them can take away.
        let mut lap = Vec::new();
        for _ in 0..2 {
            let ranked = TABLES.ranked(game.position()).unwrap();
            lap.push(ranked[..ranked.len().min(2)].choose(rng)?.0);
            game.play(lap[lap.len() - 1]).ok()?;
        }
        let back = lap.iter().map(|mv| Move::new(mv.to, mv.from));
        for mv in back.chain(lap.clone()).cycle().take(rng.random_range(2..6)) {
            game.play(mv).ok()?;
        }
    }
    game.outcome().is_none().then_some(game)
}

/// `CHUHE_SEEDS=N` runs it on N seeds.
#[test]
fn no_mate_is_one_that_the_prover_rules_out_and_none_that_it_proves_is_called_a_draw() {
    let seeds = std::env::var("CHUHE_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let (mut prover, mut engine) = (Prover::new(4).unwrap(), engine());
    let mut solve = |game: &Game| prove(&mut prover, game, Limits::nodes(100_000));
    let [mut games, mut mates, mut overturned, mut unsolved] = [0; 4];
    for (seed, name) in
        (0..seeds).flat_map(|seed| ["H v AE", "PP v A", "R v H", "R v C"].map(|it| (seed, it)))
    {
        let mut rng = StdRng::seed_from_u64(seed);
        let starts = samples(name, seed).filter(|it| TABLES.probe(it).unwrap().mate().is_some());
        for game in starts.filter_map(|start| awkward_game(&start, &mut rng)).take(15) {
            let played: Vec<_> = game.moves().collect();
            let context = format!("{} {played:?} {}", game.start(), game.rules().set);
            let assert_not_ruled_out = |moves: i32, solution: &prover::Solution| {
                assert!(solution.verdict != prover::Verdict::NoMate, "{context}");
                assert!(moves.unsigned_abs() > solution.no_mate_within, "{context}");
            };
            let (answer, solution) = (TABLES.answer(&game).unwrap(), solve(&game));
            for score in [answer.verdict.score(), Some(analyze(&mut engine, &game).1)] {
                if let Some(Score::Mate(moves @ 1..)) = score {
                    assert_not_ruled_out(moves, &solution);
                }
                if let Some(moves) = solution.mate() {
                    assert!(score >= Some(Score::Mate(moves as i32)), "{context}: {score:?}");
                }
            }
            if let Some(moves) = answer.verdict.mate() {
                let mut end = game.clone();
                answer.best.line.iter().for_each(|&mv| end.play(mv).unwrap());
                assert!(end.legal_moves().is_empty(), "{context}");
                let length = answer.best.line.len().div_ceil(2);
                assert_eq!(length, moves.unsigned_abs() as usize, "{context}");
            }
            // The prover attacks for the side to move, so a loss is checked after the best defence.
            if let Verdict::Mate(moves @ ..0) = answer.verdict {
                let mut next = game.clone();
                next.make(answer.best.line[0]);
                assert_not_ruled_out(moves, &solve(&next));
            }
            games += 1;
            mates += u64::from(solution.mate().is_some());
            overturned += u64::from(answer.verdict != answer.table_verdict);
            unsolved += u64::from(answer.verdict == Verdict::Unsolved);
        }
    }
    let counts =
        format!("{games} games, {mates} proved, {overturned} overturned, {unsolved} unsolved");
    println!("{counts}");
    assert!(mates * 10 > games && overturned * 10 > games && unsolved * 10 < games, "{counts}");
}

#[test]
fn with_room_and_no_history_the_answer_is_the_tables() {
    let mut by_rule = 0;
    for name in NAMES {
        for position in samples(name, 4).take(30).chain(rule_wins(name, 4).take(5)) {
            let answer = TABLES.answer(&Game::new(position.clone())).unwrap();
            assert_eq!(Ok(answer.verdict), TABLES.probe(&position), "{position}");
            assert_eq!(answer.verdict.is_win(), answer.moves.iter().any(|it| it.makes_progress));
            by_rule += u32::from(answer.verdict == Verdict::RuleWin);
        }
    }
    assert!(by_rule > 0);
}

#[test]
fn a_win_by_perpetual_check_is_drawn_when_the_limit_comes_first() {
    let mut drawn = 0;
    for position in NAMES.iter().flat_map(|name| rule_wins(name, 5).take(3)) {
        let mut game = Game::new(position.clone());
        game.set_no_capture_limit(3);
        let verdict = TABLES.answer(&game).unwrap().verdict;
        assert_eq!(verdict, Verdict::Draw, "{position}");
        drawn += 1;
    }
    assert!(drawn > 0);
}

#[test]
fn a_summary_counts_what_probing_every_position_finds() {
    for name in ["H v A", "PP v K", "P v P"] {
        let layout = Layout::new(ending(name));
        let positions = (0..layout.frames).flat_map(|frame| layout.positions(frame));
        let all: HashMap<u64, Position> =
            positions.flat_map(|it| [it.mirrored(), it]).map(|it| (it.key(), it)).collect();
        let (mut expected, mut longest) = ([Statistics::default(); 2], 0);
        for position in all.values() {
            let (side, verdict) = (position.side_to_move(), TABLES.probe(position).unwrap());
            let counts = &mut expected[side.index()];
            match (verdict, verdict.is_win() == (side == Color::Red)) {
                (Verdict::Draw, _) => counts.draws += 1,
                (Verdict::Unsolved, _) => counts.unsolved += 1,
                (_, true) => counts.wins += 1,
                (_, false) => counts.losses += 1,
            }
            longest = longest.max(verdict.mate().filter(|_| side == Color::Red).unwrap_or(0));
        }
        let summary = TABLES.summary(ending(name), 2).unwrap();
        assert_eq!(summary.statistics, expected, "{name}");
        assert_eq!(summary.examples[0].verdict, Verdict::Mate(longest), "{name}");
    }
}

#[test]
fn tables_are_found_in_several_folders() {
    let folders = [build(&["H v K"], 1), build(&["P v K"], 1)];
    let tables = Tables::open_all(&folders).unwrap();
    assert_eq!(tables.endings().count(), 2);
    tables.endings().for_each(|ending| tables.load(ending).unwrap());
}

#[test]
fn a_stopped_build_keeps_only_whole_tables_and_the_next_clears_dead_drafts() {
    let (folder, signals) = (tempfile::tempdir().unwrap(), Signals::default());
    let (builder, last) = (Builder::new(folder.path()), ending("H v A"));
    let stop = |progress: Progress| {
        if progress.ending == last && progress.passes == 3 {
            signals.stop();
        }
    };
    let stopped = builder.build_until_stopped(last, &signals, stop);
    assert_eq!(stopped, Err(TableError::Interrupted(last)));
    assert!(files(&folder) == files(&build(&["H v K"], 1)));

    for name in ["HvA.123-0.part", "RvK.77-(1).part", "film.1.part"] {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    builder.build(last, |_| {}).unwrap();
    fs::remove_file(folder.path().join("film.1.part")).unwrap();
    assert!(files(&folder) == files(&build(&["H v A"], 1)));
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
fn an_ending_too_large_only_for_its_own_guards_names_the_smaller_one() {
    let refusal = |name: &str| Builder::new("unused").plan(ending(name)).unwrap_err().to_string();
    assert!(refusal("RAAEE v HAAEE").contains("without them it is R v HAAEE"));
    assert!(!refusal("RRCCAAEE v RRCC").contains("without them"));
}

#[test]
fn an_ending_has_many_names() {
    for name in ["R v HEE", "rvhee", "KNBB vs KR", "车对马象象", "單車對馬雙象", "R - H+E+E"]
    {
        assert_eq!(ending(name).to_string(), "R v HEE");
    }
    assert_eq!(ending("双车对士象全"), ending("RR v AAEE"));
    assert_eq!(ending("马兵对单缺士"), ending("HP v AEE"));
    assert!(matches!("车对双".parse::<Ending>(), Err(ParseEndingError::Malformed(_))));
    assert_eq!("AA v E".parse::<Ending>(), Err(ParseEndingError::NoAttacker));
    assert!(matches!("RRR v K".parse::<Ending>(), Err(ParseEndingError::TooMany(_))));
    assert!(matches!("Q v K".parse::<Ending>(), Err(ParseEndingError::Malformed(_))));
}
