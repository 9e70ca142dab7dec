//! How `lab match` runs games and rules on them.

use serde_json::{Value, json};

use crate::support::{ONE_PAIR, Scratch, is_running, signal, wait_until};

#[test]
fn engines_of_any_dialect_play_and_live_from_game_to_game() {
    let scratch = Scratch::new();
    let summary =
        scratch.summary("match ucci:noisy uci:fairy --games 6 --opening-plies 0 --tc 2/600");
    assert_eq!(summary["drawn_by"], json!({"repetition": 6}));
    assert_eq!(summary["pairs"], json!([0, 0, 3, 0, 0]));
    assert_eq!(summary["repeated_pairs"], 2);
    assert_eq!(scratch.processes("noisy").len(), 1);
    assert!(scratch.read("noisy").contains("go time 600000 movestogo 2 opptime 600000"));
    assert!(scratch.read("fairy").contains("setoption name UCI_Variant value xiangqi"));
    assert!(scratch.read("fairy").contains("position startpos moves b1c3 b10c8\n"));
}

#[test]
fn a_bad_reply_forfeits_and_the_engine_is_started_afresh() {
    for (behaviour, limit, cause) in [
        ("illegal", "--nodes 1", "illegal move"),
        ("garbage", "--depth 1", "illegal move"),
        ("moveless", "--tc 600", "no move"),
        ("crash", "--tc 600", "crash"),
    ] {
        let scratch = Scratch::new();
        let summary =
            scratch.summary(&format!("match ucci:{behaviour} uci:sound {ONE_PAIR} {limit}"));
        assert_eq!(summary["lost_by"], json!({cause: 2}), "{behaviour}");
        assert_eq!(summary["forfeits"], json!([2, 0]));
        assert_eq!([behaviour, "sound"].map(|mock| scratch.processes(mock).len()), [2, 1]);
    }
}

/// Both sides are at fault and Red moves first, so the outcome does not depend on speed.
#[test]
fn a_missing_reply_forfeits_and_leaves_no_process_behind() {
    for (behaviour, limit, cause) in [
        ("mute", "--nodes 1 --timeout 0.1", "silence"),
        ("flood", "--tc 0.01 --timeout 0.1", "silence"),
        ("endless-line", "--nodes 1 --timeout 0.1", "silence"),
        ("until-stop", "--tc 0.01 --timeout 600", "flag fall"),
    ] {
        let scratch = Scratch::new();
        let engines = format!("ucci:{behaviour} uci:{behaviour}");
        let summary = scratch.summary(&format!("match {engines} {ONE_PAIR} {limit}"));
        assert_eq!([&summary["won_by"], &summary["lost_by"]], [&json!({cause: 1}); 2]);
        wait_until(|| !scratch.processes(behaviour).iter().any(|id| is_running(id)));
    }
}

#[test]
fn a_fallen_flag_forfeits_unless_there_is_grace() {
    let scratch = Scratch::new();
    let slow = format!("match ucci:slow ucci:slow {ONE_PAIR} --tc 0.01");
    let strict = scratch.summary(&slow);
    assert_eq!([&strict["won_by"], &strict["lost_by"]], [&json!({"flag fall": 1}); 2]);
    let lenient = scratch.summary(&format!("{slow} --grace 600000"));
    assert_eq!(lenient["drawn_by"], json!({"repetition": 2}));
    assert!(lenient["least_clock_ms"][0].as_i64().unwrap() <= -50);
}

#[test]
fn declining_to_move_after_a_hundred_quiet_plies_is_a_draw() {
    let scratch = Scratch::new();
    scratch.write("late", "4k4/9/9/9/9/9/9/9/9/1R1K5 w - - 100 80");
    let summary = scratch.summary("match ucci:moveless ucci:moveless --games 2 --openings late");
    assert_eq!(summary["drawn_by"], json!({"draw claim": 2}));
}

#[test]
fn pondering_survives_hits_misses_and_early_replies() {
    let scratch = Scratch::new();
    let summary =
        scratch.summary(&format!("match uci:sound ucci:bad-guess {ONE_PAIR} --tc 600 --ponder"));
    assert_eq!(summary["drawn_by"], json!({"repetition": 2}));
    assert!(scratch.read("sound").contains("ponderhit"));
    let missed = scratch.read("bad-guess");
    assert!(
        missed.contains("go ponder") && missed.contains("stop") && !missed.contains("ponderhit")
    );
}

