//! The wording of CECP's longer replies.

use crate::protocol::options::{Kind, OPTIONS};
use crate::protocol::output::{Output, spaced};
use crate::protocol::translator::NAME;
use crate::rules::Game;
use crate::search::{Report, Score};

/// A mate scores this, plus its distance in moves.
const MATE: i32 = 100_000;

/// The answer to `protover`. Without `sigint=0`, `XBoard` would interrupt the process in play.
pub fn features(out: &mut Output) {
    out.line(format_args!(
        "feature myname=\"{NAME}\" variants=\"xiangqi\" setboard=1 usermove=1 ping=1 colors=0 \
         sigint=0 sigterm=0 memory=1 smp=1 analyze=1 nps=0"
    ));
    for option in OPTIONS {
        let Some(name) = option.cecp else { continue };
        let kind = match option.kind {
            Kind::Check { default, .. } => format!("check {}", u8::from(default)),
            Kind::Spin { default, min, max, .. } => format!("spin {default} {min} {max}"),
            Kind::Combo { choices, .. } => format!("combo {}", choices.join(" /// ")),
            Kind::Text { .. } => "string ".into(),
            Kind::Button => "button".into(),
        };
        out.line(format_args!("feature option=\"{name} -{kind}\""));
    }
    out.line("feature done=1");
}

/// One line of thinking output for each line of the report.
pub fn thinking(report: &Report, out: &mut Output) {
    for line in &report.lines {
        let score = match line.score {
            Score::Cp(worth) => worth,
            Score::Mate(moves @ 1..) => MATE + moves,
            Score::Mate(moves) => -MATE + moves,
        };
        let (time, pv) = (centiseconds(report), spaced(&line.pv));
        out.line(format_args!("{} {score} {time} {} {pv}", report.depth, report.nodes));
    }
}

/// The answer to `.`: the latest iteration, which has none of its moves left to search.
pub fn status(report: &Report, game: &Game, out: &mut Output) {
    let (time, moves) = (centiseconds(report), game.generator().count());
    out.line(format_args!("stat01: {time} {} {} 0 {moves}", report.nodes, report.depth));
}

/// Claims a mate or a stalemate. `XBoard` may rule otherwise on the rest, and a false claim loses.
pub fn claim(game: &Game, out: &mut Output) {
    if let Some(outcome) = game.outcome().filter(|_| game.generator().count() == 0) {
        out.line(format_args!("{} {{{outcome}}}", outcome.result()));
    }
}

fn centiseconds(report: &Report) -> u128 {
    report.elapsed.as_millis() / 10
}
