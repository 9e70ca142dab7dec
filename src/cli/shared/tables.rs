//! Where a command finds its endgame tables.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::Failure;
use crate::endgame::Tables;

#[derive(Clone, clap::Args)]
pub struct TableFlags {
    /// The folder of endgame tables [default: chuhe/tables in your cache folder]
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl TableFlags {
    pub fn folder(&self) -> Result<PathBuf, Failure> {
        let cache = || Some(etcetera::choose_base_strategy().ok()?.cache_dir());
        let folder = self.tables.clone().or_else(|| Some(cache()?.join("chuhe").join("tables")));
        folder.ok_or_else(|| Failure::input("there is no home folder, so name one with --tables"))
    }

    /// The tables for a search, which goes on without them unless they were asked for by name.
    pub fn open(&self) -> Result<Tables, Failure> {
        let tables = self.folder().and_then(|folder| Tables::open(folder).map_err(Failure::input));
        match &self.tables {
            Some(folder) if !folder.exists() => {
                Err(Failure::at(folder.display(), "no such folder"))
            }
            Some(_) => tables,
            None => Ok(tables.unwrap_or_default()),
        }
    }
}
