//! Why a command failed, its message on standard error, and the exit status that says so.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::{fmt, io};

use hoptable::Error;
use signal_hook::consts;

use super::stdio;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// The library's error, and what to do about it in terms of commands and flags.
    Library { error: Error, advice: Option<String> },
    /// The arguments make no sense.
    Usage(String),
    /// The binary's own I/O failed.
    Io { action: String, source: io::Error },
}

impl Failure {
    pub fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { action: action.into(), source }
    }

    /// Gives an error the advice that `advise` has for it, if it has none yet.
    #[must_use]
    pub fn advised(self, advise: impl FnOnce(&Error) -> Option<String>) -> Self {
        match self {
            Self::Library { error, advice: None } => {
                Self::Library { advice: advise(&error), error }
            }
            other => other,
        }
    }

    /// 1 for a missing or damaged table or failed I/O, and 2 for bad arguments or input.
    pub fn status(&self) -> u8 {
        match self {
            Self::Library { error, .. } => 1 + u8::from(error.is_bad_input()),
            Self::Usage(_) => 2,
            Self::Io { .. } => 1,
        }
    }

    /// A reader that closes its pipe has had all it wants, which is no failure.
    pub fn is_closed_pipe(&self) -> bool {
        match self {
            Self::Library { error, .. } => error.io_kind() == Some(io::ErrorKind::BrokenPipe),
            Self::Io { source, .. } => source.kind() == io::ErrorKind::BrokenPipe,
            Self::Usage(_) => false,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library { error, advice: None }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Library { error, advice: Some(advice) } => {
                write!(f, "{}; {advice}", spelled(error))
            }
            Self::Library { error, advice: None } => spelled(error).fmt(f),
            Self::Usage(problem) => problem.fmt(f),
            Self::Io { action, source } => write!(f, "cannot {action}: {source}"),
        }
    }
}

/// The message of `error`, with its remedies as flags.
pub fn spelled(error: &Error) -> String {
    let Error::BadInput(problems) = error else { return error.to_string() };
    problems.iter().map(|problem| problem.spelled(flag)).collect::<Vec<_>>().join("\nerror: ")
}

/// An option and its value, as a shell takes them.
pub fn flag(name: &str, value: Option<&str>) -> String {
    value.map_or_else(|| format!("--{name}"), |value| format!("--{name} {}", shell_word(value)))
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/_.,-".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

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
    let _ =
        signal_hook::flag::register_conditional_shutdown(consts::SIGABRT, status.into(), always);
    // Once this signal has a handler, a write past the limit fails as one to a full disk does.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(consts::SIGXFSZ, Arc::default());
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
        Error::Exists { .. } => "pass --force to replace it, or give another name",
        Error::NewerFormat { .. } => "`hoptable generate --force` replaces it",
        _ => return None,
    };
    Some(advice.into())
}
