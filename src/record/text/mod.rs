//! Games whose moves are written out: PGN, WXF text, bare lists, and one game a line.
//!
//! These differ in what surrounds the moves, so one reader serves them all, even in one file.

mod draft;
mod lines;
mod movetext;
mod tag;

use std::io::Read;

pub(super) use tag::is_tag_line;

use super::source::Source;
use super::{Fault, Limit, ReadError, Record};
use draft::Draft;
use lines::{Layout, Line};

/// What is remembered from one game to the next.
#[derive(Default)]
pub(super) struct TextGames {
    /// How the latest game was laid out.
    layout: Layout,
    /// Whether the latest game was given up before its end.
    abandoned: bool,
}

impl TextGames {
    pub fn next(&mut self, source: &mut Source<impl Read>) -> Option<Result<Record, ReadError>> {
        let since = source.offset();
        if self.abandoned {
            skip_line(source);
        }
        loop {
            let mut draft = Draft::default();
            if let Err(limit) = self.seek(source, since, &mut draft) {
                return Some(Err(Fault::from(limit).on_line(source.line())));
            }
            let at_end = source.rest().is_empty();
            draft.line = source.line();
            if let Err(limit) = movetext::read(source, self.layout, &mut draft) {
                self.abandoned = true;
                return Some(Err(Fault::from(limit).on_line(source.line())));
            }
            if draft.is_game() {
                return Some(draft.finish());
            } else if at_end {
                return None;
            }
        }
    }

    /// Moves on to where a game's tags or moves start, and notes the headers on the way.
    fn seek(
        &mut self,
        source: &mut Source<impl Read>,
        since: u64,
        draft: &mut Draft,
    ) -> Result<(), Limit> {
        while !source.rest().is_empty() {
            if source.is_far_from(since) {
                return Err(Limit::Gap);
            }
            let text = source.rest_of_line();
            match lines::classify(text, self.layout) {
                Line::Start(Layout::List, _) | Line::Header(..) | Line::Fen(..)
                    if self.abandoned
                        && !(self.layout == Layout::List && lines::is_first_number(text)) => {}
                Line::Start(layout, at) => {
                    if layout == Layout::Tagged && draft.tag("FEN").is_none() {
                        *draft = Draft::default();
                    }
                    (self.layout, self.abandoned) = (layout, false);
                    source.advance(at);
                    return Ok(());
                }
                // A position with no moves is a record of its own.
                Line::Fen(..) if draft.tag("FEN").is_some() => {
                    self.layout = Layout::Position;
                    return Ok(());
                }
                Line::Fen(fen, end) => {
                    draft.set_tag("FEN", fen);
                    source.advance(end);
                    continue;
                }
                Line::Header(name, value) => draft.set_tag(name, value),
                Line::Other => {}
            }
            skip_line(source);
        }
        self.layout = Layout::Position;
        Ok(())
    }
}

fn skip_line(source: &mut Source<impl Read>) {
    let end = source.line_end();
    source.advance(end + usize::from(source.rest()[end..].starts_with('\n')));
}
