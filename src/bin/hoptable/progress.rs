//! Runs long work under a progress bar, if standard error is a terminal. SIGINT, SIGTERM or SIGHUP
//! ends the process as the signal would, but leaves no half-made file.

use std::ffi::c_int;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use hoptable::generate::OutputFile;
use hoptable::{Error, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::{consts, flag, low_level};

use crate::shared::Result;

/// Runs `work` under a bar that is cleared when it ends. If a signal ends it, the files that it has
/// not finished are removed.
pub(super) fn with_bar<T>(
    title: &str,
    work: impl FnOnce(Progress) -> Result<T, Error>,
) -> Result<T> {
    let bar = io::stderr().is_terminal().then(|| new_bar(title));
    let shown = bar.clone();
    let progress = Progress::new(move |done, total| {
        end_if_signalled();
        if let Some(bar) = &shown {
            if bar.length() != Some(total) {
                bar.reset();
                bar.set_length(total);
            }
            bar.set_position(done);
        }
        ControlFlow::Continue(())
    });
    let outcome = with_cleanup(|| work(progress));
    bar.inspect(ProgressBar::finish_and_clear);
    Ok(outcome?)
}

fn new_bar(title: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::no_length().with_prefix(hoptable::message::escape(title));
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    bar
}

/// How long a signal may wait to be noticed.
const PATIENCE: Duration = Duration::from_millis(10);
const WATCHER_STACK_BYTES: usize = 128 << 10;

#[cfg(unix)]
const SIGNALS: &[c_int] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[consts::SIGINT, consts::SIGTERM];

/// While it is set there is nothing to remove, and a signal ends the process at once.
static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// The signal that has come, or 0. The first use sets the handlers.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let caught = Arc::default();
    for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        let _ = flag::register_usize(signal, Arc::clone(&caught), signal as usize);
        let _ = flag::register_conditional_default(signal, Arc::clone(&IDLE));
    }
    caught
});

/// Runs `work`, which may write files. A thread watches for signals meanwhile, since the work
/// itself may be waiting on a pipe or a disk.
pub(super) fn with_cleanup<T>(work: impl FnOnce() -> T) -> T {
    LazyLock::force(&CAUGHT);
    let was_idle = IDLE.swap(false, SeqCst);
    let outcome = thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        // If no thread can be had, the work's reports of progress still look for signals.
        let _ =
            thread::Builder::new().stack_size(WATCHER_STACK_BYTES).spawn_scoped(scope, move || {
                while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    end_if_signalled();
                }
            });
        work()
    });
    IDLE.store(was_idle, SeqCst);
    end_if_signalled();
    outcome
}

fn end_if_signalled() {
    if let signal @ 1.. = CAUGHT.load(SeqCst) {
        OutputFile::abandon_all();
        let _ = low_level::emulate_default_handler(signal as c_int);
    }
}

/// Whether the process was started with `signal` ignored, as by `nohup`. It must then stay so.
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        // Where the system does not say, a hang-up is left as it was.
        None => signal != consts::SIGINT && signal != consts::SIGTERM,
    }
}
