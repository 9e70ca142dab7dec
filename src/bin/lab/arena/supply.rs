//! The opening of each pair of games.

use chuhe::engine::Engine;
use chuhe::rules::Game;
use rand::prelude::*;

use super::setup::checksum;
use crate::Failure;
use crate::openings::{self, Generator};

pub enum Source {
    Listed(Vec<String>),
    Generated(Generator),
}

pub struct Supply {
    source: Source,
    pub seed: u64,
    /// Words that differ whenever the sources do.
    pub description: String,
}

impl Supply {
    pub fn new(mut source: Source, seed: u64) -> Self {
        let description = match &mut source {
            Source::Listed(lines) => {
                let sum = checksum(lines.join("\n").as_bytes());
                lines.shuffle(&mut StdRng::seed_from_u64(seed));
                format!("{} listed, checksum {sum}", lines.len())
            }
            Source::Generated(Generator { plies, max_score, .. }) => {
                format!("{plies} random plies, score within {max_score}")
            }
        };
        Self { source, seed, description }
    }

    /// The random numbers of one pair.
    pub fn rng(&self, pair: u32) -> StdRng {
        // Both go into the seed whole, so that no two runs share a stream.
        let mut seed = [0; 32];
        seed[..8].copy_from_slice(&self.seed.to_le_bytes());
        seed[8..12].copy_from_slice(&pair.to_le_bytes());
        StdRng::from_seed(seed)
    }

    /// `rng` is [that of the pair](Self::rng).
    pub fn opening(&self, pair: u32, rng: &mut StdRng) -> Result<Game, Failure> {
        match &self.source {
            Source::Listed(lines) => openings::parse(&lines[pair as usize % lines.len()]),
            Source::Generated(generator) => {
                let mut engine = Engine::default();
                engine.configure(|settings| settings.hash_mb = 1)?;
                Ok(generator.generate(rng, &mut engine))
            }
        }
    }
}
