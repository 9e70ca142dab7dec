//! `lab merge`.

use std::path::PathBuf;

use super::journal::Run;
use super::pgn::PgnFile;
use super::setup::Setup;
use super::summary::{Reporting, Tally};
use crate::Failure;

/// Add up the saved games of one or more runs of the same match
#[derive(clap::Args)]
pub struct Merge {
    /// Files written by `lab match --games-file`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Accept executables that differ, such as one source built on two machines
    #[arg(long)]
    any_build: bool,
    /// Write the games to this new file as PGN
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Merge {
    pub fn run(self) -> Result<(), Failure> {
        let runs = self.files.iter().map(|path| Run::<Setup>::read(path));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let mut tally = Tally::default();
        for (index, run) in runs.iter().enumerate() {
            for (earlier, path) in runs[..index].iter().zip(&self.files) {
                let both = format!("{} and {}", path.display(), self.files[index].display());
                if let Some(what) = earlier.setup.difference(&run.setup, self.any_build) {
                    return Err(format!("{both} differ in {what}").into());
                }
                if earlier.setup.seed == run.setup.seed {
                    return Err(format!("{both} have the same seed, and so the same games").into());
                }
            }
            run.entries.iter().for_each(|game| tally.add(index, game));
        }
        if let Some(path) = &self.pgn {
            PgnFile::open(path, runs.iter().flat_map(Run::games))?;
        }
        self.reporting.print(&runs[0].setup, &tally)
    }
}
