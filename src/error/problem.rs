//! Bad input: where it is, what is wrong, and the options that would settle it.

use std::fmt::{self, Write};

use crate::message::escape;

/// One thing that is wrong with a user's input, or open to doubt.
///
/// It names options and leaves their spelling to each client: see [`spelled`](Self::spelled).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file's name.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub message: String,
    /// The ways to settle it, the likeliest first.
    pub remedies: Vec<Remedy>,
}

/// Options that settle a [`Problem`] when they are given together.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// Each option's name on the command line, without the dashes, and its value if it takes one.
    /// A value in capitals, such as `COLUMN`, stands for one that the user must choose.
    pub options: Vec<(&'static str, Option<String>)>,
    /// When or why to give them, such as "if each edge goes both ways".
    pub reason: String,
}

impl Problem {
    /// A problem with no place, which no option settles.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// Adds a remedy: an option that takes no value.
    #[must_use]
    pub(crate) fn pass(self, option: &'static str, reason: impl Into<String>) -> Self {
        self.pass_all(vec![(option, None)], reason)
    }

    /// Adds a remedy: an option and its value.
    #[must_use]
    pub(crate) fn set(
        self,
        option: &'static str,
        value: impl fmt::Display,
        reason: impl Into<String>,
    ) -> Self {
        self.pass_all(vec![(option, Some(value.to_string()))], reason)
    }

    /// Adds a remedy of several options.
    #[must_use]
    pub(crate) fn pass_all(
        mut self,
        options: Vec<(&'static str, Option<String>)>,
        reason: impl Into<String>,
    ) -> Self {
        self.remedies.push(Remedy { options, reason: reason.into() });
        self
    }

    /// The place, the message and the remedies on one line. `spell` writes an option and its value.
    pub fn spelled(&self, spell: impl Fn(&str, Option<&str>) -> String) -> String {
        let mut text = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: {}", self.message),
            (Some(file), None) => format!("{file}: {}", self.message),
            (None, Some(line)) => format!("line {line}: {}", self.message),
            (None, None) => self.message.clone(),
        };
        for (place, Remedy { options, reason }) in self.remedies.iter().enumerate() {
            text.push_str(if place == 0 { "; pass" } else { ", or" });
            for (name, value) in options {
                let _ = write!(text, " {}", escape(&spell(name, value.as_deref())));
            }
            let _ = write!(text, " {reason}");
        }
        text
    }
}

/// Options are spelled as `name` or `name=value`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|name, value| match value {
            Some(value) => format!("`{name}={value}`"),
            None => format!("`{name}`"),
        }))
    }
}
