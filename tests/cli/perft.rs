//! `chuhe perft` and its suites.

use serde_json::json;

use crate::support::{MATE_IN_ONE, MATED, feed, run};

#[test]
fn every_way_to_count_gives_the_known_count() {
    for flags in [&[][..], &["--threads", "2"], &["--hash", "1"], &["--list-leaves"]] {
        let count = run(&[&["perft", "4", "--json"], flags].concat()).object();
        assert_eq!(count["nodes"], 3_290_240);
        assert!(count["time_ms"].is_u64());
    }
}

#[test]
fn depth_0_is_one_leaf_and_a_lost_game_has_none() {
    assert_eq!(run(&["perft", "0", "--json"]).object()["nodes"], 1);
    assert_eq!(run(&["perft", "3", "--fen", MATED, "--json"]).object()["nodes"], 0);
}

#[test]
fn divide_gives_each_move_after_the_given_ones() {
    let args = ["perft", "2", "--fen", MATE_IN_ONE, "--moves", "i1i2", "--divide"];
    assert!(run(&args).succeeded().stdout.starts_with("d9d8: 19\n19 nodes "));
    assert_eq!(run(&[&args[..], &["--json"]].concat()).object()["divide"], json!({"d9d8": 19}));
}

#[test]
fn our_suites_pass_to_a_quick_depth() {
    for (name, summary) in [("start", "3 of 3"), ("random-play", "600 of 600")] {
        let path = format!("{}/perft/{name}.epd", env!("CARGO_MANIFEST_DIR"));
        let run = run(&["perft", "3", "--suite", &path]).succeeded();
        assert_eq!(run.stdout, format!("{summary} counts match\n"));
    }
}

#[test]
fn a_wrong_count_fails_the_suite_and_the_rest_still_runs() {
    let suite = "startpos ;D1 44 ;D2 1921\nstartpos moves h2e2; D1 45;\n";
    let run = feed(&["perft", "--suite", "-"], suite).failed(1, "2 of 3 counts match");
    assert!(run.stdout.starts_with("line 1, depth 2: 1920, not 1921"), "{run:?}");
}

#[test]
fn a_suite_that_checks_less_than_it_seems_to_fails() {
    for (suite, cause) in [
        ("# nothing\n", "no count to check"),
        ("startpos\n", "line 1: no count"),
        ("startpos ;D1 44 ;D2 1,920\n", "`D2 1,920` is not a count"),
        ("startpos ;D1 44 D2 1920\n", "is not a count"),
        ("startpos ;D99 1\n", "is not a count"),
    ] {
        feed(&["perft", "--suite", "-"], suite).failed(1, cause);
    }
    let run = feed(&["perft", "--suite", "-", "--json"], "junk\nstartpos ;D1 44\n");
    let objects = run.failed(1, "bad lines: 1").objects();
    assert!(objects[0]["line"] == 1 && objects[0]["error"].is_string(), "{objects:?}");
    assert_eq!((&objects[1]["nodes"], &objects[1]["ok"]), (&json!(44), &json!(true)));
}

#[test]
fn a_count_too_large_to_hold_is_refused() {
    let args = ["perft", "64", "--fen", "3k5/9/9/9/9/9/9/9/9/4K4 w", "--hash", "16"];
    run(&args).failed(1, "too large");
}
