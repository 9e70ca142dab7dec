//! Reading one move, or a pasted list of them.

use super::dialect::Dialect;
use super::token::{Token, Written, first_token};
use super::transcript::Transcript;
use super::{LineError, MoveError, Notation};
use crate::board::{Move, Position};

/// Reads one move in any notation.
///
/// ```
/// use chuhe::{board::Position, notation::read_move};
///
/// let start = Position::default();
/// for text in ["h2e2", "H2-E2", "C2=5", "炮二平五", "P2-5", "Pháo 2 bình 5", "Che2"] {
///     assert_eq!(read_move(&start, text)?.to_string(), "h2e2");
/// }
/// let refusal = read_move(&start, "马二进四").unwrap_err();
/// assert_eq!(refusal.to_string(), "h0f1 is illegal: the horse's leg is blocked");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Unless the text names exactly one legal move.
pub fn read_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    read_one(position, text, None)
}

/// Reads moves played one after another from `start`, in any notation.
///
/// Move numbers are checked. Separators, marks such as `!`, a result, `{comments}` and
/// `(variations)` are passed over. Chinese moves and coordinates may run together.
///
/// ```
/// use chuhe::{board::Position, notation::read_line};
///
/// let start = Position::default();
/// assert_eq!(read_line(&start, "1.炮二平五马8进7 2.马二进三")?, read_line(&start, "h2e2,h9g7,h0g2")?);
/// let refusal = read_line(&start, "C2.5 H7+5").unwrap_err();
/// assert_eq!(refusal.to_string(), "Black's move 1, `H7+5`: there is no such Black horse");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// At the first text that does not name exactly one legal move.
pub fn read_line(start: &Position, text: &str) -> Result<Vec<Move>, LineError> {
    main_line(text).resolve(start, None)
}

impl Notation {
    /// [`read_move`] for someone known to use this notation, which then settles whether a move
    /// such as `P2.1` is WXF or Vietnamese. If it names a piece that is there, it is that piece's
    /// move or it is refused. Other notations are still read.
    ///
    /// # Errors
    /// Unless the text names exactly one legal move.
    pub fn read_move(self, position: &Position, text: &str) -> Result<Move, MoveError> {
        read_one(position, text, self.dialect())
    }

    /// [`read_line`] for someone known to use this notation: see [`Notation::read_move`].
    ///
    /// # Errors
    /// At the first text that does not name exactly one legal move.
    pub fn read_line(self, start: &Position, text: &str) -> Result<Vec<Move>, LineError> {
        main_line(text).resolve(start, self.dialect())
    }

    /// The side that this notation takes in the clash of letters, if it takes one.
    pub(crate) fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Wxf => Some(Dialect::Standard),
            Self::Vietnamese => Some(Dialect::Vietnamese),
            Self::Iccs | Self::Chinese | Self::Traditional => None,
        }
    }
}

fn read_one(position: &Position, text: &str, dialect: Option<Dialect>) -> Result<Move, MoveError> {
    // In a list, `b2 b6` would be two soldiers' moves in SAN.
    let joined: String = text.split_whitespace().collect();
    let text = if joined.parse::<Move>().is_ok() { &joined } else { text };
    match main_line(text).resolve(position, dialect).as_deref() {
        Ok(&[mv]) => Ok(mv),
        Err(error) if error.index == 0 => Err(error.cause),
        _ => Err(MoveError::Unreadable),
    }
}

fn main_line(mut text: &str) -> Transcript {
    let mut line = Transcript::default();
    let (mut depth, mut variation) = (0_usize, "");
    let mut numbers = None;
    while let Some((token, mut length)) = first_token(text) {
        match token {
            Token::Move(written) if depth == 0 => line.push(written, &text[..length]),
            Token::Comment(end) => {
                let Some(at) = text.find(end) else {
                    line.push(Written::Unreadable, text);
                    break;
                };
                length = at + end.len_utf8();
            }
            Token::Open => {
                variation = if depth == 0 { text } else { variation };
                depth += 1;
            }
            Token::Close => depth = depth.saturating_sub(1),
            Token::Number(value) if depth == 0 => {
                numbers = numbers.or(Some(text));
                line.number(value);
            }
            Token::Ellipsis if depth == 0 => line.dots(),
            _ => {}
        }
        text = &text[length..];
    }
    if depth > 0 {
        line.push(Written::Unreadable, variation);
    } else if let Some(numbers) = numbers.filter(|_| !line.has_moves()) {
        line = Transcript::default();
        line.push(Written::Unreadable, numbers);
    }
    line
}
