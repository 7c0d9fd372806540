//! Shares tasks out among the threads of rayon's current pool, within a budget of memory.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::error::{Error, Result};

/// The working memory of all threads together. Fewer threads take part where more would pass it.
pub(crate) const MEMORY_BUDGET: usize = 3 << 29;

/// The threads that may work when each needs `bytes`. One always may.
pub(crate) fn threads_for(bytes: usize) -> usize {
    rayon::current_num_threads().min(MEMORY_BUDGET / bytes.max(1)).max(1)
}

/// Runs `run` on each of `tasks`, roughly in order, on at most `threads` threads. Each of them
/// has working memory from `worker`. The first failure stops them all.
pub(crate) fn share_out<T, W, E: From<Error> + Send>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    worker: impl Fn() -> Result<W> + Sync,
    run: impl Fn(&mut W, T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let tasks = Mutex::new(Some(tasks.fuse()));
    let left = || tasks.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        let mut remaining = std::iter::from_fn(|| left().as_mut()?.next());
        let Some(first) = remaining.next() else { return Ok(()) };
        let mut memory = worker()?;
        [first].into_iter().chain(remaining).try_for_each(|task| run(&mut memory, task))
    };
    (0..threads).into_par_iter().try_for_each(|_| work().inspect_err(|_| *left() = None))
}
