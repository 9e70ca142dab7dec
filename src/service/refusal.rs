//! Why a request is not granted: in English, and with a code that the page can translate.

use std::fmt::Display;

use serde::Serialize;

use super::view::json_text;
use crate::board::{FenError, SetupError};
use crate::json::OutlineError;
use crate::movegen::IllegalMove;
use crate::notation::MoveError;

/// Why a request is not granted.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{error}")]
pub struct Refusal {
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    /// The point at fault in a position.
    #[serde(skip_serializing_if = "Option::is_none")]
    square: Option<String>,
}

impl Refusal {
    /// A refusal that the page shows as it is.
    pub fn new(cause: impl Display) -> Self {
        Self { error: cause.to_string(), code: None, square: None }
    }

    /// Adds the key by which the page finds its own words.
    pub fn coded(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    /// What the page is sent.
    pub fn to_json(&self) -> String {
        json_text(self)
    }
}

impl From<OutlineError> for Refusal {
    fn from(error: OutlineError) -> Self {
        match error {
            OutlineError::Start(error) => error.into(),
            error => Self::new(error),
        }
    }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        Self::new(error).coded(match error {
            MoveError::Unreadable | MoveError::MixedNotation => "unreadable",
            MoveError::Ambiguous(..) => "ambiguous",
            MoveError::NoSuchPiece(_) | MoveError::Illegal(_, IllegalMove::NoPiece(_)) => "noPiece",
            MoveError::OutOfReach(_) | MoveError::Illegal(_, IllegalMove::WrongShape(_)) => {
                "wrongShape"
            }
            MoveError::Illegal(_, IllegalMove::WrongTurn(_)) => "wrongTurn",
            MoveError::Illegal(_, IllegalMove::OwnPiece(_)) => "ownPiece",
            MoveError::Illegal(_, IllegalMove::BlockedLeg) => "blockedLeg",
            MoveError::Illegal(_, IllegalMove::BlockedEye) => "blockedEye",
            MoveError::Illegal(_, IllegalMove::BlockedLine) => "blockedLine",
            MoveError::Illegal(_, IllegalMove::WrongScreen) => "wrongScreen",
            MoveError::Illegal(_, IllegalMove::GeneralsWouldFace) => "generalsWouldFace",
            MoveError::Illegal(_, IllegalMove::GeneralInCheck) => "generalInCheck",
        })
    }
}

impl From<FenError> for Refusal {
    fn from(error: FenError) -> Self {
        let refusal = Self::new(&error);
        let FenError::Setup(fault) = error else { return refusal };
        let (code, square) = match fault {
            SetupError::SharedSquare(_) => return refusal,
            SetupError::MissingGeneral(_) => return refusal.coded("missingGeneral"),
            SetupError::TooMany(_, square) => ("tooMany", square),
            SetupError::Unreachable(_, square) => ("unreachable", square),
            SetupError::DoubledSoldiers(_, square) => ("doubledSoldiers", square),
            SetupError::FacingGenerals(_, square) => ("facingGenerals", square),
            SetupError::CapturableGeneral(_, square) => ("capturableGeneral", square),
        };
        Self { square: Some(square.to_string()), ..refusal.coded(code) }
    }
}
