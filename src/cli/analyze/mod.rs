//! `chuhe analyze`: the best moves of one position as they improve, or of a batch.

mod textbook;
mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use super::shared::batch::{self, Input};
use super::shared::diagram::{Glyphs, Look};
use super::shared::flags::{EngineFlags, LimitFlags, MoveFlags, RuleFlags, positive, thread_count};
use super::shared::setup;
use super::shared::tables::TableFlags;
use super::shared::{Failure, interrupt};
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::rules::Game;
use crate::search::textbook::Method;
use crate::search::{Limits, Report, Request};
use view::View;

const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_TEXTBOOK_DEPTH: u32 = 4;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit, the full search takes 2 seconds and the others go to depth 4.\n\
                        Ctrl-C prints the best found so far."
)]
pub struct Args {
    /// A FEN, `startpos`, a file with a FEN or EPD on each line, or `-` for stdin
    #[arg(required = true)]
    input: Vec<PathBuf>,
    #[command(flatten)]
    moves: MoveFlags,
    #[command(flatten)]
    limits: LimitFlags,
    /// How many of the best moves to show
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = positive())]
    lines: usize,
    #[command(flatten)]
    size: EngineFlags,
    #[command(flatten)]
    tables: TableFlags,
    /// Positions of a file to search at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    jobs: usize,
    /// The search
    #[arg(long, value_enum, default_value_t = Search::Full)]
    search: Search,
    /// Fixes the choice of minimax and alphabeta among equal moves
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    rules: RuleFlags,
    /// How to draw the pieces [default: chinese with a Chinese notation, else letters]
    #[arg(long, value_enum, value_name = "STYLE")]
    board: Option<Glyphs>,
    /// Print JSON, one object a position
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Search {
    /// The search that the engine plays with
    Full,
    /// Textbook negamax with alpha-beta pruning
    Alphabeta,
    /// Textbook negamax
    Minimax,
}

enum Finder {
    Full(Box<Engine>),
    Textbook { method: Method, evaluator: Evaluator, seed: u64 },
}

/// Searches one position after another, each as if it were the first.
struct Analyst {
    finder: Finder,
    limits: Limits,
    lines: usize,
}

impl Analyst {
    fn new(args: &Args) -> Result<Self, Failure> {
        let textbook = |method| -> Result<Finder, Failure> {
            let evaluator = args.size.evaluator()?.unwrap_or(Evaluator::Classical);
            Ok(Finder::Textbook { method, evaluator, seed: args.seed.unwrap_or_else(rand::random) })
        };
        let finder = match args.search {
            Search::Full => Finder::Full(Box::new(args.size.engine(args.tables.open()?)?)),
            Search::Alphabeta => textbook(Method::AlphaBeta)?,
            Search::Minimax => textbook(Method::Minimax)?,
        };
        let limits = args.limits.or(match finder {
            Finder::Full(_) => Limits::move_time(DEFAULT_TIME),
            Finder::Textbook { .. } => Limits::depth(DEFAULT_TEXTBOOK_DEPTH),
        });
        Ok(Self { finder, limits, lines: args.lines })
    }

    fn search(&mut self, game: &Game, on_report: impl FnMut(&Report)) -> Report {
        let request =
            || Request { limits: self.limits, lines: self.lines, ..Request::new(game.clone()) };
        match &mut self.finder {
            Finder::Full(engine) => {
                engine.clear();
                engine.analyze(&request(), interrupt::signals(), on_report)
            }
            Finder::Textbook { method, evaluator, seed } => {
                textbook::search(request(), *method, evaluator.clone(), *seed, on_report)
            }
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.search != Search::Full && args.lines > 1 {
        return Err(Failure::Usage("only `--search full` gives more than one line".into()));
    }
    let view = View(Look::new(args.moves.notation, args.board));
    match Input::recognise(&args.input)? {
        Input::Position(text) => analyze_one(&text, args, view),
        Input::File(path) => analyze_file(&path, args, view),
    }
}

fn analyze_one(text: &str, args: &Args, view: View) -> Result<(), Failure> {
    let mut analyst = Analyst::new(args)?;
    let setup = setup::read_under(text, &args.moves, args.rules).map_err(Failure::input)?;
    let game = &setup.game;
    if args.json {
        return view.json(&setup, &analyst.search(game, |_| {}), None);
    }
    // From here on Ctrl-C gets an answer.
    let signals = interrupt::signals();
    view.heading(game)?;
    let mut shown = Report::default();
    let report = analyst.search(game, |report| {
        if (report.depth, &report.lines) != (shown.depth, &shown.lines) {
            shown = report.clone();
            // With nobody reading there is no point in going on. The last line reports the error.
            view.iteration(game, report).unwrap_or_else(|_| signals.stop());
        }
    });
    view.conclusion(game, &report)
}

fn analyze_file(path: &Path, args: &Args, view: View) -> Result<(), Failure> {
    let new_search = || {
        let mut analyst = Analyst::new(args)?;
        Ok(move |game: &Game| analyst.search(game, |_| {}))
    };
    let Args { jobs, ref moves, rules, json, .. } = *args;
    batch::search_each(path, jobs, moves, rules, new_search, json, |line, (setup, report)| {
        if json { view.json(&setup, &report, Some(line)) } else { view.entry(&setup, &report) }
    })
}
