//! The one reader of positions.

use chuhe::board::START_FEN;
use chuhe::notation::{Notation, read_position};

use crate::samples::moves;

#[test]
fn every_form_gives_the_same_game() {
    for text in [
        "h2e2 h9g7",
        "\u{feff} H2-E2 H9-G7 # a comment",
        "position startpos moves h2e2 h9g7",
        "\"STARTPOS MOVES 1. C2.5 H8+7\"",
        "position fen FEN moves 炮二平五 马８进７",
        "FEN moves h2e2 h9g7; id \"a;b\"; bm h0g2;",
    ] {
        let game = read_position(&text.replace("FEN", START_FEN)).unwrap().game;
        assert_eq!(game.start().to_string(), START_FEN, "{text}");
        assert_eq!(game.moves().collect::<Vec<_>>(), moves("h2e2 h9g7"), "{text}");
    }
}

#[test]
fn the_counters_come_from_the_fen_or_else_from_the_operations() {
    for (tail, counters) in
        [("w", (0, 1)), ("w - - 7 -", (7, 1)), ("w - - hmvc 7; fmvn 9;", (7, 9))]
    {
        let game = read_position(&format!("3k5/9/9/9/9/9/9/9/R8/4K4 {tail}")).unwrap().game;
        assert_eq!((game.position().quiet_plies(), game.position().move_number()), counters);
    }
}

#[test]
fn no_move_is_passed_over() {
    for (text, cause) in [
        ("", "empty"),
        ("moves h2e2", "empty"),
        ("startpos h2e2", "expected `moves` before `h2e2`"),
        ("FEN h2e2", "expected `moves` before `h2e2`"),
        ("startpos moves h2e2; h9g7", "`h9g7` after it"),
        ("h2e2;h9g7", "`h9g7` after it"),
        ("startpos moves; h2e2", "`h2e2` after it"),
        ("h2e2 h2e2", "illegal"),
    ] {
        let refusal = read_position(&text.replace("FEN", START_FEN)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn refused_moves_leave_the_game_as_it_was() {
    let mut setup = read_position("h2e2").unwrap();
    assert!(setup.play("h9g7 h2e2", Notation::Iccs).is_err());
    assert_eq!(setup.game.plies(), 1);
}
