//! Sharing independent jobs among threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

/// Does every job, on the caller's thread and on up to `threads - 1` more.
pub(super) fn for_each<T>(
    threads: usize,
    jobs: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    let helpers = threads.min(jobs.len()).saturating_sub(1);
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_jobs = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 0..helpers {
            // The others do the jobs of a thread that cannot be started.
            _ = thread::Builder::new().spawn_scoped(scope, take_jobs);
        }
        take_jobs();
    });
}
