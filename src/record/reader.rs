//! Recognises a file's format, and hands out its games.

use std::fmt;
use std::io::Read;

use super::source::Source;
use super::text::{self, TextGames};
use super::{Fault, Limit, MAX_GAME_BYTES, ReadError, Record, dhtmlxq, encoding, xqf};

/// How far into a web page its first game may be.
const PAGE_PROBE: usize = 1 << 20;

enum State {
    Unopened,
    Text(TextGames),
    DhtmlXq,
    Finished,
}

/// The games of a file, read one at a time, so that memory does not grow with their number.
///
/// It reads PGN, XQF, `DhtmlXQ`, WXF text, bare move lists and lines of a result, a tab and moves,
/// in UTF-8, UTF-16, GBK or Big5. A bad game yields an error, and the games after it still follow.
/// A file with no game yields one error, so there is always at least one item.
///
/// ```
/// use chuhe::record::Reader;
///
/// let games: Vec<_> = Reader::new("1-0\th2e2 h2e2\n0-1\tc3c4\n".as_bytes()).collect();
/// assert_eq!(
///     games[0].as_ref().unwrap_err().to_string(),
///     "game 1, line 1: Black's move 1, `h2e2`: h2e2 is illegal: there is no piece on h2"
/// );
/// assert_eq!(games[1].as_ref().unwrap().moves().len(), 1);
/// ```
pub struct Reader<R> {
    source: Source<R>,
    state: State,
    games: usize,
}

impl<R: Read> Reader<R> {
    /// Starts to read `input`, which needs no buffer.
    pub fn new(input: R) -> Self {
        Self { source: Source::new(input), state: State::Unopened, games: 0 }
    }

    fn next_game(&mut self) -> Option<Result<Record, ReadError>> {
        match &mut self.state {
            State::Unopened => self.open(),
            State::Text(games) => games.next(&mut self.source),
            State::DhtmlXq => dhtmlxq::next(&mut self.source),
            State::Finished => None,
        }
    }

    fn open(&mut self) -> Option<Result<Record, ReadError>> {
        self.state = State::Finished;
        let head = self.source.read(0);
        if xqf::is_xqf(head) {
            return Some(xqf::read(self.source.read(MAX_GAME_BYTES)).map_err(ReadError::from));
        }
        if let Some(name) = encoding::foreign_type(head) {
            return Some(Err(Fault::WrongType(name).into()));
        }
        self.source.start_text();
        self.source.fill(PAGE_PROBE);
        self.state = match self.source.rest().split_once(dhtmlxq::FIELD) {
            // A PGN comment may quote anything.
            Some((before, _)) if !before.lines().any(text::is_tag_line) => State::DhtmlXq,
            _ => State::Text(TextGames::default()),
        };
        self.next_game()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let first = matches!(self.state, State::Unopened);
        let game = self.next_game();
        let mut game = match self.source.take_failure() {
            Some(failure) => Err(Fault::Io(failure).into()),
            None => game.or_else(|| first.then(|| Err(Fault::NoGame.into())))?,
        };
        self.games += 1;
        if let Err(error) = &mut game {
            match error.fault {
                Fault::Io(_) | Fault::NoGame | Fault::WrongType(_) | Fault::Limit(Limit::Gap) => {
                    self.state = State::Finished;
                }
                _ => error.game = Some(self.games),
            }
        }
        Some(game)
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("games", &self.games).finish_non_exhaustive()
    }
}
