//! The conversation: the board, the player's commands and the engine's replies.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use super::args::Args;
use super::command::{Command, HELP};
use super::contest::Contest;
use super::opponent::Opponent;
use super::resume;
use crate::board::{Move, excerpt};
use crate::cli::shared::diagram::{Look, Viewpoint};
use crate::cli::shared::lines::{Line, Lines};
use crate::cli::shared::output::{complain, printable, say};
use crate::cli::shared::output_file::OutputFile;
use crate::cli::shared::{Failure, interrupt};
use crate::notation::{MoveError, Notation};

pub struct Session<'a> {
    args: &'a Args,
    contest: Contest,
    opponent: Opponent,
    look: Look,
    /// The files that this game has been saved to, which are the only ones that it may replace.
    saved_to: Vec<PathBuf>,
    has_failed_to_save: bool,
}

impl<'a> Session<'a> {
    pub fn new(contest: Contest, opponent: Opponent, args: &'a Args) -> Self {
        let look = Look::new(args.moves.notation, args.board);
        Self { args, contest, opponent, look, saved_to: vec![], has_failed_to_save: false }
    }

    /// Plays until `quit`, Ctrl-C or the end of the input.
    pub fn run(mut self) -> Result<(), Failure> {
        let (signals, lines) = (interrupt::signals(), read_in_background()?);
        let Contest { player, level, .. } = self.contest;
        say(format_args!("You play {player} against level {level}. Type a move, or `help`."))?;
        self.move_on()?;
        while !signals.is_stopped() {
            prompt("> ")?;
            let Some(line) = interrupt::receive(&lines) else {
                prompt("\n")?;
                break;
            };
            match line?.text.as_deref().map(Command::read) {
                Ok(Command::Quit) => break,
                Ok(command) => self.obey(&command)?,
                Err(error) => say(error)?,
            }
        }
        self.say_how_to_resume()?;
        if self.has_failed_to_save { Err(Failure::input("the game was not saved")) } else { Ok(()) }
    }

    fn obey(&mut self, command: &Command) -> Result<(), Failure> {
        let is_over = self.contest.ending().is_some();
        match *command {
            Command::Move(_) | Command::Hint | Command::Moves | Command::Resign if is_over => {
                say("The game is over. You can `undo`, `save FILE` or `quit`.")
            }
            Command::Move(text) => self.try_move(text),
            Command::Hint => match self.opponent.hint(&self.contest.game) {
                Some(mv) => say(format_args!("Hint: {}", self.spell(mv))),
                None => Ok(()),
            },
            Command::Moves => {
                let game = &self.contest.game;
                let write = |&mv| self.look.notation.write_move(game.position(), mv);
                let moves: Vec<_> = game.legal_moves().iter().map(write).collect();
                moves.chunks(8).try_for_each(|row| say(row.join("  ")))
            }
            Command::Resign => {
                self.contest.has_resigned = true;
                self.say_state()
            }
            Command::Undo if self.contest.undo() => self.show(),
            Command::Undo => say("There is no move of yours to take back."),
            Command::Board => self.show().and_then(|()| say(self.contest.game.position())),
            Command::Save(path) => {
                let saved = self.save(path);
                self.has_failed_to_save = saved.is_err();
                match saved {
                    Err(Failure::Input(cause) | Failure::Usage(cause)) => {
                        complain(cause);
                        Ok(())
                    }
                    other => other,
                }
            }
            Command::Help => say(HELP),
            Command::Quit => Ok(()),
        }
    }

    fn try_move(&mut self, text: &str) -> Result<(), Failure> {
        let position = self.contest.game.position();
        match self.args.moves.notation.unwrap_or_default().read_move(position, text) {
            Ok(mv) => self.play("You play", mv).and_then(|()| self.move_on()),
            Err(error @ MoveError::Unreadable) => {
                say(format_args!("`{}` is {error}. Type `help` for the commands.", excerpt(text)))
            }
            Err(error) => say(format_args!("You cannot play `{}`: {error}.", excerpt(text))),
        }
    }

    /// Lets the engine move if it is its turn, and shows the board.
    fn move_on(&mut self) -> Result<(), Failure> {
        if !self.contest.is_players_turn() && self.contest.ending().is_none() {
            let Some(mv) = self.opponent.reply(&self.contest.game) else { return Ok(()) };
            self.play("Chuhe plays", mv)?;
        }
        self.show()
    }

    fn play(&mut self, who_plays: &str, mv: Move) -> Result<(), Failure> {
        let text = self.spell(mv);
        self.contest.game.play(mv).map_err(Failure::input)?;
        say(format_args!("{who_plays} {text}."))
    }

    fn show(&self) -> Result<(), Failure> {
        let game = &self.contest.game;
        let viewpoint = Viewpoint {
            side: self.contest.player,
            last_move: game.moves().next_back(),
            numbers_files: self.look.notation != Notation::Iccs,
        };
        say(format_args!("\n{}\n", viewpoint.diagram(game.position(), self.look.glyphs)))?;
        self.say_state()
    }

    fn say_state(&self) -> Result<(), Failure> {
        let game = &self.contest.game;
        let Some((result, reason)) = self.contest.ending() else {
            let (position, check) = (game.position(), game.in_check().then_some(", in check"));
            let (number, side) = (position.move_number(), position.side_to_move());
            return say(format_args!("Move {number}: {side} to move{}.", check.unwrap_or("")));
        };
        say(format_args!("Game over, {result}: {reason}."))
    }

    fn save(&mut self, path: Option<&Path>) -> Result<(), Failure> {
        let path = path.filter(|&path| path != Path::new("-"));
        let path = path.ok_or_else(|| Failure::input("name the file, as in `save game.pgn`"))?;
        if path.exists() && !self.saved_to.iter().any(|saved| saved == path) {
            return Err(Failure::at(path.display(), "it exists already; choose another name"));
        }
        let record = self.contest.record().map_err(Failure::input)?;
        let mut file = OutputFile::create(path, &[])?;
        file.write(record.to_pgn(self.args.moves.notation.unwrap_or_default()).as_bytes())?;
        file.commit()?;
        self.saved_to.push(path.to_owned());
        say(format_args!("Saved to {}.", printable(&path.display().to_string())))
    }

    /// So that a slip of the finger loses no game.
    fn say_how_to_resume(&self) -> Result<(), Failure> {
        if self.contest.game.plies() == 0 || self.contest.ending().is_some() {
            return Ok(());
        }
        say(format_args!("To resume: {}", resume::command(&self.contest, self.args)))
    }

    /// A move that is about to be played, with its coordinates.
    fn spell(&self, mv: Move) -> String {
        match self.look.notation {
            Notation::Iccs => mv.to_string(),
            notation => format!("{} ({mv})", notation.write_move(self.contest.game.position(), mv)),
        }
    }
}

/// A read cannot be cancelled, and Ctrl-C must not wait for one.
fn read_in_background() -> Result<Receiver<Result<Line, Failure>>, Failure> {
    let (mut lines, (sender, receiver)) = (Lines::open(Path::new("-"))?, sync_channel(0));
    let thread = thread::Builder::new().spawn(move || lines.all(|line| sender.send(line).is_ok()));
    thread.map_err(|error| Failure::at("cannot read stdin", error))?;
    Ok(receiver)
}

/// Only for someone who is typing.
fn prompt(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    if io::stdin().is_terminal() && stdout.is_terminal() {
        stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(Failure::Output)?;
    }
    Ok(())
}
