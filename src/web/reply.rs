//! Responses: whole ones, and those that arrive a line of JSON at a time.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::Response;
use hyper::body::{Body, Bytes, Frame};
use hyper::header::{self, HeaderValue};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::denial::Denial;
use crate::search::Signals;

/// The page loads nothing from elsewhere, runs no inline script, and is in no other site's frame.
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub type Reply = Response<Either<Full<Bytes>, Lines>>;

pub fn whole(media_type: &'static str, body: impl Into<Bytes>) -> Reply {
    with_headers(media_type, Either::Left(Full::new(body.into())))
}

pub fn json(text: String) -> Reply {
    whole("application/json", text)
}

pub fn deny(denial: &Denial) -> Reply {
    let mut reply = json(denial.refusal.to_json());
    *reply.status_mut() = denial.status;
    reply
}

/// A feed of lines, and a reply that lasts as long. If the reader goes first, `signals` are stopped.
pub fn stream(signals: Arc<Signals>) -> (impl FnMut(String), Reply) {
    // A search has only so much to say, and must not wait for a slow reader.
    let (sender, receiver) = unbounded_channel();
    let feed = move |line: String| drop(sender.send((line + "\n").into()));
    (feed, with_headers("application/x-ndjson", Either::Right(Lines { receiver, signals })))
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

pub struct Lines {
    receiver: UnboundedReceiver<Bytes>,
    signals: Arc<Signals>,
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.signals.stop();
    }
}

impl Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.receiver.poll_recv(context).map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}
