//! `chuhe endgame`: the exact value of an ending, and the tables that hold it.

mod store;
mod view;

use std::path::PathBuf;

use super::shared::batch::{self, Input};
use super::shared::diagram::{Glyphs, Look};
use super::shared::flags::{MoveFlags, RuleFlags};
use super::shared::output::say;
use super::shared::{Failure, setup};
use crate::endgame::Ending;
use store::{Store, StoreFlags};
use view::View;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "A table that is missing is built, if that takes under about a minute.")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// A FEN, a file with a FEN or EPD on each line, or `-` for stdin
    #[arg(required = true)]
    input: Vec<PathBuf>,
    #[command(flatten)]
    moves: MoveFlags,
    #[command(flatten)]
    store: StoreFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// How to draw the pieces [default: chinese with a Chinese notation, else letters]
    #[arg(long, value_enum, value_name = "STYLE")]
    board: Option<Glyphs>,
    /// Print JSON, one object a position
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build the tables of endings, and of all that they lead to
    #[command(mut_arg("endings", |endings| endings.required(true)))]
    Build(Named),
    /// Check every entry of the tables against its successors; by default, all in the folder
    Verify(Named),
}

#[derive(clap::Args)]
struct Named {
    /// Names such as "R v HEE" (R chariot, C cannon, H horse, P soldier, A advisor, E elephant), or a FEN
    #[arg(value_name = "ENDING")]
    endings: Vec<String>,
    #[command(flatten)]
    store: StoreFlags,
}

impl Named {
    /// A name or a FEN that was not quoted arrives as several words.
    fn endings(&self) -> Result<Vec<Ending>, Failure> {
        let read = |text: &String| -> Result<Ending, Failure> {
            if !text.contains('/') {
                return text.parse().map_err(Failure::input);
            }
            let game = setup::read(text, &MoveFlags::default()).map_err(Failure::input)?.game;
            Ending::of(game.position())
                .ok_or_else(|| Failure::input(crate::endgame::ParseEndingError::NoAttacker))
        };
        let whole = read(&self.endings.join(" ")).map(|ending| vec![ending]);
        let boards = self.endings.iter().filter(|text| text.contains('/')).count();
        whole
            .ok()
            .filter(|_| boards <= 1)
            .map_or_else(|| self.endings.iter().map(read).collect(), Ok)
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    match &args.command {
        Some(Command::Build(named)) => build(named),
        Some(Command::Verify(named)) => verify(named),
        None => answer(args),
    }
}

fn build(named: &Named) -> Result<(), Failure> {
    let (mut store, endings) = (Store::open(&named.store)?, named.endings()?);
    // One that is too large is refused before any work is done.
    endings.iter().try_for_each(|&ending| store.plan(ending).map(drop))?;
    for ending in endings {
        store.build(ending)?;
        say(format_args!("{ending} and all that it leads to are in {}", store.folder().display()))?;
    }
    Ok(())
}

fn verify(named: &Named) -> Result<(), Failure> {
    let (store, mut endings) = (Store::open(&named.store)?, named.endings()?);
    if endings.is_empty() {
        endings.extend(store.endings());
    }
    if endings.is_empty() {
        return Err(Failure::at(store.folder().display(), "there is no table"));
    }
    endings.into_iter().try_for_each(|ending| {
        say(format_args!("{ending}: all {} positions are right", store.verify(ending)?))
    })
}

fn answer(args: &Args) -> Result<(), Failure> {
    let view = View(Look::new(args.moves.notation, args.board));
    let (mut store, moves, rules) = (Store::open(&args.store)?, args.moves.clone(), args.rules);
    let mut look_up = move |text: &str| {
        let setup = setup::read_under(text, &moves, rules).map_err(Failure::input)?;
        let answer = store.answer(&setup.game)?;
        Ok((setup, answer))
    };
    match Input::recognise(&args.input)? {
        Input::Position(text) => {
            let (setup, answer) = look_up(&text)?;
            if args.json { view.json(&setup, &answer, None) } else { view.whole(&setup, &answer) }
        }
        Input::File(path) => {
            let worker = move |text: &str| look_up(text).map_err(|why: Failure| why.to_string());
            batch::run(&path, vec![worker], args.json, |line, (setup, answer)| {
                if args.json {
                    view.json(&setup, &answer, Some(line))
                } else {
                    view.entry(&setup, &answer)
                }
            })
        }
    }
}
