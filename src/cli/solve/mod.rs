//! `chuhe solve`: prove a forced mate in one position, or in each of a batch.

mod view;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::shared::batch::{self, Input};
use super::shared::diagram::{Glyphs, Look};
use super::shared::flags::{
    LimitFlags, MoveFlags, RuleFlags, depth_up_to, positive, seconds, thread_count,
};
use super::shared::setup;
use super::shared::{Failure, interrupt};
use crate::prover::{MAX_MATE_PLIES, Prover, Solution};
use crate::rules::Game;
use crate::search::{Limits, Request};
use view::View;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_HASH_MB: usize = 256;

#[derive(clap::Args)]
#[command(after_help = "With no limit, a position gets 10 seconds.\n\
                        Ctrl-C prints the shortest mate proved so far.")]
pub struct Args {
    /// A FEN, a file with a FEN or EPD on each line, or `-` for stdin
    #[arg(required = true)]
    input: Vec<PathBuf>,
    #[command(flatten)]
    moves: MoveFlags,
    /// Look no further than this many plies; a mate in N takes 2N-1
    #[arg(long, value_name = "N", value_parser = depth_up_to(MAX_MATE_PLIES))]
    depth: Option<u32>,
    /// Stop after this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Stop after this long; fractions are allowed
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Stop at the first mate that is proved, and look for no shorter one
    #[arg(long)]
    first: bool,
    /// The most that the hash table of one job may grow to
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = positive())]
    hash: usize,
    /// Positions of a file to solve at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    jobs: usize,
    #[command(flatten)]
    rules: RuleFlags,
    /// How to draw the pieces [default: chinese with a Chinese notation, else letters]
    #[arg(long, value_enum, value_name = "STYLE")]
    board: Option<Glyphs>,
    /// Print JSON, one object a position
    #[arg(long)]
    json: bool,
}

struct Solver {
    prover: Prover,
    limits: Limits,
    stops_at_first: bool,
}

impl Solver {
    fn new(args: &Args) -> Result<Self, Failure> {
        let prover = Prover::new(args.hash).map_err(|error| Failure::at("--hash", error))?;
        let Args { depth, nodes, time, .. } = *args;
        let usual = Limits::move_time(DEFAULT_TIME);
        let limits = LimitFlags { depth, nodes, time }.or(usual);
        Ok(Self { prover, limits, stops_at_first: args.first })
    }

    /// It ends early if `on_mate` fails, as then nobody is reading.
    fn solve(
        &mut self,
        game: &Game,
        mut on_mate: impl FnMut(&Solution) -> Result<(), Failure>,
    ) -> Solution {
        let request = Request { limits: self.limits, ..Request::new(game.clone()) };
        self.prover.solve(&request, interrupt::signals(), |solution| match on_mate(solution) {
            Ok(()) if !self.stops_at_first => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        })
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let view = View(Look::new(args.moves.notation, args.board));
    match Input::recognise(&args.input)? {
        Input::Position(text) => solve_one(&text, args, view),
        Input::File(path) => solve_file(&path, args, view),
    }
}

fn solve_one(text: &str, args: &Args, view: View) -> Result<(), Failure> {
    let mut solver = Solver::new(args)?;
    let setup = setup::read_under(text, &args.moves, args.rules).map_err(Failure::input)?;
    let game = &setup.game;
    if args.json {
        return view.json(&setup, &solver.solve(game, |_| Ok(())), None);
    }
    // From here on Ctrl-C gets an answer.
    interrupt::signals();
    view.heading(game)?;
    let solution = solver.solve(game, |solution| view.progress(game, solution));
    view.conclusion(game, &solution)
}

fn solve_file(path: &Path, args: &Args, view: View) -> Result<(), Failure> {
    let new_search = || {
        let mut solver = Solver::new(args)?;
        Ok(move |game: &Game| solver.solve(game, |_| Ok(())))
    };
    let Args { jobs, ref moves, rules, json, .. } = *args;
    batch::search_each(path, jobs, moves, rules, new_search, json, |line, (setup, solution)| {
        if json { view.json(&setup, &solution, Some(line)) } else { view.entry(&setup, &solution) }
    })
}
