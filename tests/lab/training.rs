//! The commands that play, measure and learn from self-play games.

use chuhe::endgame::Builder;
use chuhe::eval::training::{self, HIDDEN, Scaling, Shape, Size};

use crate::support::Scratch;

fn run(scratch: &Scratch, words: &str) -> String {
    let output = scratch.command(words).output().unwrap();
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn with_games() -> Scratch {
    let scratch = Scratch::new();
    let settings = "--nodes 20 --whole-percent 50 --plies 60 --endings-percent 10 --classical";
    run(&scratch, &format!("selfplay games --seed 1 --games 12 {settings}"));
    scratch
}

#[test]
fn shards_are_counted_and_fitted() {
    let scratch = with_games();
    assert!(run(&scratch, "stats games").starts_with("12 games, "));
    assert!(run(&scratch, "chances games").starts_with("WdlModel([["));
    let source = run(&scratch, "tune games --result-percent 10 --hindsight-percent 10 --steps 1");
    let built_in = include_str!("../../src/eval/classical/weights.rs");
    assert_eq!(source.lines().count(), built_in.lines().count());
    assert!(source.lines().zip(built_in.lines()).take(8).all(|(new, old)| new == old));
}

#[test]
fn rollouts_are_trained_on_but_have_no_result_to_fit() {
    let scratch = Scratch::new();
    let settings = "--nodes 20 --plies 4 --whole-percent 0 --endings-percent 0";
    run(&scratch, &format!("selfplay games --seed 1 --games 5 {settings}"));
    let counts = "5 games, 20 positions: Red won 0, Black won 0, 0 drawn, 5 without a result\n";
    assert_eq!(run(&scratch, "stats games"), counts);
    run(&scratch, "train games -o first.nnue --width 64 --epochs 1");
    for command in ["chances games", "gauge games"] {
        scratch.assert_refused(command, "no game with a result");
    }
}

#[test]
fn a_trained_network_plays_and_gauges_worse_than_the_built_in_one() {
    let scratch = with_games();
    let settings = "--width 64 --epochs 1 --rate 0.001 --decay 0.1 --scale 400 --seed 1";
    run(&scratch, &format!("train games -o first.nnue {settings}"));
    run(&scratch, "selfplay other --seed 2 --games 2 --nodes 20 --network first.nnue");
    run(&scratch, "train games --output second.nnue --from first.nnue --held-out other -j 1");
    let error =
        |words: &str| -> f64 { run(&scratch, words).split(' ').nth(2).unwrap().parse().unwrap() };
    assert!(error("gauge games") < error("gauge games --network second.nnue"));
}

#[test]
fn a_weak_network_learns_in_passes_for_as_long_as_the_gauge_falls() {
    let scratch = with_games();
    run(&scratch, "train games -o weak.nnue --width 64 --epochs 10");
    run(&scratch, "selfplay judged --seed 2 --games 40 --nodes 20 --whole-percent 100");
    let plan = "--rounds 1 --seed 1 -j 1 --positions 8000 --nodes 20 --pairs 1 --match-nodes 1";
    run(&scratch, &format!("learn run --from weak.nnue --gauge judged --rate 0.001 {plan}"));
    let record = scratch.read("run/rounds.jsonl");
    let round: serde_json::Value = serde_json::from_str(record.lines().last().unwrap()).unwrap();
    assert!(round["passes"].as_u64() > Some(1), "{round}");
    assert!(round["gauge"][1].as_f64() < round["gauge"][0].as_f64(), "{round}");
}

#[test]
fn endgame_tables_add_a_tenth_to_what_is_learnt() {
    let scratch = with_games();
    let tables = scratch.path("tables");
    Builder::new(&tables).build("P v K".parse().unwrap(), |_| {}).unwrap();
    let plan = "--rounds 1 --seed 1 -j 1 --positions 600 --nodes 20 --pairs 1 --match-nodes 1";
    let trained_on = |name: &str, more: &str| {
        run(&scratch, &format!("learn {name} {plan} --whole-percent 0 --endings-percent 0{more}"));
        let record = scratch.read(&format!("{name}/rounds.jsonl"));
        let round: serde_json::Value =
            serde_json::from_str(record.lines().last().unwrap()).unwrap();
        round["trained_on"].as_u64().unwrap()
    };
    let played = trained_on("played", "");
    assert_eq!(trained_on("solved", " --tables tables"), played + played.div_ceil(10));

    let train = |name: &str, more: &str| {
        run(&scratch, &format!("train games -o {name} --width 64 --epochs 1 -j 1{more}"));
        std::fs::read(scratch.path(name)).unwrap()
    };
    assert!(train("plain.nnue", "") != train("solved.nnue", " --tables tables"));
    scratch.assert_refused("train games -o no.nnue --tables games", "there is no endgame table");
}

#[test]
fn a_network_of_fairy_stockfish_teaches_but_is_not_trained() {
    let scratch = Scratch::new();
    scratch.write("fairy.nnue", crate::fairy_network::plausible(1));
    run(
        &scratch,
        "selfplay games --seed 1 --games 3 --nodes 20 --whole-percent 100 --network fairy.nnue",
    );
    run(&scratch, "selfplay own --seed 1 --games 3 --nodes 20 --whole-percent 100");
    assert_ne!(run(&scratch, "stats games"), run(&scratch, "stats own"));
    run(&scratch, "train games -o pupil.nnue --width 64 --epochs 1");
    let readings = run(&scratch, "gauge games --network fairy.nnue --network pupil.nnue");
    assert_eq!(readings.matches(".nnue: error 0.").count(), 2, "{readings}");
    for command in ["train games -o other.nnue", "learn run"] {
        scratch
            .assert_refused(&format!("{command} --from fairy.nnue"), "only Chuhe's own networks");
    }
}

#[test]
fn a_network_with_a_second_layer_plays_but_is_not_trained() {
    let (scratch, shape) =
        (Scratch::new(), Shape::new(Size { hidden: HIDDEN, ..Size::plain(64) }).unwrap());
    let scaling = Scaling { score: 300, readout: 64 };
    scratch.write("deep.nnue", training::encode(shape, scaling, &vec![[1; 64]; shape.blocks()]));
    run(&scratch, "selfplay games --seed 1 --games 3 --nodes 20 --network deep.nnue");
    for command in ["train games -o other.nnue", "learn run"] {
        scratch.assert_refused(&format!("{command} --from deep.nnue"), "of one layer");
    }
}

#[test]
fn the_gauge_reads_the_results_of_a_game_file() {
    let scratch = Scratch::new();
    let a_chariot_up = "1nbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
    let moves = "a0a1 i9i8 a1a2 i8i7 a2a1 i7i8 a1a0 i8i9 i0i1 i9i8 i1i2 i8i7 i2i1 i7i8 i1i0 i8i9 \
                 a3a4 a6a5 c3c4 c6c5 e3e4 e6e5";
    for (result, error) in
        [("1-0", "error 0.00000"), ("1/2-1/2", "error 0.00"), ("0-1", "error 0.")]
    {
        scratch.write("game.pgn", format!("[FEN \"{a_chariot_up}\"]\n{moves} {result}\n"));
        let reading = run(&scratch, "gauge game.pgn");
        assert!(reading.contains(error) && reading.contains("in 2 positions"), "{reading}");
        assert_eq!(reading.contains("error 0.0"), result != "0-1", "{reading}");
    }
    scratch.write("game.pgn", "h2e2 h9g7 *");
    scratch.assert_refused("gauge game.pgn", "no game with a result");
}

#[test]
fn training_replaces_no_other_file() {
    let scratch = with_games();
    scratch.write("other.nnue", "someone's work");
    scratch.assert_refused("train games -o other.nnue --width 64 --epochs 1", "--force");
    assert_eq!(scratch.read("other.nnue"), "someone's work");
    run(&scratch, "train games -o other.nnue --width 64 --epochs 1 --force");
    run(&scratch, "gauge games --network other.nnue");
}
