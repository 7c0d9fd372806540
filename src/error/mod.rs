//! What can go wrong, with the way out of each.

use std::{io, path::Path};

use crate::limits::MAX_STATES;
use crate::message::{escape, grouped, quoted, size};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Any failure of this crate. Its message names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being done, and to which file.
        action: String,
        /// The system's error.
        source: io::Error,
    },
    /// The table is not there, or the file in its place holds another puzzle.
    #[error("{table}: {advice}")]
    #[non_exhaustive]
    Missing {
        /// The file's name.
        table: String,
        /// What to do about it.
        advice: String,
    },
    /// The bytes are not a sound table.
    #[error("{table}: {damage}; {}", damage.way_out())]
    #[non_exhaustive]
    Damaged {
        /// The file's name.
        table: String,
        /// What is wrong with it.
        damage: Damage,
    },
    /// The table was written in a later format than this version reads.
    #[error(
        "{table}: the table has format version {found}, newer than this hoptable reads \
         ({supported}); upgrade hoptable, or generate the table again with --force"
    )]
    #[non_exhaustive]
    NewerFormat {
        /// The file's name.
        table: String,
        /// The file's format version.
        found: u32,
        /// The latest version that this crate reads.
        supported: u32,
    },
    /// No state of the table has this label.
    #[error("{} is not a state of {known}", quoted(label))]
    #[non_exhaustive]
    UnknownState {
        /// The label that was asked for.
        label: String,
        /// The puzzle, and what its states are.
        known: String,
    },
    /// A [`State`](crate::State) of a larger table was used.
    #[error("the state belongs to another table; look its label up in this one")]
    ForeignState,
    /// Moves were asked of a table whose moves have no names.
    #[error("the moves of this table have no names; ask for the path instead (--show path)")]
    NoMoveNames,
    /// The puzzle has more states than a table holds.
    #[error(
        "the puzzle has at least {} states, and the limit is {}; its table would take at least {}, \
         so use a smaller puzzle",
        grouped(*states), grouped(MAX_STATES as u64), size(states.saturating_mul(*states))
    )]
    #[non_exhaustive]
    TooManyStates {
        /// How many had been found when the count stopped.
        states: u64,
    },
    /// A line of a user's file cannot be used.
    #[error("{file}, line {line}: {problem}")]
    #[non_exhaustive]
    Input {
        /// The file's name.
        file: String,
        /// The line's number, counted from 1.
        line: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// An argument or a puzzle cannot be used. The text says why.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// For `map_err`: says that `verb` failed on `path`.
    pub(crate) fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: format!("{verb} {}", shown(path)), source }
    }

    /// A problem at a line of a user's file.
    pub(crate) fn at_line(file: &Path, line: u64, problem: impl std::fmt::Display) -> Self {
        Self::Input { file: shown(file), line, problem: problem.to_string() }
    }

    /// Says where in a user's file a complaint arose, unless it is about something else.
    pub(crate) fn on_line(self, file: &Path, line: u64) -> Self {
        match self {
            Self::Invalid(_) | Self::UnknownState { .. } => Self::at_line(file, line, self),
            other => other,
        }
    }
}

/// A path as messages show it.
pub(crate) fn shown(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

/// How a file falls short of being a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// It does not start as a table does.
    #[error("this is not a hoptable table, or its first bytes are damaged")]
    NotATable,
    /// It is the stand-in that Git LFS leaves for a file that was not fetched.
    #[error("this is a Git LFS pointer, not the table itself")]
    LfsPointer,
    /// It is shorter than it should be.
    #[error("the table is truncated: it has {found} bytes and needs {expected}")]
    #[non_exhaustive]
    Truncated {
        /// The length that it needs.
        expected: u64,
        /// The length that it has.
        found: u64,
    },
    /// It is longer than it should be.
    #[error("the table has extra bytes at its end: it has {found} and should have {expected}")]
    #[non_exhaustive]
    Extended {
        /// The length that it should have.
        expected: u64,
        /// The length that it has.
        found: u64,
    },
    /// A checksum does not match.
    #[error("the table is damaged: the checksum of its {part} at byte {offset} does not match")]
    #[non_exhaustive]
    Checksum {
        /// The header, the index or a block of cells.
        part: &'static str,
        /// Where that part starts.
        offset: u64,
    },
    /// Its checksums match, but it breaks a rule of the format.
    #[error("the table is malformed: {0}")]
    Malformed(&'static str),
    /// A cell is not what a search of the table's own moves finds.
    #[error(
        "the table is false: the {field} in row {row}, column {column} does not follow from its moves"
    )]
    #[non_exhaustive]
    FalseCell {
        /// The distance or the predecessor.
        field: &'static str,
        /// The source's index.
        row: u32,
        /// The target's index.
        column: u32,
    },
}

impl Damage {
    fn way_out(&self) -> &'static str {
        match self {
            Self::NotATable => "name a .hop file, or make one with `hoptable generate`",
            Self::LfsPointer => "fetch it with `git lfs pull`",
            _ => "copy it again, or rebuild it with `hoptable generate --force`",
        }
    }
}
