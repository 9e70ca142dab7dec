//! `chuhe convert`: any game file to UTF-8 PGN or JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::shared::flags::notation;
use super::shared::games::BadGame;
use super::shared::output::json_line;
use super::shared::output_file::{OutputFile, refuse_input};
use super::shared::{Failure, games};
use crate::json;
use crate::notation::Notation;

#[derive(clap::Args)]
pub struct Args {
    /// Game files of any usual format and encoding; `-` for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The format to write [default: json for an output named *.json or *.jsonl, else pgn]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Format>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file, whole or not at all, instead of stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// How PGN spells its moves
    #[arg(long, value_parser = notation(), default_value = "iccs")]
    notation: Notation,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Pgn,
    Json,
}

impl Args {
    fn format(&self) -> Format {
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        let named_json = ["json", "jsonl"].iter().any(|json| extension.eq_ignore_ascii_case(json));
        self.to.unwrap_or(if self.json || named_json { Format::Json } else { Format::Pgn })
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut file = match &args.output {
        Some(path) => Some(OutputFile::create(path, &args.files)?),
        None => refuse_input(Path::new("/dev/stdout"), &args.files).map(|()| None)?,
    };
    let format = args.format();
    let tally = games::for_each(&args.files, |name, game| {
        let text = match (format, game) {
            (Format::Pgn, Ok(game)) => game.to_pgn(args.notation),
            (Format::Pgn, Err(_)) => return Ok(()),
            (Format::Json, Ok(game)) => json_line(&json::game(&game))? + "\n",
            (Format::Json, Err(error)) => json_line(&BadGame::of(name, &error))? + "\n",
        };
        match &mut file {
            Some(file) => file.write(text.as_bytes()),
            None => io::stdout().write_all(text.as_bytes()).map_err(Failure::Output),
        }
    })?;
    file.filter(|_| tally.good > 0).map_or(Ok(()), OutputFile::commit)?;
    tally.verdict()
}
