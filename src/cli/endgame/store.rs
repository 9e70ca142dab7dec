//! The user's folder of tables, which grows as it is asked.

use std::path::Path;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::shared::Failure;
use crate::cli::shared::flags::thread_count;
use crate::cli::shared::output::note;
use crate::cli::shared::tables::TableFlags;
use crate::endgame::{Answer, Builder, DEFAULT_MEMORY_MB, Ending, Plan, TableError, Tables};
use crate::rules::Game;

#[derive(clap::Args)]
pub struct StoreFlags {
    #[command(flatten)]
    tables: TableFlags,
    /// Threads for building a table [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
    /// Refuse an ending that takes more memory than this to build
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEMORY_MB)]
    memory: u64,
}

pub struct Store {
    builder: Builder,
    tables: Tables,
}

impl Store {
    pub fn open(flags: &StoreFlags) -> Result<Self, Failure> {
        let mut builder = Builder::new(flags.tables.folder()?);
        builder.threads = flags.threads.unwrap_or(builder.threads);
        builder.memory_mb = flags.memory;
        Ok(Self { tables: Tables::open(&builder.folder).map_err(Failure::input)?, builder })
    }

    pub fn folder(&self) -> &Path {
        &self.builder.folder
    }

    pub fn endings(&self) -> impl Iterator<Item = Ending> {
        self.tables.endings()
    }

    pub fn plan(&self, ending: Ending) -> Result<Plan, Failure> {
        self.builder.plan(ending).map_err(Failure::input)
    }

    pub fn verify(&self, ending: Ending) -> Result<u64, Failure> {
        self.tables.verify(ending, self.builder.threads).map_err(Failure::input)
    }

    pub fn build(&mut self, ending: Ending) -> Result<(), Failure> {
        let plan = self.plan(ending)?;
        for damage in &plan.damage {
            note(format_args!("{damage}. Building it again."));
        }
        let style = ProgressStyle::with_template("{wide_bar} {msg}, {elapsed}");
        let bar = ProgressBar::new(plan.positions)
            .with_style(style.expect("the template is well formed"))
            .with_finish(ProgressFinish::AndClear);
        let built = self.builder.build(ending, |progress| {
            bar.set_position(progress.done);
            bar.set_message(format!("{}: pass {}", progress.ending, progress.passes));
        });
        self.tables = built.and_then(|()| Tables::open(self.folder())).map_err(Failure::input)?;
        Ok(())
    }

    /// Builds what is missing or damaged, if that is quick.
    pub fn answer(&mut self, game: &Game) -> Result<Answer, Failure> {
        let ending = match (self.tables.answer(game), Ending::of(game.position())) {
            (Err(TableError::Missing(_) | TableError::Damaged(..)), Some(ending)) => ending,
            (answer, _) => return answer.map_err(Failure::input),
        };
        let plan = self.plan(ending)?;
        if !plan.is_quick() {
            return Err(Failure::Input(format!(
                "{ending} has no table yet, and one takes a while to build: {} positions, in {} MB \
                 of memory. Run `chuhe endgame build \"{ending}\" --tables \"{}\"`",
                HumanCount(plan.positions),
                plan.memory_mb,
                self.folder().display()
            )));
        }
        self.build(ending)?;
        self.tables.answer(game).map_err(Failure::input)
    }
}
