//! The two "universal interfaces", UCCI and UCI. Clients mix their commands freely, so one
//! translator reads both, and the handshake picks only the [`Dialect`] of the replies.

mod coordinates;
mod go;
mod replies;

use super::input::{Line, split_at_word, split_word, too_long};
use super::queue::Turn;
use super::translator::{Ends, Translator, set_option};
use crate::board::excerpt;
use crate::engine::Gesture;
use crate::protocol::driver::{Answer, Go, State};
use crate::rules::Game;
use crate::search::Report;
use go::Order;
pub use replies::Dialect;
use replies::Replies;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    Handshake,
    IsReady,
    SetOption,
    NewGame,
    Position,
    BanMoves,
    Go,
    PonderHit,
    Stop,
    Probe,
    Diagram,
    Eval,
    Quit,
    Ignored,
    Unknown,
}

impl Command {
    /// The first command on a line, and its arguments. Unknown words before it are skipped.
    fn of(text: &str) -> (Self, &str) {
        let mut rest = text;
        while !rest.is_empty() {
            let (word, arguments) = split_word(rest);
            let first = rest.len() == text.len();
            let command = match word.to_ascii_lowercase().as_str() {
                "uci" | "ucci" if first => Self::Handshake,
                "isready" => Self::IsReady,
                "setoption" => Self::SetOption,
                "ucinewgame" | "newgame" => Self::NewGame,
                "position" => Self::Position,
                // Cyclone's form, without the word `position`.
                "fen" | "startpos" => return (Self::Position, rest),
                "banmoves" => Self::BanMoves,
                "go" => Self::Go,
                "ponderhit" => Self::PonderHit,
                "stop" => Self::Stop,
                "probe" => Self::Probe,
                "d" if first => Self::Diagram,
                "eval" if first => Self::Eval,
                "quit" => Self::Quit,
                "debug" | "register" => Self::Ignored,
                _ => {
                    rest = arguments;
                    continue;
                }
            };
            return (command, arguments);
        }
        (Self::Unknown, text)
    }
}

/// When this line has its turn.
pub fn turn(line: &Line) -> Turn {
    match Command::of(&line.text).0 {
        Command::IsReady | Command::Probe | Command::Ignored | Command::Unknown => Turn::AtOnce,
        Command::PonderHit => Turn::WithSearch,
        Command::Position | Command::BanMoves | Command::Diagram | Command::Eval => Turn::InOrder,
        Command::SetOption | Command::NewGame => Turn::WhenIdle,
        Command::Handshake | Command::Go => Turn::Starts,
        Command::Stop => Turn::Stops,
        Command::Quit => Turn::Cancels,
    }
}

/// The translator of UCCI and UCI.
pub struct Universal {
    dialect: Dialect,
    previous: Command,
    /// The latest `go` has had neither a `stop` nor a new position after it.
    expects_stop: bool,
}

impl Universal {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, previous: Command::Handshake, expects_stop: false }
    }

    fn replies<'a>(&self, ends: &'a mut Ends) -> Replies<'a> {
        Replies::new(self.dialect, ends)
    }

    fn read_game(&self, arguments: &str, ends: &mut Ends) -> Option<Game> {
        let mut replies = self.replies(ends);
        let game = replies.ranks.read_game(arguments);
        game.inspect_err(|reason| replies.message(format!("position refused: {reason}"))).ok()
    }

    fn set_option(&self, arguments: &str, ends: &mut Ends) {
        let (name, value) = match split_word(arguments) {
            (keyword, rest) if keyword.eq_ignore_ascii_case("name") => split_at_word(rest, "value"),
            (name, rest) => (name, rest.strip_prefix("value ").unwrap_or(rest).trim_start()),
        };
        match set_option(&mut ends.driver, name, value) {
            Some(Err(reason)) => self.replies(ends).message(reason),
            // In UCCI a GUI may send any option, advertised or not.
            None if self.dialect == Dialect::Uci => {
                self.replies(ends).message(format!("ignoring the option `{}`", excerpt(name)));
            }
            _ => {}
        }
    }

    fn ban(&self, arguments: &str, ends: &mut Ends) {
        let mut replies = self.replies(ends);
        let moves = arguments.split_whitespace().map(|word| replies.ranks.read_move(word));
        let (moves, faults): (Vec<_>, Vec<_>) = moves.partition(Result::is_ok);
        if let Some(Err(fault)) = faults.first() {
            replies.message(fault);
        }
        ends.driver.ban(moves.into_iter().flatten().collect());
    }

    fn go(&self, arguments: &str, line: &Line, ends: &mut Ends) {
        let ranks = self.replies(ends).ranks;
        let (order, complaint) = Order::read(arguments, ranks, &ends.driver);
        if let Some(complaint) = complaint {
            self.replies(ends).message(complaint);
        }
        let evaluator = ends.driver.options.evaluator();
        let worth = self.usable_game(ends).map(|game| evaluator.evaluate(game.position()));
        match order {
            Order::Count(depth) => ends.driver.count(depth),
            Order::Search(Go { limits, ponder: false, infinite: false, .. })
                if limits.depth == Some(0) && self.dialect == Dialect::Ucci =>
            {
                self.replies(ends).static_score(worth);
            }
            Order::Search(go) => ends.driver.start(&go, line.arrived),
        }
    }

    /// The game, or a reminder that there is none.
    fn usable_game<'a>(&self, ends: &'a mut Ends) -> Option<&'a Game> {
        if ends.driver.game().is_none() {
            self.replies(ends).message("there is no position, as the last one was refused");
        }
        ends.driver.game()
    }

    /// Keeps the promises of a command that cannot be read: a reply, or no stale position.
    fn refuse(&self, command: Command, ends: &mut Ends) {
        self.replies(ends).message(too_long());
        match command {
            Command::Position | Command::BanMoves => ends.driver.set_game(None),
            Command::Go => self.replies(ends).no_move(),
            Command::Probe => self.replies(ends).remembered(None),
            _ => {}
        }
    }
}

