//! Messages on standard error, and the exit status of an outcome.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use signal_hook::{consts, flag};

use hoptable::Error;
use hoptable::error::OutputError;

use super::{Failure, Result, stdio};

/// Prints a line on standard error. If that fails, there is nowhere to say so.
pub fn say(message: impl Display) {
    let _ = stdio::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    stdio::stdout().write_all(text.as_ref()).map_err(Failure::io("write the output"))
}

/// Makes a limit on memory or on file size, or a table that is cut short, end the process with a
/// message and not with a signal.
///
/// The library refuses large allocations with an error, but Rust can only abort on a small one. An
/// abort then gives `status`.
pub fn survive_limits(status: u8) {
    let always = Arc::new(true.into());
    let _ = flag::register_conditional_shutdown(consts::SIGABRT, status.into(), always);
    // Once this signal has a handler, a write past the limit fails as one to a full disk does.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
    #[cfg(unix)]
    {
        let cut_short = move || {
            let message = b"error: the table was overwritten or cut short while it was open\n";
            let _ = rustix::io::write(rustix::stdio::stderr(), message);
            signal_hook::low_level::exit(status.into())
        };
        // SAFETY: reading a mapped file past its end raises SIGBUS. The handler only calls `write`
        // and `_exit`, which are safe in one, and never returns to the read.
        #[allow(unsafe_code)]
        let _ = unsafe { signal_hook::low_level::register(consts::SIGBUS, cut_short) };
    }
}

pub fn status(outcome: Result<()>) -> ExitCode {
    match outcome {
        Err(failure) if !failure.is_closed_pipe() => {
            let status = failure.status();
            say(format_args!("error: {}", failure.advised(advice)));
            ExitCode::from(status)
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Advice that holds for every command.
fn advice(error: &Error) -> Option<String> {
    let advice = match error {
        Error::NoMoveNames => "pass --show path",
        Error::Exists { .. } | Error::Output(OutputError::Exists { .. }) => {
            "pass --force to replace it, or give another name"
        }
        Error::NewerFormat { .. } => "`hoptable generate --force` replaces it",
        _ => return None,
    };
    Some(advice.into())
}
