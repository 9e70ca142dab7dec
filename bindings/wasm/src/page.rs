//! The page's requests, for `site/worker.js`. It is no part of the npm package's API.

use std::cell::RefCell;

use chuhe::engine::Engine;
use chuhe::service::{self, Refusal, Route};
use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::stopping::{heed, watched};
use crate::values::Answer;

thread_local! {
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

/// Gives `feed` each line of the answer, and returns the JSON of a refusal if there is one.
#[wasm_bindgen(js_name = answerPage)]
pub fn answer_page(
    route: &str,
    body: &[u8],
    feed: &Function,
    should_stop: Function,
) -> Answer<Option<String>> {
    let feed = |line: String| _ = heed(feed.call1(&JsValue::NULL, &line.into()));
    let (name, query) = route.split_once('?').map_or((route, None), |it| (it.0, Some(it.1)));
    let answered = watched(Some(should_stop), |signals| {
        let route =
            Route::find(name, query)?.ok_or_else(|| Refusal::new("there is no such request"))?;
        match route.answer(body)? {
            service::Answer::Json(text) | service::Answer::Text(text) => feed(text),
            service::Answer::Search(search) => {
                let mut engine = ENGINE.take().unwrap_or_default();
                search.run(&mut engine, signals, feed);
                ENGINE.set(Some(engine));
            }
        }
        Ok(())
    });
    Ok(answered?.err().as_ref().map(Refusal::to_json))
}
