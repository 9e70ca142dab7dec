//! `chuhe play`.

use std::io::{BufRead, BufReader, Write};

use chuhe::record::{GameResult, Reader, Record};
use chuhe::rules::Game;

use crate::support::{MATE_IN_ONE, MATED, Run, feed, finish, save, spawn};

fn play(args: &[&str], typed: &str) -> Run {
    feed(&[&["play", "--depth", "2", "--time", "600"], args].concat(), typed)
}

#[track_caller]
fn assert_says_in_order(run: Run, texts: &[&str]) {
    let said = run.succeeded().stdout;
    texts.iter().fold(said.as_str(), |rest, text| {
        rest.split_once(text).unwrap_or_else(|| panic!("no `{text}` in its place:\n{said}")).1
    });
}

fn saved_game(path: &str) -> Record {
    Reader::new(std::fs::File::open(path).unwrap()).next().unwrap().unwrap()
}

#[test]
fn a_move_in_any_notation_is_played_answered_and_taken_back() {
    for text in ["h2e2", "H2-E2", "C2.5", "炮二平五", "P2-5", "Pháo 2 bình 5"] {
        let run = play(&[], &format!("\u{feff}{text}\r\n\r\nUNDO\r\nboard\r\nundo\r\n"));
        let start = chuhe::board::START_FEN;
        let replied = ["You play C2.5 (h2e2).", "Chuhe plays ", "Move 2: Red to move"];
        assert_says_in_order(run, &[&replied[..], &["Move 1", start, "no move of yours"]].concat());
    }
}

#[test]
fn an_illegal_move_gets_its_reason_and_changes_nothing() {
    let fen = "4k4/9/9/9/9/9/9/9/4N4/1NB1K4 w - - 0 1";
    let run = play(&["--fen", fen], "b0d1\ne1c2\ne9e8\nR1+1\n\x1b[2Jhuh\nboard\n");
    assert!(!run.stdout.contains(['\x1b']) && !run.stdout.contains("Chuhe plays"));
    let reasons = ["the horse's leg is blocked", "the generals would face", "it is Red's turn"];
    assert_says_in_order(run, &[&reasons[..], &["no such Red chariot", "`help`", fen]].concat());
}

#[test]
fn the_board_faces_the_player_and_marks_the_last_move() {
    let as_black = play(&["--side", "black", "--moves", "h2e2"], "").succeeded().stdout;
    let rows = "   1  2  3  4  5  6  7  8  9\n\
                0  R  N  B  A  K  A  B  N  R\n\
                1  .  .  .  .  .  .  .  .  .\n\
                2  .  *  .  . [C] .  .  C  .\n";
    assert!(as_black.contains(rows) && as_black.contains(" i  h  g  f"), "{as_black}");
    let run = play(&["--notation", "chinese", "--moves", "h2e2 a9a8"], "");
    assert_says_in_order(run, &["9 ＊ 馬", "8[車]． ．", "0 俥 傌", " a  b  c"]);
}

#[test]
fn the_engine_moves_first_when_it_is_its_turn_and_can_win() {
    let run = play(&["--fen", MATE_IN_ONE, "--side", "black", "--level", "10"], "d9d8\nundo\n");
    let texts = ["Chuhe plays ", "Game over, 1-0: Red wins by", "game is over", "no move of yours"];
    assert_says_in_order(run, &texts);
    assert_says_in_order(play(&["--fen", MATED], "hint\n"), &["Red wins by checkmate", "is over"]);
}

#[test]
fn following_the_hints_plays_a_game_to_its_end_and_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a game.pgn");
    let fen = "3aka3/9/9/9/9/9/9/9/RR7/3K5 w - - 0 1";
    let mut child = spawn(&["play", "--fen", fen, "--level", "1", "--depth", "8", "--time", "600"]);
    let mut stdin = child.stdin.take().unwrap();
    let mut game = Game::new(fen.parse().unwrap());
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        let coordinates = || &line.rsplit_once('(').unwrap().1[..4];
        match line.split(' ').next().unwrap() {
            "Move" => writeln!(stdin, "hint").unwrap(),
            "Hint:" => writeln!(stdin, "{}", coordinates()).unwrap(),
            "You" | "Chuhe" if line.contains('(') => {
                game.play(coordinates().parse().unwrap()).unwrap();
            }
            "Game" => writeln!(stdin, "save {}\nquit", path.display()).unwrap(),
            _ => {}
        }
    }
    finish(child).succeeded();
    let record = saved_game(path.to_str().unwrap());
    assert_eq!((game.outcome().unwrap().result(), record.result()), ("1-0", GameResult::RedWins));
    assert_eq!((record.start(), record.moves()), (&game.start(), game.moves().collect()));
    assert!(record.tag("Black").unwrap().ends_with("level 1"));
}

