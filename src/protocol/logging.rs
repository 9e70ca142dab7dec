//! The log, on stderr or in a file. At the level `debug` it holds every line in and out.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use env_logger::{Builder, DEFAULT_FILTER_ENV, Env, Target};
use log::LevelFilter;

/// A process has one logger for good, so its destination changes here instead.
static FILE: Mutex<Option<File>> = Mutex::new(None);

fn file() -> MutexGuard<'static, Option<File>> {
    FILE.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Destination;

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        file().as_mut().map_or_else(|| io::stderr().write(bytes), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Starts logging to stderr: warnings, or what `RUST_LOG` asks for.
pub fn init() {
    let start = Instant::now();
    let installed = Builder::from_env(Env::new().default_filter_or("debug"))
        .format(move |out, record| {
            writeln!(out, "{:.3} {}", start.elapsed().as_secs_f64(), record.args())
        })
        .target(Target::Pipe(Box::new(Destination)))
        .try_init();
    if installed.is_ok() {
        set_default_level(LevelFilter::Warn);
    }
}

/// Appends the whole log to the file at `path`, or returns to stderr if `path` is empty.
pub fn direct_to(path: &str) -> io::Result<()> {
    let open = || File::options().create(true).append(true).open(path);
    *file() = (!path.is_empty()).then(open).transpose()?;
    set_default_level(if path.is_empty() { LevelFilter::Warn } else { LevelFilter::Debug });
    Ok(())
}

fn set_default_level(level: LevelFilter) {
    if std::env::var_os(DEFAULT_FILTER_ENV).is_none() {
        log::set_max_level(level);
    }
}
