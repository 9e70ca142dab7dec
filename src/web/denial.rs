//! A refusal with its HTTP status.

use std::fmt::Display;

use hyper::StatusCode;

use crate::service::Refusal;

pub struct Denial {
    pub status: StatusCode,
    pub refusal: Refusal,
}

impl Denial {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, refusal: Refusal::new(cause) }
    }

    pub fn bad_request(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        Self { status: StatusCode::BAD_REQUEST, refusal }
    }
}
