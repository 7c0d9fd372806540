//! Runs long work on other threads, while the caller's thread, which alone may handle Ctrl-C,
//! waits without the GIL and reports progress.

use std::ops::ControlFlow;
use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use hoptable::limits::MAX_THREADS;
use hoptable::{Error, Progress};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{InputError, OutOfMemoryError, Result};

/// Between two looks at signals. Less would answer Ctrl-C sooner, and take the GIL more often.
const PATIENCE: Duration = Duration::from_millis(50);

/// How to run a piece of work: the caller's `threads` and `progress`.
#[derive(Default, FromPyObject)]
pub(crate) struct Work(Option<i64>, Option<Py<PyAny>>);

/// What the work and the waiting thread share.
#[derive(Default)]
pub(crate) struct Watch {
    cancelled: AtomicBool,
    /// The work done and the work in all, until they are reported.
    news: Mutex<Option<(u64, u64)>>,
}

impl Watch {
    pub(crate) fn progress(self: &Arc<Self>) -> Progress {
        let watch = Arc::clone(self);
        Progress::new(move |done, total| {
            *watch.news.lock().unwrap_or_else(PoisonError::into_inner) = Some((done, total));
            watch.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })
    }

    /// Fails once the work is cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled.into()) } else { Ok(()) }
    }
}

impl Work {
    /// Runs `job` in a pool. An exception from a signal handler or from the listener cancels it,
    /// and is raised once it has ended.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&Arc<Watch>) -> Result<T> + Send,
    ) -> Result<T> {
        let own = self.0.map(pool_of).transpose()?;
        let pool = own.as_ref().map_or_else(|| shared_pool(py), Ok)?;
        let (watch, mut outcome) = (Arc::new(Watch::default()), None);
        py.detach(|| {
            pool.in_place_scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                scope.spawn(|_| {
                    let _running = running;
                    outcome = Some(job(&watch));
                });
                while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    Python::attach(|py| self.attend(py, &watch))
                        .inspect_err(|_| watch.cancelled.store(true, Relaxed))?;
                }
                PyResult::Ok(())
            })
        })?;
        self.attend(py, &watch)?;
        outcome.expect("the scope has waited for the job")
    }

    fn attend(&self, py: Python, watch: &Watch) -> PyResult<()> {
        py.check_signals()?;
        let news = watch.news.lock().unwrap_or_else(PoisonError::into_inner).take();
        match (&self.1, news) {
            (Some(listener), Some(news)) => listener.call1(py, news).map(drop),
            _ => Ok(()),
        }
    }
}

/// A forked child has its parent's pool but none of its threads, so each process makes its own,
/// and none is ever dropped. The GIL keeps a fork from happening while the lock is held.
fn shared_pool<'pool>(_: Python) -> Result<&'pool ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    match *slot {
        Some((owner, pool)) if owner == process::id() => Ok(pool),
        _ => {
            let pool = Box::leak(Box::new(start(ThreadPoolBuilder::new())?));
            Ok(slot.insert((process::id(), pool)).1)
        }
    }
}

fn pool_of(threads: i64) -> Result<ThreadPool> {
    match usize::try_from(threads) {
        Ok(threads @ 1..=MAX_THREADS) => start(ThreadPoolBuilder::new().num_threads(threads)),
        _ => Err(InputError::new_err(format!("threads is {threads}, not 1 to {MAX_THREADS}")))?,
    }
}

fn start(builder: ThreadPoolBuilder) -> Result<ThreadPool> {
    let refused = |error| OutOfMemoryError::new_err(format!("cannot start threads: {error}"));
    Ok(builder.build().map_err(refused)?)
}
