//! Which games are still to be played, and the loop in which a worker plays them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use chuhe::rules::Game;
use chuhe::search::Searcher;
use rand::prelude::*;

use super::record::Record;
use super::referee;
use super::seat::Seat;
use super::setup::{Terms, checksum};
use crate::Failure;
use crate::openings::{self, Generator};

/// The supply of openings.
pub enum Source {
    Listed(Vec<String>),
    Generated(Generator),
}

impl Source {
    /// Words that differ whenever the supplies do.
    pub fn describe(&self) -> String {
        match self {
            Self::Listed(lines) => {
                format!(
                    "{} listed, checksum {}",
                    lines.len(),
                    checksum(lines.join("\n").as_bytes())
                )
            }
            Self::Generated(Generator { plies, max_score, .. }) => {
                format!("{plies} random plies, score within {max_score}")
            }
        }
    }
}

pub struct Schedule<'a> {
    source: Source,
    seed: u64,
    pairs: u32,
    next_pair: AtomicU32,
    /// The openings of the games that were played before the run was resumed.
    played: HashMap<(u32, bool), &'a str>,
}

impl<'a> Schedule<'a> {
    pub fn new(mut source: Source, seed: u64, pairs: u32, played: &'a [Record]) -> Self {
        if let Source::Listed(lines) = &mut source {
            lines.shuffle(&mut StdRng::seed_from_u64(seed));
        }
        let played = played.iter().map(|game| ((game.pair, game.first_is_red), &*game.opening));
        Self { source, seed, pairs, next_pair: AtomicU32::new(0), played: played.collect() }
    }

    /// Plays whole pairs until none is left or the match is stopped.
    pub fn work(
        &self,
        mut seats: [Seat<'_>; 2],
        terms: Terms,
        stopped: &AtomicBool,
        finished: impl Fn(Record),
    ) -> Result<(), Failure> {
        let mut searcher = Searcher::default();
        searcher.set_hash(1)?;
        while let pair = self.next_pair.fetch_add(1, Relaxed)
            && pair < self.pairs
        {
            let mut games = vec![(pair, true), (pair, false)];
            let begun = games.iter().find_map(|game| self.played.get(game));
            games.retain(|game| !self.played.contains_key(game));
            let opening = match begun {
                Some(line) => openings::parse(line)?,
                None => self.opening(pair, &mut searcher)?,
            };
            for game in games {
                seats.iter_mut().try_for_each(Seat::restart_if_spoiled)?;
                match referee::play(&mut seats, game, &opening, terms, stopped) {
                    Some(record) if !stopped.load(Relaxed) => finished(record),
                    _ => return Ok(()),
                }
            }
        }
        Ok(())
    }

    fn opening(&self, pair: u32, searcher: &mut Searcher) -> Result<Game, Failure> {
        match &self.source {
            Source::Listed(lines) => openings::parse(&lines[pair as usize % lines.len()]),
            Source::Generated(generator) => {
                // Both go into the seed whole, so that no two runs share a stream.
                let mut seed = [0; 32];
                seed[..8].copy_from_slice(&self.seed.to_le_bytes());
                seed[8..12].copy_from_slice(&pair.to_le_bytes());
                Ok(generator.generate(&mut StdRng::from_seed(seed), searcher))
            }
        }
    }
}
