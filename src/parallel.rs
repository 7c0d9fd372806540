//! Runs work on several threads.
//!
//! Searches run on rayon's current pool. Queries use `on_threads` and `Turns` instead, so that
//! `hopq` needs neither that pool nor its code.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::error::Result;

/// Runs `run` on each of `tasks`, roughly in order, on at most `threads` of rayon's threads. Each of
/// them gets its working memory from `worker`. The first failure stops them all.
#[cfg(feature = "generate")]
pub(crate) fn share_out<T, W>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    worker: impl Fn() -> Result<W> + Sync,
    run: impl Fn(&mut W, T) -> Result<()> + Sync,
) -> Result<()> {
    let tasks = Mutex::new(Some(tasks.fuse()));
    let work = || {
        let mut remaining = std::iter::from_fn(|| lock(&tasks).as_mut()?.next());
        let Some(first) = remaining.next() else { return Ok(()) };
        let mut memory = worker()?;
        [first].into_iter().chain(remaining).try_for_each(|task| run(&mut memory, task))
    };
    on_pool(threads, &|| work().inspect_err(|_| *lock(&tasks) = None))
}

/// As `share_out`, on all of rayon's threads and with no working memory.
#[cfg(feature = "generate")]
pub(crate) fn for_each<T>(
    tasks: impl Iterator<Item = T> + Send,
    run: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    share_out(rayon::current_num_threads(), tasks, || Ok(()), |(), task| run(task))
}

/// What `run` gives for each of `0..count`, in that order.
#[cfg(feature = "generate")]
pub(crate) fn map<T: Send>(
    count: usize,
    run: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut results = Vec::from_iter((0..count).map(|_| None));
    let tasks = results.iter_mut().enumerate();
    for_each(tasks, |(number, place)| run(number).map(|result| *place = Some(result)))?;
    Ok(results.into_iter().flatten().collect())
}

/// It is not generic, because rayon's code takes long to compile for each closure.
#[cfg(feature = "generate")]
fn on_pool(times: usize, work: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    use rayon::prelude::*;
    (0..times).into_par_iter().try_for_each(|_| work())
}

/// Runs `run` on each of `tasks`, and on each further task that a run gives, until one fails.
///
/// A thread goes on with the tasks that it gave, in order. An idle thread takes the oldest task.
#[cfg(feature = "generate")]
pub(crate) fn with_follow_ups<T: Send>(
    tasks: Vec<T>,
    run: &(dyn Fn(T) -> Result<Vec<T>> + Sync),
) -> Result<()> {
    fn spawn<'a, T: Send + 'a>(
        scope: &rayon::Scope<'a>,
        tasks: Vec<T>,
        run: &'a (dyn Fn(T) -> Vec<T> + Sync),
    ) {
        for task in tasks.into_iter().rev() {
            scope.spawn(move |scope| spawn(scope, run(task), run));
        }
    }
    let failure = std::sync::OnceLock::new();
    let run_unless_failed = |task| match failure.get() {
        None => run(task).map_err(|error| failure.set(error)).unwrap_or_default(),
        Some(_) => Vec::new(),
    };
    rayon::scope(|scope| spawn(scope, tasks, &run_unless_failed));
    failure.into_inner().map_or(Ok(()), Err)
}

/// Working memory that is kept between uses. There is as much as was ever in use at once.
pub(crate) struct Spares<T>(pub Mutex<Vec<T>>);

impl<T> Spares<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Lends `work` a spare, or else what `make` gives. It is kept unless the work fails.
    pub(crate) fn lend<R>(
        &self,
        make: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let spare = lock(&self.0).pop();
        let mut memory = spare.map_or_else(make, Ok)?;
        work(&mut memory).inspect(|_| lock(&self.0).push(memory))
    }
}

/// Runs `work` once for each of `workers`, side by side, the first on the calling thread. One whose
/// thread cannot be started is left out.
pub(crate) fn on_threads<W: Send>(workers: &mut [W], work: &(dyn Fn(&mut W) + Sync)) {
    let Some((own, others)) = workers.split_first_mut() else { return };
    thread::scope(|scope| {
        for worker in others {
            let _ = thread::Builder::new().spawn_scoped(scope, move || work(worker));
        }
        work(own);
    });
}

