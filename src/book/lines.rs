//! Files with one game a line: a result and ICCS moves from the start position.

use crate::board::{Color, Move, ParseMoveError};
use crate::rules::{Game, PlayError};

/// A game whose moves are all legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedGame {
    pub moves: Vec<Move>,
    /// None for a draw, and for a result that is not known.
    pub winner: Option<Color>,
}

/// A line that is no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct LineError {
    /// Counted from 1.
    pub line: usize,
    pub fault: Fault,
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0}, or a result (1-0, 0-1, 1/2-1/2 or *) at one end of the line")]
    Word(#[from] ParseMoveError),
    #[error("ply {0}: {1}")]
    Play(usize, PlayError),
    #[error("there is a result, but no move")]
    NoMoves,
}

/// A game or a fault for each line that holds more than a `#` comment.
pub fn read(bytes: &[u8]) -> Vec<Result<ListedGame, LineError>> {
    // This follows a byte-order mark, so UTF-16 is read too.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(words).zip(1..).filter(|(words, _)| !words.is_empty());
    lines.map(|(words, line)| game(&words).map_err(|fault| LineError { line, fault })).collect()
}

/// A spreadsheet adds separators and quotes, and joining files leaves byte-order marks within.
fn words(line: &str) -> Vec<&str> {
    let separates = |c: char| c.is_whitespace() || ",;|\"\u{feff}\u{1a}".contains(c);
    let line = line.split('#').next().unwrap_or_default();
    line.split(separates).map(without_move_number).filter(|word| !word.is_empty()).collect()
}

fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}

fn game(words: &[&str]) -> Result<ListedGame, Fault> {
    let with_result = |(&word, rest)| match word {
        "1-0" => Some((Some(Color::Red), rest)),
        "0-1" => Some((Some(Color::Black), rest)),
        "1/2-1/2" | "½-½" | "*" => Some((None, rest)),
        _ => None,
    };
    let ends = [words.split_first(), words.split_last()];
    let (winner, words) = ends.into_iter().flatten().find_map(with_result).unwrap_or((None, words));
    if words.is_empty() {
        return Err(Fault::NoMoves);
    }
    let mut game = Game::default();
    for (word, ply) in words.iter().zip(1..) {
        game.play(word.parse()?).map_err(|error| Fault::Play(ply, error))?;
    }
    Ok(ListedGame { moves: game.moves().collect(), winner })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_game_however_it_was_saved() {
        let moves = vec!["h2e2".parse().unwrap(), "h9g7".parse().unwrap()];
        let expected = [Ok(ListedGame { moves, winner: Some(Color::Black) })];
        for text in [
            "0-1\th2e2 h9g7",
            "\u{feff}# games\r\n\r\n0-1 H2-E2 H9-G7 \r\n",
            "\"0-1\";\"h2e2 h9g7\"\r;\r",
            "1. h2e2 1...h9g7 0-1 # short",
        ] {
            assert_eq!(read(text.as_bytes()), expected, "{text}");
        }
        let utf16 = "\u{feff}0-1\th2e2 h9g7\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        assert_eq!(read(&utf16.collect::<Vec<_>>()), expected);
    }

    #[test]
    fn a_bad_line_is_named_and_costs_no_other() {
        let games = read(b"1-0 h2e2 h2e2\r\n\r\n2-0 h2e2\n1-0\n1-0 h2e2 0-1\nh2e2");
        let causes =
            ["line 1: ply 2: h2e2 is illegal", "line 3: `2-0`", "line 4: ", "line 5: `0-1`"];
        for (game, cause) in games.iter().zip(causes) {
            assert!(game.as_ref().unwrap_err().to_string().starts_with(cause), "{game:?}");
        }
        assert_eq!(games[4].as_ref().unwrap().winner, None);
    }
}
