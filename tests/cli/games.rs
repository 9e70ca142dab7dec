//! `chuhe convert` and `chuhe book build`.

use std::fs;

use chuhe::board::START_FEN;
use serde_json::json;

use crate::support::{feed, run, save};

const ANNOTATED: &str = "[Red \"甲\"]\n[Black \"乙\"]\n\n\
                         {intro} 1. 炮二平五 马８进７! {solid} (1... 炮８平５) 2. 马二进三 1-0\n";
const ONE_BAD: &str = "1-0\th2e2 h9g7\n0-1\th2e2 h2e2\n1/2-1/2\tc3c4\n";

#[test]
fn json_keeps_tags_comments_and_variations() {
    let game = feed(&["convert", "-", "--to", "json"], ANNOTATED).object();
    let end = "rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C1N2/9/RNBAKAB1R b - - 3 2";
    let expected = json!({
        "tags": {"Red": "甲", "Black": "乙"}, "result": "1-0", "comment": "intro",
        "start_fen": START_FEN, "moves": ["h2e2", "h9g7", "h0g2"], "final_fen": end,
        "tree": [
            {"move": "h2e2", "parent": null},
            {"move": "h9g7", "parent": 0, "comment": "solid", "glyphs": [1]},
            {"move": "h0g2", "parent": 1},
            {"move": "h7e7", "parent": 0},
        ],
    });
    assert_eq!(game, expected);
}

#[test]
fn pgn_in_every_notation_reads_back_as_the_same_game() {
    let tree = |pgn: &str| feed(&["convert", "-", "--json"], pgn).object()["tree"].clone();
    for (notation, first) in
        [("iccs", "H2-E2"), ("wxf", "C2.5"), ("traditional", "二平五"), ("vietnamese", "P2-5")]
    {
        let pgn = feed(&["convert", "-", "--to", "pgn", "--notation", notation], ANNOTATED);
        let pgn = pgn.succeeded().stdout;
        assert!(pgn.contains(first), "{pgn}");
        assert_eq!(tree(&pgn), tree(ANNOTATED));
    }
}

#[test]
fn one_bad_game_does_not_lose_the_rest() {
    let run = feed(&["convert", "-", "--to", "json"], ONE_BAD);
    let games = run.failed(1, "stdin: game 2, line 2: Black's move 1, `h2e2`").objects();
    assert_eq!((&games[0]["result"], &games[2]["moves"]), (&json!("1-0"), &json!(["c3c4"])));
    assert!(games[1]["line"] == 2 && games[1]["error"].is_string() && games[0]["tree"].is_null());
}

#[test]
fn an_output_file_is_whole_or_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let good = save(folder.path(), "good.pgn", ANNOTATED);
    let empty = save(folder.path(), "empty.pgn", "");
    let out = save(folder.path(), "out.json", "old");
    for command in [&["convert"][..], &["book", "build"]] {
        run(&[command, &[&good, &format!("{good}.absent"), "-o", &out]].concat())
            .failed(1, "absent");
        run(&[command, &[&empty, "-o", &out]].concat()).failed(1, "no game");
        assert_eq!(fs::read_to_string(&out).unwrap(), "old");
    }
    assert_eq!(run(&["convert", &good, &good, "-o", &out]).succeeded().stdout, "");
    let one = run(&["convert", &good, "--to", "json"]).stdout;
    assert_eq!(fs::read_to_string(&out).unwrap(), one.repeat(2));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "no draft is left behind");
}

#[test]
fn the_input_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let input = save(folder.path(), "game.pgn", ANNOTATED);
    let names = [
        input.clone(),
        input.replace("game.pgn", "./game.pgn"),
        #[cfg(unix)]
        {
            let link = format!("{input}.link");
            std::os::unix::fs::symlink(&input, &link).unwrap();
            link
        },
    ];
    for name in &names {
        run(&["convert", &input, "-o", name]).failed(1, "would overwrite");
        run(&["book", "build", &input, "-o", name]).failed(1, "would overwrite");
    }
    run(&["convert", &input, "-o", folder.path().to_str().unwrap()]).failed(1, "ordinary file");
    assert_eq!(fs::read_to_string(&input).unwrap(), ANNOTATED);
}

#[test]
fn a_book_holds_the_moves_that_scored_from_files_of_any_kind() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = save(folder.path(), "game.pgn", ANNOTATED);
    let list = save(folder.path(), "games.txt", ONE_BAD);
    let out = format!("{pgn}.dat");
    let build = |flags: &[&str]| {
        run(&[&["book", "build", &pgn, &list, "-o", &out, "--json"], flags].concat())
    };
    // h2e2, h0g2 and c3c4 scored; h9g7 lost twice.
    assert_eq!(build(&[]).failed(1, "game 2").objects(), [json!({"games": 3, "moves": 3})]);
    assert_eq!(fs::metadata(&out).unwrap().len(), 3 * 8);
    assert_eq!(build(&["--plies", "1"]).objects()[0]["moves"], 2);
    assert_eq!(build(&["--min-games", "2"]).objects()[0]["moves"], 1);
    build(&["--min-games", "9"]).failed(1, "the book would be empty");
}

#[test]
fn lines_without_results_are_separate_games_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let out = save(folder.path(), "BOOK.DAT", "");
    let games = |flags: &[&str]| {
        let args = [&["book", "build", "-", "-o", &out, "--json"], flags].concat();
        feed(&args, "h2e2 h9g7\nc3c4 g6g5\n").object()["games"].clone()
    };
    assert_eq!((games(&[]), games(&["--one-per-line"])), (json!(1), json!(2)));
}
