//! Which request gets which answer, and how large it may be.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::{Method, Request, StatusCode};
use tokio::sync::Semaphore;

use super::denial::Denial;
use super::engines::Engines;
use super::reply::{self, Reply};
use super::{assets, guard};
use crate::engine::Settings;
use crate::service::{Answer, Route};

/// How long a client may take over the head of a request, and again over its body.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// Room for a FEN and the longest game.
const MAX_LINE_BYTES: usize = 256 << 10;
/// For a file, or a game with its variations. `opener.js` has the same number.
const MAX_FILE_BYTES: usize = 32 << 20;
/// Files that are worked on at once. Further ones wait their turn.
const MAX_FILES: usize = 2;
/// For all files that are arriving or waiting. Only bytes that have come count, so an upload that
/// stalls holds up no other.
const MAX_HELD_BYTES: usize = 8 * MAX_FILE_BYTES;

pub struct Routes {
    engines: Arc<Engines>,
    files: Arc<Semaphore>,
    held_bytes: Semaphore,
}

impl Routes {
    pub fn new(settings: Settings) -> Self {
        Self {
            engines: Engines::new(settings).into(),
            files: Semaphore::new(MAX_FILES).into(),
            held_bytes: Semaphore::new(MAX_HELD_BYTES),
        }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Reply {
        self.route(request).await.unwrap_or_else(|denial| reply::deny(&denial))
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Reply, Denial> {
        let (head, body) = request.into_parts();
        guard::admit(&head)?;
        let not_found = || Denial::new(StatusCode::NOT_FOUND, "there is no such page");
        match (&head.method, head.uri.path()) {
            (&Method::GET | &Method::HEAD, path) => {
                let (media_type, text) = assets::find(path).ok_or_else(not_found)?;
                Ok(reply::whole(media_type, text))
            }
            (&Method::POST, path) => {
                let name = path.strip_prefix("/api/").ok_or_else(not_found)?;
                let route = Route::find(name, head.uri.query())?.ok_or_else(not_found)?;
                let answer = if route.takes_file() {
                    self.with_file(body, route).await?
                } else {
                    route.answer(&read(body, MAX_LINE_BYTES, |_| true).await?)?
                };
                match answer {
                    Answer::Json(text) => Ok(reply::json(text)),
                    Answer::Text(text) => Ok(reply::whole("text/plain; charset=utf-8", text)),
                    Answer::Search(search) => self.engines.start(*search).await,
                }
            }
            _ => Err(not_found()),
        }
    }

    /// Works on another thread, so that other tabs do not wait for a large file.
    async fn with_file(&self, body: Incoming, route: Route) -> Result<Answer, Denial> {
        let mut room = self.held_bytes.try_acquire_many(0).map_err(Denial::internal)?;
        let bytes = read(body, MAX_FILE_BYTES, |length| {
            self.held_bytes.try_acquire_many(length as u32).map(|held| room.merge(held)).is_ok()
        })
        .await?;
        let turn = Arc::clone(&self.files).acquire_owned().await.map_err(Denial::internal)?;
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            route.answer(&bytes)
        });
        Ok(task.await.map_err(Denial::internal)??)
    }
}

/// `has_room` is asked about the length of each piece as it arrives.
async fn read(
    mut body: Incoming,
    limit: usize,
    mut has_room: impl FnMut(usize) -> bool,
) -> Result<Vec<u8>, Denial> {
    let too_large = || {
        let cause = format!("the request is larger than the limit of {} KiB", limit >> 10);
        Denial::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let collect = async {
        let mut bytes = Vec::new();
        while let Some(frame) = body.frame().await {
            let Ok(piece) = frame.map_err(Denial::bad_request)?.into_data() else { continue };
            if bytes.len() + piece.len() > limit {
                return Err(too_large());
            } else if !has_room(piece.len()) {
                let cause = "too many large files are arriving at once";
                return Err(Denial::new(StatusCode::SERVICE_UNAVAILABLE, cause));
            }
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    };
    let late = |_| Denial::new(StatusCode::REQUEST_TIMEOUT, "the request never ended");
    tokio::time::timeout(PATIENCE, collect).await.map_err(late)?
}
