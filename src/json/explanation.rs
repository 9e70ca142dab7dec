//! The moves of a repetition, as `chuhe judge --explain` writes them.

use serde::Serialize;

use crate::board::{Color, Move};
use crate::notation::Notation;
use crate::rules::{ClassedMove, Game};

#[derive(Serialize)]
pub(crate) struct LoopMove {
    ply: usize,
    side: Color,
    #[serde(rename = "move")]
    mv: Move,
    text: String,
    class: String,
    victims: Vec<Victim>,
}

#[derive(Serialize)]
struct Victim {
    piece: String,
    square: String,
}

impl LoopMove {
    pub fn all(game: &Game, notation: Notation) -> Vec<Self> {
        game.explain().iter().map(|it| Self::of(it, notation)).collect()
    }

    fn of(classed: &ClassedMove, notation: Notation) -> Self {
        let ClassedMove { ply, ref before, mv, class, victims } = *classed;
        let victims = victims.into_iter().map(|square| Victim {
            piece: before.occupant(square).kind().to_string(),
            square: square.to_string(),
        });
        Self {
            ply,
            side: before.side_to_move(),
            mv,
            text: notation.write_move(before, mv),
            class: class.to_string(),
            victims: victims.collect(),
        }
    }
}

/// The moves of [`Game::explain`], as `chuhe judge --explain --json` prints them under `loop`.
pub fn explanation(game: &Game, notation: Notation) -> impl Serialize + use<> {
    LoopMove::all(game, notation)
}
