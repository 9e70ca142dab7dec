//! `chuhe analyze` on one position.

use std::collections::HashSet;

use chuhe::rules::Game;
use serde_json::{Value, json};

use crate::support::{MATE_IN_ONE, MATED, run};

const SEARCHES: [&str; 3] = ["full", "alphabeta", "minimax"];

fn analyze(position: &str, flags: &str) -> Value {
    let args = ["analyze", position, "--json"].into_iter().chain(flags.split_whitespace());
    run(&args.collect::<Vec<_>>()).object()
}

#[test]
fn every_search_gives_a_legal_line_that_starts_with_its_best_move() {
    for search in SEARCHES {
        let analysis = analyze("startpos", &format!("--moves h2e2 --depth 3 --search {search}"));
        let line = &analysis["lines"][0];
        assert_eq!((&analysis["depth"], &analysis["bestmove"]), (&json!(3), &line["pv"][0]));
        assert!(analysis["nodes"].as_u64() > Some(0) && analysis["time_ms"].is_u64());
        assert!(line["score"]["cp"].is_i64(), "{analysis}");
        let mut game = Game::new(analysis["fen"].as_str().unwrap().parse().unwrap());
        assert!(analysis["fen"].as_str().unwrap().ends_with(" b - - 1 1"));
        for mv in line["pv"].as_array().unwrap() {
            game.play(mv.as_str().unwrap().parse().unwrap()).unwrap();
        }
    }
}

#[test]
fn mates_count_moves_from_the_side_to_move() {
    for search in SEARCHES {
        let score = |flags| {
            let flags = format!("--depth 4 --search {search} {flags}");
            analyze(MATE_IN_ONE, &flags)["lines"][0]["score"].clone()
        };
        assert_eq!(score(""), json!({"mate": 1}), "{search}");
        assert_eq!(score("--moves i1i2"), json!({"mate": -1}), "{search}");
    }
}

#[test]
fn a_lost_game_has_no_best_move() {
    for search in SEARCHES {
        let analysis = analyze(MATED, &format!("--search {search}"));
        assert_eq!((&analysis["bestmove"], &analysis["lines"]), (&Value::Null, &json!([])));
        assert_eq!(analysis["reason"], "checkmate");
    }
    assert!(run(&["analyze", MATED]).succeeded().stdout.contains("Red wins by checkmate"));
}

#[test]
fn the_tightest_limit_still_gives_a_move() {
    for search in SEARCHES {
        for limit in ["--nodes 1", "--time 0"] {
            let analysis = analyze("startpos", &format!("--search {search} {limit}"));
            assert!(analysis["bestmove"].is_string(), "{search} {limit}");
        }
    }
}

#[test]
fn several_lines_start_with_different_moves() {
    let analysis = analyze("startpos", "--depth 3 --lines 3");
    let lines = analysis["lines"].as_array().unwrap();
    assert_eq!(lines.iter().map(|line| &line["pv"][0]).collect::<HashSet<_>>().len(), 3);
}

#[test]
fn a_seed_fixes_the_choice_among_equal_moves() {
    let choice = |seed: u32| {
        analyze(MATE_IN_ONE, &format!("--search alphabeta --seed {seed}"))["bestmove"].clone()
    };
    let choices: Vec<Value> = (0..10).map(choice).collect();
    assert_eq!(choices, (0..10).map(choice).collect::<Vec<_>>());
    assert_eq!(HashSet::from_iter(choices), HashSet::from([json!("i1d1"), json!("i1i8")]));
}

#[test]
fn the_text_of_a_line_is_in_the_chosen_notation() {
    for (flag, text) in [
        ("", "K4+1"),
        ("--notation iccs", "d9d8"),
        ("--notation chinese", "将４进１"),
        ("--notation traditional", "將４進１"),
    ] {
        let analysis =
            analyze(MATE_IN_ONE, &format!("--moves i1i2 --depth 1 --search minimax {flag}"));
        assert_eq!(analysis["lines"][0]["text"], text);
    }
}

#[test]
fn people_get_a_board_then_each_depth_then_the_best_move() {
    let output = run(&["analyze", "startpos", "--depth", "3"]).succeeded().stdout;
    assert!(output.is_ascii() && !output.contains('\x1b'));
    assert!(output.starts_with("9  r  n  b  a  k  a  b  n  r\n"), "{output}");
    let rows = output.lines().skip_while(|row| !row.starts_with("depth")).skip(1);
    let mut firsts: Vec<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    firsts.dedup();
    assert_eq!(firsts, ["1", "2", "3", "Best", "Red"]);
}

#[test]
fn the_chinese_board_lines_up() {
    let args = ["analyze", "startpos", "--depth", "1", "--notation", "chinese"];
    let output = run(&args).succeeded().stdout;
    let width = |row: &str| row.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<usize>();
    let ranks = output.lines().take(11).filter(|row| !row.starts_with(' '));
    assert_eq!(ranks.map(width).collect::<Vec<_>>(), [28; 10]);
    assert!(output.starts_with("9 車 馬 象 士 將 士 象 馬 車\n"), "{output}");
}

#[test]
fn a_fen_needs_no_quotes() {
    let args = ["analyze"].into_iter().chain(MATE_IN_ONE.split(' ')).chain(["--depth=1", "--json"]);
    assert_eq!(run(&args.collect::<Vec<_>>()).object()["fen"], MATE_IN_ONE);
}

#[test]
fn bad_input_is_named_and_nothing_is_searched() {
    for (args, cause) in [
        (&["no/such/file.fen"][..], "no/such/file.fen: no such file"),
        (&["3k5/9/9/9/9/9/9/9/4K4 w"], "10 ranks"),
        (&["startpos", "--moves", "h2e2 b0c2"], "b0c2 is illegal"),
    ] {
        assert_eq!(run(&[&["analyze"], args].concat()).failed(1, cause).stdout, "");
    }
}

#[test]
fn a_win_by_the_repetition_rule_is_words_for_people_and_a_number_in_json() {
    let chase = "5k3/9/c8/9/9/9/9/1R7/9/3K5 w moves b2a2 a7b7 a2b2 b7a7 b2a2 a7b7 a2b2";
    let table = run(&["analyze", chase, "--depth", "2"]).succeeded().stdout;
    let batch = crate::support::feed(&["analyze", "-", "--depth", "2"], chase).succeeded().stdout;
    for said in [&table, &batch] {
        assert!(
            said.contains("Black wins by the repetition rule") && !said.contains("+19"),
            "{said}"
        );
    }
    assert!(table.contains(" rule win "), "{table}");
    assert!(analyze(chase, "--depth 2")["lines"][0]["score"]["cp"].as_i64().unwrap() > 19_000);
}
