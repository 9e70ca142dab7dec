//! A solution, as text for people or as JSON.

use crate::cli::shared::Failure;
use crate::cli::shared::diagram::{Look, diagram};
use crate::cli::shared::output::{printable, say, say_json};
use crate::cli::shared::setup::Particulars;
use crate::json;
use crate::notation::Setup;
use crate::prover::{Solution, Verdict};
use crate::rules::Game;

#[derive(Clone, Copy)]
pub struct View(pub Look);

impl View {
    pub fn heading(self, game: &Game) -> Result<(), Failure> {
        let position = game.position();
        let (board, side) = (diagram(position, self.0.glyphs), position.side_to_move());
        say(format_args!("{board}\n\n{position}\n{side} to move.\n"))
    }

    /// A mate that is shorter than the last.
    pub fn progress(self, game: &Game, solution: &Solution) -> Result<(), Failure> {
        let (mate, seconds) = (solution.mate().unwrap_or_default(), solution.elapsed.as_secs_f64());
        say(format_args!("{seconds:>6.2} s  mate in {mate:<2}  {}", self.text(game, solution)))
    }

    pub fn conclusion(self, game: &Game, solution: &Solution) -> Result<(), Failure> {
        let verdict = verdict(game, solution);
        match solution.mate() {
            Some(_) => say(format_args!("\n{verdict}\n{}", self.text(game, solution))),
            None => say(verdict),
        }
    }

    /// One position of a batch.
    pub fn entry(self, setup: &Setup, solution: &Solution) -> Result<(), Failure> {
        let game = &setup.game;
        let id = setup.id().map(|id| format!("  {}", printable(id))).unwrap_or_default();
        let answer = format!("{}  {}", verdict(game, solution), self.text(game, solution));
        say(format_args!("{}{id}\n  {}", game.position(), answer.trim_end()))
    }

    /// `line` is the position's place in a batch.
    pub fn json(
        self,
        setup: &Setup,
        solution: &Solution,
        line: Option<u64>,
    ) -> Result<(), Failure> {
        let solution = json::solution(setup.game.position(), solution, self.0.notation);
        say_json(&Particulars::of(setup, line).after(solution))
    }

    fn text(self, game: &Game, solution: &Solution) -> String {
        self.0.notation.write_line(game.position(), solution.line())
    }
}

fn verdict(game: &Game, solution: &Solution) -> String {
    let ruled_out = match solution.no_mate_within {
        0 => String::new(),
        moves => format!(" There is none in {moves} or fewer."),
    };
    match (solution.mate(), game.outcome()) {
        (Some(moves), _) if solution.is_shortest() => format!("Mate in {moves}, proved shortest."),
        (Some(moves), _) => format!("Mate in {moves}, not proved shortest.{ruled_out}"),
        (None, Some(outcome)) => format!("No mate, as the game is over: {outcome}."),
        (None, None) if solution.verdict == Verdict::NoMate => {
            format!("No mate: {} can always avoid it.", !game.position().side_to_move())
        }
        (None, None) => format!("Unknown: no mate was proved.{ruled_out}"),
    }
}
