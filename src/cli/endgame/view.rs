//! What the tables say, as text for people or as JSON.

use serde::Serialize;

use crate::board::{Color, Move};
use crate::cli::shared::Failure;
use crate::cli::shared::diagram::{Look, diagram};
use crate::cli::shared::output::{printable, say, say_json};
use crate::cli::shared::setup::Particulars;
use crate::endgame::{Answer, Ending, Verdict};
use crate::notation::Setup;
use crate::rules::{Game, RuleSet};

#[derive(Clone, Copy)]
pub struct View(pub Look);

#[derive(Serialize)]
struct JsonAnswer<'a> {
    fen: String,
    ending: Option<String>,
    #[serde(flatten)]
    value: JsonValue,
    pv: Vec<String>,
    text: String,
    drawn_after: Option<usize>,
    moves: Vec<JsonMove>,
    #[serde(flatten)]
    particulars: Particulars<'a>,
}

#[derive(Serialize)]
struct JsonMove {
    #[serde(rename = "move")]
    mv: String,
    text: String,
    #[serde(flatten)]
    value: JsonValue,
}

#[derive(Serialize)]
struct JsonValue {
    status: &'static str,
    mate: Option<i32>,
}

impl From<Verdict> for JsonValue {
    fn from(verdict: Verdict) -> Self {
        let status = match verdict {
            Verdict::Mate(1..) | Verdict::RuleWin => "win",
            Verdict::Mate(_) | Verdict::RuleLoss => "loss",
            Verdict::Draw => "draw",
            Verdict::Unsolved => "unsolved",
        };
        Self { status, mate: verdict.mate() }
    }
}

impl View {
    pub fn whole(self, Setup { game, .. }: &Setup, answer: &Answer) -> Result<(), Failure> {
        let position = game.position();
        let (board, side) = (diagram(position, self.0.glyphs), position.side_to_move());
        let ending = Ending::of(position).map(|it| format!("{it}, ")).unwrap_or_default();
        say(format_args!("{board}\n\n{position}\n{ending}{side} to move.\n"))?;
        say(verdict(game, answer))?;
        if !answer.moves.is_empty() {
            say(format_args!("{}\n", self.line(game, &answer.best.line)))?;
        }
        answer.moves.iter().try_for_each(|&(mv, verdict)| {
            say(format_args!("  {}  {}", self.line(game, &[mv]), briefly(verdict)))
        })
    }

    /// One position of a batch.
    pub fn entry(self, setup: &Setup, answer: &Answer) -> Result<(), Failure> {
        let game = &setup.game;
        let id = setup.id().map(|id| format!("  {}", printable(id))).unwrap_or_default();
        let text = format!("{}  {}", verdict(game, answer), self.line(game, &answer.best.line));
        say(format_args!("{}{id}\n  {}", game.position(), text.trim_end()))
    }

    /// `line` is the position's place in a batch.
    pub fn json(self, setup: &Setup, answer: &Answer, line: Option<u64>) -> Result<(), Failure> {
        let game = &setup.game;
        let moves = answer.moves.iter().map(|&(mv, verdict)| JsonMove {
            mv: mv.to_string(),
            text: self.line(game, &[mv]),
            value: verdict.into(),
        });
        say_json(&JsonAnswer {
            fen: game.position().to_string(),
            ending: Ending::of(game.position()).map(|ending| ending.to_string()),
            value: answer.verdict.into(),
            pv: answer.best.line.iter().map(Move::to_string).collect(),
            text: self.line(game, &answer.best.line),
            drawn_after: answer.best.drawn_after,
            moves: moves.collect(),
            particulars: Particulars::of(setup, line),
        })
    }

    fn line(self, game: &Game, moves: &[Move]) -> String {
        self.0.notation.write_line(game.position(), moves)
    }
}

fn verdict(game: &Game, answer: &Answer) -> String {
    let side = game.position().side_to_move();
    let winner: Color = if answer.verdict.is_win() { side } else { !side };
    let forbidden = match game.rules().set {
        _ if game.rules().binds_red(game.position()) => "repeat what the rules forbid",
        RuleSet::Wxf => "chase for ever",
        RuleSet::Chinese => "repeat a threat",
    };
    let words = match answer.verdict {
        Verdict::Mate(0) => return format!("{winner} has won: {side} has no move."),
        Verdict::Mate(moves) => format!("{winner} wins: mate in {}.", moves.abs()),
        Verdict::RuleWin | Verdict::RuleLoss => format!(
            "{winner} wins: {} can put off the mate only by perpetual check, which loses.",
            !winner
        ),
        Verdict::Draw => "Draw: neither side can win.".into(),
        Verdict::Unsolved => format!(
            "Unsolved: there is no forced mate, but a side may have to {forbidden} to hold the \
             draw. `chuhe analyze` searches it."
        ),
    };
    match (game.outcome(), answer.best.drawn_after) {
        (Some(outcome), _) => format!("The game is over: {outcome}. If it went on: {words}"),
        (None, Some(plies)) => format!(
            "{words} But the no-capture limit comes first: it draws this line after {plies} plies."
        ),
        (None, None) => words,
    }
}

fn briefly(verdict: Verdict) -> String {
    match verdict {
        Verdict::Mate(moves @ 1..) => format!("mates in {moves}"),
        Verdict::Mate(moves) => format!("is mated in {}", -moves),
        Verdict::RuleWin => "wins by the rule on perpetual check".into(),
        Verdict::RuleLoss => "loses by the rule on perpetual check".into(),
        Verdict::Draw => "draws".into(),
        Verdict::Unsolved => "unsolved".into(),
    }
}
