//! Responses: whole ones, and those that arrive a line of JSON at a time.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::Response;
use hyper::body::{Body, Bytes, Frame};
use hyper::header::{self, HeaderValue};
use serde::Serialize;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::refusal::Refusal;
use super::view::json_text;

/// The page loads nothing from elsewhere, runs no inline script, and is in no other site's frame.
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub type Reply = Response<Either<Full<Bytes>, Lines>>;

pub fn whole(media_type: &'static str, body: impl Into<Bytes>) -> Reply {
    with_headers(media_type, Either::Left(Full::new(body.into())))
}

pub fn json(value: &impl Serialize) -> Reply {
    whole("application/json", json_text(value))
}

pub fn refuse(refusal: &Refusal) -> Reply {
    let mut reply = json(refusal);
    *reply.status_mut() = refusal.status;
    reply
}

/// A reply that lasts as long as its feed.
pub fn stream() -> (Feed, Reply) {
    // A search has only so much to say, and must not wait for a slow reader.
    let (sender, receiver) = unbounded_channel();
    (Feed(sender), with_headers("application/x-ndjson", Either::Right(Lines(receiver))))
}

fn with_headers(media_type: &'static str, body: Either<Full<Bytes>, Lines>) -> Reply {
    let mut reply = Response::new(body);
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    reply.headers_mut().extend(headers.map(|(name, text)| (name, HeaderValue::from_static(text))));
    reply
}

/// The writing end of a [`stream`].
pub struct Feed(UnboundedSender<Bytes>);

impl Feed {
    pub fn send(&self, value: &impl Serialize) {
        // A reader that has gone shows in `is_read`.
        let _ = self.0.send((json_text(value) + "\n").into());
    }

    /// False once the connection has closed.
    pub fn is_read(&self) -> bool {
        !self.0.is_closed()
    }
}

pub struct Lines(UnboundedReceiver<Bytes>);

impl Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}
