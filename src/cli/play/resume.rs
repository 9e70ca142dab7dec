//! The command that carries on an unfinished game.

use clap::ValueEnum;

use super::args::Args;
use super::contest::Contest;
use crate::board::Position;
use crate::cli::shared::output::printable;
use crate::notation::Notation;
use crate::rules::DEFAULT_NO_CAPTURE_LIMIT;

pub fn command(contest: &Contest, args: &Args) -> String {
    let (game, limit) = (&contest.game, args.rules.no_capture_limit);
    let start = game.start();
    let moves = Notation::Iccs.write_line(&start, &game.moves().collect::<Vec<_>>());
    let book = args.book.as_ref().map(|path| printable(&path.display().to_string()));
    let flags = [
        ("side", Some(contest.player.to_string().to_lowercase())),
        ("level", Some(contest.level.to_string())),
        ("time", args.time.map(|time| time.as_secs_f64().to_string())),
        ("depth", args.depth.map(|depth| depth.to_string())),
        ("book", book.and_then(|path| quoted(&path))),
        ("rules", args.rules.set.map(|set| set.to_string())),
        ("no-capture-limit", (limit != DEFAULT_NO_CAPTURE_LIMIT).then(|| limit.to_string())),
        ("notation", args.moves.notation.map(|notation| notation.name().to_owned())),
        ("board", name(args.board)),
        ("language", name(args.language)),
        ("fen", (start != Position::default()).then(|| format!("\"{start}\""))),
        ("moves", Some(format!("\"{moves}\""))),
    ];
    let flags = flags.into_iter().filter_map(|(name, value)| Some(format!("--{name} {}", value?)));
    let flags = flags.chain(args.rules.red_must_vary.then(|| "--red-must-vary".into()));
    format!("chuhe play {}", flags.collect::<Vec<_>>().join(" "))
}

/// `cmd` knows only double quotes, and no path of Windows holds one.
fn quoted(path: &str) -> Option<String> {
    if cfg!(windows) {
        Some(format!("\"{path}\""))
    } else {
        shlex::try_quote(path).ok().map(String::from)
    }
}

fn name(value: Option<impl ValueEnum>) -> Option<String> {
    Some(value?.to_possible_value()?.get_name().to_owned())
}
