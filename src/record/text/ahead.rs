//! Looks past a line that might be prose, since what follows often tells.

use std::io::Read;

use super::wording::{Wording, is_punctuated, is_rule, row_number};
use super::{label, tag};
use crate::record::source::Source;

/// The longest remark whose end is sought.
const REACH: usize = 64 << 10;
/// The most lines and bytes of a title.
pub(super) const TITLE_LINES: usize = 3;
pub(super) const TITLE_BYTES: usize = 300;

/// Finds the numbered line that carries a game on. If its number is the one that is due, no move
/// of the game can be in the text before it, whatever that text quotes.
#[derive(Default)]
pub(super) struct DueRow {
    /// Up to this offset, a search has failed. Not trying again keeps the time linear.
    searched: u64,
}

impl DueRow {
    /// How much text there is before the row that `is_due`, by its number and its dots.
    pub fn find(
        &mut self,
        source: &mut Source<impl Read>,
        is_due: impl Fn((u32, bool)) -> bool,
    ) -> Option<usize> {
        let from = source.offset();
        if from < self.searched {
            return None;
        }
        let (mut at, mut after_blank, mut unspaced) = (0, false, None);
        for line in source.peek(REACH).split_inclusive('\n') {
            let text = line.trim();
            let row = row_number(text).filter(|_| Wording::of(text) == Wording::Moves);
            if at > 0 && row.is_some_and(&is_due) {
                // A remark may quote numbered moves, so a row that starts a paragraph is surer.
                if after_blank {
                    return Some(at);
                }
                unspaced = unspaced.or(Some(at));
            } else if matches!(row, Some((1, _))) && (after_blank || !is_punctuated(text))
                || starts_game(text)
            {
                break;
            }
            after_blank = text.is_empty() || is_rule(text);
            at += line.len();
        }
        self.searched = from + at as u64;
        unspaced
    }
}

fn starts_game(line: &str) -> bool {
    tag::is_tag_line(line)
        || label::wxf_moves(line).is_some()
        || label::start_position(line).is_some()
}

/// The paragraph that a text starts with, seen as the start of a game.
pub(super) struct Opening<'a> {
    pub has_title: bool,
    /// Whether a blank line follows the title.
    pub spaced: bool,
    /// What follows the title, up to the next blank line.
    pub body: &'a str,
}

impl<'a> Opening<'a> {
    pub fn of(text: &'a str) -> Self {
        let is_title = |line: &&str| {
            let line = line.trim();
            Wording::of(line) == Wording::Plain
                && label::header(line).is_none()
                && !starts_game(line)
        };
        let title: usize =
            text.split_inclusive('\n').take(TITLE_LINES).take_while(is_title).map(str::len).sum();
        let title = if title > TITLE_BYTES { 0 } else { title };
        let rest = text[title..].trim_start();
        let spaced = text[title..text.len() - rest.len()].contains('\n');
        let lines = rest.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
        Self { has_title: title > 0, spaced, body: &rest[..lines.map(str::len).sum()] }
    }

    pub fn first_line(&self) -> &'a str {
        self.body.lines().next().unwrap_or_default()
    }
}
