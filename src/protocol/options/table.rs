//! Every option, declared once. Each protocol renders this table in its own way.

use std::num::NonZero;
use std::thread;

use super::spec::{Kind, OptionError, Outcome, Spec};
use super::values::{DEFAULT_OVERHEAD_MS, Options};
use crate::book::Book;
use crate::endgame::Tables;
use crate::engine::Level;
use crate::eval::Network;
use crate::movegen::MAX_MOVES;
use crate::protocol::input;
use crate::rules::{DEFAULT_NO_CAPTURE_LIMIT, MAX_GAME_PLIES, RuleSet};
use crate::search::{DEFAULT_HASH_MB, MAX_THREADS};

const MAX_HASH_MB: u32 = 1 << 20;
/// What a hash size of 0 stands for.
const AUTOMATIC_HASH_MB: usize = 64;
/// A thread count of 0 takes every core, up to this many.
const AUTOMATIC_THREADS: usize = 8;

/// The top of Stockfish's scale, on which fairyfishnet sets a level unasked.
const FULL_SKILL: u32 = 20;
const RANDOMNESS_GRADES: [&str; 6] = ["none", "tiny", "small", "medium", "large", "huge"];
const RANDOMNESS_MARGINS: [u16; 6] = [0, 3, 6, 20, 45, 100];

/// No name may hold `name`, `type` or `default`, at which TCHESS cuts the line, and none in UCCI
/// may hold `draw` or `resign`, on which gmchess ends the game.
pub static OPTIONS: &[Spec] = &[
    Spec::new(
        ["", "usemillisec", ""],
        Kind::Check { default: true, field: |options| &mut options.milliseconds },
    ),
    Spec::new(
        ["Hash", "hashsize", ""],
        Kind::Spin { default: DEFAULT_HASH_MB as u32, min: 0, max: MAX_HASH_MB, set: set_hash },
    )
    .clearing(),
    Spec::new(
        ["Threads", "threads", ""],
        Kind::Spin { default: 1, min: 0, max: MAX_THREADS as u32, set: set_threads },
    ),
    Spec::new(["Clear Hash", "newgame", "Clear Hash"], Kind::Button).clearing(),
    Spec::new(
        ["Ponder", "ponder", ""],
        Kind::Check { default: false, field: |options| &mut options.ponder },
    ),
    Spec::new(
        ["MultiPV", "multipv", "MultiPV"],
        Kind::Spin {
            default: 1,
            min: 1,
            max: MAX_MOVES as u32,
            set: |options, lines| options.lines = lines as usize,
        },
    ),
    Spec::new(
        ["Eval", "eval", "Eval"],
        Kind::Combo {
            choices: &["network", "classical"],
            set: |options, choice| {
                options.uses_network = choice == "network";
                Ok(())
            },
        },
    ),
    Spec::new(["EvalFile", "evalfile", "Eval File"], Kind::Text { set: set_network }),
    Spec::new(
        ["UCI_ShowWDL", "", ""],
        Kind::Check { default: false, field: |options| &mut options.shows_chances },
    ),
    Spec::new(
        ["OwnBook", "usebook", "Own Book"],
        Kind::Check { default: true, field: |options| &mut options.uses_book },
    ),
    Spec::new(["BookFile", "bookfiles", "Book File"], Kind::Text { set: set_books }),
    Spec::new(["EgtbPath", "egtbpaths", "Endgame Tables"], Kind::Text { set: set_tables }),
    Spec::new(
        ["Level", "level", "Level"],
        Kind::Spin {
            default: Level::MAX.number(),
            min: 1,
            max: Level::MAX.number(),
            set: set_level,
        },
    ),
    Spec::new(
        ["Randomness", "randomness", "Randomness"],
        Kind::Combo {
            choices: &RANDOMNESS_GRADES,
            set: |options, choice| {
                let grade = RANDOMNESS_GRADES.iter().position(|&grade| grade == choice);
                options.variety = grade.map_or(0, |grade| RANDOMNESS_MARGINS[grade]);
                Ok(())
            },
        },
    ),
    Spec::new(
        ["UCI_AnalyseMode", "", ""],
        Kind::Check { default: false, field: |options| &mut options.analysing },
    ),
    Spec::new(
        ["Move Overhead", "moveoverhead", "Move Overhead"],
        Kind::Spin {
            default: DEFAULT_OVERHEAD_MS,
            min: 0,
            max: 5000,
            set: |options, milliseconds| options.overhead_ms = milliseconds,
        },
    ),
    Spec::new(
        ["No Capture Limit", "nocapturelimit", "No Capture Limit"],
        Kind::Spin {
            default: DEFAULT_NO_CAPTURE_LIMIT,
            min: 1,
            max: MAX_GAME_PLIES as u32,
            set: |options, plies| options.rules.no_capture_limit = plies,
        },
    ),
    Spec::new(
        ["Repetition Rule", "repetitionrule", "Repetition Rule"],
        Kind::Combo {
            choices: &["AsianRule", "ChineseRule"],
            set: |options, choice| {
                options.rules.set =
                    if choice == "ChineseRule" { RuleSet::Chinese } else { RuleSet::Wxf };
                Ok(())
            },
        },
    ),
    Spec::new(
        ["Red Must Vary", "redmustvary", "Red Must Vary"],
        Kind::Check { default: false, field: |options| &mut options.rules.red_must_vary },
    ),
    Spec::new(
        ["Rank Numbers", "", ""],
        Kind::Combo {
            choices: &["0-9", "1-10"],
            set: |options, choice| {
                options.ranks_from_one = choice == "1-10";
                Ok(())
            },
        },
    ),
    Spec::new(
        ["", "batch", ""],
        Kind::Check { default: false, field: |options| &mut options.batch },
    ),
    Spec::new(
        ["", "offerpeace", "Offer Draws"],
        Kind::Check { default: false, field: |options| &mut options.offers_draws },
    ),
    Spec::new(
        ["", "giveup", "Resign"],
        Kind::Check { default: false, field: |options| &mut options.resigns },
    ),
    Spec::new(
        ["Debug Log File", "logfile", "Debug Log File"],
        Kind::Text {
            set: |options, path| {
                options.log_file = path.into();
                Ok(())
            },
        },
    ),
    // Clients built on Fairy-Stockfish send this unasked, and count ranks from 1. UCI2WB would
    // send it if it were advertised, and go on counting from 0.
    Spec::new(
        ["", "", ""],
        Kind::Combo {
            choices: &["xiangqi"],
            set: |options, _| {
                options.ranks_from_one = true;
                Ok(())
            },
        },
    )
    .alias(&["UCI_Variant"]),
    Spec::new(
        ["", "", ""],
        Kind::Spin {
            default: FULL_SKILL,
            min: 0,
            max: FULL_SKILL,
            set: |options, skill| {
                set_level(options, 1 + skill * (Level::MAX.number() - 1) / FULL_SKILL);
            },
        },
    )
    .alias(&["Skill Level"]),
];

