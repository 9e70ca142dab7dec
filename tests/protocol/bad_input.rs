//! Bad input never ends the process, hangs it or makes it search some other position.

use std::io::Write;
use std::time::{Duration, Instant};

use crate::support::*;

const PROTOCOLS: [&str; 2] = ["ucci", "uci"];

#[test]
fn line_ends_marks_tabs_and_foreign_bytes_are_read_past() {
    let mut engine = Chuhe::silent();
    engine.write(b"\xef\xbb\xbfucci\r\n").until("ucciok");
    engine.write(b"\xff\xfe\xc5\xda\0\r\n\r\n \tposition\tstartpos  moves\th2e2 \r\n");
    engine.search("go\tdepth 2\r").assert_legal(&played("h2e2"));
    assert_eq!(
        engine.write(b"position startpos moves h2\xff2\n").search("go depth 1").reply(),
        "nobestmove"
    );
    assert_eq!(engine.write(b"isready").finish(), ["readyok"]);
}

#[test]
fn unknown_words_are_skipped_with_one_complaint() {
    let mut engine = Chuhe::start("uci");
    assert_eq!(engine.sync("frobnicate\nand\nso on"), ["info string unknown command `frobnicate`"]);
    let said = engine.search("well position startpos moves h2e2\nnow go quickly depth 3 please");
    assert_eq!(said.assert_legal(&played("h2e2")).number("depth"), 3);
}

#[test]
fn no_search_follows_a_refused_position() {
    let mut engine = Chuhe::start("ucci");
    for (position, reason) in [
        ("", "expected `startpos` or `fen`"),
        ("fen", "empty"),
        ("fen moves h2e2", "empty"),
        ("startpos h2e2", "expected `moves`"),
        ("startpos moves h2e2 0000", "`0000` is not a move"),
        ("startpos moves 炮二平五", "is not a move"),
        ("fen 9/9/9/9/9/9/9/9/9/4K4 w", "no general"),
        ("fen 3k5/9/9/9/9/9/9/9/9/K8 w", "can never reach"),
        ("fen 3k5/9/9/9/9/9/9/9/3R5/4K4 w", "could capture"),
        ("fen 3k5/9/9/9/9/9/9/9/9/4K4", "who is to move"),
    ] {
        assert_says(&engine.sync(&format!("position startpos\nposition {position}")), reason);
        for go in ["go depth 1", "go depth 0", "go perft 1", "go infinite\nstop"] {
            assert_eq!(engine.search(go).reply(), "nobestmove", "{position}");
        }
    }
}

#[test]
fn a_game_may_have_ten_thousand_plies() {
    let mut engine = Chuhe::start("uci");
    for plies in [1200, 10_000] {
        let commands = format!("position startpos moves {}\ngo depth 4", shuffle(plies));
        engine.search(&commands).assert_legal(&played(""));
    }
    let said = engine.search(&format!("position startpos moves {}\ngo depth 4", shuffle(10_004)));
    assert_says(&said.0, "at most 10000 plies");
    assert_eq!(said.best(), "(none)");
}

#[test]
fn a_line_of_two_megabytes_is_refused_whole() {
    let padding = " ".repeat(2 << 20);
    let mut engine = Chuhe::start("uci");
    assert_says(&engine.sync(&"x".repeat(2 << 20)), "at most 1048576 bytes");
    assert_eq!(engine.search(&format!("go {padding} depth 1")).best(), "(none)");
    engine.search("go depth 1").assert_legal(&played(""));
    let position = format!("position startpos {padding} moves h2e2\ngo depth 1");
    assert_eq!(engine.search(&position).best(), "(none)");

    engine.handshake("xboard");
    let lines = engine.ping(&format!("setboard {MATE_IN_ONE}{padding}x\nusermove a1a2"));
    assert_says(&lines, "Illegal position: a line may have");
    assert_says(&lines, "Illegal move");
}

#[cfg(target_os = "linux")]
#[test]
fn endless_input_takes_no_more_memory_than_the_hash_and_25_megabytes() {
    let mut engine = Chuhe::start("ucci");
    let megabyte = vec![b'x'; 1 << 20];
    for _ in 0..100 {
        engine.write(&megabyte);
    }
    // These must wait for the search, so they pile up.
    engine.send("\ngo infinite");
    let waiting = format!("setoption junk {}", "x".repeat(1 << 19));
    for _ in 0..100 {
        engine.send(&waiting);
    }
    assert_eq!(replies(&engine.sync("")).len(), 1);
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.process.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    assert!(peak.parse::<usize>().unwrap() < (16 + 25) * 1024, "{peak} kB");
}

