//! CECP, the protocol of `XBoard` and `WinBoard`. Here the engine keeps the game and the clock,
//! and decides for itself when to think.

mod replies;
mod time_control;

use super::input::{Line, split_word, too_long};
use super::queue::Turn;
use super::translator::{Ends, Translator, set_option};
use crate::board::{Color, Move, Position, excerpt};
use crate::engine::Gesture;
use crate::protocol::driver::{Answer, Go};
use crate::rules::Game;
use crate::search::Report;
use time_control::TimeControl;

/// Commands that tell the engine nothing that it needs.
const IGNORED: [&str; 10] =
    ["xboard", "accepted", "rejected", "random", "computer", "name", "rating", "ics", "otim", "bk"];

/// When this line has its turn.
pub fn turn(line: &Line) -> Turn {
    match split_word(&line.text).0 {
        "?" => Turn::Stops,
        "new" | "force" | "result" | "setboard" | "undo" | "remove" | "analyze" | "exit"
        | "quit" => Turn::Cancels,
        "go" | "usermove" | "variant" | "easy" | "memory" | "cores" | "option" => Turn::Starts,
        word if word.parse::<Move>().is_ok() => Turn::Starts,
        "post" | "nopost" | "." => Turn::InOrder,
        _ => Turn::AfterMove,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// The engine moves for this side.
    Playing(Color),
    /// It only records moves.
    Forced,
    Analysing,
}

/// The translator of CECP.
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub struct Cecp {
    mode: Mode,
    time_control: TimeControl,
    /// The search in hand is for a move that is still wanted.
    owes_move: bool,
    posts: bool,
    ponders: bool,
    draw_offered: bool,
    /// The reply expected to the engine's move, until the position changes.
    guess: Option<Move>,
    /// The latest report of the analysis.
    analysis: Report,
}

impl Cecp {
    pub fn new() -> Self {
        Self {
            mode: Mode::Playing(Color::Black),
            time_control: TimeControl::default(),
            owes_move: false,
            posts: false,
            ponders: false,
            draw_offered: false,
            guess: None,
            analysis: Report::default(),
        }
    }

    /// Carries out a command, or names the kind of error.
    fn obey(&mut self, line: &Line, ends: &mut Ends) -> Result<(), String> {
        let (command, arguments) = split_word(&line.text);
        let understood = |outcome: Option<()>| outcome.ok_or("bad argument");
        match command {
            "setboard" => self.set_board(line, ends),
            _ if line.too_long => return Err(too_long()),
            "protover" => replies::features(&mut ends.out),
            "ping" => ends.out.line(format!("pong {arguments}").trim_end()),
            "quit" => ends.out.close(),
            "new" => self.new_game(ends),
            "variant" if arguments == "xiangqi" => {}
            "variant" => {
                ends.driver.set_game(None);
                return Err("unsupported variant".into());
            }
            "force" | "result" | "exit" => self.mode = Mode::Forced,
            "analyze" => self.mode = Mode::Analysing,
            "go" => {
                let game = ends.driver.game().ok_or("no legal position")?;
                self.mode = Mode::Playing(game.position().side_to_move());
                self.think(line, ends);
            }
            "?" if self.owes_move => ends.driver.stop(),
            "usermove" => self.user_move(arguments, line, ends),
            "undo" => self.take_back(1, ends)?,
            "remove" => self.take_back(2, ends)?,
            "level" => {
                let plies = ends.driver.game().map_or(0, Game::plies);
                understood(self.time_control.set_level(arguments, plies))?;
            }
            "st" => understood(self.time_control.set_seconds_per_move(arguments))?,
            "sd" => understood(self.time_control.set_depth(arguments))?,
            "time" => understood(self.time_control.set_centiseconds_left(arguments))?,
            "post" | "nopost" => self.posts = command == "post",
            "hard" | "easy" => self.ponders = command == "hard",
            "draw" => self.draw_offered = true,
            "hint" => self.guess.iter().for_each(|mv| ends.out.line(format_args!("Hint: {mv}"))),
            "." => {
                let game = ends.driver.game().filter(|_| self.mode == Mode::Analysing);
                replies::status(&self.analysis, game.ok_or("not analysing")?, &mut ends.out);
            }
            "memory" | "cores" | "option" => {
                let (name, value) = match command {
                    "memory" => ("Hash", arguments),
                    "cores" => ("Threads", arguments),
                    _ => arguments.split_once('=').unwrap_or((arguments, "")),
                };
                set_option(&mut ends.driver, name, value.trim()).ok_or("unknown option")??;
            }
            _ if command == "?" || IGNORED.contains(&command) => {}
            _ if command.parse::<Move>().is_ok() => self.user_move(command, line, ends),
            _ => return Err("unknown command".into()),
        }
        Ok(())
    }

    fn new_game(&mut self, ends: &mut Ends) {
        if self.mode != Mode::Analysing {
            self.mode = Mode::Playing(Color::Black);
        }
        self.time_control.new_game();
        ends.driver.clear();
        self.set_game(Some(Game::default()), ends);
    }

    fn set_board(&mut self, line: &Line, ends: &mut Ends) {
        let position = split_word(&line.text).1.parse::<Position>();
        let position =
            if line.too_long { Err(too_long()) } else { position.map_err(|why| why.to_string()) };
        if let Err(reason) = &position {
            ends.out.line(format_args!("tellusererror Illegal position: {reason}"));
        }
        self.set_game(position.ok().map(Game::new), ends);
    }

    fn set_game(&mut self, game: Option<Game>, ends: &mut Ends) {
        self.guess = None;
        self.draw_offered = false;
        ends.driver.set_game(game);
    }

    fn take_back(&mut self, plies: usize, ends: &mut Ends) -> Result<(), &'static str> {
        let game = ends.driver.game_mut().filter(|game| game.plies() >= plies);
        let game = game.ok_or("no move to take back")?;
        for _ in 0..plies {
            game.take_back();
        }
        self.guess = None;
        Ok(())
    }

    fn user_move(&mut self, word: &str, line: &Line, ends: &mut Ends) {
        let game = ends.driver.game_mut();
        if game.zip(word.parse().ok()).is_some_and(|(game, mv)| game.play(mv).is_ok()) {
            self.guess = None;
            self.think(line, ends);
        } else {
            ends.out.line(format_args!("Illegal move: {}", excerpt(word)));
        }
    }

    /// Starts on a move, if it is the engine's turn.
    fn think(&mut self, line: &Line, ends: &mut Ends) {
        let Some(game) = ends.driver.game() else { return };
        if self.mode == Mode::Playing(game.position().side_to_move()) {
            let limits = self.time_control.limits(game.plies());
            let draw_offered = std::mem::take(&mut self.draw_offered);
            self.owes_move = true;
            ends.driver.start(&Go { limits, draw_offered, ..Go::default() }, line.arrived);
        }
    }
}

