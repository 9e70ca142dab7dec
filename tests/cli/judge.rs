//! `chuhe judge`.

use serde_json::json;

use crate::support::{MATE_IN_ONE, MATED, run};

const CHECKING: &str = "4k4/8R/9/9/9/9/9/9/9/3K5 w";

#[test]
fn it_gives_the_result_the_reason_and_the_ply() {
    let ruling = run(&["judge", MATE_IN_ONE, "--moves", "i1d1", "--json"]).object();
    assert_eq!(ruling, json!({"result": "1-0", "reason": "checkmate", "ply": 1, "fen": MATED}));
    let ruling = run(&["judge", "startpos", "--moves", "h2e2", "--json"]).object();
    assert_eq!((&ruling["result"], &ruling["reason"]), (&json!("*"), &json!("in progress")));
}

#[test]
fn the_first_ending_stands_though_play_went_on() {
    let moves = "i8i9 e9e8 i9i8 e8e9 ".repeat(2) + "d0d1";
    let run = run(&["judge", CHECKING, "--moves", &moves]).succeeded();
    assert_eq!(run.stdout, "0-1 Red loses by perpetual check (ply 8 of 9)\n");
}

#[test]
fn the_no_capture_limit_is_a_flag() {
    let args = ["judge", "--moves", "a3a4 a6a5 c3c4", "--no-capture-limit", "2"];
    assert_eq!(run(&args).succeeded().stdout, "1/2-1/2 draw by no-capture limit (ply 2 of 3)\n");
}

#[test]
fn moves_may_be_in_any_notation() {
    let fen = |moves| run(&["judge", "--moves", moves, "--json"]).object()["fen"].clone();
    let expected = "rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR w - - 2 2";
    for moves in ["h2e2 h9g7", "H2-E2 H9-G7", "1. C2.5 H8+7", "炮二平五 馬８進７", "P2-5 M8.7"]
    {
        assert_eq!(fen(moves), expected, "{moves}");
    }
}

#[test]
fn a_bad_move_or_position_gets_no_ruling() {
    for (fen, moves, cause) in [
        ("startpos", "h2e2 b0c2", "b0c2 is illegal: it is Black's turn"),
        ("startpos", "h2e2 pass", "pass"),
        ("startpos h2e2", "", "only `moves`"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "", "face each other"),
    ] {
        assert_eq!(run(&["judge", fen, "--moves", moves]).failed(1, cause).stdout, "");
    }
}
