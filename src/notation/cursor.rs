//! A place in a text, read as if it had been typed in plain characters.

/// Reads full-width forms and typographic dashes as ASCII, and passes over invisible marks.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
}

impl Cursor<'_> {
    pub fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next()?;
        self.rest = chars.as_str().trim_start_matches(is_invisible);
        Some(plain(first))
    }

    pub fn peek(mut self) -> Option<char> {
        self.next()
    }

    /// Runs `read`, and moves on only if it succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Takes the next character if `meaning` has one for it.
    pub fn take<T>(&mut self, meaning: impl FnOnce(char) -> Option<T>) -> Option<T> {
        self.attempt(|ahead| meaning(ahead.next()?))
    }

    /// Takes the next character if it is one of `set`.
    pub fn eat(&mut self, set: &str) -> bool {
        self.take(|next| set.contains(next).then_some(())).is_some()
    }

    /// Takes the whole of `word`, or nothing.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|ahead| word.chars().all(|c| ahead.next() == Some(c)).then_some(())).is_some()
    }

    pub fn skip_spaces(&mut self) -> &mut Self {
        self.rest = self.rest.trim_start();
        self
    }

    /// Takes a digit from 1 to 9.
    pub fn digit(&mut self) -> Option<u8> {
        self.take(digit)
    }

    /// Whether a dot comes next, and then more on the same line.
    pub fn follows_move_number(mut self) -> bool {
        self.eat(".、")
            && self.rest.trim_start_matches(' ').starts_with(|c: char| !c.is_whitespace())
    }

    /// Whether a Latin word or a number may end here.
    pub fn at_boundary(self) -> bool {
        !self.peek().is_some_and(|next| next.is_ascii_alphanumeric())
    }
}

/// The value of a digit from 1 to 9.
pub(super) fn digit(c: char) -> Option<u8> {
    matches!(c, '1'..='9').then(|| c as u8 - b'0')
}

/// Combining accents, zero-width marks and the byte-order mark.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn plain(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        '\u{2010}'..='\u{2015}' | '−' | '﹣' => '-',
        '。' | '·' => '.',
        _ => c,
    }
}
