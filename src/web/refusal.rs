//! Why a request is not granted: in English, and with a code that the page can translate.

use std::fmt::Display;

use hyper::StatusCode;
use serde::Serialize;

use crate::board::{FenError, SetupError};
use crate::movegen::IllegalMove;
use crate::notation::MoveError;

#[derive(Debug, Serialize)]
pub struct Refusal {
    #[serde(skip)]
    pub status: StatusCode,
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    /// The point at fault in a position.
    #[serde(skip_serializing_if = "Option::is_none")]
    square: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, error: cause.to_string(), code: None, square: None }
    }

    pub fn bad_request(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub fn coded(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        Self::bad_request(error).coded(match error {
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
        let refusal = Self::bad_request(&error);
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
