//! The conversation: the player's commands and the engine's replies.

use std::path::{Path, PathBuf};

use super::args::Args;
use super::command::{Command, read_side};
use super::contest::{Contest, Ending};
use super::keyboard::Keyboard;
use super::language::Phrase;
use super::opponent::Opponent;
use super::screen::Screen;
use super::{phrases, resume, terms};
use crate::board::Move;
use crate::cli::shared::output::{complain, printable, say};
use crate::cli::shared::output_file::OutputFile;
use crate::cli::shared::{Failure, interrupt};
use crate::engine::Level;

pub struct Session<'a> {
    args: &'a Args,
    contest: Contest,
    opponent: Opponent,
    screen: Screen,
    /// The files that this game has been saved to, which are the only ones that it may replace.
    saved_to: Vec<PathBuf>,
    has_failed_to_save: bool,
}

impl<'a> Session<'a> {
    pub fn new(contest: Contest, opponent: Opponent, screen: Screen, args: &'a Args) -> Self {
        Self { args, contest, opponent, screen, saved_to: vec![], has_failed_to_save: false }
    }

    /// Plays until `quit`, Ctrl-C or the end of the input.
    pub fn run(mut self) -> Result<(), Failure> {
        let conversation = self.converse();
        conversation.and(self.say_how_to_resume())?;
        if self.has_failed_to_save {
            return Err(Failure::input(self.screen.language.word(phrases::NOT_SAVED)));
        }
        Ok(())
    }

    fn converse(&mut self) -> Result<(), Failure> {
        let (signals, mut keyboard) = (interrupt::signals(), Keyboard::open()?);
        self.screen.welcome(&self.contest)?;
        self.move_on()?;
        while !signals.is_stopped()
            && let Some(line) = keyboard.read(self.screen.language)?
        {
            match line.as_deref().map(Command::read) {
                Ok((Command::Quit, _)) => break,
                Ok((command, text)) => self.obey(command, text)?,
                Err(error) => say(error)?,
            }
        }
        Ok(())
    }

    fn obey(&mut self, command: Command, text: &str) -> Result<(), Failure> {
        let Self { contest, opponent, screen, .. } = self;
        match command {
            _ if command.needs_play() && contest.ending().is_some() => {
                screen.say(phrases::IS_OVER, &[])
            }
            Command::Move => {
                match screen.notation.unwrap_or_default().read_move(contest.game.position(), text) {
                    Ok(mv) => self.play(phrases::YOU_PLAY, mv).and_then(|()| self.move_on()),
                    Err(error) => screen.refuse(text, error),
                }
            }
            Command::Hint => match opponent.hint(&contest.game) {
                Some(mv) => screen.say_move(phrases::HINT, contest.game.position(), mv),
                None => Ok(()),
            },
            Command::Moves => screen.list_moves(&contest.game),
            Command::Draw if opponent.accepts_draw(&contest.game) => self.declare(Ending::Agreed),
            Command::Draw => screen.say(phrases::DECLINED, &[]),
            Command::Resign => self.declare(Ending::Resigned(self.contest.player)),
            Command::Undo if contest.undo() => screen.show(contest),
            Command::Undo => screen.say(phrases::NOTHING_TO_UNDO, &[]),
            Command::Board => screen.show(contest).and_then(|()| say(contest.game.position())),
            Command::Flip => {
                screen.is_flipped ^= true;
                screen.show(contest)
            }
            Command::New => self.restart(text),
            Command::Level => self.set_level(text),
            Command::Save => {
                let saved = self.save(text);
                self.has_failed_to_save = saved.is_err();
                match saved {
                    Err(Failure::Input(cause) | Failure::Usage(cause)) => {
                        complain(cause);
                        Ok(())
                    }
                    other => other,
                }
            }
            Command::Help => screen.say(phrases::HELP, &[]),
            Command::Quit => Ok(()),
        }
    }

    /// Lets the engine move if it is its turn, and shows the board.
    fn move_on(&mut self) -> Result<(), Failure> {
        if !self.contest.is_players_turn() && self.contest.ending().is_none() {
            let Some(mv) = self.opponent.reply(&self.contest.game) else { return Ok(()) };
            self.play(phrases::ENGINE_PLAYS, mv)?;
        }
        self.screen.show(&self.contest)
    }

    fn play(&mut self, phrase: Phrase, mv: Move) -> Result<(), Failure> {
        let before = self.contest.game.position().clone();
        self.contest.game.play(mv).map_err(Failure::input)?;
        self.screen.say_move(phrase, &before, mv)
    }

    fn declare(&mut self, ending: Ending) -> Result<(), Failure> {
        self.contest.declared = Some(ending);
        self.screen.say_state(&self.contest)
    }

    fn restart(&mut self, side: &str) -> Result<(), Failure> {
        let Some(player) = read_side(side).or(side.is_empty().then_some(self.contest.player))
        else {
            return self.screen.say(phrases::BAD_SIDE, &[]);
        };
        self.say_how_to_resume()?;
        self.contest.restart(player);
        self.saved_to.clear();
        self.screen.is_flipped = false;
        self.screen.welcome(&self.contest)?;
        self.move_on()
    }

    fn set_level(&mut self, number: &str) -> Result<(), Failure> {
        if let Some(level) = number.parse().ok().and_then(Level::new) {
            self.contest.level = level;
            self.opponent.set_level(level);
        } else if !number.is_empty() {
            return self.screen.say(phrases::BAD_LEVEL, &[&Level::MIN, &Level::MAX]);
        }
        self.screen.say(phrases::LEVEL, &[&self.contest.level])
    }

    fn save(&mut self, name: &str) -> Result<(), Failure> {
        let (path, language) = (Path::new(name), self.screen.language);
        if matches!(name, "" | "-") {
            return Err(Failure::input(language.word(phrases::NAME_THE_FILE)));
        } else if path.exists() && !self.saved_to.iter().any(|saved| saved == path) {
            return Err(Failure::at(name, language.word(phrases::FILE_EXISTS)));
        }
        let record =
            self.contest.record(|it| terms::ending(language, it)).map_err(Failure::input)?;
        let mut file = OutputFile::create(path, &[])?;
        file.write(record.to_pgn(self.args.moves.notation.unwrap_or_default()).as_bytes())?;
        file.commit()?;
        self.saved_to.push(path.to_owned());
        self.screen.say(phrases::SAVED, &[&printable(name)])
    }

    /// So that a slip of the finger loses no game.
    fn say_how_to_resume(&self) -> Result<(), Failure> {
        if self.contest.game.plies() == 0 || self.contest.ending().is_some() {
            return Ok(());
        }
        self.screen.say(phrases::RESUME, &[&resume::command(&self.contest, self.args)])
    }
}
