//! `chuhe.solve`.

use std::ops::ControlFlow;

use chuhe::prover::{MAX_MATE_PLIES, Prover};
use chuhe::search::{Request, Signals};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::arguments::{limits, megabytes, within};
use crate::game::Game;
use crate::results::{self, Object};
use crate::waiting::wait_for;

/// Proves the shortest mate for the side to move, within ten seconds unless a limit is given.
///
/// `depth` leaves out mates of more plies. With `first`, any mate will do.
#[pyfunction]
#[pyo3(signature = (game, *, depth = None, nodes = None, time = None, first = false, hash_mb = 256))]
pub fn solve(
    game: PyRef<'_, Game>,
    depth: Option<i64>,
    nodes: Option<i64>,
    time: Option<f64>,
    first: bool,
    hash_mb: i64,
) -> Object<'_> {
    // A proof may be longer than the deepest search.
    let mut limits = limits(depth.map(|_| 1), nodes, time, 10.0)?;
    limits.depth = depth.map(|it| within("depth", it, 1..=MAX_MATE_PLIES.into())).transpose()?;
    let (py, request) = (game.py(), Request::new((*game.inner).clone()).with_limits(limits));
    drop(game);
    let mut prover = Prover::new(megabytes(hash_mb)?)
        .map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    let after_mate = if first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let signals = Signals::default();
    let solution =
        wait_for(py, &signals, |_| prover.solve(&request, &signals, |_| after_mate), Ok)?;
    results::solution(py, &solution)
}
