//! A progress bar with the time left, drawn only when standard error is a terminal.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressStyle};

use crate::generator::Progress;

/// Runs `work` under a bar that is cleared when it ends.
pub(super) fn with_bar<T>(title: &str, work: impl FnOnce(&Progress) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&|_, _| ());
    }
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::no_length().with_prefix(title.to_owned());
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    let outcome = work(&|done, total| {
        if bar.length() != Some(total) {
            bar.reset();
            bar.set_length(total);
        }
        // Threads may report out of order.
        bar.set_position(done.max(bar.position()));
    });
    bar.finish_and_clear();
    outcome
}
