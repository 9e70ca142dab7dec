//! Finds a FEN among other text. A damaged one is found too, so that it can be named.

use super::cursor::{Cursor, plain};
use crate::board::Piece;

/// How many ranks must look right: a slip in the middle of a board leaves at least so many.
const TELLING_RANKS: usize = 4;

/// The quotes, brackets and stops that may follow a FEN.
pub(crate) const CLOSERS: &str = "\"'”)]}>）】」》。";

/// A line, cut around its first FEN.
pub(crate) struct FoundFen<'a> {
    pub before: &'a str,
    /// In plain characters, with single spaces between its fields.
    pub fen: String,
    pub after: &'a str,
}

pub(crate) fn find_fen(line: &str) -> Option<FoundFen<'_>> {
    line.chars().find(|&c| is_slash(plain(c)))?;
    let mut cursor = Cursor { rest: line };
    loop {
        let before = &line[..line.len() - cursor.rest.len()];
        let word = board(&mut cursor);
        let labelled = word.get(..3).is_some_and(|label| label.eq_ignore_ascii_case("fen"));
        let word = &word[if labelled { 3 } else { 0 }..];
        if is_board(word, cursor) {
            // PyChess appends an empty hand of captured pieces.
            cursor.eat_word("[]");
            let fen = [word.to_owned()].into_iter().chain(fields(&mut cursor));
            let fen = fen.collect::<Vec<_>>().join(" ");
            return Some(FoundFen { before, fen, after: cursor.rest });
        } else if word.is_empty() {
            cursor.next()?;
        }
    }
}

fn is_slash(c: char) -> bool {
    c == '/' || c == '\\'
}

/// Takes letters, digits and slashes, with any spaces that a web page has put around the slashes.
fn board(cursor: &mut Cursor) -> String {
    let mut text = word(cursor, "");
    while let Some(slash) =
        cursor.attempt(|ahead| skip_blanks(ahead).next().filter(|&c| is_slash(c)))
    {
        text.push(slash);
        text.push_str(&word(skip_blanks(cursor), ""));
    }
    text
}

/// Whether enough ranks look right, or fewer with a side to move `after` them.
fn is_board(word: &str, mut after: Cursor) -> bool {
    let is_symbol = |c: char| c.is_ascii_digit() || Piece::from_letter(c).is_some();
    let mut ranks =
        word.split(is_slash).filter(|rank| !rank.is_empty() && rank.chars().all(is_symbol));
    let telling = match ranks.clone().count() {
        0 | 1 => false,
        TELLING_RANKS.. => true,
        _ => word.contains(char::is_numeric) && field(&mut after).is_some_and(|it| is_side(&it)),
    };
    // A date or a score has digits between slashes too.
    telling && ranks.any(|rank| rank == "9" || rank.contains(char::is_alphabetic))
}

/// The fields after a board. A tab parts columns, unless one stands for every space.
fn fields(cursor: &mut Cursor) -> Vec<String> {
    let tabbed = cursor.rest.starts_with('\t');
    let mut fields: Vec<String> = Vec::new();
    loop {
        let mut ahead = *cursor;
        let after_tab = tabbed && ahead.eat("\t");
        let Some(next) = field(&mut ahead) else { return fields };
        // Without its dashes, a number after a tab is as likely a column.
        if after_tab && fields.len() == 1 && !next.starts_with('-') {
            return fields;
        }
        fields.push(next);
        *cursor = ahead;
    }
}

/// A side, a dash or a counter. A number with a dot starts the moves.
fn field(cursor: &mut Cursor) -> Option<String> {
    let text = word(skip_blanks(cursor), "-");
    let is_counter =
        text.bytes().all(|byte| byte.is_ascii_digit()) && !cursor.follows_move_number();
    let is_field = is_side(&text) || is_counter || text.bytes().all(|byte| byte == b'-');
    (is_field && !text.is_empty()).then_some(text)
}

fn is_side(field: &str) -> bool {
    matches!(field, "w" | "r" | "b" | "W" | "R" | "B")
}

fn word(cursor: &mut Cursor, others: &str) -> String {
    let symbol = |c: char| (c.is_ascii_alphanumeric() || others.contains(c)).then_some(c);
    std::iter::from_fn(|| cursor.take(symbol)).collect()
}

fn skip_blanks<'a, 'b>(cursor: &'a mut Cursor<'b>) -> &'a mut Cursor<'b> {
    cursor.rest =
        cursor.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\t' && c != '\n');
    cursor
}
