//! Reading bare move lists, WXF text, and files of one game a line.

use crate::support::{game, outline, outlines, refusal};

pub const WXF: &str = "FORMAT  WXF\nGAME\nRED     Ann;;;\nBLACK   Bo Li;;;\nRESULT  0-1\n\n\
                       START{\n 1.  C2.5  h8+7! {usual}   !!2.  H2+3\n}END\n";

#[test]
fn reads_lists_with_what_people_paste_around_them() {
    for file in [
        "h2e2 h9g7 h0g2",
        "1. P2–5; M8.7;\n2. M2.3;",
        "1) C2=5 H8+7\n2) H2+3",
        "第1局 中炮对屏风马\n\n1.炮二平五马8进7\n2.马二进三",
        "Board A1, round 3\nMoves: h2e2, h9g7, h0g2",
        "# h2e2 openings\n```\n1. Pháo 2 bình 5 Mã 8\ntấn 7 2. Mã 2 tấn 3\n```",
        "position startpos moves h2e2 h9g7 h0g2",
        "[h2e2, h9g7, h0g2]",
    ] {
        assert_eq!(outlines(file), ["h2e2 h9g7 h0g2 *"], "{file}");
    }
}

#[test]
fn keeps_labelled_headers_and_paragraphs() {
    let game = game("红方：甲\nBlack: Yi\n结果: 和棋\n\n1. 炮二平五\n\nCopied from a book");
    assert_eq!((game.tag("Red"), game.tag("Black")), (Some("甲"), Some("Yi")));
    assert_eq!(outline(&game), "h2e2{Copied from a book} 1/2-1/2");
}

#[test]
fn a_fen_may_come_before_the_moves() {
    let fen = "3k5/9/9/9/9/9/9/9/9/4K4 b";
    for file in [
        format!("{fen}\n1. K4+1"),
        format!("FEN: {fen} - - 0 1 1. K4+1"),
        format!("position fen {fen} - - 0 1 moves d9d8"),
        format!("FEN {fen}\nSTART{{ K4+1 }}END"),
    ] {
        assert_eq!(outlines(&file), ["d9d8 *"], "{file}");
    }
    assert_eq!(outlines(format!("{fen}\nK4+1\n\n{fen}\nK4+1")), ["d9d8 *", "d9d8 *"]);
}

#[test]
fn a_mistyped_move_is_never_passed_over() {
    for file in [
        "1. 炮二平\n马８进７",
        "炮二平 马８进７",
        "炮二平\n马８进７",
        "C2.5\n\nH8+\nH2+3",
        "C2.\nH8+7",
    ] {
        assert!(refusal(file).contains("not a move"), "{file}");
    }
}

#[test]
fn lists_part_at_a_result_or_a_new_first_move() {
    let file = "1. h2e2 红胜\n1. c3c4 c6c5\n2. b0c2\n\n1. g3g4";
    assert_eq!(outlines(file), ["h2e2 1-0", "c3c4 c6c5 b0c2 *", "g3g4 *"]);
    let labelled = "Red: Ann\nh2e2\nResult: 1-0\nRed: Bo\nc3c4";
    assert_eq!(outlines(labelled), ["h2e2 1-0", "c3c4 *"]);
}

#[test]
fn reads_wxf_text() {
    let game = game(WXF);
    assert_eq!(outline(&game), "h2e2 h9g7{usual} h0g2 0-1");
    assert_eq!((game.tag("Red"), game.tag("Black")), (Some("Ann"), Some("Bo Li")));
    assert_eq!(outlines(WXF.repeat(2)), [outline(&game), outline(&game)]);
    assert_eq!(
        refusal(WXF.replace("}END", "")),
        "game 1, line 7: `START{` is cut short or never closed"
    );
}

#[test]
fn reads_one_game_a_line() {
    let file =
        "result\tmoves\n1-0\th2e2 h9g7\n\n*\tc3c4\n2-0\tb2e2\n1/2-1/2\tg3g4\n0-1\t\n0-1,a3a4";
    let games = outlines(file);
    assert!(games[2].starts_with("game 3, line 5:"), "{games:?}");
    assert_eq!(games, ["h2e2 h9g7 1-0", "c3c4 *", &games[2], "g3g4 1/2-1/2", "0-1", "a3a4 0-1"]);
    assert_eq!(outlines("won\th2e2\n0-1\tc3c4")[1], "c3c4 0-1");
    assert_eq!(outlines("1-0\th2e2\tchecked\n0-1\tc3c4"), ["h2e2{checked} 1-0", "c3c4 0-1"]);
}

#[test]
fn other_files_are_refused_by_kind() {
    for (file, message) in [
        (&b""[..], "no game found"),
        (b"Dear all,\nthe club meets on 3 May.\n", "no game found"),
        (b"{\"name\": \"value\"}", "no game found"),
        (b"[package]\nname = \"x\"\n", "no game found"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "this is a binary file"),
        (b"PK\x03\x04", "this is a ZIP archive"),
        (b"CCBridge Record\0", "this is a CCBridge file"),
    ] {
        assert!(refusal(file).starts_with(message), "{}", refusal(file));
    }
}