#[test]
fn a_resignation_ends_the_game_until_it_is_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let [lost, open] = ["lost", "open"].map(|name| format!("{}/{name}", folder.path().display()));
    let typed = format!("save {lost}\nh2e2\nresign\nh0g2\nsave {lost}\nundo\nsave {open}\nmoves\n");
    let texts = ["Game over, 0-1: Red resigns.", "game is over", "Move 2: Red to move", "H2+3"];
    assert_says_in_order(play(&[], &typed), &texts);
    let [lost, open] = [lost, open].map(|path| saved_game(&path));
    assert_eq!((lost.result(), open.result()), (GameResult::BlackWins, GameResult::Unknown));
    assert_eq!((lost.moves().len(), lost.moves()), (2, open.moves()));
}

#[test]
fn a_save_that_fails_harms_neither_the_game_nor_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let notes = save(folder.path(), "notes", "mine");
    let run = play(&[], &format!("save\nsave {notes}\nsave {notes}/x\nh2e2\n"));
    let run = run.failed(1, "name the file").failed(1, "exists already").failed(1, "cannot write");
    assert!(run.stdout.contains("Chuhe plays"));
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "mine");
}

#[test]
fn the_rules_end_a_game_by_repetition() {
    let fen = "5k3/9/c8/9/9/9/9/1R7/9/3K5 w";
    let moves = "b2a2 a7b7 a2b2 b7a7 b2a2 a7b7 a2b2";
    let run = play(&["--fen", fen, "--moves", moves], "b7a7\nundo\n");
    assert_says_in_order(run, &["0-1: Red loses by perpetual chase", "Move 4: Black to move"]);
}

#[test]
fn an_unfinished_game_can_be_resumed() {
    let fen = "3aka3/9/9/9/9/9/9/9/RR7/3K5 b - - 0 1";
    let said = play(&["--fen", fen], "e9e8\nboard\nquit\nboard\n").succeeded().stdout;
    let [.., position, resume] = said.lines().collect::<Vec<_>>()[..] else { panic!("{said}") };
    let words = shlex::split(resume.strip_prefix("To resume: chuhe ").unwrap()).unwrap();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    assert_says_in_order(feed(&words, "board\n"), &["You play Black", position]);
}

#[test]
fn the_command_that_resumes_keeps_every_flag() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("Lan's $5 book").display().to_string();
    feed(&["book", "build", &save(folder.path(), "game", "h2e2 h9g7 1-0"), "-o", &book], "")
        .succeeded();
    let flags = "play --side red --level 2 --time 0.5 --depth 3 --book BOOK --no-capture-limit 80 \
                 --notation vietnamese --board chinese --moves";
    let flags = flags.split(' ').map(|word| if word == "BOOK" { book.as_str() } else { word });
    let args: Vec<_> = flags.chain(["h2e2 h9g7"]).collect();
    let said = feed(&args, "").succeeded().stdout;
    assert_eq!(shlex::split(said.rsplit_once("To resume: chuhe ").unwrap().1).unwrap(), args);
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_whether_the_engine_is_thinking_or_waiting() {
    for side in ["red", "black"] {
        let args = ["play", "--level", "10", "--time", "600", "--moves", "h2e2", "--side", side];
        assert_says_in_order(crate::batch::interrupted(&args, ""), &["--moves \"h2e2\""]);
    }
}

#[test]
fn a_bad_start_is_refused() {
    play(&["--level", "11"], "").failed(2, "--level");
    play(&["--side", "green"], "").failed(2, "--side");
    play(&["--fen", "4k4/9/9/9/9/9/9/9/9/4K4 w"], "").failed(1, "face each other");
    play(&["--book", "no such book"], "").failed(1, "no such book");
}

#[test]
fn a_new_game_leaves_a_way_back_to_the_old_one_and_spares_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn").display().to_string();
    let typed = format!("h2e2\nsave {path}\nnew green\nnew\nsave {path}\nresign\nnew BLACK\n");
    let run = play(&[], &typed).failed(1, "exists already");
    assert_eq!(saved_game(&path).moves().len(), 2);
    let texts = ["`new red`", "--moves \"h2e2 ", "You play Red", "Move 1: Red", "You play Black"];
    let texts = [&texts[..], &["Chuhe plays", "Move 1: Black to move", "--side black"]].concat();
    assert_says_in_order(Run { status: Some(0), stderr: String::new(), ..run }, &texts);
}

