//! What a run was played with, which decides whether two runs may be added up.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use chuhe::protocol::client::Spec;
use serde::{Deserialize, Serialize};

use super::adjudication::Adjudication;
use super::clock::{TimeControl, share};
use super::journal::{Format, Run};
use super::record::Record;
use super::rules::RuleChoice;

/// What the two engines of a match are called.
pub const PLACES: [&str; 2] = ["first", "second"];

/// What limits each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Clock(TimeControl),
    Nodes(u64),
    Depth(u32),
}

impl Pace {
    pub fn control(self) -> Option<TimeControl> {
        if let Self::Clock(control) = self { Some(control) } else { None }
    }

    /// 1/`odds` of it, unless that is nothing. A depth has no such share.
    pub fn divided(self, odds: f64) -> Option<Self> {
        match self {
            Self::Clock(control) => control.divided(odds).map(Self::Clock),
            Self::Nodes(nodes) => share(nodes, odds).map(Self::Nodes),
            Self::Depth(_) => None,
        }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(control) => control.fmt(f),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
        }
    }
}

/// The terms of every game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Terms {
    pub pace: Pace,
    /// The second engine's, at odds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_pace: Option<Pace>,
    pub grace_ms: u32,
    pub ponder: bool,
    pub adjudication: Adjudication,
    #[serde(flatten)]
    pub rules: RuleChoice,
}

impl Terms {
    /// The first engine's and the second's.
    pub fn paces(self) -> [Pace; 2] {
        [self.pace, self.second_pace.unwrap_or(self.pace)]
    }

    pub fn facts(self) -> Vec<Fact> {
        vec![
            ("the limit".into(), self.pace.to_string()),
            ("the second engine's limit".into(), self.paces()[1].to_string()),
            ("the grace".into(), format!("{} ms", self.grace_ms)),
            ("pondering".into(), self.ponder.to_string()),
            ("adjudication".into(), serde_json::json!(self.adjudication).to_string()),
            ("the rules".into(), self.rules.to_string()),
        ]
    }
}

/// An engine, as far as it can be told from others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub program: String,
    /// The protocol, the arguments and the options.
    pub settings: Vec<String>,
    /// A checksum of the executable, because a rebuilt engine keeps its name and its path.
    pub build: Option<String>,
}

impl Entrant {
    pub fn new(spec: &Spec, name: &str) -> Self {
        let mut settings = vec![spec.protocol.greeting().to_owned()];
        settings.extend(spec.arguments.iter().cloned());
        settings.extend(spec.options.iter().map(|(name, value)| format!("{name}={value}")));
        let bytes = locate(Path::new(&spec.program)).and_then(|path| fs::read(path).ok());
        let build = bytes.map(|bytes| checksum(&bytes));
        Self { name: name.into(), program: spec.program.clone(), settings, build }
    }

    pub fn facts(&self, called: &str, any_build: bool) -> [Fact; 3] {
        let build = self.build.as_deref().filter(|_| !any_build).unwrap_or("unknown");
        [
            (called.into(), self.name.clone()),
            (format!("{called}'s settings"), self.settings.join(",")),
            (format!("{called}'s executable"), build.into()),
        ]
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {})", self.name, self.program, self.settings.join(", "))
    }
}

fn locate(program: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return Some(program.into());
    }
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// FNV-1a, which unlike the standard library's hash is the same in every release.
pub fn checksum(bytes: &[u8]) -> String {
    let step = |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub engines: [Entrant; 2],
    pub terms: Terms,
    /// Where the openings come from, in words.
    pub openings: String,
    pub seed: u64,
}

impl Setup {
    /// The first thing other than the seed in which two runs differ.
    pub fn difference(&self, other: &Self, any_build: bool) -> Option<String> {
        first_difference(self.facts(any_build), other.facts(any_build))
    }

    fn facts(&self, any_build: bool) -> Vec<Fact> {
        let mut facts = self.terms.facts();
        facts.push(("the openings".into(), self.openings.clone()));
        for (place, engine) in PLACES.iter().zip(&self.engines) {
            facts.extend(engine.facts(&format!("the {place} engine"), any_build));
        }
        facts
    }
}

impl Format for Setup {
    const NAME: &str = "chuhe-match";
    const WRITER: &str = "lab match --games-file";
    const LATEST_VERSION: u32 = 3;
    type Entry = Record;

    /// A reader of version 1 would take a match at odds for an even one, and one of version 2
    /// would take any rules for the WXF's.
    fn version(&self) -> u32 {
        match self.terms {
            Terms { rules, .. } if !rules.is_default() => 3,
            Terms { second_pace: Some(_), .. } => 2,
            Terms { .. } => 1,
        }
    }

    fn identity(game: &Record) -> impl Hash + Eq + use<> {
        (game.pair, game.first_is_red)
    }
}

impl Run<Setup> {
    /// Each game with what it was played with.
    pub fn games(&self) -> impl Iterator<Item = (&Setup, &Record)> {
        self.entries.iter().map(|game| (&self.setup, game))
    }
}

/// The name of something in which runs may differ, and its value in one of them.
pub type Fact = (String, String);

pub fn first_difference(ours: Vec<Fact>, theirs: Vec<Fact>) -> Option<String> {
    let mut facts = ours.into_iter().zip(theirs);
    let ((what, ours), (_, theirs)) = facts.find(|(ours, theirs)| ours != theirs)?;
    Some(format!("{what} ({ours} against {theirs})"))
}
