//! The player's lines: edited at a terminal, and otherwise read as a file is.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::language::Language;
use super::phrases::NOT_TEXT;
use crate::cli::shared::lines::{Line, Lines};
use crate::cli::shared::{Failure, interrupt};

/// A trimmed line, or why it cannot be used.
pub type Typed = Result<String, String>;

pub enum Keyboard {
    Terminal {
        editor: Box<DefaultEditor>,
        /// A paste may bring several lines at once.
        pasted: VecDeque<String>,
    },
    Stream(Receiver<Result<Line, Failure>>),
}

/// Whether somebody is typing, rather than a program.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

impl Keyboard {
    pub fn open() -> Result<Self, Failure> {
        if is_attended() {
            let editor =
                DefaultEditor::with_config(Config::builder().auto_add_history(true).build());
            return Ok(Self::Terminal {
                editor: Box::new(editor.map_err(unreadable)?),
                pasted: VecDeque::new(),
            });
        }
        // A read cannot be cancelled, and Ctrl-C must not wait for one.
        let (mut lines, (sender, receiver)) = (Lines::open(Path::new("-"))?, sync_channel(0));
        let thread =
            thread::Builder::new().spawn(move || lines.all(|line| sender.send(line).is_ok()));
        thread.map_err(unreadable)?;
        Ok(Self::Stream(receiver))
    }

    /// The next line that is not blank. None after Ctrl-C or the end of the input.
    pub fn read(&mut self, language: Language) -> Result<Option<Typed>, Failure> {
        let (editor, pasted) = match self {
            Self::Stream(lines) => {
                return Ok(interrupt::receive(lines).transpose()?.map(|it| it.text));
            }
            Self::Terminal { editor, pasted } => (editor, pasted),
        };
        while pasted.is_empty() {
            match editor.readline("> ") {
                Ok(text) => {
                    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
                    pasted.extend(lines.map(str::to_owned));
                }
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    return Ok(Some(Err(language.word(NOT_TEXT).into())));
                }
                Err(error) => return Err(unreadable(error)),
            }
        }
        Ok(pasted.pop_front().map(Ok))
    }
}

fn unreadable(error: impl std::fmt::Display) -> Failure {
    Failure::at("cannot read stdin", error)
}
