//! Every option, declared once. Each protocol renders this table in its own way.

use std::num::NonZero;
use std::path::Path;
use std::thread;

use super::{Kind, OptionError, Outcome, Spec};
use crate::book::Book;
use crate::engine::Engine;
use crate::engine::level::LEVELS;
use crate::engine::settings::{DEFAULT_OVERHEAD_MS, Settings};
use crate::eval::Network;
use crate::movegen::MAX_MOVES;
use crate::rules::{DEFAULT_NO_CAPTURE_LIMIT, MAX_GAME_PLIES};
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
        Kind::Check { default: true, field: |settings| &mut settings.milliseconds },
    ),
    Spec::new(
        ["Hash", "hashsize", ""],
        Kind::Spin { default: DEFAULT_HASH_MB as u32, min: 0, max: MAX_HASH_MB, set: set_hash },
    ),
    Spec::new(
        ["Threads", "threads", ""],
        Kind::Spin { default: 1, min: 0, max: MAX_THREADS as u32, set: set_threads },
    ),
    Spec::new(["Clear Hash", "newgame", "Clear Hash"], Kind::Button { press: Engine::clear }),
    Spec::new(
        ["Ponder", "ponder", ""],
        Kind::Check { default: false, field: |settings| &mut settings.ponder },
    ),
    Spec::new(
        ["MultiPV", "multipv", "MultiPV"],
        Kind::Spin {
            default: 1,
            min: 1,
            max: MAX_MOVES as u32,
            set: |engine, lines| {
                engine.settings.lines = lines as usize;
                Ok(())
            },
        },
    ),
    Spec::new(
        ["Eval", "eval", "Eval"],
        Kind::Combo {
            choices: &["network", "classical"],
            set: |settings, choice| {
                settings.uses_network = choice == "network";
                Ok(())
            },
        },
    ),
    Spec::new(["EvalFile", "evalfile", "Eval File"], Kind::Text { set: set_network }),
    Spec::new(
        ["UCI_ShowWDL", "", ""],
        Kind::Check { default: false, field: |settings| &mut settings.shows_chances },
    ),
    Spec::new(
        ["OwnBook", "usebook", "Own Book"],
        Kind::Check { default: true, field: |settings| &mut settings.uses_book },
    ),
    Spec::new(["BookFile", "bookfiles", "Book File"], Kind::Text { set: set_books }),
    Spec::new(
        ["Level", "level", "Level"],
        Kind::Spin {
            default: LEVELS.len() as u32,
            min: 1,
            max: LEVELS.len() as u32,
            set: |engine, level| {
                engine.settings.level = level as usize;
                Ok(())
            },
        },
    ),
    Spec::new(
        ["Randomness", "randomness", "Randomness"],
        Kind::Combo {
            choices: &RANDOMNESS_GRADES,
            set: |settings, choice| {
                let grade = RANDOMNESS_GRADES.iter().position(|&grade| grade == choice);
                settings.variety = grade.map_or(0, |grade| RANDOMNESS_MARGINS[grade]);
                Ok(())
            },
        },
    ),
    Spec::new(
        ["UCI_AnalyseMode", "", ""],
        Kind::Check { default: false, field: |settings| &mut settings.analysing },
    ),
    Spec::new(
        ["Move Overhead", "moveoverhead", "Move Overhead"],
        Kind::Spin {
            default: DEFAULT_OVERHEAD_MS,
            min: 0,
            max: 5000,
            set: |engine, milliseconds| {
                engine.settings.overhead_ms = milliseconds;
                Ok(())
            },
        },
    ),
    Spec::new(
        ["No Capture Limit", "nocapturelimit", "No Capture Limit"],
        Kind::Spin {
            default: DEFAULT_NO_CAPTURE_LIMIT,
            min: 1,
            max: MAX_GAME_PLIES as u32,
            set: |engine, plies| {
                if std::mem::replace(&mut engine.settings.no_capture_limit, plies) != plies {
                    // The stored scores assume the old limit.
                    engine.clear();
                }
                Ok(())
            },
        },
    ),
    Spec::new(
        ["Rank Numbers", "", ""],
        Kind::Combo {
            choices: &["0-9", "1-10"],
            set: |settings, choice| {
                settings.ranks_from_one = choice == "1-10";
                Ok(())
            },
        },
    ),
    Spec::new(
        ["", "batch", ""],
        Kind::Check { default: false, field: |settings| &mut settings.batch },
    ),
    Spec::new(
        ["", "offerpeace", "Offer Draws"],
        Kind::Check { default: false, field: |settings| &mut settings.offers_draws },
    ),
    Spec::new(
        ["", "giveup", "Resign"],
        Kind::Check { default: false, field: |settings| &mut settings.resigns },
    ),
    Spec::new(
        ["Debug Log File", "logfile", "Debug Log File"],
        Kind::Text {
            set: |settings, path| {
                settings.log_file = path.into();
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
            set: |settings, _| {
                settings.ranks_from_one = true;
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
            set: |engine, skill| {
                engine.settings.level =
                    1 + skill as usize * (LEVELS.len() - 1) / FULL_SKILL as usize;
                Ok(())
            },
        },
    )
    .alias(&["Skill Level"]),
];

fn set_books(settings: &mut Settings, paths: &str) -> Outcome {
    let paths =
        paths.split(';').map(|path| path.trim().trim_matches('"')).filter(|path| !path.is_empty());
    let mut faults = Vec::new();
    let open = |path: &str| {
        Book::open(Path::new(path)).map_err(|fault| faults.push(fault.to_string())).ok()
    };
    settings.books = paths.filter_map(open).collect();
    if faults.is_empty() { Ok(()) } else { Err(OptionError::Books(faults)) }
}

fn set_network(settings: &mut Settings, path: &str) -> Outcome {
    let path = path.trim_matches('"');
    settings.network = if path.is_empty() { Network::built_in() } else { Network::open(path)? };
    Ok(())
}

fn set_hash(engine: &mut Engine, megabytes: u32) -> Outcome {
    let megabytes = if megabytes == 0 { AUTOMATIC_HASH_MB } else { megabytes as usize };
    engine.searcher().set_hash(megabytes)?;
    engine.settings.hash_mb = megabytes;
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "every spin option's setter has one type")]
fn set_threads(engine: &mut Engine, threads: u32) -> Outcome {
    let threads = match threads {
        0 => thread::available_parallelism().map_or(1, NonZero::get).min(AUTOMATIC_THREADS),
        _ => threads as usize,
    };
    engine.searcher().set_threads(threads);
    engine.settings.threads = threads;
    Ok(())
}