impl Translator for Universal {
    fn execute(&mut self, line: &Line, ends: &mut Ends) {
        let (command, arguments) = Command::of(&line.text);
        match command {
            Command::Handshake => self.replies(ends).handshake(),
            Command::IsReady => ends.out.line("readyok"),
            Command::NewGame => ends.driver.clear(),
            Command::PonderHit => {
                ends.driver.ponder_hit(arguments.split_whitespace().any(|word| word == "draw"));
            }
            Command::Stop if ends.driver.state() != State::Idle => ends.driver.stop(),
            // A `stop` that crossed the `bestmove` on its way must not earn a second reply.
            Command::Stop if self.dialect == Dialect::Ucci && !self.expects_stop => {
                self.replies(ends).no_move();
            }
            Command::Stop | Command::Ignored => {}
            Command::Quit => {
                if self.dialect == Dialect::Ucci {
                    ends.out.line("bye");
                }
                ends.out.close();
            }
            _ if line.too_long => self.refuse(command, ends),
            Command::SetOption => self.set_option(arguments, ends),
            Command::Position => {
                let game = self.read_game(arguments, ends);
                ends.driver.set_game(game);
            }
            Command::BanMoves => self.ban(arguments, ends),
            Command::Go => self.go(arguments, line, ends),
            Command::Probe => {
                let game = self.read_game(arguments, ends);
                let remembered = game.and_then(|game| ends.driver.probe(game.position()));
                self.replies(ends).remembered(remembered);
            }
            Command::Diagram | Command::Eval => {
                let Some(game) = self.usable_game(ends) else { return };
                let position = game.position().clone();
                if command == Command::Eval {
                    let worth = ends.driver.options.evaluator().evaluate(&position);
                    self.replies(ends).evaluation(&position, worth);
                } else {
                    self.replies(ends).diagram(&position);
                }
            }
            // One complaint is enough for a flood of noise.
            Command::Unknown if self.previous == Command::Unknown => {}
            Command::Unknown => {
                self.replies(ends).message(format!("unknown command `{}`", excerpt(arguments)));
            }
        }
        self.previous = command;
        if matches!(command, Command::Go | Command::Stop | Command::Position) {
            self.expects_stop = command == Command::Go;
        }
    }

    fn progress(&mut self, report: &Report, ends: &mut Ends) {
        self.replies(ends).progress(report);
    }

    fn conclude(&mut self, answer: Answer, gesture: Option<Gesture>, ends: &mut Ends) {
        let lost = ends.driver.game().is_some_and(|game| game.generator().count() == 0);
        let mut replies = self.replies(ends);
        match answer {
            Answer::Search(report) => replies.best_move(&report, gesture, lost),
            Answer::Count(Ok(counts)) => replies.counts(&counts),
            Answer::Count(Err(error)) => {
                replies.message(error);
                replies.no_move();
            }
        }
    }
}