/// Has `workers` do each of `tasks`, which they take in order.
pub(crate) fn each_on_threads<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let tasks = Mutex::new(tasks);
    let next = || lock(&tasks).next();
    on_threads(workers, &|worker| std::iter::from_fn(next).for_each(|task| work(worker, task)));
}

/// A lock whose holder panicked is taken all the same: that panic ends the work anyway.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the holders of tickets 0, 1, 2 and so on a `T` in turn.
pub(crate) struct Turns<T> {
    /// `None` once the turns have stopped.
    current: Mutex<Option<u64>>,
    passed: Condvar,
    shared: Mutex<T>,
}

impl<T> Turns<T> {
    pub(crate) fn new(shared: T) -> Self {
        Self { current: Mutex::new(Some(0)), passed: Condvar::new(), shared: Mutex::new(shared) }
    }

    /// Each number is to be taken once.
    pub(crate) fn ticket(&self, number: u64) -> Ticket<'_, T> {
        Ticket { turns: self, number, passed: false }
    }

    pub(crate) fn has_stopped(&self) -> bool {
        lock(&self.current).is_none()
    }

    pub(crate) fn into_inner(self) -> T {
        self.shared.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropped before it is passed, as on a failure or a panic, it stops the turns, so nobody waits for it.
pub(crate) struct Ticket<'a, T> {
    turns: &'a Turns<T>,
    number: u64,
    passed: bool,
}

impl<'a, T> Ticket<'a, T> {
    /// Waits for this ticket's turn. Gives `None` if the turns stop first.
    pub(crate) fn wait(&self) -> Option<MutexGuard<'a, T>> {
        let Turns { current, passed, shared } = self.turns;
        let is_early = |current: &mut Option<u64>| current.is_some_and(|turn| turn != self.number);
        let current =
            *passed.wait_while(lock(current), is_early).unwrap_or_else(PoisonError::into_inner);
        current.map(|_| lock(shared))
    }

    /// Ends its turn, which has come.
    pub(crate) fn pass(mut self) {
        self.passed = true;
    }
}

impl<T> Drop for Ticket<'_, T> {
    fn drop(&mut self) {
        let mut current = lock(&self.turns.current);
        *current = current.filter(|_| self.passed).map(|turn| turn + 1);
        drop(current);
        self.turns.passed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    fn deliver(turns: &Turns<Vec<u64>>, panics: impl Fn(u64) -> bool + Sync) {
        on_threads(&mut [3, 1, 0, 2], &|&mut number| {
            let ticket = turns.ticket(number);
            assert!(!panics(number));
            if ticket.wait().map(|mut order| order.push(number)).is_some() {
                ticket.pass();
            }
        });
    }

    #[test]
    #[cfg(feature = "generate")]
    fn follow_ups_run_side_by_side_until_one_fails() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let (started, changed) = (Mutex::new(0), Condvar::new());
        let run = |task: u32| match task {
            0 => Ok(vec![1; 3]),
            1 => {
                *lock(&started) += 1;
                changed.notify_all();
                // The limit only turns a hang into a failure.
                let limit = std::time::Duration::from_secs(60);
                let waited = changed.wait_timeout_while(lock(&started), limit, |count| *count < 3);
                assert!(!waited.unwrap().1.timed_out());
                Ok(vec![2, 3])
            }
            2 => Err(crate::Error::Cancelled),
            _ => Ok(vec![3]),
        };
        let outcome = pool.install(|| with_follow_ups(vec![0], &run));
        assert!(matches!(outcome, Err(crate::Error::Cancelled)));
    }

    #[test]
    fn turns_come_in_order() {
        let turns = Turns::new(Vec::new());
        deliver(&turns, |_| false);
        assert_eq!(turns.into_inner(), [0, 1, 2, 3]);
    }

    #[test]
    fn a_worker_that_panics_leaves_nobody_waiting() {
        let turns = Turns::new(Vec::new());
        assert!(catch_unwind(AssertUnwindSafe(|| deliver(&turns, |number| number == 1))).is_err());
        assert!(turns.has_stopped() && turns.into_inner().iter().all(|&number| number == 0));
    }
}
