//! `chuhe book build`: an opening book from game files.

use std::io::Read;
use std::path::PathBuf;

use serde::Serialize;

use super::shared::flags::positive;
use super::shared::games::Tally;
use super::shared::output::{complain, say, say_json};
use super::shared::output_file::OutputFile;
use super::shared::{Failure, games, lines};
use crate::board::Position;
use crate::book;
use crate::book::{Builder, DEFAULT_PLIES};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a book in the BOOK.DAT format, with moves weighted by their results
    Build(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// Game files of any usual format and encoding; `-` for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The book to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How far into each game to go
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PLIES, value_parser = positive())]
    plies: usize,
    /// Leave out the moves that fewer games played
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u32,
    /// Take every line for a whole game in ICCS, even one that has no result
    #[arg(long)]
    one_per_line: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    games: u64,
    moves: usize,
}

pub fn run(Command::Build(args): &Command) -> Result<(), Failure> {
    let mut file = OutputFile::create(&args.output, &args.files)?;
    let mut builder = Builder::new(args.plies);
    let add = if args.one_per_line { add_lines } else { add_games };
    let tally = add(&mut builder, &args.files)?;
    if tally.good > 0 {
        let book = builder.build(args.min_games).map_err(Failure::input)?;
        file.write(&book.to_bytes())?;
        file.commit()?;
        let (games, moves) = (tally.good, book.move_count());
        if args.json {
            say_json(&Summary { games, moves })?;
        } else {
            say(format_args!("{}: {moves} moves from {games} games", args.output.display()))?;
        }
    }
    tally.verdict()
}

fn add_games(builder: &mut Builder, paths: &[PathBuf]) -> Result<Tally, Failure> {
    games::for_each(paths, |_, game| {
        if let Ok(game) = game {
            builder.add_record(&game);
        }
        Ok(())
    })
}

/// Without results, nothing in a file tells a game a line from one game on many lines.
fn add_lines(builder: &mut Builder, paths: &[PathBuf]) -> Result<Tally, Failure> {
    let (start, mut tally) = (Position::default(), Tally::default());
    for path in paths {
        let ((name, mut source), mut bytes) = (lines::open(path)?, Vec::new());
        source.read_to_end(&mut bytes).map_err(|error| Failure::at(&name, error))?;
        for game in book::lines::read(&bytes) {
            match game {
                Ok(game) => {
                    builder.add(&start, &game.moves, game.winner).map_err(Failure::input)?;
                    tally.good += 1;
                }
                Err(error) => {
                    complain(format_args!("{name}: {error}"));
                    tally.bad += 1;
                }
            }
        }
    }
    Ok(tally)
}