#[test]
fn any_limit_gets_one_legal_move() {
    let huge = "9".repeat(400);
    for protocol in PROTOCOLS {
        let mut engine = Chuhe::start(protocol);
        for limit in ["movetime", "nodes", "time", "wtime", "btime", "increment 0 time"] {
            for value in ["0", "-1", &format!("-{huge}"), "0.5", "nan", "soon", ""] {
                engine.search(&format!("go {limit} {value}")).assert_legal(&played(""));
            }
        }
        for limit in
            ["movetime", "nodes", "mate", "time 99999 movestogo", "wtime", "wtime 99999 winc"]
        {
            for value in ["4294967296", "18446744073709551616", &huge] {
                let said = engine.search(&format!("go {limit} {value} depth 3"));
                assert_eq!(said.assert_legal(&played("")).number("depth"), 3, "{limit} {value}");
            }
        }
        engine.search(&format!("go depth {huge} nodes 500")).assert_legal(&played(""));
        assert_eq!(engine.finish(), [""; 0]);
    }
}

#[test]
fn depth_zero_gets_a_move_in_uci_and_a_static_score_in_ucci() {
    Chuhe::start("uci").search("go depth 0").assert_legal(&played(""));
    let said = Chuhe::start("ucci").search(&format!("position fen {RED_WINS} w\ngo depth 0"));
    assert!(after(&said.0[0], "score").parse::<i32>().unwrap() > 300);
    assert_eq!(said.reply(), "nobestmove");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hash_that_cannot_be_allocated_leaves_the_old_one() {
    // The limit makes the allocation fail whatever the machine's memory and overcommit policy.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 4000000 && exec \"$0\"", BINARY]);
    shell.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped());
    let mut engine = Chuhe::spawn(&mut shell);
    for size in ["8000", "99999999999999999999999"] {
        assert_says(&engine.sync(&format!("setoption name Hash value {size}")), "cannot allocate");
        engine.search("go depth 3").assert_legal(&played(""));
    }
}

#[test]
fn a_go_during_a_search_gets_its_own_reply() {
    for protocol in PROTOCOLS {
        let mut engine = Chuhe::start(protocol);
        engine.send("go infinite\nposition startpos moves h2e2");
        engine.search("go depth 7\nposition startpos\ngo depth 2").assert_legal(&played(""));
        assert_eq!(engine.search("").assert_legal(&played("h2e2")).number("depth"), 7);
        assert_eq!(engine.search("").assert_legal(&played("")).number("depth"), 2);
        let lines = engine.sync("go depth 99\ngo depth 99\ngo perft 20\ngo ponder\nstop");
        assert_eq!(replies(&lines).len(), 4);
    }
}

#[test]
fn a_search_that_waited_for_another_has_its_whole_time() {
    let start = Instant::now();
    let lines = Chuhe::silent().send(&"go movetime 110\n".repeat(3)).finish();
    assert_eq!(replies(&lines).len(), 3);
    assert!(start.elapsed() >= Duration::from_millis(300));
}

#[test]
fn rapid_pairs_of_go_and_stop_get_one_reply_each() {
    for protocol in PROTOCOLS {
        for go in ["go infinite", "go depth 1"] {
            let lines = Chuhe::start(protocol).send(&format!("{go}\nstop\n").repeat(200)).finish();
            assert_eq!(replies(&lines).len(), 200);
            for reply in replies(&lines) {
                assert_legal(after(reply, "bestmove"), &played(""));
            }
        }
    }
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    for commands in ["uci\n", "go infinite\n", "go depth 99\n", "xboard\nanalyze\n"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Chuhe::command();
        let command = command.stdout(writer).stderr(std::process::Stdio::piped());
        let mut process = command.spawn().unwrap();
        let start = Instant::now();
        // Another test's fork may hold the pipe open for a moment, so the commands are repeated.
        while process.try_wait().unwrap().is_none() && start.elapsed() < HANG {
            _ = process.stdin.as_ref().unwrap().write_all(commands.as_bytes());
            std::thread::sleep(Duration::from_millis(50));
        }
        _ = process.kill();
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{commands}: {output:?}");
    }
}
