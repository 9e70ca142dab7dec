//! A file that is written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Seek, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use super::game_files::has_game_name;

/// A draft beside the file, which takes its place at [`OutputFile::commit`] or else vanishes.
/// Until then it has no name, so that no way of ending the process leaves it behind.
pub struct OutputFile {
    path: PathBuf,
    draft: BufWriter<File>,
}

/// Fails if `output` is a file among `inputs` or in their folders, under any name.
pub fn refuse_input(output: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    let real_file = |path: &Path| {
        let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
        path.canonicalize().ok().filter(|path| path.is_file())
    };
    let holds = |input: &PathBuf, file: &PathBuf| {
        real_file(input).as_ref() == Some(file)
            || has_game_name(file)
                && input.canonicalize().is_ok_and(|folder| file.starts_with(folder))
    };
    match real_file(output) {
        Some(file) if inputs.iter().any(|input| holds(input, &file)) => {
            Err(Failure::at(file.display(), "the output would overwrite this input"))
        }
        _ => Ok(()),
    }
}

impl OutputFile {
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Err(Failure::Usage("an output needs the name of a file, not `-`".into()));
        }
        refuse_input(path, inputs)?;
        // Through a link, it is the file that is replaced, and the link stays.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let draft = draft_for(&path).map_err(|error| cannot_write(&path, &error))?;
        Ok(Self { path, draft: BufWriter::new(draft) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.draft.write_all(bytes).map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn commit(self) -> Result<(), Failure> {
        let commit = || {
            let mut draft = self.draft.into_inner().map_err(IntoInnerError::into_error)?;
            draft.rewind()?;
            // Not `tempfile_in`, whose files nobody else may read.
            let mut named = tempfile::Builder::new()
                .make_in(folder_of(&self.path), |path| File::create_new(path))?;
            if let Ok(old) = fs::metadata(&self.path) {
                named.as_file().set_permissions(old.permissions())?;
            }
            io::copy(&mut draft, named.as_file_mut())?;
            named.as_file().sync_all()?;
            named.persist(&self.path).map(drop).map_err(io::Error::from)
        };
        commit().map_err(|error| cannot_write(&self.path, &error))
    }
}

/// Writes a file at one go. A kill leaves the old file or the new one.
#[cfg(feature = "lab")]
pub fn write_whole(
    path: &Path,
    bytes: &[u8],
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut file = OutputFile::create(path, &[])?;
    file.write(bytes)?;
    Ok(file.commit()?)
}

fn draft_for(path: &Path) -> io::Result<File> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not an ordinary file"));
    }
    tempfile::tempfile_in(folder_of(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("cannot write {}: {error}", path.display()))
}
