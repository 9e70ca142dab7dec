//! PGN tag pairs, as loosely as programs and people write them.

use crate::notation::token::{Token, Written, first_token};
use crate::record::tree::names_tag;

const QUOTES: [char; 3] = ['"', '“', '”'];

/// The name of the tag that `text` starts with, and the text from its value on.
pub(super) fn opening(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) = inner.split_at(inner.find(|c| !names_tag(c)).unwrap_or(inner.len()));
    let value = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    // Without quotes, `[h2e2 h9g7]` is a list of moves and `[code]` is a forum's markup.
    let is_word = matches!(first_token(inner)?.0, Token::Move(Written::Unreadable));
    let unquoted = is_word && (value.len() < rest.len() || value.is_empty());
    (!name.is_empty() && (value.starts_with(QUOTES) || unquoted)).then_some((name, value))
}

/// Whether a line starts with a tag in quotes.
pub(in crate::record) fn is_tag_line(line: &str) -> bool {
    opening(line.trim_start()).is_some_and(|(_, value)| value.starts_with(QUOTES))
}

/// The name, value and length of the tag that a line starts with.
pub(super) fn pair(line: &str, escapes: bool) -> Option<(String, String, usize)> {
    let (name, text) = opening(line)?;
    let (value, rest) = if let Some(quoted) = text.strip_prefix('"') {
        unquote(quoted, &['"'], escapes)?
    } else if let Some(quoted) = text.strip_prefix(QUOTES) {
        unquote(quoted, &QUOTES, escapes)?
    } else {
        text.split_once(']').map(|(value, rest)| (value.trim_matches('\'').into(), rest))?
    };
    Some((name.into(), value, line.len() - rest.len()))
}

/// Only a quote before a bracket ends the value, since few programs escape the others.
fn unquote<'a>(text: &'a str, closers: &[char], escapes: bool) -> Option<(String, &'a str)> {
    let mut value = String::new();
    let mut chars = text.chars();
    loop {
        let c = chars.next()?;
        if escapes && c == '\\' && chars.as_str().starts_with(['\\', '"']) {
            value.extend(chars.next());
        } else if closers.contains(&c)
            && let Some(rest) = chars.as_str().trim_start().strip_prefix(']')
        {
            return Some((value, rest));
        } else {
            value.push(c);
        }
    }
}
