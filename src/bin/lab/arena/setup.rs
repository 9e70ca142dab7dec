//! What a run was played with, which decides whether two runs may be added up.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use chuhe::protocol::client::Spec;
use serde::{Deserialize, Serialize};

use super::adjudication::Adjudication;
use super::clock::TimeControl;

/// What limits each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Clock(TimeControl),
    Nodes(u64),
    Depth(u32),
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
    pub grace_ms: u32,
    pub ponder: bool,
    pub adjudication: Adjudication,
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
        let mut facts = self.facts(any_build).into_iter().zip(other.facts(any_build));
        let ((what, ours), (_, theirs)) = facts.find(|(ours, theirs)| ours != theirs)?;
        Some(format!("{what} ({ours} against {theirs})"))
    }

    fn facts(&self, any_build: bool) -> Vec<(String, String)> {
        let Terms { pace, grace_ms, ponder, adjudication } = self.terms;
        let mut facts = vec![
            ("the limit".into(), pace.to_string()),
            ("the grace".into(), format!("{grace_ms} ms")),
            ("pondering".into(), ponder.to_string()),
            ("adjudication".into(), serde_json::json!(adjudication).to_string()),
            ("the openings".into(), self.openings.clone()),
        ];
        for (place, engine) in ["first", "second"].iter().zip(&self.engines) {
            let build = engine.build.as_deref().filter(|_| !any_build).unwrap_or("unknown");
            facts.extend([
                (format!("the {place} engine"), engine.name.clone()),
                (format!("the {place} engine's settings"), engine.settings.join(",")),
                (format!("the {place} engine's executable"), build.into()),
            ]);
        }
        facts
    }
}
