//! FEN: round trips, dialects and refusals.

use chuhe::board::{Position, START_FEN};
use rand::prelude::*;

use crate::samples::{placed, played, position};

const BOARD: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR";

#[test]
fn every_position_round_trips() {
    for original in [played(20, 20), placed(21, 2000)].concat() {
        assert_eq!(position(&original.to_string()), original);
    }
    assert_eq!(Position::default().to_string(), START_FEN);
}

#[test]
fn every_dialect_is_read_and_one_is_written() {
    let tails = [
        (" w", "w - - 0 1"),
        (" r", "w - - 0 1"),
        (" R - - 3 9", "w - - 3 9"),
        (" B", "b - - 0 1"),
        (" w - -", "w - - 0 1"),
        (" w 7 30", "w - - 7 30"),
        (" b - - 7", "b - - 7 1"),
        (" w -- 4 12", "w - - 4 12"),
        (" b -- 4 12 b -- 4 12", "b - - 4 12"),
        (" w -- 4 12 -- 0 1", "w - - 4 12"),
        (" w - - 0 0", "w - - 0 1"),
        (" b - - 130 94", "b - - 130 94"),
        ("[] w - - 2 5", "w - - 2 5"),
        ("\tb\t-  -\u{a0}2\u{3000}5\r\n", "b - - 2 5"),
    ];
    for (tail, written) in tails {
        assert_eq!(position(&format!("{BOARD}{tail}")).to_string(), format!("{BOARD} {written}"));
    }
    let wxf = "\u{feff} rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR w";
    assert_eq!(position(wxf), Position::default());
}

#[test]
fn every_refusal_names_the_rule_and_the_place() {
    let cases = [
        (" \t", "the FEN is empty"),
        ("foobar", "10 ranks separated by `/`, but this has 1"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "but this has 8"),
        ("3k5/9/9/9/9/9/9/9/9/4K4/ w", "but this has 11"),
        ("3k5/9/8/9/9/9/9/9/9/4K4 w", "rank 7 of the FEN has 8 points"),
        ("3k5/9/9/9/9/9/9/9/9/4K4R w", "rank 0 of the FEN has 10 points"),
        ("3k5/9/9/9/9/9/9/9/Q8/4K4 w", "rank 1 of the FEN holds 'Q'"),
        ("3k5/9/9/9/9/9/9/9/09/4K4 w", "rank 1 of the FEN holds '0'"),
        ("3k5/9/9/9/9/9/9/9/9/4K4", "does not say who is to move"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 x", "`x` is not a side"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w b", "`b` does not belong"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - -1 1", "`-1` does not belong"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - 0 4294967295", "`4294967295` does not belong"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - 0 1 e0e1", "`e0e1` does not belong"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "Black has no general"),
        ("3k5/9/9/9/9/9/9/9/9/9 w", "Red has no general"),
        ("3k5/9/9/9/9/9/9/9/5K3/4K4 w", "the Red general on e0 is one too many"),
        ("3k5/9/9/9/9/9/9/9/RRR6/4K4 w", "the Red chariot on c1 is one too many"),
        ("3k5/9/9/9/9/pppppp3/9/9/9/4K4 w", "the Black soldier on f4 is one too many"),
        ("3k5/9/9/9/9/9/4K4/9/9/9 w", "a Red general can never reach e3"),
        ("3ka4/9/9/9/9/9/9/9/9/4K4 w", "a Black advisor can never reach e9"),
        ("3k5/9/9/9/2B6/9/9/9/9/4K4 w", "a Red elephant can never reach c5"),
        ("3k5/9/9/9/9/1P7/9/9/9/4K4 w", "a Red soldier can never reach b4"),
        ("3k5/9/p8/9/9/9/9/9/9/4K4 w", "a Black soldier can never reach a7"),
        ("3k5/9/9/9/9/P8/P8/9/9/4K4 w", "the soldiers on a4 and a3 share a file"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "the generals on e0 and e9 face each other"),
        ("3k5/9/9/9/9/9/9/9/3R5/4K4 w", "the Red chariot on d1 could capture the general"),
    ];
    for (fen, cause) in cases {
        let message = fen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn a_refusal_quotes_little_and_no_control_character() {
    let fen = format!("{BOARD} \x1b[2J{}", "x".repeat(100_000));
    let message = fen.parse::<Position>().unwrap_err().to_string();
    assert!(message.len() < 100 && !message.contains('\x1b'), "{message}");
}

#[test]
fn a_damaged_fen_is_refused_or_is_a_sound_position() {
    let symbols: Vec<char> = "/ 0123456789kKaAbBnNrRcCpPw-[]車\0".chars().collect();
    let mut rng = StdRng::seed_from_u64(22);
    let mut accepted = 0;
    for original in played(23, 50) {
        let mut fen: Vec<char> = original.to_string().chars().collect();
        let at = rng.random_range(0..fen.len());
        let (cut, added) = (rng.random_range(0..2), rng.random_range(0..2));
        fen.splice(at..at + cut, symbols.sample(&mut rng, added).copied());
        if let Ok(damaged) = String::from_iter(fen).parse::<Position>() {
            assert_eq!(position(&damaged.to_string()), damaged);
            accepted += usize::from(damaged != original);
        }
    }
    assert!(accepted > 100);
}
