//! Real clients, run by the scripts in `tests/clients`.

use std::process::Command;

use crate::support::BINARY;

fn run(interpreter: &str, script: &str) {
    let script = format!("{}/tests/clients/{script}", env!("CARGO_MANIFEST_DIR"));
    assert!(Command::new(interpreter).args([&script, BINARY]).status().unwrap().success());
}

#[test]
#[ignore = "needs Debian's xboard, fairymax, xvfb and xauth"]
fn xboard_referees_two_games_without_a_forfeit() {
    run("sh", "xboard.sh");
}

#[test]
#[ignore = "needs the Python package cchess"]
fn cchess_gets_legal_moves_by_ucci_and_uci() {
    run("python3", "cchess_client.py");
}
