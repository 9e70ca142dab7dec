//! The files that the arguments of a command name, with those inside any folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Failure;
use crate::record::EXTENSIONS;

pub struct GameFile {
    pub path: PathBuf,
    /// Whether only its folder was named, so that it may well hold no game.
    pub is_found: bool,
}

pub fn list(arguments: &[PathBuf]) -> Result<Vec<GameFile>, Failure> {
    let mut files = Vec::new();
    for argument in arguments {
        if argument == Path::new("-") || !argument.is_dir() {
            files.push(GameFile { path: argument.clone(), is_found: false });
            continue;
        }
        let before = files.len();
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(argument).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let path = entry.map_err(Failure::input)?.into_path();
            if has_game_name(&path) && path.is_file() {
                files.push(GameFile { path, is_found: true });
            }
        }
        if files.len() == before {
            let complaint =
                format!("no file in this folder is named *.{}", EXTENSIONS.join(", *."));
            return Err(Failure::at(argument.display(), complaint));
        }
    }
    Ok(files)
}

pub fn has_game_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| EXTENSIONS.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// Whether a name promises a game. Collections keep their prefaces and indexes as text or pages.
pub fn is_only_for_games(path: &Path) -> bool {
    let general = ["txt", "htm", "html", "csv", "tsv"];
    !path.extension().is_some_and(|ending| general.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}
