//! Proves the shortest mate of a problem: `cargo run --release --example solve -- FEN`.

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Duration;

use chuhe::notation::{Notation, read_position};
use chuhe::prover::{Prover, Verdict};
use chuhe::search::{Limits, Request, Signals};

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let game = read_position(&text).map_err(|error| error.to_string())?.game;
    let problem = Request::new(game).with_limits(Limits::move_time(Duration::from_secs(10)));
    let seek_shorter = |_: &_| ControlFlow::Continue(());
    let solution = Prover::new(64)?.solve(&problem, &Signals::default(), seek_shorter);
    if let Some(moves) = solution.mate() {
        let bound = if solution.is_shortest() { "" } else { "at most " };
        let line = Notation::Wxf.write_line(problem.game.position(), solution.line());
        println!("Mate in {bound}{moves}: {line}");
    } else if solution.verdict == Verdict::NoMate {
        println!("There is no mate.");
    } else {
        println!("There is no mate in {} or fewer; the rest is open.", solution.no_mate_within);
    }
    Ok(())
}
