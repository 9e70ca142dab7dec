//! A game as written, whose doubtful spellings are settled by playing it through.

use std::ops::Range;

use super::dialect::Dialect;
use super::step::Step;
use super::token::Written;
use super::{LineError, MoveError, numbering};
use crate::board::{Kind, Move, Position, Undo};

/// How often a game is played through to tell alike pieces apart, and how many steps that may take.
const MAX_READINGS: usize = 256;
const MAX_READING_STEPS: usize = 1_000_000;

type Reading = Result<Vec<Move>, LineError>;

/// The moves of a game and their numbers, in the order of the text.
#[derive(Debug, Default)]
pub(crate) struct Transcript {
    steps: Vec<Step>,
    texts: String,
}

impl Transcript {
    pub fn has_moves(&self) -> bool {
        self.written().next().is_some()
    }

    pub fn push(&mut self, written: Written, text: &str) {
        let start = self.texts.len();
        self.texts.push_str(text);
        self.steps.push(Step::Move(written, start..self.texts.len()));
    }

    /// Numbers the next move.
    pub fn number(&mut self, value: u32) {
        if !matches!(self.steps.last(), Some(&Step::Number { value: last, .. }) if last == value) {
            self.steps.push(Step::Number { value, dots: false });
        }
    }

    /// Notes dots, which stand for Red's move if they follow a number.
    pub fn dots(&mut self) {
        if let Some(Step::Number { dots, .. }) = self.steps.last_mut() {
            *dots = true;
        }
    }

    /// Starts a variation that replaces the latest move of the current line.
    pub fn open(&mut self) {
        self.steps.push(Step::Open);
    }

    /// Returns to the line that the variation left.
    pub fn close(&mut self) {
        self.steps.push(Step::Close);
    }

    /// The moves, in the order of the text. The error is that of the dialect that got furthest.
    pub fn resolve(&self, start: &Position, chosen: Option<Dialect>) -> Reading {
        match (self.best_reading(start, chosen).1, numbering::check(&self.steps, start)) {
            (Err(error), Err(misnumbered)) if error.index < misnumbered.index => Err(error),
            (reading, numbers) => numbers.and(reading),
        }
    }

    /// Each move that is certain. A line of play stops at its first doubtful or illegal move.
    pub fn legal_part(&self, start: &Position, chosen: Option<Dialect>) -> Vec<Option<Move>> {
        let (dialect, _) = self.best_reading(start, chosen);
        let numbered = numbering::check(&self.steps, start).err().map_or(usize::MAX, |e| e.index);
        let mut walk = Walk::new(start);
        let mut moves = Vec::new();
        for step in &self.steps {
            if let Some((written, _)) = walk.follow(step) {
                let fits = dialect.fits(written, &walk.line.position).unwrap_or_default();
                walk.line.broken |= fits.len() != 1 || moves.len() >= numbered;
                let mv = fits.first().copied().filter(|_| !walk.line.broken);
                moves.push(mv.inspect(|&mv| walk.make(mv)));
            }
        }
        moves
    }

    fn best_reading(&self, start: &Position, chosen: Option<Dialect>) -> (Dialect, Reading) {
        let first = chosen.unwrap_or(Dialect::Standard);
        let mut best = match self.read(start, first) {
            Ok(moves) if chosen.is_none() => return (first, self.unless_vietnamese(start, moves)),
            Err(error) if !(chosen.is_some() && self.is_meant(first, &error)) => (first, error),
            reading => return (first, reading),
        };
        for other in Dialect::ALL.into_iter().filter(|&other| other != first && self.allows(other))
        {
            let progress = |error: &LineError| (error.index, error.cause.closeness());
            match self.read(start, other) {
                Ok(moves) => return (other, Ok(moves)),
                Err(error) if progress(&error) > progress(&best.1) => best = (other, error),
                Err(_) => {}
            }
        }
        (best.0, Err(best.1))
    }

    fn written(&self) -> impl Iterator<Item = Written> {
        self.steps.iter().filter_map(|step| match step {
            Step::Move(written, _) => Some(*written),
            _ => None,
        })
    }

    /// Whether a refused move names a piece that exists in the `chosen` dialect, and no other move
    /// belies that choice. To take it for another piece's move would then be a guess.
    fn is_meant(&self, chosen: Dialect, error: &LineError) -> bool {
        let belies = |it| matches!(it, Written::Letters { .. }) && !chosen.has_letters(it);
        self.written().nth(error.index).is_some_and(|written| chosen.has_letters(written))
            && !matches!(error.cause, MoveError::NoSuchPiece(_) if error.index == 0)
            && !self.written().any(belies)
    }

