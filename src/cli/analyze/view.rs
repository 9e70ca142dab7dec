//! An analysis, as text for people or as JSON.

use crate::board::Move;
use crate::cli::shared::Failure;
use crate::cli::shared::diagram::{Look, diagram};
use crate::cli::shared::output::{printable, say, say_json};
use crate::cli::shared::setup::Particulars;
use crate::eval::Chances;
use crate::json;
use crate::notation::{Notation, Setup};
use crate::review::Standing;
use crate::rules::Game;
use crate::search::{Bound, Line, Report, Score};

#[derive(Clone, Copy)]
pub struct View(pub Look);

impl View {
    /// The board and the head of the table.
    pub fn heading(self, game: &Game) -> Result<(), Failure> {
        let position = game.position();
        say(format_args!("{}\n\n{position}", diagram(position, self.0.glyphs)))?;
        say(state(game))?;
        if game.legal_moves().is_empty() {
            return Ok(());
        }
        say("\ndepth     score        nodes  seconds  line")
    }

    /// A row of the table for each line.
    pub fn iteration(self, game: &Game, report: &Report) -> Result<(), Failure> {
        let Report { depth, nodes, elapsed, lines, .. } = report;
        let seconds = elapsed.as_secs_f64();
        lines.iter().try_for_each(|line| {
            let (score, moves) = (score(line), self.moves(game, &line.pv));
            say(format_args!("{depth:>5} {score:>9} {nodes:>12} {seconds:>8.2}  {moves}"))
        })
    }

    pub fn conclusion(self, game: &Game, report: &Report) -> Result<(), Failure> {
        let Some(best) = report.lines.first() else { return Ok(()) };
        let (mv, text) = (best.pv[0], self.moves(game, &best.pv[..1]));
        let alias =
            if self.0.notation == Notation::Iccs { String::new() } else { format!(" ({mv})") };
        let worth = rule_win(game, best).unwrap_or_else(|| format!("score {}", score(best)));
        say(format_args!("\nBest move: {text}{alias}, {worth}"))?;
        let side = game.position().side_to_move();
        let [win, draw, loss] = wdl(game, best).map(|thousandths| f64::from(thousandths) / 10.0);
        say(format_args!("{side} wins {win:.0}%, draws {draw:.0}%, loses {loss:.0}%"))
    }

    /// One position of a batch.
    pub fn entry(self, setup: &Setup, report: &Report) -> Result<(), Failure> {
        let game = &setup.game;
        let id = setup.id().map(|id| format!("  {}", printable(id))).unwrap_or_default();
        say(format_args!("{}{id}", game.position()))?;
        if game.outcome().is_some() {
            say(format_args!("  {}", state(game)))?;
        }
        report.lines.iter().try_for_each(|line| {
            let (depth, moves) = (report.depth, self.moves(game, &line.pv));
            let worth = rule_win(game, line).unwrap_or_else(|| score(line));
            say(format_args!("  depth {depth}  {worth}  {moves}"))
        })
    }

    /// `line` is the position's place in a batch.
    pub fn json(self, setup: &Setup, report: &Report, line: Option<u64>) -> Result<(), Failure> {
        let analysis = json::analysis(setup.game.position(), report, self.0.notation);
        say_json(&Particulars::of(setup, line).after(analysis))
    }

    fn moves(self, game: &Game, moves: &[Move]) -> String {
        self.0.notation.write_line(game.position(), moves)
    }
}

fn state(game: &Game) -> String {
    let side = game.position().side_to_move();
    match game.outcome() {
        Some(outcome) => format!("{side} to move, but the game is over: {outcome}."),
        None if game.in_check() => format!("{side} to move, in check."),
        None => format!("{side} to move."),
    }
}

fn wdl(game: &Game, line: &Line) -> [u32; 3] {
    let Chances { win, draw, loss } = line.score.chances(game.position());
    [win, draw, loss]
}

/// A win by the repetition rule, in full words.
fn rule_win(game: &Game, line: &Line) -> Option<String> {
    let standing = Standing::new(line.score, game.position());
    standing.rule_winner().map(|_| standing.describe())
}

fn score(line: &Line) -> String {
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => ">=",
        Bound::Upper => "<=",
    };
    match line.score {
        score if score.is_rule_win() => format!("{bound}rule win"),
        score if score.is_rule_loss() => format!("{bound}rule loss"),
        Score::Cp(value) => format!("{bound}{value:+}"),
        Score::Mate(moves) => format!("{bound}mate {moves}"),
    }
}
