//! Checks what Python passes, and names what is wrong with it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use chuhe::search::{Limits, MAX_DEPTH};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::import_exception!(chuhe._errors, MoveError);
pyo3::import_exception!(chuhe._errors, PositionError);

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn move_error(cause: impl Display) -> PyErr {
    MoveError::new_err(cause.to_string())
}

pub fn position_error(cause: impl Display) -> PyErr {
    PositionError::new_err(cause.to_string())
}

/// A notation, a square or an encoding, by its name.
pub fn named<T: FromStr<Err: Display>>(name: &str) -> PyResult<T> {
    name.parse().map_err(value_error)
}

/// Numbers come as `i64`, so that a negative one gets this message too.
pub fn within<T: TryFrom<i64>>(name: &str, value: i64, range: RangeInclusive<i64>) -> PyResult<T> {
    T::try_from(value).ok().filter(|_| range.contains(&value)).ok_or_else(|| {
        value_error(format!(
            "{name} must be from {} to {}, not {value}",
            range.start(),
            range.end()
        ))
    })
}

pub fn megabytes(hash_mb: i64) -> PyResult<usize> {
    within("hash_mb", hash_mb, 1..=1 << 20)
}

/// The limits that were given, or else so many seconds.
pub fn limits(
    depth: Option<i64>,
    nodes: Option<i64>,
    time: Option<f64>,
    usual_time: f64,
) -> PyResult<Limits> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let time = time.or((depth.is_none() && nodes.is_none()).then_some(usual_time));
    if let Some(time) = time.filter(|time| !(0.0..=YEAR).contains(time)) {
        return Err(value_error(format!("time must be seconds from 0 to a year, not {time}")));
    }
    let mut limits = Limits::default();
    limits.depth = depth.map(|it| within("depth", it, 1..=MAX_DEPTH.into())).transpose()?;
    limits.nodes = nodes.map(|it| within("nodes", it, 1..=i64::MAX)).transpose()?;
    limits.move_time = time.map(Duration::from_secs_f64);
    Ok(limits)
}
