//! `chuhe judge`: the ruling on a game.

use serde::Serialize;

use super::shared::Failure;
use super::shared::flags::{MoveFlags, RuleFlags};
use super::shared::output::{say, say_json};
use super::shared::setup;
use crate::json::LoopMove;
use crate::notation::Notation;
use crate::rules::{ClassedMove, Game, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Where the game starts: a FEN or `startpos`
    #[arg(value_name = "FEN", default_value = "startpos")]
    position: Vec<String>,
    #[command(flatten)]
    moves: MoveFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// List each move of a repetition, with its class and its victims
    #[arg(long)]
    explain: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Ruling {
    result: &'static str,
    reason: String,
    /// The plies up to the ending, or all of them.
    ply: usize,
    fen: String,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<LoopMove>>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let whole = setup::read(&args.position.join(" "), &args.moves).map_err(Failure::input)?.game;
    let mut game = Game::new(whole.start());
    args.rules.apply(&mut game);
    for mv in whole.moves() {
        if game.outcome().is_some() {
            break;
        }
        game.make(mv);
    }

    let (outcome, notation) = (game.outcome(), args.moves.notation.unwrap_or(Notation::Wxf));
    let (result, ply) = (outcome.map_or("*", Outcome::result), game.plies());
    if args.json {
        let reason = outcome.map_or("in progress".into(), |outcome| outcome.reason.to_string());
        let moves = args.explain.then(|| LoopMove::all(&game, notation));
        return say_json(&Ruling { result, reason, ply, fen: game.position().to_string(), moves });
    }
    let ruling = outcome.map_or_else(|| in_progress(&game), |outcome| outcome.to_string());
    let of_all = if ply < whole.plies() { format!(" of {}", whole.plies()) } else { String::new() };
    say(format_args!("{result} {ruling} (ply {ply}{of_all})"))?;
    let moves = if args.explain { game.explain() } else { Vec::new() };
    moves.iter().try_for_each(|classed| say(format_args!("{}", row(classed, notation))))
}

fn row(classed: &ClassedMove, notation: Notation) -> String {
    let ClassedMove { ply, ref before, mv, class, victims } = *classed;
    let name = |square| format!("{} on {square}", before.occupant(square).kind());
    let victims = victims.into_iter().map(name).collect::<Vec<_>>().join(", ");
    let (side, text) = (before.side_to_move().to_string(), notation.write_move(before, mv));
    format!("{ply:>4}  {side:5}  {text}  {class:11}  {victims}").trim_end().into()
}

fn in_progress(game: &Game) -> String {
    let check = if game.in_check() { " and in check" } else { "" };
    format!("in progress, {} to move{check}", game.position().side_to_move())
}