#[test]
fn a_draw_is_accepted_only_by_an_engine_that_is_not_ahead() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn").display().to_string();
    let ahead = ["--fen", "3aka3/9/4b4/9/9/9/9/9/R8/3K5 w"];
    let run = play(&ahead, &format!("draw\ndraw\nsave {path}\nundo\n"));
    assert_says_in_order(run, &["1/2-1/2: draw by agreement", "game is over", "Red to move"]);
    assert_eq!(saved_game(&path).result(), GameResult::Draw);
    let behind = ["--fen", "r2aka3/9/4b4/9/9/9/9/4B4/4A4/5K3 w"];
    assert_says_in_order(play(&behind, "draw\nresign\n"), &["declines", "Red resigns"]);
}

#[test]
fn flip_turns_the_board_and_level_changes_the_opponent() {
    let run = play(&[], "flip\nlevel\nlevel 11\nlevel x\nlevel 2\nh2e2\nflip\n");
    let (red, black) = ("a  b  c", "i  h  g");
    let levels = ["level 5.", "from 1 to 10", "from 1 to 10", "level 2."];
    assert_says_in_order(run, &[&[red, black], &levels[..], &[black, red, "--level 2"]].concat());

    let run = play(&["--level", "1", "--fen", MATE_IN_ONE], "level 10\nnew black\n");
    assert_says_in_order(run, &["against level 10", "Red wins by"]);
}

#[test]
fn it_speaks_chinese_and_vietnamese() {
    let typed = "帮助\nb0d1\n什么\n炮二平五\n难度3\n提示\n认输\n悔棋\n新局 黑方\n退出\n";
    let said =
        ["你执红方，难度 5", "翻转棋盘", "蹩马腿", "不是着法", "你走 炮二平五 (h2e2)", "楚河走"];
    let more = ["当前难度：3", "提示：", "0-1：红方认输", "红方走棋", "--language zh", "你执黑方"];
    let run = play(&["--language", "zh"], typed);
    assert!(!run.stdout.contains(['{', '}']), "{}", run.stdout);
    assert_says_in_order(run, &[&said[..], &more].concat());

    let run = play(&["--language", "vi"], "b0d1\nP2-5\nCẤP ĐỘ 3\nxin thua\nĐi lại\n");
    let said = ["Bạn cầm quân Đỏ", "Mã bị cản chân", "Bạn đi P2-5 (h2e2)", "tại: 3", "Đỏ xin thua"];
    assert_says_in_order(run, &[&said[..], &["Nước 2: Đỏ đi."]].concat());
    assert_says_in_order(play(&["--language", "zh", "--fen", MATED], ""), &["黑方被将死，红方胜"]);
}

/// Types each text at a prompt of its own, in a terminal with this locale, and returns all that shows.
#[cfg(target_os = "linux")]
fn type_at_a_terminal(locale: &str, texts: &[&[u8]]) -> String {
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::ptr::{null, null_mut};

    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the two descriptors are written by a call that succeeds, and nothing else owns them.
    let [mut ours, theirs] = unsafe {
        assert_eq!(libc::openpty(&raw mut ours, &raw mut theirs, null_mut(), null(), null()), 0);
        [ours, theirs].map(|fd| std::fs::File::from_raw_fd(fd))
    };
    let mut child = std::process::Command::new(crate::support::CHUHE)
        .args(["play", "--depth", "1"])
        .env_clear()
        .envs([("TERM", "xterm"), ("LANG", locale)])
        .stdin(theirs.try_clone().unwrap())
        .stdout(theirs)
        .spawn()
        .unwrap();
    // The editor turns bracketed paste on whenever it begins a line.
    let prompts = |shown: &[u8]| String::from_utf8_lossy(shown).matches("\x1b[?2004h").count();
    let (mut shown, mut chunk, mut typed) = (Vec::new(), [0; 4096], 0);
    while let Ok(length @ 1..) = ours.read(&mut chunk) {
        shown.extend(&chunk[..length]);
        if prompts(&shown) > typed {
            ours.write_all(texts.get(typed).unwrap_or(&&b"\x04"[..])).unwrap();
            typed += 1;
        }
    }
    assert!(child.wait().unwrap().success());
    String::from_utf8_lossy(&shown).into()
}

#[test]
#[cfg(target_os = "linux")]
fn at_a_terminal_lines_are_edited_and_the_locale_counts() {
    let (mended, recalled) = ("炮二五\x1b[D平\r".as_bytes(), b"\x1b[A\x1b[A\r");
    let pasted = b"\x1b[200~level 2\nlevel 3\x1b[201~\r";
    let shown = type_at_a_terminal("C", &[mended, b"undo\r", recalled, b"\xff", pasted, b"h\x03"]);
    assert_eq!(shown.matches("You play C2.5").count(), 2, "{shown}");
    let rest = ["not UTF-8", "at level 2", "at level 3", "To resume"];
    assert!(rest.iter().all(|text| shown.contains(text)), "{shown}");
    assert!(type_at_a_terminal("zh_CN.UTF-8", &[]).contains("你执红方"));
}
