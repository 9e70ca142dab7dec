//! The game between the player and the engine.

use crate::board::Color;
use crate::record::{Fault, GameResult, NodeId, Record};
use crate::rules::Game;

pub struct Contest {
    pub game: Game,
    pub player: Color,
    pub level: u32,
    pub has_resigned: bool,
}

impl Contest {
    pub fn new(game: Game, player: Color, level: u32) -> Self {
        Self { game, player, level, has_resigned: false }
    }

    /// The result and its reason, once the game is over.
    pub fn ending(&self) -> Option<(GameResult, String)> {
        if self.has_resigned {
            let result = GameResult::decided(Some(!self.player));
            return Some((result, format!("{} resigns", self.player)));
        }
        let outcome = self.game.outcome()?;
        Some((GameResult::decided(outcome.winner), outcome.to_string()))
    }

    pub fn is_players_turn(&self) -> bool {
        self.game.position().side_to_move() == self.player
    }

    /// Goes back to before the player's last act, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        if std::mem::take(&mut self.has_resigned) {
            return true;
        }
        let plies = if self.is_players_turn() { 2 } else { 1 };
        self.game.plies() >= plies && (0..plies).all(|_| self.game.take_back().is_some())
    }

    pub fn record(&self) -> Result<Record, Fault> {
        let mut record = Record::new(self.game.start());
        for side in Color::ALL {
            let engine = format!("Chuhe {}, level {}", env!("CARGO_PKG_VERSION"), self.level);
            record.set_tag(&side.to_string(), if side == self.player { "Player" } else { &engine });
        }
        let line = record.add_line(NodeId::START, &self.game.moves().collect::<Vec<_>>())?;
        if let Some((result, reason)) = self.ending() {
            record.set_result(result);
            record.add_comment(line.last().copied().unwrap_or(NodeId::START), &reason);
        }
        Ok(record)
    }
}
