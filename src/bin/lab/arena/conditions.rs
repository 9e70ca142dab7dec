//! The options of every command that has engines play games.

use std::path::PathBuf;
use std::time::Duration;

use chuhe::protocol::client::Spec;
use clap::value_parser;

use super::adjudication::Adjudication;
use super::clock::{TimeControl, milliseconds};
use super::rules::RuleChoice;
use super::seat::Seat;
use super::setup::{Pace, Terms};
use super::supply::{Source, Supply};
use crate::Failure;
use crate::openings::{self, Generator};

#[derive(clap::Args)]
pub struct Conditions {
    /// The clock, in seconds: 5+0.05, 3 (sudden death) or 40/10 (10 for every 40 moves)
    #[arg(long, default_value = "5+0.05", group = "pace")]
    tc: TimeControl,
    /// Search this many nodes a move, with no clock
    #[arg(long, value_name = "N", group = "pace", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this deep, with no clock
    #[arg(long, value_name = "N", group = "pace", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Forgive a clock that is overrun by up to this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0, conflicts_with_all = ["nodes", "depth"])]
    grace: u32,
    /// Let the engines think on each other's time, which takes two cores a game
    #[arg(long, conflicts_with_all = ["nodes", "depth"])]
    ponder: bool,
    /// How long to wait for a move when there is no clock, or after `stop`
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Games to play at once
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1024))]
    pub jobs: u32,
    /// One opening a line: ICCS moves, a FEN, or `FEN moves ...` [default: random openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The length of a random opening
    #[arg(long, value_name = "N", default_value_t = 8, conflicts_with = "openings", value_parser = value_parser!(u8).range(0..=40))]
    opening_plies: u8,
    /// Decides the openings and their order [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    adjudication: Adjudication,
    #[command(flatten)]
    rules: RuleChoice,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = milliseconds(text).filter(|&ms| ms > 0).map(Duration::from_millis);
    time.ok_or("expected a number of seconds above zero")
}

impl Conditions {
    /// The same for both engines.
    pub fn terms(&self) -> Terms {
        let pace = self.nodes.map(Pace::Nodes).or(self.depth.map(Pace::Depth));
        Terms {
            pace: pace.unwrap_or(Pace::Clock(self.tc)),
            second_pace: None,
            grace_ms: self.grace,
            ponder: self.ponder,
            adjudication: self.adjudication,
            rules: self.rules,
        }
    }

    /// `saved_seed` is that of a run which is being resumed.
    pub fn supply(&self, saved_seed: Option<u64>) -> Result<Supply, Failure> {
        let generator = Generator { plies: self.opening_plies.into(), ..Generator::default() };
        let listed = self.openings.as_deref().map(openings::read).transpose()?;
        let seed = self.seed.or(saved_seed).unwrap_or_else(|| rand::random::<u32>().into());
        Ok(Supply::new(listed.map_or(Source::Generated(generator), Source::Listed), seed))
    }

    /// Starts an engine.
    pub fn seat<'a>(&self, spec: &'a Spec) -> Result<Seat<'a>, Failure> {
        Seat::new(spec, self.timeout, self.ponder, self.rules)
    }
}
