//! What a line outside a game is: the start of one, a header, or text to pass over.

use std::iter::from_fn;

use super::tag;
use crate::board::Square;
use crate::notation::DIRECTIONS;
use crate::notation::token::{Token, Written, first_token};

/// What surrounds the moves of a game.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Layout {
    /// PGN tags come first.
    Tagged,
    /// Nothing does.
    #[default]
    List,
    /// `START{` and `}END`.
    Wxf,
    /// The result comes first, and the line's end closes the game.
    OneLine,
    /// There are no moves.
    Position,
}

pub(super) enum Line<'a> {
    /// A game starts at this offset.
    Start(Layout, usize),
    /// A labelled value, with the tag that it stands for.
    Header(&'static str, &'a str),
    /// A FEN that ends at this offset.
    Fen(&'a str, usize),
    Other,
}

/// Tags, and the labels that WXF files and Chinese sites give them besides their names.
const HEADERS: [(&str, &[&str]); 10] = [
    ("Title", &["game", "标题", "標題"]),
    ("Event", &["赛事", "賽事"]),
    ("Site", &["地点", "地點"]),
    ("Date", &["日期"]),
    ("Round", &["轮次", "輪次"]),
    ("Red", &["红方", "紅方"]),
    ("Black", &["黑方"]),
    ("Result", &["结果", "結果"]),
    ("Author", &[]),
    ("Format", &[]),
];

const COLONS: [char; 2] = [':', '：'];

/// `latest` is the layout of the game before.
pub(super) fn classify(line: &str, latest: Layout) -> Line<'_> {
    let text = line.trim_start();
    let offset = |rest: &str| line.len() - rest.len();
    if text.is_empty() || text.starts_with(['#', '%', ';']) || text.starts_with("//") {
        Line::Other
    } else if tag::opening(text).is_some() {
        Line::Start(Layout::Tagged, offset(text))
    } else if let Some(moves) = wxf_moves(text) {
        Line::Start(Layout::Wxf, offset(moves))
    } else if starts_with_result(text) || latest == Layout::OneLine && !is_prose(text) {
        Line::Start(Layout::OneLine, offset(text))
    } else if let Some((fen, rest)) = fen(text) {
        Line::Fen(fen, offset(rest))
    } else if let Some(moves) = moves(text) {
        Line::Start(Layout::List, offset(moves))
    } else {
        header(text).map_or(Line::Other, |(name, value)| Line::Header(name, value))
    }
}

/// What follows `START{`.
pub(super) fn wxf_moves(text: &str) -> Option<&str> {
    let (word, rest) = text.split_at_checked("START".len())?;
    rest.trim_start().strip_prefix('{').filter(|_| word.eq_ignore_ascii_case("START"))
}

/// Whether a line is a result and then moves, or a column for them.
pub(super) fn starts_with_result(line: &str) -> bool {
    after_result(line).is_some_and(|rest| {
        let next = tokens(rest).find(|(token, _)| !matches!(token, Token::Gap));
        next.is_some_and(|(token, _)| is_move(token) || rest.starts_with('\t'))
    })
}

/// What follows the result that a line starts with. A spreadsheet may have quoted it.
pub(super) fn after_result(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('"');
    match first_token(line)? {
        (Token::Result(_), length) => Some(&line[length..]),
        // With a space after it, a star is a bullet.
        _ => line.strip_prefix('*').filter(|rest| rest.starts_with(['\t', ',', ';', '"'])),
    }
}

/// Whether a line is drawn across the page.
pub(super) fn is_rule(line: &str) -> bool {
    line.len() > 2 && line.trim_end().bytes().all(|byte| byte == b'=' || byte == b'-')
}

/// Whether a text holds no move, nor starts with what may be a mistyped one.
pub(super) fn is_prose(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    !first_word.contains(|c: char| c.is_numeric() || DIRECTIONS.contains(&c))
        && !tokens(text).any(|(token, _)| is_move(token))
}

/// Whether a text starts with the number of a game's first move.
pub(super) fn is_first_number(text: &str) -> bool {
    text.strip_prefix(['1', '１']).is_some_and(|rest| {
        rest.starts_with(['.', '．']) && !rest.chars().nth(1).is_some_and(char::is_numeric)
    })
}

/// Each token with the text from it on.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = (Token, &str)> {
    from_fn(move || {
        let (from, (token, length)) = (text, first_token(text)?);
        text = &text[length..];
        Some((token, from))
    })
}

pub(super) fn is_move(token: Token) -> bool {
    matches!(token, Token::Move(written) if !matches!(written, Written::Unreadable))
}

/// The part of a line that is a move list, if it has one. Words that may be mistyped moves stay
/// in it, to be reported: dropping one would hand every later move to the wrong side.
fn moves(line: &str) -> Option<&str> {
    let (mut start, mut words) = (line, false);
    for (token, text) in tokens(line) {
        match token {
            Token::Comment(_) if !words => return Some(start),
            Token::Number
                if is_first_number(text)
                    && (!words || tokens(text).take(8).any(|next| is_move(next.0))) =>
            {
                return Some(text);
            }
            Token::Gap if text.starts_with(COLONS) => start = text,
            Token::Move(Written::Unreadable) if !words && is_near_move(text) => return Some(start),
            Token::Move(Written::Unreadable) => {
                start = text.strip_prefix("moves ").unwrap_or(start);
                words = true;
            }
            // A title may well hold `A1` or `c4`.
            Token::Move(Written::San(..)) if words => {}
            Token::Move(_) => return Some(start),
            _ => {}
        }
    }
    None
}

/// Whether the rest of a line is too like a move to be a title.
fn is_near_move(text: &str) -> bool {
    let latin = matches!(text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b'0'..=b'9', _, ..]);
    text.trim_end().chars().nth(5).is_none() && (latin || text.contains(DIRECTIONS))
}

/// The FEN in a line that has no move before it, and the text after it.
pub(super) fn fen(line: &str) -> Option<(&str, &str)> {
    let ends_word = |c: char| c.is_whitespace() || COLONS.contains(&c) || c == '"';
    let board = line.split(ends_word).find(|word| {
        word.matches('/').count() >= Square::RANKS - 2
            && word.chars().all(|c| c == '/' || c.is_ascii_alphanumeric())
    })?;
    let (label, text) = line.split_at(line.find(board)?);
    let mut rest = &text[board.len()..];
    for field in rest.split_whitespace().take(5) {
        if !matches!(field, "w" | "r" | "b" | "-") && field.parse::<u32>().is_err() {
            break;
        }
        rest = &rest.trim_start()[field.len()..];
    }
    moves(label).is_none().then(|| (&text[..text.len() - rest.len()], rest))
}

/// `RED name;;;` in capitals, or `Red: name` with a colon.
pub(super) fn header(line: &str) -> Option<(&'static str, &str)> {
    let (label, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic())?);
    let after_colon = rest.trim_start().strip_prefix(COLONS);
    let value =
        after_colon.or(label.bytes().all(|byte| byte.is_ascii_uppercase()).then_some(rest))?;
    let is_label = |name: &&str| name.eq_ignore_ascii_case(label);
    let (name, _) =
        HEADERS.iter().find(|(name, others)| is_label(name) || others.iter().any(is_label))?;
    let value = value.trim().trim_end_matches([';', ' ']);
    (!value.is_empty() && moves(value).is_none()).then_some((name, value))
}