#[test]
fn adjudication_needs_both_engines_and_the_test_ends_the_match() {
    let scratch = Scratch::new();
    let terms = "--opening-plies 0 --nodes 1 --adjudicate-win 800,2";
    let agreed =
        scratch.summary(&format!("match ucci:winning uci:losing {terms} --sprt -50,50 -j 2"));
    assert_eq!(agreed["sprt"]["accepted"], "H1");
    assert_eq!(agreed["pairs"], json!([0, 0, 0, 0, 11]));
    assert_eq!(agreed["won_by"]["adjudication"], agreed["games"]);
    let disputed =
        scratch.summary(&format!("match ucci:winning uci:winning {terms} --games 2 --max-plies 6"));
    assert_eq!(disputed["drawn_by"], json!({"max plies": 2}));
}

#[test]
fn ctrl_c_prints_the_result_so_far() {
    let scratch = Scratch::new();
    let words = "match ucci:slow uci:sound --games 9000 --opening-plies 0 --nodes 1 -o run --json";
    let lab = scratch.command(words).spawn().unwrap();
    wait_until(|| scratch.read("run").lines().count() > 2);
    assert!(signal("INT", &lab.id().to_string()));
    let summary: Value = serde_json::from_slice(&lab.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(summary["draws"], scratch.read("run").lines().count() - 1);
    assert_eq!(summary["forfeits"], json!([0, 0]));
}

#[test]
#[cfg(target_os = "linux")]
fn no_engine_outlives_a_killed_runner() {
    let scratch = Scratch::new();
    let mut lab = scratch.command("match");
    scratch.write("deaf", "echo started $$ >log; exec sleep 600");
    lab.args(["uci:sh deaf", "uci:true", "--timeout", "600"]);
    let mut lab = lab.spawn().unwrap();
    wait_until(|| !scratch.processes("log").is_empty());
    lab.kill().unwrap();
    lab.wait().unwrap();
    wait_until(|| !is_running(&scratch.processes("log")[0]));
}

#[test]
fn odds_follow_the_second_engine_to_either_colour() {
    let scratch = Scratch::new();
    let timed =
        scratch.summary(&format!("match uci:sound uci:fairy {ONE_PAIR} --tc 800+8 --odds 4"));
    assert_eq!([&timed["limit"], &timed["second_limit"]], ["800+8", "200+2"]);
    assert!(scratch.read("sound").contains("go wtime 800000 btime 200000 winc 8000 binc 2000"));
    assert!(scratch.read("fairy").contains("go wtime 200000 btime 800000 winc 2000 binc 8000"));

    scratch.summary(&format!("match ucci:winning ucci:losing {ONE_PAIR} --nodes 90 --odds 1.5"));
    for (mock, limit) in [("winning", "go nodes 90"), ("losing", "go nodes 60")] {
        let log = scratch.read(mock);
        assert_eq!(
            log.lines().filter(|line| line.starts_with("go")).collect::<Vec<_>>(),
            [limit; 8]
        );
    }
}

#[test]
fn at_odds_only_the_shorter_clock_runs_out() {
    let scratch = Scratch::new();
    let summary =
        scratch.summary(&format!("match ucci:slow uci:slow {ONE_PAIR} --tc 40 --odds 1000"));
    assert_eq!(summary["won_by"], json!({"flag fall": 2}));
}

#[test]
fn an_engine_that_keeps_forfeiting_draws_a_warning_early_and_with_the_result() {
    let scratch = Scratch::new();
    let warnings = |words: &str| {
        let stderr = String::from_utf8(scratch.command(words).output().unwrap().stderr).unwrap();
        let warnings = stderr.lines().filter(|line| line.contains("keeps forfeiting"));
        warnings.map(str::to_owned).collect::<Vec<_>>()
    };
    let after = |games| {
        format!(
            "warning: the second engine keeps forfeiting, in {games} of {games} games \
             (crash {games}): the result does not measure its play"
        )
    };
    let terms = "--games 6 --opening-plies 0 --nodes 1";
    assert_eq!(warnings(&format!("match uci:sound ucci:crash {terms} -o run")), [2, 6].map(after));
    assert_eq!(warnings("merge run"), [after(6)]);
    assert!(warnings(&format!("match uci:sound ucci:sound {terms}")).is_empty());
}
