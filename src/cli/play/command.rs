//! What the player can type.

use std::path::Path;

pub const HELP: &str = "\
Type a move in any notation, such as h2e2, C2.5, 炮二平五 or P2-5, or one of these:
  undo       take back your last move, or your resignation
  hint       ask for the best move
  moves      list the legal moves
  board      show the board again, with its FEN
  resign     give up the game
  save FILE  write the game as PGN
  help       show this list
  quit       leave";

pub enum Command<'a> {
    /// Any text that is no other command.
    Move(&'a str),
    Undo,
    Hint,
    Moves,
    Board,
    Resign,
    Save(Option<&'a Path>),
    Help,
    Quit,
}

impl<'a> Command<'a> {
    pub fn read(line: &'a str) -> Self {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        // A terminal puts quotes around a file that is dropped on it.
        let rest = rest.trim().trim_matches(['"', '\'']);
        match (word.to_ascii_lowercase().as_str(), rest) {
            ("undo", "") => Self::Undo,
            ("hint", "") => Self::Hint,
            ("moves", "") => Self::Moves,
            ("board" | "fen", "") => Self::Board,
            ("resign", "") => Self::Resign,
            ("save", "") => Self::Save(None),
            ("save", name) => Self::Save(Some(Path::new(name))),
            ("help" | "?", "") => Self::Help,
            ("quit" | "exit", "") => Self::Quit,
            _ => Self::Move(line),
        }
    }
}
