//! Messages on standard error, and the exit status of an outcome.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use hoptable::Error;

use super::{Failure, Result};

/// Prints a line on standard error. If that fails, there is nowhere to say so.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout();
    out.write_all(text.as_ref()).and_then(|()| out.flush()).map_err(Failure::io("write the output"))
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
        Error::NewerFormat { .. } => "`hoptable generate --force` replaces it",
        _ => return None,
    };
    Some(advice.into())
}
