//! `chuhe endgame`, and the other commands beside its tables.

use serde_json::{Value, json};

use crate::support::{MATED, Run, feed, run, save};

const WON: &str = "3k5/4a4/9/9/9/9/9/9/9/N3K4 w";
const DRAWN: &str = "4k4/4a4/4b4/9/9/9/9/9/9/N2K5 w";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn feed(&self, args: &[&str], input: &str) -> Run {
        feed(&[args, &["--tables", self.0.path().to_str().unwrap()]].concat(), input)
    }

    fn run(&self, args: &[&str]) -> Run {
        self.feed(args, "")
    }

    fn answer(&self, fen: &str) -> Value {
        self.run(&["endgame", fen, "--json"]).object()
    }
}

#[test]
fn a_position_is_answered_from_an_empty_folder() {
    let folder = Folder::new();
    let answer = folder.answer(WON);
    let (mate, pv) = (answer["mate"].as_u64().unwrap(), answer["pv"].as_array().unwrap());
    assert_eq!((&answer["status"], pv.len() as u64), (&json!("win"), 2 * mate - 1));
    assert_eq!((&answer["moves"][0]["move"], &answer["moves"][0]["mate"]), (&pv[0], &json!(mate)));
    let line: Vec<&str> = pv.iter().map(|mv| mv.as_str().unwrap()).collect();
    let judged = run(&["judge", WON, "--moves", &line.join(" ")]).succeeded();
    assert!(judged.stdout.contains("Red wins"), "{judged:?}");

    let words = folder.run(&["endgame", WON]).succeeded().stdout;
    assert!(words.contains(&format!("Red wins: mate in {mate}.")), "{words}");
    let late = folder.run(&["endgame", &format!("{WON} - - 118 90")]).succeeded().stdout;
    assert!(late.contains("the no-capture limit comes first"), "{late}");
}

#[test]
fn a_batch_has_an_answer_or_an_error_for_each_line() {
    let input = format!("{DRAWN}\n{MATED}\n3k5/4a4/9/9/9/9/9/9/9/4K4 w\nnonsense\n");
    let run = Folder::new().feed(&["endgame", "-", "--json"], &input);
    let answers = run.objects();
    let values: Vec<Value> = answers.iter().map(|it| json!([it["status"], it["mate"]])).collect();
    assert_eq!(values[..3], [json!(["draw", null]), json!(["loss", 0]), json!(["draw", null])]);
    assert!(answers[3]["error"].is_string() && run.status != Some(0));
}

#[test]
fn a_slow_ending_names_its_command_and_a_huge_one_its_size() {
    let folder = Folder::new();
    let slow = "4k4/4a4/9/9/2r6/9/9/9/9/RC1K5 w";
    folder.run(&["endgame", slow]).failed(1, "chuhe endgame build \"RC v RA\"");
    folder.run(&["endgame", "startpos"]).failed(1, "too large");
    folder.run(&["endgame", "build", "RC", "v", "R", "--memory", "1"]).failed(1, "limit is 1 MB");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_damaged_table_is_named_and_built_again() {
    let folder = Folder::new();
    let answer = folder.answer(WON);
    save(folder.0.path(), "HvA.egt", "CHUHEEGT and no more");
    folder.run(&["endgame", "verify"]).failed(1, "HvA.egt is damaged");
    let again = folder.run(&["endgame", WON, "--json"]);
    assert!(again.stderr.contains("HvA.egt is damaged"), "{again:?}");
    assert_eq!(again.objects(), [answer]);
    assert!(folder.run(&["endgame", "verify"]).succeeded().stdout.contains("H v A: all"));
}

#[test]
fn analysis_and_review_use_the_tables() {
    let folder = Folder::new();
    let (won, _) = (folder.answer(WON), folder.answer(DRAWN));
    let analyze = |fen: &str| folder.run(&["analyze", fen, "--depth", "2", "--json"]).object();
    assert_eq!(analyze(WON)["lines"][0]["score"], json!({"mate": won["mate"]}));
    assert_eq!(analyze(DRAWN)["lines"][0]["score"], json!({"cp": 0}));

    let blunder = "[FEN \"3k5/4a4/9/9/3N5/9/9/9/9/4K4 w\"]\n1. d5f6 d9d8 2. f6d7 e8d7 *";
    let path = save(folder.0.path(), "game.pgn", blunder);
    let review = folder.run(&["review", &path, "--nodes", "100"]).succeeded().stdout;
    assert!(review.contains("misses a mate in"), "{review}");
}

#[test]
#[ignore = "reads ../shared"]
fn the_values_are_those_of_felicity_egtb() {
    let table = std::fs::read_to_string("../shared/data/endings.tsv").unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|it| it.split('\t').collect()).collect();
    let fens: Vec<&str> = rows.iter().map(|row| row[1]).collect();
    let run = Folder::new().feed(&["endgame", "-", "--json"], &fens.join("\n"));
    let mates: Vec<_> = run.succeeded().objects().iter().map(|it| it["mate"].as_i64()).collect();
    assert_eq!(mates, rows.iter().map(|row| row[2].parse().ok()).collect::<Vec<_>>());
}