impl Translator for Cecp {
    fn execute(&mut self, line: &Line, ends: &mut Ends) {
        if let Err(kind) = self.obey(line, ends) {
            ends.out.line(format_args!("Error ({kind}): {}", excerpt(&line.text)));
        }
    }

    fn progress(&mut self, report: &Report, ends: &mut Ends) {
        if self.mode == Mode::Analysing {
            self.analysis.clone_from(report);
        }
        if self.mode == Mode::Analysing || self.posts && self.owes_move {
            replies::thinking(report, &mut ends.out);
        }
    }

    fn conclude(&mut self, answer: Answer, gesture: Option<Gesture>, ends: &mut Ends) {
        let owed = std::mem::take(&mut self.owes_move);
        let (true, Answer::Search(report), Some(game)) = (owed, answer, ends.driver.game_mut())
        else {
            return;
        };
        match gesture {
            Some(Gesture::Resign) => {
                self.guess = None;
                return ends.out.line("resign");
            }
            Some(Gesture::Draw) => ends.out.line("offer draw"),
            None => {}
        }
        self.time_control.charge(game.plies(), report.elapsed);
        if let Some(mv) = report.best_move() {
            match game.play(mv) {
                Ok(()) => ends.out.line(format_args!("move {mv}")),
                Err(error) => ends.out.line(format_args!("tellusererror {error}")),
            }
        }
        self.guess = report.ponder_move();
        replies::claim(game, &mut ends.out);
    }

    fn cancel(&mut self) {
        self.owes_move = false;
    }

    /// Pondering only fills the hash table, since the clock is not known until the reply comes.
    fn background(&mut self) -> Option<Go> {
        let after = match self.mode {
            Mode::Analysing => None,
            Mode::Playing(_) if self.ponders => Some(self.guess?),
            _ => return None,
        };
        self.analysis = Report::default();
        Some(Go { infinite: true, after, ..Go::default() })
    }
}
