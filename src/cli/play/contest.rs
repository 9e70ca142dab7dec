//! The game between the player and the engine.

use crate::board::Color;
use crate::engine::Level;
use crate::record::{Fault, GameResult, NodeId, Record};
use crate::rules::{Game, Outcome};

#[derive(Clone, Copy)]
pub enum Ending {
    Ruled(Outcome),
    Resigned(Color),
    Agreed,
}

impl Ending {
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Ruled(outcome) => outcome.winner,
            Self::Resigned(side) => Some(!side),
            Self::Agreed => None,
        }
    }

    pub fn result(self) -> GameResult {
        GameResult::decided(self.winner())
    }
}

pub struct Contest {
    pub game: Game,
    pub player: Color,
    pub level: Level,
    /// An ending that the players chose.
    pub declared: Option<Ending>,
}

impl Contest {
    pub fn new(game: Game, player: Color, level: Level) -> Self {
        Self { game, player, level, declared: None }
    }

    /// Goes back to the start, under the same rules.
    pub fn restart(&mut self, player: Color) {
        while self.game.take_back().is_some() {}
        (self.player, self.declared) = (player, None);
    }

    pub fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| self.game.outcome().map(Ending::Ruled))
    }

    pub fn is_players_turn(&self) -> bool {
        self.game.position().side_to_move() == self.player
    }

    /// Goes back to before the player's last act, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        if self.declared.take().is_some() {
            return true;
        }
        let plies = if self.is_players_turn() { 2 } else { 1 };
        self.game.plies() >= plies && (0..plies).all(|_| self.game.take_back().is_some())
    }

    /// `describe` gives the comment on the ending.
    pub fn record(&self, describe: impl Fn(Ending) -> String) -> Result<Record, Fault> {
        let mut record = Record::new(self.game.start());
        for side in Color::ALL {
            let engine = format!("Chuhe {}, level {}", env!("CARGO_PKG_VERSION"), self.level);
            record.set_tag(&side.to_string(), if side == self.player { "Player" } else { &engine });
        }
        record.set_rules(self.game.rules());
        let line = record.add_line(NodeId::START, &self.game.moves().collect::<Vec<_>>())?;
        if let Some(ending) = self.ending() {
            record.set_result(ending.result());
            record.add_comment(line.last().copied().unwrap_or(NodeId::START), &describe(ending));
        }
        Ok(record)
    }
}
