//! Reads the tags and moves of one game, and finds where it ends.

use std::io::Read;
use std::mem::{replace, take};
use std::ops::ControlFlow::{self, Break, Continue};

use super::draft::Draft;
use super::lines::{self, Layout};
use super::tag;
use crate::notation::token::{Token, Written, first_token};
use crate::record::source::Source;
use crate::record::{Fault, GameResult, Limit, MAX_GAME_BYTES};

/// Reads up to the end of the game, or until it passes a limit.
pub(super) fn read(
    source: &mut Source<impl Read>,
    layout: Layout,
    draft: &mut Draft,
) -> Result<(), Limit> {
    let start = source.offset();
    draft.marked = matches!(layout, Layout::Wxf | Layout::OneLine);
    if layout == Layout::OneLine && lines::after_result(source.rest_of_line()).is_none() {
        let fault = Fault::Malformed("the line does not start with 1-0, 0-1, 1/2-1/2 or *".into());
        draft.fail(fault, source.line());
    }
    let mut game = Movetext {
        source,
        layout,
        draft,
        line_feeds: 0,
        after_tab: false,
        after_number: false,
        past_move_one: false,
    };
    while layout != Layout::Position && game.step()?.is_continue() {
        if game.source.is_far_from(start) {
            return Err(Limit::Bytes);
        }
    }
    Ok(())
}

struct Movetext<'a, R> {
    source: &'a mut Source<R>,
    layout: Layout,
    draft: &'a mut Draft,
    /// How many line feeds there have been since anything but space: two after a blank line.
    line_feeds: usize,
    /// Whether there has been a tab since then.
    after_tab: bool,
    /// Whether the latest token was a move number, as in `1)`.
    after_number: bool,
    /// Whether there has been a move number other than 1.
    past_move_one: bool,
}