fn set_books(options: &mut Options, paths: &str) -> Outcome {
    let paths =
        paths.split(';').map(|path| path.trim().trim_matches('"')).filter(|path| !path.is_empty());
    let mut faults = Vec::new();
    let open = |path: &str| {
        Book::open(input::path(path)).map_err(|fault| faults.push(fault.to_string())).ok()
    };
    options.books = paths.filter_map(open).collect();
    if faults.is_empty() { Ok(()) } else { Err(OptionError::Files(faults)) }
}

/// Every file is read now, so that no search waits for one.
fn set_tables(options: &mut Options, path: &str) -> Outcome {
    options.tables = Tables::default();
    let path = path.trim_matches('"');
    if path.is_empty() {
        return Ok(());
    }
    let fault = |fault: String| OptionError::Files(vec![fault]);
    options.tables = Tables::open(input::path(path)).map_err(|error| fault(error.to_string()))?;
    if options.tables.is_empty() {
        return Err(fault(format!("there is no table in {path}")));
    }
    let errors = options.tables.endings().filter_map(|ending| options.tables.load(ending).err());
    let faults: Vec<String> = errors.map(|error| error.to_string()).collect();
    if faults.is_empty() { Ok(()) } else { Err(OptionError::Files(faults)) }
}

fn set_network(options: &mut Options, path: &str) -> Outcome {
    let path = path.trim_matches('"');
    options.network =
        if path.is_empty() { Network::built_in() } else { Network::open(input::path(path))? };
    Ok(())
}

fn set_hash(options: &mut Options, megabytes: u32) {
    options.hash_mb = if megabytes == 0 { AUTOMATIC_HASH_MB } else { megabytes as usize };
}

fn set_threads(options: &mut Options, threads: u32) {
    options.threads = match threads {
        0 => thread::available_parallelism().map_or(1, NonZero::get).min(AUTOMATIC_THREADS),
        _ => threads as usize,
    };
}

fn set_level(options: &mut Options, number: u32) {
    options.level = Level::new(number).unwrap_or_default();
}
