//! `chuhe.Record`.

use std::fmt::Display;

use chuhe::record::{self, Export, GameResult};
use chuhe::review::title;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::{named, value_error};
use crate::game::Game;
use crate::results::{self, Object};

/// A game as a file holds it, with tags, a result, comments and variations.
///
/// Without a `result`, one that is made from a `Game` has the ruling on that game, or `*`.
#[pyclass(module = "chuhe", frozen)]
pub struct Record {
    pub inner: Box<record::Record>,
}

/// Issues a `chuhe.FileWarning`.
pub fn warn(py: Python<'_>, text: impl Display) -> PyResult<()> {
    let category = py.import("chuhe._errors")?.getattr("FileWarning")?;
    py.import("warnings")?.call_method1("warn", (text.to_string(), category)).map(drop)
}

fn exported(py: Python<'_>, export: Export) -> PyResult<Vec<u8>> {
    export.losses.iter().try_for_each(|loss| warn(py, loss))?;
    Ok(export.bytes)
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, *, tags = None, result = None))]
    fn new(game: &Game, tags: Option<Bound<'_, PyDict>>, result: Option<&str>) -> PyResult<Self> {
        use GameResult::{BlackWins, Draw, RedWins, Unknown};
        let mut record =
            Self { inner: record::Record::from_game(&game.inner).map_err(value_error)?.into() };
        let mut stated = None;
        for (name, value) in tags.iter().flatten() {
            let (name, value): (String, String) = (name.extract()?, value.extract()?);
            record.inner.set_tag(&name, &value);
            stated = stated.or(name.eq_ignore_ascii_case("Result").then_some(value));
        }
        if let Some(text) = result.or(stated.as_deref()) {
            let found =
                [RedWins, BlackWins, Draw, Unknown].into_iter().find(|it| it.to_string() == text);
            let complaint = || value_error("result must be 1-0, 0-1, 1/2-1/2 or *");
            record.inner.set_result(found.ok_or_else(complaint)?);
        }
        Ok(record)
    }

    /// The tags, in the order of the file.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.inner.tags().into_py_dict(py)
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    #[getter]
    fn result(&self) -> String {
        self.inner.result().to_string()
    }

    /// What the file left in doubt.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.inner.warnings().to_vec()
    }

    /// The main line, played to its end.
    fn game(&self) -> Game {
        self.inner.to_game().into()
    }

    /// The whole tree, as `chuhe convert --json` prints it.
    fn to_dict<'py>(&self, py: Python<'py>) -> Object<'py> {
        results::plain(py, &chuhe::json::game(&self.inner))
    }

    /// The game as PGN.
    #[pyo3(signature = (notation = "iccs"))]
    fn to_pgn(&self, notation: &str) -> PyResult<String> {
        Ok(self.inner.to_pgn(named(notation)?))
    }

    /// The game as an XQF file. What that cannot hold is a `FileWarning`.
    fn to_xqf(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        exported(py, self.inner.to_xqf())
    }

    /// The game as a `DhtmlXQ` block. What that cannot hold is a `FileWarning`.
    fn to_dhtmlxq(&self, py: Python<'_>) -> PyResult<String> {
        String::from_utf8(exported(py, self.inner.to_dhtmlxq())?).map_err(value_error)
    }

    fn __repr__(&self) -> String {
        format!("<Record: {}>", title(&self.inner))
    }
}
