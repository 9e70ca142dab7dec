//! `chuhe convert`: any game file to PGN, JSON, XQF or `DhtmlXQ`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use super::shared::Failure;
use super::shared::flags::notation;
use super::shared::games::{BadGame, Reading};
use super::shared::output::{complain, json_line};
use super::shared::output_file::{OutputFile, refuse_input};
use crate::json;
use crate::notation::Notation;
use crate::record::Export;

#[derive(clap::Args)]
pub struct Args {
    /// Game files of any usual format and encoding, or folders of them; `-` for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The format to write [default: what the output's name suggests, else pgn]
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file, whole or not at all, instead of stdout; a folder for many games as XQF
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// How PGN spells its moves
    #[arg(long, value_parser = notation(), default_value = "iccs")]
    notation: Notation,
    /// Write the legal part of a damaged game, instead of leaving it out
    #[arg(long)]
    keep_legal: bool,
    /// Take every line of a text for a whole game, even one that has no result
    #[arg(long)]
    one_per_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Pgn,
    Json,
    Xqf,
    Dhtmlxq,
}

impl Args {
    fn format(&self) -> Format {
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        self.to.unwrap_or(match extension.to_ascii_lowercase().to_str() {
            _ if self.json => Format::Json,
            Some("json" | "jsonl") => Format::Json,
            Some("xqf") => Format::Xqf,
            Some("ubb" | "dpxq") => Format::Dhtmlxq,
            _ => Format::Pgn,
        })
    }
}

/// Where the games go.
enum Sink<'a> {
    Stdout,
    File(OutputFile),
    /// An XQF file for each game.
    Folder(&'a Path),
}

impl<'a> Sink<'a> {
    fn open(args: &'a Args) -> Result<Self, Failure> {
        let is_xqf = args.format() == Format::Xqf;
        match &args.output {
            Some(path)
                if is_xqf
                    && (path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)) =>
            {
                Ok(Self::Folder(path))
            }
            Some(path) => OutputFile::create(path, &args.files).map(Self::File),
            None if is_xqf && io::stdout().is_terminal() => {
                Err(Failure::Usage("XQF is not text: name a file or a folder with `-o`".into()))
            }
            None => refuse_input(Path::new("/dev/stdout"), &args.files).map(|()| Self::Stdout),
        }
    }

    /// Writes the game that is this `number` in the output.
    fn write(&mut self, number: u64, bytes: &[u8]) -> Result<(), Failure> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).map_err(Failure::Output),
            Self::File(file) => file.write(bytes),
            Self::Folder(folder) => {
                let path = folder.join(format!("{number:05}.xqf"));
                let written = fs::create_dir_all(folder)
                    .and_then(|()| File::create_new(&path)?.write_all(bytes));
                written.map_err(|error| {
                    Failure::at(format_args!("cannot write {}", path.display()), error)
                })
            }
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (mut sink, format, mut written) = (Sink::open(args)?, args.format(), 0);
    let reading = Reading { keep_legal: args.keep_legal, one_per_line: args.one_per_line };
    let tally = reading.for_each(&args.files, |name, number, game| {
        let tell = |Export { bytes, losses }| {
            for loss in losses {
                complain(format_args!("{name}: game {number}: {loss}"));
            }
            bytes
        };
        let bytes = match (format, game) {
            (Format::Json, Err(error)) => (json_line(&BadGame::of(name, &error))? + "\n").into(),
            (_, Err(_)) => return Ok(()),
            (Format::Pgn, Ok(game)) => game.to_pgn(args.notation).into(),
            (Format::Json, Ok(game)) => (json_line(&json::game(&game))? + "\n").into(),
            (Format::Xqf, Ok(_)) if written > 0 && !matches!(sink, Sink::Folder(_)) => {
                return Err(Failure::input(
                    "an XQF file holds one game: for more, use `-o FOLDER/`",
                ));
            }
            (Format::Xqf, Ok(game)) => tell(game.to_xqf()),
            (Format::Dhtmlxq, Ok(game)) => tell(game.to_dhtmlxq()),
        };
        written += 1;
        sink.write(written, &bytes)
    })?;
    match sink {
        Sink::File(file) if tally.good > 0 => file.commit().and(tally.verdict()),
        _ => tally.verdict(),
    }
}