    /// Coordinates count from 1 only where a tenth rank proves it: `a4a5` is likelier a slip.
    fn allows(&self, dialect: Dialect) -> bool {
        let proofs = || {
            self.written().filter_map(|written| match written {
                Written::Coordinates(coordinates) => Some(coordinates.has_tenth_rank()),
                _ => None,
            })
        };
        dialect != Dialect::RanksFromOne || proofs().next().is_none() || proofs().any(|proof| proof)
    }

    /// Refuses moves read as WXF if the whole text is good Vietnamese too: `P2.1` can be both.
    /// `C` is a rare name for a Vietnamese soldier, so `C3.1` stays a cannon's move.
    fn unless_vietnamese(&self, start: &Position, moves: Vec<Move>) -> Reading {
        let clash = self.written().position(|written| {
            matches!(written, Written::Letters { wxf: Some(wxf), .. } if wxf.kind == Kind::Soldier)
        });
        match clash.map(|clash| (clash, self.read(start, Dialect::Vietnamese))) {
            Some((clash, Ok(others))) => self.refuse(start, &moves, clash, others[clash]),
            _ => Ok(moves),
        }
    }

    /// The error of a text whose move at `index` could as well be `other`.
    fn refuse(&self, start: &Position, moves: &[Move], index: usize, other: Move) -> Reading {
        let cause = MoveError::Ambiguous(moves[index], other);
        self.play(start, |at, _, _| if at == index { Err(cause) } else { Ok(moves[at]) })
    }

    /// The one way to play the whole text. Many programs name only the file of doubled pieces,
    /// so every move that fits is tried, depth first, and the later moves decide.
    fn read(&self, start: &Position, dialect: Dialect) -> Reading {
        // For each move that several fit: the one being tried, and how many there are.
        let mut choices: Vec<(usize, usize)> = Vec::new();
        let mut best: Option<Reading> = None;
        for _ in 0..(MAX_READING_STEPS / (self.steps.len() + 1)).clamp(2, MAX_READINGS) {
            let mut forks = 0;
            let reading = self.play(start, |_, written, position| {
                let fits = dialect.fits(written, position)?;
                if fits.len() == 1 {
                    return Ok(fits[0]);
                } else if forks == choices.len() {
                    choices.push((0, fits.len()));
                }
                forks += 1;
                Ok(fits[choices[forks - 1].0])
            });
            let kept = match (best, reading) {
                (Some(Ok(moves)), Ok(others)) => {
                    let fork = moves.iter().zip(&others).take_while(|(a, b)| a == b).count();
                    return self.refuse(start, &moves, fork, others[fork]);
                }
                (Some(Err(old)), Err(new)) if new.index <= old.index => Err(old),
                (Some(Ok(moves)), Err(_)) => Ok(moves),
                (_, reading) => reading,
            };
            while choices.pop_if(|(tried, count)| *tried + 1 == *count).is_some() {}
            let Some((tried, _)) = choices.last_mut() else { return kept };
            *tried += 1;
            best = Some(kept);
        }
        self.play(start, |_, written, position| match dialect.fits(written, position)?[..] {
            [first, second, ..] => Err(MoveError::Ambiguous(first, second)),
            ref only => Ok(only[0]),
        })
    }

    /// Plays every line, with `choose` turning the move of each index into a legal one.
    fn play(
        &self,
        start: &Position,
        mut choose: impl FnMut(usize, Written, &Position) -> Result<Move, MoveError>,
    ) -> Reading {
        let mut moves = Vec::with_capacity(self.steps.len());
        let mut walk = Walk::new(start);
        for step in &self.steps {
            if let Some((written, text)) = walk.follow(step) {
                let position = &walk.line.position;
                let mv = choose(moves.len(), written, position).map_err(|cause| {
                    LineError::new(moves.len(), position, &self.texts[text], cause)
                })?;
                walk.make(mv);
                moves.push(mv);
            }
        }
        Ok(moves)
    }
}

/// The end of a line of play.
#[derive(Clone)]
struct Line {
    position: Position,
    latest: Option<Undo>,
    /// Whether a move of it could not be made.
    broken: bool,
}

/// A place in a transcript, with the lines to which its open variations return.
struct Walk {
    line: Line,
    outer: Vec<Line>,
}

impl Walk {
    fn new(start: &Position) -> Self {
        Self { line: Line { position: start.clone(), latest: None, broken: false }, outer: vec![] }
    }

    /// Enters or leaves a variation, or else returns the move that is to be made.
    fn follow(&mut self, step: &Step) -> Option<(Written, Range<usize>)> {
        match step {
            Step::Move(written, text) => return Some((*written, text.clone())),
            Step::Number { .. } => {}
            Step::Open => {
                self.outer.push(self.line.clone());
                if let Some(undo) = self.line.latest.take() {
                    self.line.position.unmake(undo);
                }
            }
            Step::Close => self.line = self.outer.pop()?,
        }
        None
    }

    fn make(&mut self, mv: Move) {
        self.line.latest = Some(self.line.position.make(mv));
    }
}
