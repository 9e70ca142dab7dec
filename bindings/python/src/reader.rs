//! `chuhe.read_games` and `chuhe.parse_games`.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use chuhe::record::{self, Fault};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arguments::{named, value_error};
use crate::record::{Record, warn};

pyo3::import_exception!(chuhe._errors, ReadError);

/// What a bad game does to the iteration.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Errors {
    Raise,
    Skip,
    KeepLegal,
}

/// The games of a file, read one at a time.
#[pyclass(module = "chuhe")]
pub struct Reader {
    games: Box<record::Reader<Box<dyn Read + Send + Sync>>>,
    path: Option<PathBuf>,
    errors: Errors,
    count: usize,
}

#[derive(FromPyObject)]
pub enum Content {
    #[pyo3(annotation = "str")]
    Text(String),
    #[pyo3(annotation = "bytes")]
    Bytes(PyBackedBytes),
}

/// The subclass of `OSError` that Python has for this cause, with the file's name.
pub fn os_error(cause: &io::Error, path: &Path) -> PyErr {
    io::Error::new(cause.kind(), format!("{}: {cause}", path.display())).into()
}

impl Reader {
    fn new(
        source: impl Read + Send + Sync + 'static,
        encoding: Option<&str>,
        errors: &str,
        one_per_line: bool,
    ) -> PyResult<Self> {
        let errors = match errors {
            "raise" => Errors::Raise,
            "skip" => Errors::Skip,
            "keep-legal" => Errors::KeepLegal,
            _ => return Err(value_error("errors must be `raise`, `skip` or `keep-legal`")),
        };
        let games = record::Reader::new(Box::new(source) as _)
            .with_encoding(encoding.map(named).transpose()?)
            .one_per_line(one_per_line);
        Ok(Self { games: games.into(), path: None, errors, count: 0 })
    }

    fn placed(&self, text: impl std::fmt::Display) -> String {
        self.path
            .as_ref()
            .map_or_else(|| text.to_string(), |it| format!("{}: {text}", it.display()))
    }
}

#[pymethods]
impl Reader {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        while let Some(game) = py.detach(|| self.games.next()) {
            self.count += 1;
            let error = match game {
                Ok(inner) => {
                    for doubt in inner.warnings() {
                        warn(py, self.placed(format_args!("game {}: {doubt}", self.count)))?;
                    }
                    return Ok(Some(Record { inner: inner.into() }));
                }
                Err(error) => error,
            };
            if let (Fault::Io(cause), Some(path)) = (&error.fault, &self.path) {
                return Err(os_error(cause, path));
            } else if self.errors == Errors::Raise || error.game.is_none() {
                // A fault of the whole file is never skipped, so that a part cannot pass for all.
                return Err(ReadError::new_err(self.placed(&error)));
            }
            warn(py, self.placed(&error))?;
            if let Some(part) = error.legal_part.filter(|_| self.errors == Errors::KeepLegal) {
                return Ok(Some(Record { inner: part }));
            }
            py.check_signals()?;
        }
        Ok(None)
    }
}

/// The games of a file in any usual format and encoding.
///
/// A bad game raises `ReadError`, unless `errors` is `skip` or `keep-legal`, which warn instead.
#[pyfunction]
#[pyo3(signature = (path, *, encoding = None, errors = "raise", one_per_line = false))]
pub fn read_games(
    path: PathBuf,
    encoding: Option<&str>,
    errors: &str,
    one_per_line: bool,
) -> PyResult<Reader> {
    let file = File::open(&path).map_err(|cause| os_error(&cause, &path))?;
    Ok(Reader { path: Some(path), ..Reader::new(file, encoding, errors, one_per_line)? })
}

/// The same for a text, or the bytes of a file.
#[pyfunction]
#[pyo3(signature = (content, *, encoding = None, errors = "raise", one_per_line = false))]
pub fn parse_games(
    content: Content,
    encoding: Option<&str>,
    errors: &str,
    one_per_line: bool,
) -> PyResult<Reader> {
    match content {
        Content::Text(text) => Reader::new(Cursor::new(text), Some("utf-8"), errors, one_per_line),
        Content::Bytes(bytes) => Reader::new(Cursor::new(bytes), encoding, errors, one_per_line),
    }
}
