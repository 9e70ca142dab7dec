//! Options from JavaScript, and answers for it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use js_sys::{Function, JSON, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// A value, or what is thrown.
pub type Answer<T = JsValue> = Result<T, JsValue>;

pub fn error(cause: impl Display) -> JsValue {
    JsError::new(&cause.to_string()).into()
}

pub fn plain(value: &impl Serialize) -> Answer {
    JSON::parse(&serde_json::to_string(value).map_err(error)?)
}

pub fn json_text(value: &JsValue) -> Answer<String> {
    JSON::stringify(value)?.as_string().ok_or_else(|| error("expected an object"))
}

/// All of an object of options but its functions.
pub fn options<T: DeserializeOwned + Default>(object: &JsValue) -> Answer<T> {
    if object.is_undefined() {
        return Ok(T::default());
    }
    serde_json::from_str(&json_text(object)?)
        .map_err(|cause| error(format!("bad options: {cause}")))
}

/// One of those functions.
pub fn callback(options: &JsValue, name: &str) -> Option<Function> {
    options.is_object().then(|| Reflect::get(options, &name.into()).ok()?.dyn_into().ok())?
}

/// A notation, a rule set or an encoding, by its name.
pub fn named<T: FromStr<Err: Display>>(name: Option<&str>) -> Answer<Option<T>> {
    name.map(str::parse).transpose().map_err(error)
}

pub fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Answer<Option<T>> {
    if value.as_ref().is_none_or(|value| range.contains(value)) {
        return Ok(value);
    }
    Err(error(format!("{name} must be from {} to {}", range.start(), range.end())))
}
