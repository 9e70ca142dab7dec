//! `chuhe convert`: any game file to UTF-8 PGN or JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::shared::flags::notation;
use super::shared::games::{BadGame, tags_in_order};
use super::shared::output::json_line;
use super::shared::output_file::{OutputFile, refuse_input};
use super::shared::{Failure, games};
use crate::board::Move;
use crate::notation::Notation;
use crate::record::{NodeId, Record};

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
            (Format::Json, Ok(game)) => json_line(&JsonGame::of(&game))? + "\n",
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

#[derive(Serialize)]
struct JsonGame<'a> {
    #[serde(serialize_with = "tags_in_order")]
    tags: &'a Record,
    start_fen: String,
    moves: Vec<String>,
    final_fen: String,
    result: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    comment: &'a str,
    /// Left out if it would say no more than `moves`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tree: Vec<Node<'a>>,
}

/// The tree is a flat list, because JSON readers refuse deep nesting.
#[derive(Serialize)]
struct Node<'a> {
    #[serde(rename = "move")]
    mv: Option<String>,
    /// The place in the list of the move before.
    parent: Option<usize>,
    #[serde(skip_serializing_if = "str::is_empty")]
    lead_in: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    comment: &'a str,
    #[serde(skip_serializing_if = "<[u8]>::is_empty")]
    glyphs: &'a [u8],
}

impl<'a> JsonGame<'a> {
    fn of(game: &'a Record) -> Self {
        let moves: Vec<String> = game.moves().iter().map(Move::to_string).collect();
        let mut tree = tree(game);
        let is_bare = |node: &Node| {
            node.lead_in.is_empty() && node.comment.is_empty() && node.glyphs.is_empty()
        };
        if tree.len() == moves.len() && tree.iter().all(is_bare) {
            tree.clear();
        }
        Self {
            tags: game,
            start_fen: game.start().to_string(),
            moves,
            final_fen: game.final_position().to_string(),
            result: game.result().to_string(),
            comment: game.comment(NodeId::START),
            tree,
        }
    }
}

/// Every move, depth first, so the main line leads the list.
fn tree(game: &Record) -> Vec<Node<'_>> {
    let below = |node, parent| game.children(node).iter().rev().map(move |&child| (child, parent));
    let mut waiting: Vec<_> = below(NodeId::START, None).collect();
    let mut nodes = Vec::new();
    while let Some((node, parent)) = waiting.pop() {
        waiting.extend(below(node, Some(nodes.len())));
        nodes.push(Node {
            mv: game.move_to(node).map(|mv| mv.to_string()),
            parent,
            lead_in: game.lead_in(node),
            comment: game.comment(node),
            glyphs: game.glyphs(node),
        });
    }
    nodes
}
