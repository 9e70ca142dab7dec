//! Every option, declared once. Each protocol renders this table in its own way.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::thread;

use super::Engine;
use super::level::LEVELS;
use crate::OutOfMemory;
use crate::board::excerpt;
use crate::book::Book;
use crate::eval::{Evaluator, Network, NetworkError};
use crate::movegen::MAX_MOVES;
use crate::rules::{DEFAULT_NO_CAPTURE_LIMIT, MAX_GAME_PLIES};
use crate::search::{DEFAULT_HASH_MB, MAX_THREADS};

const DEFAULT_OVERHEAD_MS: u32 = 10;
const MAX_HASH_MB: u32 = 1 << 20;
/// What a hash size of 0 stands for.
const AUTOMATIC_HASH_MB: usize = 64;
/// A thread count of 0 takes every core, up to this many.
const AUTOMATIC_THREADS: usize = 8;

/// The top of Stockfish's scale, on which fairyfishnet sets a level unasked.
const FULL_SKILL: u32 = 20;
const RANDOMNESS_GRADES: [&str; 6] = ["none", "tiny", "small", "medium", "large", "huge"];
const RANDOMNESS_MARGINS: [u16; 6] = [0, 3, 6, 20, 45, 100];

/// How UCI and UCCI spell an empty text.
pub const EMPTY: &str = "<empty>";

/// The values of the options that the searcher does not keep itself.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub struct Settings {
    pub threads: usize,
    /// For the mate prover, whose table is its own.
    pub hash_mb: usize,
    pub lines: usize,
    pub overhead_ms: u32,
    pub ponder: bool,
    pub no_capture_limit: u32,
    pub milliseconds: bool,
    pub batch: bool,
    pub ranks_from_one: bool,
    pub offers_draws: bool,
    pub resigns: bool,
    pub log_file: String,
    pub uses_book: bool,
    pub books: Arc<[Book]>,
    /// From 1.
    pub level: usize,
    pub variety: u16,
    pub analysing: bool,
    pub shows_chances: bool,
    pub uses_network: bool,
    pub network: Network,
}

impl Settings {
    pub fn evaluator(&self) -> Evaluator {
        if self.uses_network {
            Evaluator::Network(self.network.clone())
        } else {
            Evaluator::Classical
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1,
            hash_mb: DEFAULT_HASH_MB,
            lines: 1,
            overhead_ms: DEFAULT_OVERHEAD_MS,
            ponder: false,
            no_capture_limit: DEFAULT_NO_CAPTURE_LIMIT,
            milliseconds: true,
            batch: false,
            ranks_from_one: false,
            offers_draws: false,
            resigns: false,
            log_file: String::new(),
            uses_book: true,
            books: Arc::default(),
            level: LEVELS.len(),
            variety: 0,
            analysing: false,
            shows_chances: false,
            uses_network: true,
            network: Network::built_in(),
        }
    }
}

/// Why an option did not take the value that it was given.
#[derive(Debug, thiserror::Error)]
pub enum OptionError {
    #[error("expected {expected}, but got `{got}`")]
    Value { expected: String, got: String },
    #[error("the range is {min} to {max}, so {used} is used")]
    Range { min: u32, max: u32, used: u32 },
    #[error("{0}, so the old table stays")]
    Memory(#[from] OutOfMemory),
    #[error("{0}, so the network stays as it was")]
    Network(#[from] NetworkError),
    /// What is wrong with each book that was left out.
    #[error("{}", .0.join("; "))]
    Books(Vec<String>),
}

type Outcome = Result<(), OptionError>;

/// The values that an option takes, and what it does with one.
pub enum Kind {
    Check {
        default: bool,
        field: fn(&mut Settings) -> &mut bool,
    },
    Spin {
        default: u32,
        min: u32,
        max: u32,
        set: fn(&mut Engine, u32) -> Outcome,
    },
    /// The first choice is the default.
    Combo {
        choices: &'static [&'static str],
        set: fn(&mut Settings, &str) -> Outcome,
    },
    /// Empty by default.
    Text {
        set: fn(&mut Settings, &str) -> Outcome,
    },
    Button {
        press: fn(&mut Engine),
    },
}

/// One option. A protocol in which it has no name does not advertise it, but accepts any name.
pub struct Spec {
    pub uci: Option<&'static str>,
    pub ucci: Option<&'static str>,
    pub cecp: Option<&'static str>,
    aliases: &'static [&'static str],
    pub kind: Kind,
}

impl Spec {
    /// Takes the names in UCI, UCCI and CECP, with `""` for none.
    const fn new(names: [&'static str; 3], kind: Kind) -> Self {
        const fn some(name: &str) -> Option<&str> {
            if name.is_empty() { None } else { Some(name) }
        }
        Self { uci: some(names[0]), ucci: some(names[1]), cecp: some(names[2]), aliases: &[], kind }
    }

    const fn alias(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// The option of this name in any protocol, whatever its case, spaces and underscores.
    pub fn find(name: &str) -> Option<&'static Self> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|&c| !c.is_whitespace() && c != '_').map(|c| c.to_ascii_lowercase())
        }
        OPTIONS.iter().find(|spec| {
            let names = [spec.uci, spec.ucci, spec.cecp].into_iter().flatten();
            names.chain(spec.aliases.iter().copied()).any(|own| letters(own).eq(letters(name)))
        })
    }

    /// Gives the option a value. The engine must be idle.
    pub fn set(&self, engine: &mut Engine, value: &str) -> Outcome {
        let refuse =
            |expected: &str| OptionError::Value { expected: expected.into(), got: excerpt(value) };
        match self.kind {
            Kind::Check { field, .. } => {
                *field(&mut engine.settings) = match value.to_ascii_lowercase().as_str() {
                    "true" | "on" | "1" => true,
                    "false" | "off" | "0" => false,
                    _ => return Err(refuse("true or false")),
                };
            }
            Kind::Spin { min, max, set, .. } => {
                let number = value.parse().ok().filter(|number: &f64| number.fract() == 0.0);
                let number = number.ok_or_else(|| refuse("a whole number"))?;
                let used = (number as u32).clamp(min, max);
                set(engine, used)?;
                if !(f64::from(min)..=f64::from(max)).contains(&number) {
                    return Err(OptionError::Range { min, max, used });
                }
            }
            Kind::Combo { choices, set } => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                set(&mut engine.settings, choice.ok_or_else(|| refuse(&choices.join(" or ")))?)?;
            }
            Kind::Text { set } => {
                set(&mut engine.settings, if value == EMPTY { "" } else { value })?;
            }
            Kind::Button { press } => press(engine),
        }
        Ok(())
    }
}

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
