//! Games at the limits are read, those past them are refused, and files are streamed.

use std::io::{self, Read};

use chuhe::notation::Notation;
use chuhe::record::{MAX_GAME_BYTES, MAX_NESTING, MAX_TAGS, MAX_TREE_MOVES, Reader};
use chuhe::rules::MAX_GAME_PLIES;

use crate::support::{game, outlines, refusal};

fn shuffle(plies: usize) -> String {
    ["a0a1 ", "a9a8 ", "a1a0 ", "a8a9 "].into_iter().cycle().take(plies).collect()
}

#[test]
fn the_longest_and_deepest_games_need_little_stack() {
    // Each variation replaces the second move of the one around it.
    let steps = shuffle(MAX_NESTING + 1);
    let steps: Vec<_> = steps.split(' ').zip(["i0i1", "i9i8"].into_iter().cycle()).collect();
    let opened = steps[..MAX_NESTING].iter().map(|(step, stop)| [stop, " (", step, " "].concat());
    let deepest = opened.collect::<String>() + &")".repeat(MAX_NESTING);
    let work = move || {
        for (text, plies) in [(shuffle(MAX_GAME_PLIES), MAX_GAME_PLIES), (deepest, 1)] {
            let pgn = game(text).clone().to_pgn(Notation::Wxf);
            assert_eq!(game(&pgn).moves().len(), plies);
            assert_eq!(game(&pgn).to_pgn(Notation::Wxf), pgn);
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_game_past_a_limit_is_refused_and_the_next_is_read() {
    let tags: Vec<_> = (0..=MAX_TAGS).map(|index| format!("[T{index} \"\"]")).collect();
    for (text, message) in [
        (shuffle(MAX_GAME_PLIES + 1), "limit of 10000 plies"),
        (format!("h2e2 {}", "(c3c4 ".repeat(MAX_NESTING + 1)), "nested deeper"),
        ("(".repeat(100_000), "nested deeper"),
        (format!("h2e2 {}", "(c3c4)".repeat(MAX_TREE_MOVES)), "limit of 500000 moves"),
        (tags.concat(), "limit of 1000 tags"),
        (format!("h2e2 {{{}}}", "x".repeat(MAX_GAME_BYTES + 1)), "limit of 16 MiB"),
    ] {
        let games = outlines(format!("[Red \"a\"]\n{text}\nh9g7 1-0\n[Red \"b\"]\ng3g4"));
        assert!(games[0].starts_with("game 1") && games[0].contains(message), "{games:?}");
        assert_eq!(games[1..], ["g3g4 *"]);
    }
}

#[test]
fn endless_input_is_refused() {
    for (start, filler, message) in [
        ("", 0, "a binary file"),
        ("", b'x', "no game starts within the limit"),
        ("XQ\x12\0", 0, "larger than the limit"),
        ("[DhtmlXQ_red]", b'x', "larger than the limit"),
    ] {
        let items: Vec<_> = Reader::new(start.as_bytes().chain(io::repeat(filler))).collect();
        assert!(items[0].as_ref().is_err_and(|error| error.to_string().contains(message)));
    }
    assert!(refusal(" ".repeat(2 * MAX_GAME_BYTES)).contains("no game starts"));
}

#[test]
fn reading_stays_a_bounded_way_ahead_of_the_games() {
    for one in ["[Red \"甲\"] h2e2 {a} * ", "1-0\th2e2\n", "[DhtmlXQ_movelist]7747[/DhtmlXQ]"] {
        let file = one.repeat(400_000);
        let mut unread = file.as_bytes();
        assert_eq!(Reader::new(&mut unread).take(1_000).flatten().count(), 1_000);
        assert!(file.len() - unread.len() < 2 << 20, "{one}");
    }
}
