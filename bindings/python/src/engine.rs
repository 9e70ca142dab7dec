//! `chuhe.Engine`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, TryLockError};

use chuhe::book::{Book, BookError};
use chuhe::endgame::Tables;
use chuhe::engine::{self, Level, Settings};
use chuhe::eval::Evaluator;
use chuhe::record;
use chuhe::review::{Review, examine};
use chuhe::search::{MAX_THREADS, Report, Request, Signals};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;

use crate::arguments::{limits, megabytes, named, value_error, within};
use crate::game::Game;
use crate::reader::os_error;
use crate::record::Record;
use crate::results::{self, Object};
use crate::waiting::wait_for;

/// A player and analyst. It remembers what its searches have learnt, and does one at a time.
///
/// A search ends at the first of its limits: `depth` in plies, `nodes`, or `time` in seconds.
#[pyclass(module = "chuhe", frozen)]
pub struct Engine {
    inner: Box<Mutex<engine::Engine>>,
    /// Those of the latest search.
    signals: Mutex<Arc<Signals>>,
}

#[derive(FromPyObject)]
enum Reviewed<'py> {
    #[pyo3(annotation = "Game")]
    Game(PyRef<'py, Game>),
    #[pyo3(annotation = "Record")]
    Record(PyRef<'py, Record>),
}

impl Engine {
    fn think<T: Send, News: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut engine::Engine, &Signals, &dyn Fn(News)) -> T + Send,
        hear: impl FnMut(News) -> PyResult<()>,
    ) -> PyResult<T> {
        // To wait for the lock would hang a callback that asks the same engine.
        let mut guard = match self.inner.try_lock() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(PyRuntimeError::new_err(
                    "this engine is busy: give each thread its own",
                ));
            }
        };
        let (engine, signals) = (&mut *guard, Arc::<Signals>::default());
        *self.signals.lock().unwrap_or_else(PoisonError::into_inner) = Arc::clone(&signals);
        wait_for(py, &signals, |tell| work(engine, &signals, tell), hear)
    }
}

/// A copy of the game, so that Python may play on in it during the search.
fn request(game: PyRef<'_, Game>, banned: Option<Vec<String>>) -> PyResult<Request> {
    let mut request = Request::new((*game.inner).clone());
    request.banned =
        banned.iter().flatten().map(|text| game.read(text)).collect::<PyResult<_>>()?;
    Ok(request)
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (
        *, level = 10, threads = 1, hash_mb = 16, evaluation = "network", book = None, tables = None,
        seed = None
    ))]
    fn new(
        py: Python<'_>,
        level: i64,
        threads: i64,
        hash_mb: i64,
        evaluation: &str,
        book: Option<PathBuf>,
        tables: Option<PathBuf>,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let mut settings = Settings::default();
        let levels = Level::MIN.number().into()..=Level::MAX.number().into();
        settings.level = Level::new(within("level", level, levels)?).unwrap_or_default();
        settings.threads = within("threads", threads, 1..=MAX_THREADS as i64)?;
        settings.hash_mb = megabytes(hash_mb)?;
        settings.seed = seed;
        settings.evaluator = match evaluation {
            "network" => Evaluator::default(),
            "classical" => Evaluator::Classical,
            _ => return Err(value_error("evaluation must be `network` or `classical`")),
        };
        settings.books.extend(book.map(Book::open).transpose().map_err(|error| match error {
            BookError::Unreadable(path, cause) => os_error(&cause, &path),
            error => value_error(error),
        })?);
        if let Some(folder) = tables {
            folder.read_dir().map_err(|cause| os_error(&cause, &folder))?;
            settings.tables = Tables::open(folder).map_err(value_error)?;
        }
        let inner = py.detach(|| engine::Engine::new(settings));
        let inner = inner.map_err(|error| PyMemoryError::new_err(error.to_string()))?;
        Ok(Self { inner: Box::new(inner.into()), signals: Mutex::default() })
    }

    /// The best lines at full strength, for two seconds unless a limit is given.
    ///
    /// `on_report` is called with each `Analysis` on the way.
    #[pyo3(signature = (
        game, *, depth = None, nodes = None, time = None, lines = 1, banned = None, on_report = None
    ))]
    fn analyze<'py>(
        &self,
        game: PyRef<'py, Game>,
        depth: Option<i64>,
        nodes: Option<i64>,
        time: Option<f64>,
        lines: i64,
        banned: Option<Vec<String>>,
        on_report: Option<Bound<'py, PyAny>>,
    ) -> Object<'py> {
        let py = game.py();
        let mut request = request(game, banned)?.with_limits(limits(depth, nodes, time, 2.0)?);
        request.lines = within("lines", lines, 1..=u16::MAX.into())?;
        let analysis = |report: &Report| results::analysis(py, report, request.game.position());
        let hear = |report| match &on_report {
            Some(on_report) => on_report.call1((analysis(&report)?,)).map(drop),
            None => Ok(()),
        };
        let report = self.think(
            py,
            |engine, signals, tell| engine.analyze(&request, signals, |it| tell(it.clone())),
            hear,
        );
        analysis(&report?)
    }

    /// A move at its level or from its book, within a second unless a limit is given.
    ///
    /// None if no move is both legal and allowed.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None, banned = None))]
    fn choose_move(
        &self,
        game: PyRef<'_, Game>,
        depth: Option<i64>,
        nodes: Option<i64>,
        time: Option<f64>,
        banned: Option<Vec<String>>,
    ) -> PyResult<Option<String>> {
        let py = game.py();
        let request = request(game, banned)?.with_limits(limits(depth, nodes, time, 1.0)?);
        let report =
            self.think(py, |engine, signals, _| engine.play(&request, signals, |_| {}), Ok)?;
        Ok(report.best_move().map(|mv| mv.to_string()))
    }

    /// What each move of a game cost. The limits are those of one move, half a second by default.
    ///
    /// `notation` is that of the remarks in the annotated record.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None, notation = "wxf"))]
    fn review<'py>(
        &self,
        py: Python<'py>,
        game: Reviewed<'py>,
        depth: Option<i64>,
        nodes: Option<i64>,
        time: Option<f64>,
        notation: &str,
    ) -> Object<'py> {
        let (limits, notation) = (limits(depth, nodes, time, 0.5)?, named(notation)?);
        let (record, game) = match game {
            Reviewed::Game(game) => (
                record::Record::from_game(&game.inner).map_err(value_error)?,
                (*game.inner).clone(),
            ),
            Reviewed::Record(record) => ((*record.inner).clone(), record.inner.to_game()),
        };
        let findings = self.think(
            py,
            |engine, signals, _| examine(&game, engine, limits, signals, |_| {}),
            Ok,
        )?;
        let findings = findings.ok_or_else(|| PyRuntimeError::new_err("the review was stopped"))?;
        let review = Review::new(&game, findings);
        let verdicts = review.verdicts.iter().map(|verdict| results::verdict(py, verdict));
        let annotated = Record { inner: review.annotate(&record, notation).into() };
        results::new(py, "Review", (verdicts.collect::<PyResult<Vec<_>>>()?, annotated))
    }

    /// Ends the search that is under way, which still answers. For a callback or another thread.
    fn stop(&self) {
        self.signals.lock().unwrap_or_else(PoisonError::into_inner).stop();
    }

    /// Forgets every earlier search, and so answers as a new engine would.
    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        self.think(py, |engine, _, _| engine.clear(), Ok)
    }
}
