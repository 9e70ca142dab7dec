//! Reading a request.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Refusal;
use crate::board::Move;
use crate::rules::{Game, Rules};

pub fn read<T: DeserializeOwned>(order: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(order).map_err(Refusal::new)
}

/// A position with the moves that led to it.
#[derive(Deserialize)]
pub struct Played {
    fen: String,
    moves: Vec<Move>,
    /// The game's tag of that name.
    #[serde(default)]
    rules: String,
}

impl Played {
    pub fn game(&self) -> Result<Game, Refusal> {
        let mut game = Game::new(self.fen.parse()?).with_rules(Rules::from_tag(&self.rules));
        for &mv in &self.moves {
            game.play(mv).map_err(Refusal::new)?;
        }
        Ok(game)
    }
}
