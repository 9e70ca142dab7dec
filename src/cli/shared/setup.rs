//! The position that a command is given, under its flags.

use serde::Serialize;

use super::flags::{MoveFlags, RuleFlags};
use crate::notation::{PositionError, Setup};
use crate::rules::Outcome;

/// Reads a position, and then plays the moves of `flags`.
pub fn read(line: &str, flags: &MoveFlags) -> Result<Setup, PositionError> {
    let notation = flags.notation.unwrap_or_default();
    let mut setup = notation.read_position(line)?;
    setup.play(&flags.moves, notation)?;
    Ok(setup)
}

/// [`read`], for a game under `rules`.
pub fn read_under(line: &str, flags: &MoveFlags, rules: RuleFlags) -> Result<Setup, PositionError> {
    let mut setup = read(line, flags)?;
    rules.apply(&mut setup.game);
    Ok(setup)
}

/// The keys that an answer in JSON has only where they apply.
#[derive(Serialize)]
pub struct Particulars<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl<'a> Particulars<'a> {
    /// `line` is the position's place in a batch.
    pub fn of(setup: &'a Setup, line: Option<u64>) -> Self {
        let outcome = setup.game.outcome();
        Self {
            line,
            id: setup.id(),
            result: outcome.map(Outcome::result),
            reason: outcome.map(|outcome| outcome.reason.to_string()),
        }
    }

    /// One object with the keys of `answer`, and then these.
    pub fn after(self, answer: impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Joined<A, B> {
            #[serde(flatten)]
            first: A,
            #[serde(flatten)]
            second: B,
        }
        Joined { first: answer, second: self }
    }
}
