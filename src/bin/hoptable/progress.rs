//! A progress bar with the time left, drawn only when standard error is a terminal.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};

use hoptable::{Error, Progress};

use crate::shared::Result;

/// Runs `work` under a bar that is cleared when it ends.
pub(super) fn with_bar<T>(
    title: &str,
    work: impl FnOnce(Progress) -> Result<T, Error>,
) -> Result<T> {
    if !io::stderr().is_terminal() {
        return Ok(work(Progress::default())?);
    }
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::no_length().with_prefix(hoptable::message::escape(title));
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    let shown = bar.clone();
    let outcome = work(Progress::new(move |done, total| {
        if shown.length() != Some(total) {
            shown.reset();
            shown.set_length(total);
        }
        shown.set_position(done);
        ControlFlow::Continue(())
    }));
    bar.finish_and_clear();
    Ok(outcome?)
}
