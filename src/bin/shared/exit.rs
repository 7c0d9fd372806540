//! Messages on standard error, and the exit status of an outcome.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::error::{Error, Result};
use crate::query::turns::write_failed;

/// Prints a line on standard error. If that fails, there is nowhere to say so.
pub(super) fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub(super) fn say_rebuilding(error: &Error) {
    if let Error::Damaged { table, damage } = error {
        say(format_args!("{table}: {damage}; rebuilding it"));
    }
}

pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout();
    out.write_all(text.as_ref()).and_then(|()| out.flush()).map_err(write_failed)
}

/// Reports an error: 1 for a missing or damaged table or failed I/O, and 2 for bad arguments or
/// input. A reader that closes its pipe has had all it wants, which is no failure.
pub(super) fn status(outcome: Result<()>) -> ExitCode {
    let error = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(error) => error,
    };
    say(format_args!("error: {error}"));
    match error {
        Error::Io { .. }
        | Error::Missing { .. }
        | Error::Damaged { .. }
        | Error::NewerFormat { .. } => ExitCode::from(1),
        Error::UnknownState { .. }
        | Error::ForeignState
        | Error::NoMoveNames
        | Error::TooManyStates { .. }
        | Error::Input { .. }
        | Error::Invalid(_) => ExitCode::from(2),
    }
}
