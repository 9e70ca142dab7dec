//! `chuhe book`: making an opening book from game files, and looking into one.

use std::cmp::Reverse;
use std::path::PathBuf;

use serde::Serialize;

use super::shared::flags::{MoveFlags, positive};
use super::shared::games::Reading;
use super::shared::output::{say, say_json};
use super::shared::output_file::OutputFile;
use super::shared::{Failure, setup};
use crate::book::{Book, Builder, DEFAULT_PLIES};
use crate::notation::Notation;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a book in the BOOK.DAT format, with moves weighted by their results
    Build(BuildArgs),
    /// List the moves that a book has for a position
    Show(ShowArgs),
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// A book in the BOOK.DAT format
    book: PathBuf,
    /// A FEN or `startpos`
    #[arg(default_value = "startpos")]
    position: Vec<String>,
    #[command(flatten)]
    moves: MoveFlags,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Game files of any usual format and encoding, or folders of them; `-` for stdin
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
    /// Take every line for a whole game, even one that has no result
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

#[derive(Serialize)]
struct Page {
    fen: String,
    moves: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(rename = "move")]
    mv: String,
    weight: u16,
}

pub fn run(command: &Command) -> Result<(), Failure> {
    match command {
        Command::Build(args) => build(args),
        Command::Show(args) => show(args),
    }
}

fn build(args: &BuildArgs) -> Result<(), Failure> {
    let mut file = OutputFile::create(&args.output, &args.files)?;
    let mut builder = Builder::new(args.plies);
    let reading = Reading { one_per_line: args.one_per_line, ..Reading::default() };
    let tally = reading.for_each(&args.files, |_, _, game| {
        if let Ok(game) = game {
            builder.add_record(&game);
        }
        Ok(())
    })?;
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

fn show(args: &ShowArgs) -> Result<(), Failure> {
    let book = Book::open(&args.book).map_err(Failure::input)?;
    let game = setup::read(&args.position.join(" "), &args.moves).map_err(Failure::input)?.game;
    let position = game.position();
    let mut moves = book.moves(position);
    moves.sort_by_key(|&(_, weight)| Reverse(weight));
    if args.json {
        let moves = moves.into_iter().map(|(mv, weight)| Entry { mv: mv.to_string(), weight });
        return say_json(&Page { fen: position.to_string(), moves: moves.collect() });
    } else if moves.is_empty() {
        return say("The book has no move for this position.");
    }
    let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
    moves.into_iter().try_for_each(|(mv, weight)| {
        let written = args.moves.notation.unwrap_or(Notation::Wxf).write_move(position, mv);
        let share = 100.0 * f64::from(weight) / total.max(1.0);
        say(format_args!("{mv}  {weight:>5}  {share:>5.1}%  {written}"))
    })
}
