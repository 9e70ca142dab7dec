//! Which games of a match are still to be played, and the loop in which a worker plays them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::record::Record;
use super::referee;
use super::seat::Seat;
use super::setup::Terms;
use super::supply::Supply;
use crate::{Failure, openings};

pub struct Schedule<'a> {
    supply: Supply,
    pairs: u32,
    next_pair: AtomicU32,
    /// The openings of the games that were played before the run was resumed.
    played: HashMap<(u32, bool), &'a str>,
}

impl<'a> Schedule<'a> {
    pub fn new(supply: Supply, pairs: u32, played: &'a [Record]) -> Self {
        let played = played.iter().map(|game| ((game.pair, game.first_is_red), &*game.opening));
        Self { supply, pairs, next_pair: AtomicU32::new(0), played: played.collect() }
    }

    /// Plays whole pairs until none is left or the match is stopped.
    pub fn work(
        &self,
        mut seats: [Seat<'_>; 2],
        terms: Terms,
        stopped: &AtomicBool,
        finished: impl Fn(Record),
    ) -> Result<(), Failure> {
        while let pair = self.next_pair.fetch_add(1, Relaxed)
            && pair < self.pairs
        {
            let mut games = vec![(pair, true), (pair, false)];
            let begun = games.iter().find_map(|game| self.played.get(game));
            games.retain(|game| !self.played.contains_key(game));
            let opening = match begun {
                Some(line) => openings::parse(line)?,
                None => self.supply.opening(pair, &mut self.supply.rng(pair))?,
            };
            for game in games {
                let Some(record) = referee::play(&mut seats, game, &opening, terms, stopped)?
                else {
                    return Ok(());
                };
                finished(record);
            }
        }
        Ok(())
    }
}
