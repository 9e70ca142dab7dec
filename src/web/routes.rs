//! Which request gets which answer, and how large it may be.

use std::sync::Arc;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::{Method, Request, StatusCode};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::refusal::Refusal;
use super::reply::{self, Reply};
use super::thinkers::{EngineOptions, Thinkers};
use super::{PATIENCE, assets, games, guard, searches};

/// Room for a FEN and the longest game.
const MAX_LINE_BYTES: usize = 256 << 10;
/// For a file, or a game with its variations. `files.js` has the same number.
const MAX_FILE_BYTES: usize = 32 << 20;
/// Further files wait their turn, which bounds the memory that they take.
const MAX_FILES: usize = 2;

pub struct Routes {
    thinkers: Arc<Thinkers>,
    files: Arc<Semaphore>,
}

impl Routes {
    pub fn new(options: EngineOptions) -> Self {
        Self { thinkers: Thinkers::new(options).into(), files: Semaphore::new(MAX_FILES).into() }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Reply {
        self.route(request).await.unwrap_or_else(|refusal| reply::refuse(&refusal))
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Reply, Refusal> {
        let (head, body) = request.into_parts();
        guard::admit(&head)?;
        let not_found = || Refusal::new(StatusCode::NOT_FOUND, "there is no such page");
        match (&head.method, head.uri.path()) {
            (&Method::GET | &Method::HEAD, path) => {
                let (media_type, text) = assets::find(path).ok_or_else(not_found)?;
                Ok(reply::whole(media_type, text))
            }
            (&Method::POST, "/api/play") => games::play(&order(body).await?),
            (&Method::POST, "/api/game") => {
                self.with_file(body, |bytes| games::unfold(&parse(bytes)?)).await
            }
            (&Method::POST, "/api/pgn") => {
                self.with_file(body, |bytes| games::pgn(parse(bytes)?)).await
            }
            (&Method::POST, "/api/open") => {
                let number = game_number(head.uri.query())?;
                self.with_file(body, move |bytes| games::open(bytes, number)).await
            }
            (&Method::POST, "/api/choose") => {
                self.thinkers.start(searches::choose(&order(body).await?)?).await
            }
            (&Method::POST, "/api/analyze") => {
                self.thinkers.start(searches::analyze(&order(body).await?)?).await
            }
            (&Method::POST, "/api/review") => {
                self.thinkers.start(searches::review(&order(body).await?)?).await
            }
            _ => Err(not_found()),
        }
    }

    /// Works on another thread, so that other tabs do not wait for a large file.
    async fn with_file(
        &self,
        body: Incoming,
        work: impl FnOnce(&[u8]) -> Result<Reply, Refusal> + Send + 'static,
    ) -> Result<Reply, Refusal> {
        let turn = Arc::clone(&self.files).acquire_owned().await.map_err(Refusal::internal)?;
        let bytes = read(body, MAX_FILE_BYTES).await?;
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&bytes)
        });
        task.await.map_err(Refusal::internal)?
    }
}

fn game_number(query: Option<&str>) -> Result<Option<usize>, Refusal> {
    let number = |query: &str| query.strip_prefix("game=")?.parse().ok();
    let refusal = || Refusal::bad_request("expected a query such as `game=1`");
    query.map(|query| number(query).ok_or_else(refusal)).transpose()
}

async fn order<T: DeserializeOwned>(body: Incoming) -> Result<T, Refusal> {
    parse(&read(body, MAX_LINE_BYTES).await?)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(bytes).map_err(Refusal::bad_request)
}

async fn read(body: Incoming, limit: usize) -> Result<Bytes, Refusal> {
    let too_large = || {
        let cause = format!("the request is larger than the limit of {} KiB", limit >> 10);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(PATIENCE, Limited::new(body, limit).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::bad_request(error)),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request never ended")),
    }
}
