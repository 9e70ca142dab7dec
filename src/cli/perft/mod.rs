//! `chuhe perft`: counting leaves, to prove and to time the move generator.

mod against;
mod args;
mod suite;

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;

use super::shared::Failure;
use super::shared::output::{rate, say, say_json};
use super::shared::setup;
use crate::movegen::MAX_PERFT_DEPTH;
pub use args::Args;
use args::leaves;

#[derive(Serialize)]
struct Count {
    nodes: u64,
    time_ms: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    divide: Option<BTreeMap<String, u64>>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let depth = args.depth.unwrap_or(MAX_PERFT_DEPTH);
    if let Some(path) = &args.suite {
        return suite::check(path, depth, args);
    }
    let game = setup::read(&args.fen, &args.moves).map_err(Failure::input)?.game;
    if let Some(command) = &args.against {
        return against::compare(command, game, depth, args);
    }
    let started = Instant::now();
    let divide = args.divide(game.position(), depth)?;
    let (nodes, elapsed) = (leaves(&divide, depth), started.elapsed());
    let time_ms = elapsed.as_millis();

    if args.json {
        let named = divide.iter().map(|(mv, leaves)| (mv.to_string(), *leaves));
        return say_json(&Count { nodes, time_ms, divide: args.divide.then(|| named.collect()) });
    }
    if args.divide {
        divide.iter().try_for_each(|(mv, leaves)| say(format_args!("{mv}: {leaves}")))?;
    }
    say(format_args!("{nodes} nodes {time_ms} ms {} nps", rate(nodes, elapsed)))
}
