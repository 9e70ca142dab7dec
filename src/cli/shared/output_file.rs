//! A file that is written whole or not at all, and never over an input.

use std::fs;
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Failure;

/// A draft beside the file, which takes its place at [`OutputFile::commit`] or else vanishes.
pub struct OutputFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

/// Fails if `output` is a file among `inputs`, under any name.
pub fn refuse_input(output: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    let real_file = |path: &Path| {
        let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
        path.canonicalize().ok().filter(|path| path.is_file())
    };
    match real_file(output) {
        Some(file) if inputs.iter().any(|input| real_file(input).as_ref() == Some(&file)) => {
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
            let draft = self.draft.into_inner().map_err(IntoInnerError::into_error)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.path).map(drop).map_err(io::Error::from)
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

fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not an ordinary file"));
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Not `tempfile_in`, whose files nobody else may read.
    let draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("cannot write {}: {error}", path.display()))
}
