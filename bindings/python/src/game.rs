//! `chuhe.Game`.

use chuhe::board::{Move, Position};
use chuhe::notation::Notation;
use chuhe::rules::{self, RuleSet, Rules};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{move_error, named, position_error, within};
use crate::results::{self, Object};

/// A position with the moves that led to it: a FEN, EPD or `startpos`, with any `moves ...`.
///
/// Moves are read in any notation. `notation` only settles one that WXF and Vietnamese share.
#[pyclass(module = "chuhe", subclass)]
#[derive(Clone)]
pub struct Game {
    pub inner: Box<rules::Game>,
    notation: Notation,
}

impl From<rules::Game> for Game {
    fn from(inner: rules::Game) -> Self {
        Self { inner: inner.into(), notation: Notation::Iccs }
    }
}

impl Game {
    pub fn read(&self, text: &str) -> PyResult<Move> {
        self.notation.read_move(self.inner.position(), text).map_err(move_error)
    }

    /// The start and the moves, as the constructor reads them.
    fn setup(&self) -> String {
        let start = self.inner.start();
        let start =
            if start == Position::default() { "startpos".into() } else { start.to_string() };
        let moves: Vec<_> = self.inner.moves().map(|mv| mv.to_string()).collect();
        if moves.is_empty() { start } else { format!("{start} moves {}", moves.join(" ")) }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (
        position = "startpos", *, notation = "iccs", rules = "wxf", red_must_vary = false,
        no_capture_limit = None
    ))]
    fn new(
        position: &str,
        notation: &str,
        rules: &str,
        red_must_vary: bool,
        no_capture_limit: Option<i64>,
    ) -> PyResult<Self> {
        let (notation, mut rules): (Notation, _) =
            (named(notation)?, Rules::from(named::<RuleSet>(rules)?));
        rules.red_must_vary = red_must_vary;
        if let Some(limit) = no_capture_limit {
            rules.no_capture_limit = within("no_capture_limit", limit, 1..=u32::MAX.into())?;
        }
        let game = notation.read_position(position).map_err(position_error)?.game;
        Ok(Self { inner: game.with_rules(rules).into(), notation })
    }

    /// Plays one move, and returns it in coordinates.
    fn play(&mut self, r#move: &str) -> PyResult<String> {
        let mv = self.read(r#move)?;
        self.inner.play(mv).map_err(move_error)?;
        Ok(mv.to_string())
    }

    /// Plays all of a list of moves, numbered or not, or none of it. Returns them in coordinates.
    fn play_line(&mut self, moves: &str) -> PyResult<Vec<String>> {
        let moves = self.notation.read_line(self.inner.position(), moves).map_err(move_error)?;
        let mut game = self.inner.clone();
        moves.iter().try_for_each(|&mv| game.play(mv)).map_err(move_error)?;
        self.inner = game;
        Ok(moves.iter().map(Move::to_string).collect())
    }

    /// Takes back the latest move and returns it, or None at the start.
    fn take_back(&mut self) -> Option<String> {
        self.inner.take_back().map(|mv| mv.to_string())
    }

    /// The moves that can be played now.
    #[pyo3(signature = (notation = "iccs"))]
    fn legal_moves(&self, notation: &str) -> PyResult<Vec<String>> {
        let (notation, position): (Notation, _) = (named(notation)?, self.inner.position());
        Ok(self.inner.legal_moves().iter().map(|&mv| notation.write_move(position, mv)).collect())
    }

    /// Whether the text names exactly one legal move.
    fn is_legal(&self, r#move: &str) -> bool {
        self.notation.read_move(self.inner.position(), r#move).is_ok()
    }

    /// The moves so far.
    #[pyo3(signature = (notation = "iccs"))]
    fn moves(&self, notation: &str) -> PyResult<Vec<String>> {
        let moves: Vec<Move> = self.inner.moves().collect();
        Ok(named::<Notation>(notation)?.write_moves(&self.inner.start(), &moves))
    }

    /// A legal move in another notation, without playing it.
    fn write_move(&self, r#move: &str, notation: &str) -> PyResult<String> {
        Ok(named::<Notation>(notation)?.write_move(self.inner.position(), self.read(r#move)?))
    }

    /// Moves that follow one another from here, in another notation, without playing them.
    fn write_line(&self, moves: Vec<String>, notation: &str) -> PyResult<Vec<String>> {
        let position = self.inner.position();
        let moves = self.notation.read_line(position, &moves.join(" ")).map_err(move_error)?;
        Ok(named::<Notation>(notation)?.write_moves(position, &moves))
    }

    /// The ruling on the position now, or None while the game goes on.
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.inner.outcome().map(|outcome| results::outcome(py, outcome)).transpose()
    }

    /// The moves of a repetition, as `chuhe judge --explain --json` lists them.
    #[pyo3(signature = (notation = "wxf"))]
    fn explain<'py>(&self, py: Python<'py>, notation: &str) -> Object<'py> {
        results::plain(py, &chuhe::json::explanation(&self.inner, named(notation)?))
    }

    /// The squares of the pieces that a move would chase.
    fn chased_by(&self, r#move: &str) -> PyResult<Vec<String>> {
        let chased = self.inner.chased_by(self.read(r#move)?).map_err(move_error)?;
        Ok(chased.into_iter().map(|square| square.to_string()).collect())
    }

    /// The FEN letter of the piece on each occupied square, upper case for Red.
    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let pieces = PyDict::new(py);
        for (square, piece) in self.inner.position().placement() {
            pieces.set_item(square.to_string(), piece.letter())?;
        }
        Ok(pieces)
    }

    /// The position now.
    #[getter]
    fn fen(&self) -> String {
        self.inner.position().to_string()
    }

    /// The position before the first move.
    #[getter]
    fn start_fen(&self) -> String {
        self.inner.start().to_string()
    }

    /// `red` or `black`.
    #[getter]
    fn side_to_move(&self) -> &'static str {
        results::side(self.inner.position().side_to_move())
    }

    /// Whether the side to move is in check.
    #[getter]
    fn in_check(&self) -> bool {
        self.inner.in_check()
    }

    /// The number of moves so far, by both sides.
    #[getter]
    fn plies(&self) -> usize {
        self.inner.plies()
    }

    /// A game that goes on independently.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// The board as an SVG picture, with the latest move marked.
    #[pyo3(signature = (*, flipped = false))]
    fn to_svg<'py>(&self, py: Python<'py>, flipped: bool) -> Object<'py> {
        let latest = self.inner.moves().next_back().map(|mv| mv.to_string());
        py.import("chuhe._picture")?.call_method1("draw", (self.pieces(py)?, latest, flipped))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.to_svg(py, false)
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.setup())
    }

    /// Pickle and copy make the game again from these.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((String,), Bound<'py, PyDict>)> {
        let keywords = PyDict::new(py);
        keywords.set_item("notation", self.notation.name())?;
        keywords.set_item("rules", self.inner.rules().set.name())?;
        keywords.set_item("red_must_vary", self.inner.rules().red_must_vary)?;
        keywords.set_item("no_capture_limit", self.inner.no_capture_limit())?;
        Ok(((self.setup(),), keywords))
    }
}