impl<R: Read> Movetext<'_, R> {
    fn step(&mut self) -> Result<ControlFlow<()>, Limit> {
        let first = self.source.rest().chars().next();
        if let Some(space) = first.filter(|c| c.is_whitespace()) {
            self.line_feeds += usize::from(space == '\n');
            self.after_tab |= space == '\t';
            self.source.advance(space.len_utf8());
            let ended = self.layout == Layout::OneLine && space == '\n';
            return Ok(if ended { Break(()) } else { Continue(()) });
        }
        if first.is_none() || self.next_game_starts() {
            if self.layout == Layout::Wxf {
                self.draft.fail(Fault::Unclosed("`START{`"), self.draft.line);
            }
            return Ok(Break(()));
        }
        let (line_feeds, after_tab) = (take(&mut self.line_feeds), take(&mut self.after_tab));
        match first {
            Some('}') if self.layout == Layout::Wxf => return Ok(Break(())),
            Some('[') if tag::opening(self.source.rest()).is_some() => self.tag(),
            Some('%') if line_feeds > 0 => drop(self.take_line()),
            // A rule sets what follows apart, as a blank line does.
            Some('=' | '-') if line_feeds > 0 && lines::is_rule(self.source.rest_of_line()) => {
                self.take_line();
                self.line_feeds = 1;
            }
            Some(';') if self.semicolon_is_comment() => {
                let comment = self.take_line();
                self.draft.add_comment(&comment[1..]);
            }
            _ if line_feeds > 0 && self.closing_result() => drop(self.take_line()),
            _ => {
                return self.token(
                    line_feeds > 1
                        || after_tab && self.layout == Layout::OneLine && self.draft.has_moves(),
                );
            }
        }
        Ok(Continue(()))
    }

    fn next_game_starts(&self) -> bool {
        let rest = self.source.rest();
        if let Some((name, _)) = tag::opening(rest) {
            let repeated = self.line_feeds > 1 && self.draft.tag(name).is_some();
            return self.draft.has_moves() || repeated || self.draft.is_first_tag(name);
        }
        self.line_feeds > 0
            && (lines::wxf_moves(self.source.rest_of_line()).is_some()
                || self.layout == Layout::List && self.next_list_starts())
    }

    fn next_list_starts(&self) -> bool {
        let line = self.source.rest_of_line();
        let renumbered = self.past_move_one && !self.draft.in_variation();
        renumbered && lines::is_first_number(line)
            || line.contains('\t') && lines::starts_with_result(line)
            || self.draft.has_moves()
                && (lines::fen(line).is_some()
                    || lines::header(line).is_some_and(|(name, _)| name != "Result"))
    }

    /// Notes a line such as `Result: 1-0` under the moves, and tells whether this is one.
    fn closing_result(&mut self) -> bool {
        let header =
            lines::header(self.source.rest_of_line()).filter(|(name, _)| *name == "Result");
        let result = header.map_or(GameResult::Unknown, |(_, value)| GameResult::from_field(value));
        if result != GameResult::Unknown {
            self.draft.set_result(result);
        }
        result != GameResult::Unknown
    }

    /// In PGN it always is. In a pasted list it may stand between moves.
    fn semicolon_is_comment(&self) -> bool {
        let mut tokens = lines::tokens(&self.source.rest()[1..]).map(|(token, _)| token);
        let next = tokens.by_ref().take(8).find(|token| !matches!(token, Token::Gap));
        self.layout == Layout::Tagged || matches!(next, Some(Token::Move(Written::Unreadable)))
    }

    fn take_line(&mut self) -> String {
        let end = self.source.line_end();
        let line = self.source.rest()[..end].to_owned();
        self.source.advance(end);
        line
    }

    fn tag(&mut self) {
        self.draft.marked = true;
        // A whole file may be one line, so the line's end is sought only for an unusual tag.
        let pair = tag::pair(self.source.rest_of_line(), true).or_else(|| {
            let end = self.source.line_end();
            let line = &self.source.rest()[..end];
            // A value may end in a backslash that its writer did not escape.
            tag::pair(line, true).or_else(|| tag::pair(line, false))
        });
        let Some((name, value, length)) = pair else {
            self.draft.fail(Fault::Unclosed("a tag"), self.source.line());
            self.take_line();
            return;
        };
        self.source.advance(length);
        self.draft.set_tag(&name, &value);
    }

    /// Words that are `set_apart`, in a paragraph or a column of their own, may be a remark.
    fn token(&mut self, set_apart: bool) -> Result<ControlFlow<()>, Limit> {
        let (rest, line) = (self.source.rest(), self.source.line());
        let Some((token, mut length)) = first_token(rest) else { return Ok(Break(())) };
        let after_number = replace(&mut self.after_number, matches!(token, Token::Number));
        let mut ended = false;
        match token {
            Token::Move(Written::Unreadable)
                if set_apart && lines::is_prose(self.source.rest_of_line()) =>
            {
                // The paragraph may go on.
                self.line_feeds = 1;
                length = self.source.rest_of_line().len();
                self.draft.add_comment(&rest[..length]);
            }
            Token::Move(written) => self.draft.add_move(written, &rest[..length], line)?,
            // XieXie scatters exclamation marks that are not about the moves.
            Token::Glyph(1 | 3) if self.layout == Layout::Wxf => {}
            Token::Glyph(glyph) => self.draft.add_glyph(glyph),
            Token::Comment(end) => return self.comment(length, end).map(Continue),
            Token::Open => match aside(&rest[length..]) {
                Some((aside, aside_length)) => {
                    self.draft.add_comment(aside);
                    length += aside_length;
                }
                None => self.draft.open(line)?,
            },
            Token::Close if after_number => {}
            Token::Close => self.draft.close(line),
            Token::Result(_) | Token::Unfinished if self.draft.in_variation() => {}
            Token::Result(winner) => {
                self.draft.set_result(GameResult::decided(winner));
                ended = true;
            }
            Token::Unfinished => ended = true,
            Token::Ellipsis => self.draft.black_first |= !self.draft.has_moves(),
            Token::Number => self.past_move_one |= !lines::is_first_number(rest),
            Token::Gap => {}
        }
        self.source.advance(length);
        if ended && matches!(self.layout, Layout::Tagged | Layout::List) {
            return self.last_comment().map(Break);
        }
        Ok(Continue(()))
    }

    /// A comment after the result, on the same line, still belongs to the game.
    fn last_comment(&mut self) -> Result<(), Limit> {
        let line = self.source.rest_of_line();
        if line.trim_start().starts_with('{') {
            self.source.advance(line.len() - line.trim_start().len());
            self.comment(1, '}')?;
        }
        Ok(())
    }

    /// Reads a comment whose text starts at `start`. One that is never closed stops at the next
    /// game's tags, which shows when another comment opens first, or when the file ends.
    fn comment(&mut self, start: usize, closer: char) -> Result<(), Limit> {
        let opener = if closer == '}' { '{' } else { '｛' };
        let line_end = if self.layout == Layout::OneLine { '\n' } else { closer };
        let mut from = start;
        let resume = loop {
            let found = self.source.find(from, &[opener, closer, line_end]);
            let (rest, at) = (self.source.rest(), found.unwrap_or_else(|end| end));
            if found.is_ok() && rest[at..].starts_with(closer) {
                self.draft.add_comment(&rest[start..at]);
                self.source.advance(at + closer.len_utf8());
                return Ok(());
            }
            let mut line_starts =
                rest[from..at].match_indices("\n[").map(|(index, _)| from + index);
            if let Some(tags) = line_starts.find(|&index| tag::is_tag_line(&rest[index..])) {
                break tags;
            } else if at > MAX_GAME_BYTES {
                self.source.advance(at);
                return Err(Limit::Bytes);
            } else if found.is_err() || !rest[at..].starts_with(opener) {
                break at;
            }
            from = at + opener.len_utf8();
        };
        self.draft.fail(Fault::Unclosed("a comment"), self.source.line());
        self.source.advance(resume);
        Ok(())
    }
}

/// The remark that a bracket holds in place of a variation, and its length with the closer.
fn aside(text: &str) -> Option<(&str, usize)> {
    const MAX_CHARS: usize = 200;
    let (end, closer) =
        text.char_indices().take(MAX_CHARS).find(|(_, c)| "()（）{\n".contains(*c))?;
    let remark = &text[..end];
    (")）".contains(closer) && lines::is_prose(remark)).then_some((remark, end + closer.len_utf8()))
}
