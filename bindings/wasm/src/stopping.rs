//! Stopping a search with no second thread: it asks a JavaScript function now and then.

use std::cell::RefCell;

use chuhe::search::Signals;
use js_sys::Function;
use wasm_bindgen::JsValue;

use crate::values::Answer;

#[derive(Default)]
struct Watch {
    should_stop: Option<Function>,
    thrown: Option<JsValue>,
}

thread_local! {
    static WATCH: RefCell<Watch> = RefCell::default();
}

/// Does `work` until `should_stop` says so. An exception ends it too, and is thrown after it.
pub fn watched<T>(should_stop: Option<Function>, work: impl FnOnce(&Signals) -> T) -> Answer<T> {
    // A callback may start a search of its own.
    let outer = WATCH.replace(Watch { should_stop, thrown: None });
    let done = work(&Signals::asking(wants_stop));
    WATCH.replace(outer).thrown.map_or(Ok(done), Err)
}

/// Ends the work in hand if a callback has thrown.
pub fn heed(called: Answer) -> Option<JsValue> {
    called.map_err(|thrown| WATCH.with_borrow_mut(|it| _ = it.thrown.get_or_insert(thrown))).ok()
}

fn wants_stop() -> bool {
    let (has_thrown, ask) = WATCH.with_borrow(|it| (it.thrown.is_some(), it.should_stop.clone()));
    has_thrown
        || ask.is_some_and(|ask| heed(ask.call0(&JsValue::NULL)).is_none_or(|it| it.is_truthy()))
}
