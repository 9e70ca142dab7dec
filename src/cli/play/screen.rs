//! What the player is shown, in their language and notation.

use std::fmt::Display;

use super::args::Args;
use super::contest::Contest;
use super::language::{Language, Phrase};
use super::{keyboard, phrases, terms};
use crate::board::{Move, Position, excerpt};
use crate::cli::shared::Failure;
use crate::cli::shared::diagram::{Look, Viewpoint};
use crate::cli::shared::output::say;
use crate::notation::{MoveError, Notation};
use crate::rules::Game;

pub struct Screen {
    pub language: Language,
    /// The notation that was asked for, by its name or by a language.
    pub notation: Option<Notation>,
    /// Whether the engine's side is at the bottom.
    pub is_flipped: bool,
    look: Look,
}

impl Screen {
    pub fn new(args: &Args) -> Self {
        // A program that reads the output must not depend on the locale.
        let usual = || if keyboard::is_attended() { Language::of_system() } else { Language::En };
        let language = args.language.unwrap_or_else(usual);
        let notation = args.moves.notation.or(language.notation());
        Self { language, notation, is_flipped: false, look: Look::new(notation, args.board) }
    }

    pub fn say(&self, phrase: Phrase, values: &[&dyn Display]) -> Result<(), Failure> {
        say(self.language.fill(phrase, values))
    }

    /// Says a move of `position`, with its coordinates.
    pub fn say_move(&self, phrase: Phrase, position: &Position, mv: Move) -> Result<(), Failure> {
        match self.look.notation {
            Notation::Iccs => self.say(phrase, &[&mv]),
            notation => {
                self.say(phrase, &[&format!("{} ({mv})", notation.write_move(position, mv))])
            }
        }
    }

    pub fn refuse(&self, text: &str, error: MoveError) -> Result<(), Failure> {
        let phrase =
            if error == MoveError::Unreadable { phrases::NOT_A_MOVE } else { phrases::CANNOT_PLAY };
        self.say(phrase, &[&excerpt(text), &terms::refusal(self.language, error)])
    }

    pub fn list_moves(&self, game: &Game) -> Result<(), Failure> {
        let write = |&mv| self.look.notation.write_move(game.position(), mv);
        let moves: Vec<_> = game.legal_moves().iter().map(write).collect();
        moves.chunks(8).try_for_each(|row| say(row.join("  ")))
    }

    pub fn welcome(&self, contest: &Contest) -> Result<(), Failure> {
        self.say(phrases::WELCOME, &[&terms::side(self.language, contest.player), &contest.level])
    }

    /// The board, and the state of the game.
    pub fn show(&self, contest: &Contest) -> Result<(), Failure> {
        let viewpoint = Viewpoint {
            side: if self.is_flipped { !contest.player } else { contest.player },
            last_move: contest.game.moves().next_back(),
            numbers_files: self.look.notation != Notation::Iccs,
        };
        say(format_args!("\n{}\n", viewpoint.diagram(contest.game.position(), self.look.glyphs)))?;
        self.say_state(contest)
    }

    pub fn say_state(&self, contest: &Contest) -> Result<(), Failure> {
        if let Some(ending) = contest.ending() {
            let reason = terms::ending(self.language, ending);
            return self.say(phrases::GAME_OVER, &[&ending.result(), &reason]);
        }
        let position = contest.game.position();
        let phrase = if contest.game.in_check() { phrases::IN_CHECK } else { phrases::TO_MOVE };
        self.say(
            phrase,
            &[&position.move_number(), &terms::side(self.language, position.side_to_move())],
        )
    }
}
