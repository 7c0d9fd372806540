//! Why a command failed, and the exit status that says so.

use std::{fmt, io};

use hoptable::Error;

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

    /// Gives an error the advice that `advise` has for its cause, if it has none yet.
    #[must_use]
    pub fn advised(self, advise: impl FnOnce(&Error) -> Option<String>) -> Self {
        match self {
            Self::Library { error, advice: None } => {
                Self::Library { advice: advise(error.cause()), error }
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

pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/_.,-".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
