//! Where reviews go: stdout as they come, and the files once all are done.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::Args;
use super::table;
use crate::cli::shared::Failure;
use crate::cli::shared::games::BadGame;
use crate::cli::shared::output::{json_line, say};
use crate::cli::shared::output_file::{OutputFile, refuse_input};
use crate::json;
use crate::notation::Notation;
use crate::record::{ReadError, Record};
use crate::review::Review;
use crate::web::report;

#[derive(Serialize)]
struct FromFile<'a, T> {
    file: &'a str,
    #[serde(flatten)]
    review: T,
}

pub struct Outputs {
    json: bool,
    notation: Option<Notation>,
    pgn: Option<OutputFile>,
    html: Option<OutputFile>,
}

impl Outputs {
    /// Fails now, rather than after the searches, if a file cannot be written.
    pub fn create(args: &Args) -> Result<Self, Failure> {
        if let (Some(pgn), Some(html)) = (&args.pgn, &args.html)
            && real_path(pgn) == real_path(html)
        {
            return Err(Failure::Usage("--pgn and --html name the same file".into()));
        }
        refuse_input(Path::new("/dev/stdout"), &args.files)?;
        let create = |path: Option<&Path>| {
            path.map(|path| OutputFile::create(path, &args.files)).transpose()
        };
        let (pgn, mut html) = (create(args.pgn.as_deref())?, create(args.html.as_deref())?);
        if let Some(html) = &mut html {
            html.write(report::opening(args.notation).as_bytes())?;
        }
        Ok(Self { json: args.json, notation: args.notation, pgn, html })
    }

    pub fn add(&mut self, file: &str, record: &Record, review: &Review) -> Result<(), Failure> {
        if let Some(pgn) = &mut self.pgn {
            pgn.write(review.to_pgn(record, self.notation.unwrap_or(Notation::Iccs)).as_bytes())?;
        }
        if let Some(html) = &mut self.html {
            html.write(report::game(record, review).as_bytes())?;
        }
        let notation = self.notation.unwrap_or(Notation::Wxf);
        self.print(&if self.json {
            json_line(&FromFile { file, review: json::review(record, review, notation) })?
        } else {
            table::table(record, review, notation)
        })
    }

    pub fn add_bad(&self, file: &str, error: &ReadError) -> Result<(), Failure> {
        if self.json { self.print(&json_line(&BadGame::of(file, error))?) } else { Ok(()) }
    }

    pub fn commit(mut self) -> Result<(), Failure> {
        if let Some(html) = &mut self.html {
            html.write(report::CLOSING.as_bytes())?;
        }
        self.pgn.into_iter().chain(self.html).try_for_each(OutputFile::commit)
    }

    /// A reader that stops early, as `head` does, must not cost the files.
    fn print(&self, text: &str) -> Result<(), Failure> {
        let has_files = self.pgn.is_some() || self.html.is_some();
        match say(text) {
            Err(Failure::Output(error)) if has_files && error.kind() == ErrorKind::BrokenPipe => {
                Ok(())
            }
            printed => printed,
        }
    }
}

/// The path with its links resolved, though the file need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let by_folder = || {
        let whole = std::path::absolute(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}
