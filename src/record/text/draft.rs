//! A game being read, whose moves are resolved once all of them are known.

use std::mem::take;

use crate::board::{Color, Position};
use crate::notation::Notation;
use crate::notation::dialect::{Dialect, Transcript};
use crate::notation::token::Written;
use crate::record::{Fault, GameResult, Limit, MAX_NESTING, MAX_TAGS, NodeId, ReadError, Record};

#[derive(Default)]
pub(super) struct Draft {
    /// The line on which the game starts.
    pub line: usize,
    /// Whether dots stand in for Red's first move.
    pub black_first: bool,
    /// Whether there is a tag in brackets, or another sure sign of a game.
    pub marked: bool,
    /// The tree, with its moves still to be filled in.
    record: Record,
    tags_read: usize,
    has_moves: bool,
    transcript: Transcript,
    /// The line on which each move is.
    move_lines: Vec<usize>,
    /// The latest move of the current line. None at the start of the game or of a variation.
    latest: Option<NodeId>,
    /// For each open variation, the move that it replaces and the line on which it opens.
    variations: Vec<(NodeId, usize)>,
    /// The comments of a variation that has no move yet.
    lead_in: String,
    /// The first fault in the game's structure, and how many moves came before it.
    fault: Option<(ReadError, usize)>,
}

impl Draft {
    pub fn is_game(&self) -> bool {
        self.marked || !self.move_lines.is_empty() || self.tag("FEN").is_some()
    }

    /// Whether anything that reads as a move has come. Stray words among the tags do not count.
    pub fn has_moves(&self) -> bool {
        self.has_moves
    }

    pub fn in_variation(&self) -> bool {
        !self.variations.is_empty()
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.record.tag(name)
    }

    pub fn is_first_tag(&self, name: &str) -> bool {
        self.record.tags().next().is_some_and(|tag| tag.0.eq_ignore_ascii_case(name))
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.tags_read += 1;
        if self.tags_read > MAX_TAGS {
            self.fail(Limit::Tags.into(), self.line);
        } else {
            self.record.set_tag(name, value);
        }
    }

    pub fn set_result(&mut self, result: GameResult) {
        self.record.set_result(result);
    }

    /// Notes a fault. Reading goes on, to find where the game ends.
    pub fn fail(&mut self, fault: Fault, line: usize) {
        self.fault.get_or_insert((fault.on_line(line), self.move_lines.len()));
    }

    pub fn add_move(&mut self, written: Written, text: &str, line: usize) -> Result<(), Limit> {
        let fork = self.variations.last().and_then(|&(replaced, _)| self.record.parent(replaced));
        let node = self.record.grow(self.latest.or(fork).unwrap_or(NodeId::START))?;
        if !self.lead_in.is_empty() {
            self.record.add_lead_in(node, &take(&mut self.lead_in));
        }
        self.latest = Some(node);
        self.has_moves |= !matches!(written, Written::Unreadable);
        self.transcript.push(written, text);
        self.move_lines.push(line);
        Ok(())
    }

    pub fn add_comment(&mut self, text: &str) {
        if self.latest.is_none() && self.in_variation() {
            self.lead_in.extend([text, "\n"]);
        } else {
            self.record.add_comment(self.latest.unwrap_or(NodeId::START), text);
        }
    }

    pub fn add_glyph(&mut self, glyph: u8) {
        if let Some(node) = self.latest.or((!self.in_variation()).then_some(NodeId::START)) {
            self.record.add_glyph(node, glyph);
        }
    }

    pub fn open(&mut self, line: usize) -> Result<(), Limit> {
        if self.latest.is_none() {
            self.fail(Fault::Malformed("a variation opens before any move".into()), line);
        }
        self.variations.push((self.latest.take().unwrap_or(NodeId::START), line));
        self.transcript.open();
        if self.variations.len() > MAX_NESTING { Err(Limit::Nesting) } else { Ok(()) }
    }

    pub fn close(&mut self, line: usize) {
        let Some((replaced, _)) = self.variations.pop() else {
            return self.fail(Fault::Malformed("`)` closes no variation".into()), line);
        };
        self.latest = Some(replaced);
        self.record.add_comment(replaced, &take(&mut self.lead_in));
        self.transcript.close();
    }

    pub fn finish(mut self) -> Result<Record, ReadError> {
        if let Some(&(_, line)) = self.variations.first() {
            self.fail(Fault::Unclosed("a variation"), line);
        }
        let start = self.start().map_err(|fault| fault.on_line(self.line))?;
        let moves = self.transcript.resolve(&start, self.dialect());
        let moves = match (moves, self.fault.take()) {
            (Ok(moves), None) => moves,
            (Err(error), Some((fault, moves_before))) if moves_before <= error.index => Err(fault)?,
            (Ok(_), Some((fault, _))) => Err(fault)?,
            (Err(error), _) => {
                let line = self.move_lines[error.index];
                Err(Fault::Move(error).on_line(line))?
            }
        };
        self.record.fill(start, moves);
        if self.record.result() == GameResult::Unknown {
            self.set_result(GameResult::from_field(self.tag("Result").unwrap_or_default()));
        }
        Ok(self.record)
    }

    fn start(&self) -> Result<Position, Fault> {
        let fen = self.tag("FEN").filter(|fen| !fen.is_empty());
        let start: Position = fen.map_or_else(|| Ok(self.record.start().clone()), str::parse)?;
        if self.black_first && self.has_moves() && start.side_to_move() == Color::Red {
            return Ok(Position::new(start.placement(), Color::Black)?);
        }
        Ok(start)
    }

    /// What the tags suggest. The moves have the last word.
    fn dialect(&self) -> Option<Dialect> {
        if let Some(format) = self.tag("Format") {
            return format.parse().ok().and_then(Notation::dialect);
        }
        self.tag("Site").filter(|site| site.contains("pychess")).map(|_| Dialect::RanksFromOne)
    }
}
