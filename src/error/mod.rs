//! What can go wrong. There is a variant only where a caller can act on it.

mod problem;

use std::{io, path::Path};

use crate::message::{counted, escape, quoted, shown};
pub use problem::{Problem, Remedy};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Any failure of this crate. Its message names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed, or memory was refused.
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
         ({supported}); upgrade hoptable, or generate the table again"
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
    #[error("the moves of this table have no names; ask for the path instead")]
    NoMoveNames,
    /// A partial table has no row for this pair, so it cannot tell whether there is a path.
    #[error("the table does not hold the pair {} {}: it has only {held}", quoted(from), quoted(to))]
    #[non_exhaustive]
    NotHeld {
        /// The source's label.
        from: String,
        /// The target's label.
        to: String,
        /// The table's roots, in words.
        held: String,
    },
    /// A file, an argument or a request cannot be used. There is at least one problem, and one
    /// for each open question.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    BadInput(Vec<Problem>),
    /// A file is at the output's path, and replacing it was not asked for.
    #[error("{file} already exists")]
    #[non_exhaustive]
    Exists {
        /// The file's name.
        file: String,
    },
    /// A distance is too large for the type that was to hold it, or has decimals.
    #[error("{0}")]
    DoesNotFit(String),
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    #[error("the work was cancelled")]
    Cancelled,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::BadInput(vec![problem])
    }
}

impl Error {
    /// Bad input that no option settles.
    #[cold]
    pub(crate) fn bad(message: impl Into<String>) -> Self {
        Problem::new(message).into()
    }

    /// The error for a `label` that is none of the `states` of `puzzle`, whose labels have these `ends`.
    pub(crate) fn unknown_state(
        label: String,
        puzzle: &str,
        states: u32,
        ends: [String; 2],
    ) -> Self {
        let ([first, last], count) = (ends.map(quoted), counted(states.into(), "state"));
        let known = format!("{}; use one of its {count}, from {first} to {last}", escape(puzzle));
        Self::UnknownState { label, known }
    }

    /// The system's reason, if reading, writing or getting memory failed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match self {
            Self::Io { source, .. } => Some(source.kind()),
            _ => None,
        }
    }

    /// Whether the fault lies in what was asked, and not in a table or the system.
    pub fn is_bad_input(&self) -> bool {
        use Error::{Cancelled, Damaged, Io, Missing, NewerFormat};
        !matches!(
            self,
            Io { .. } | Missing { .. } | Damaged { .. } | NewerFormat { .. } | Cancelled
        )
    }

    /// For `map_err`: says that `verb` failed on `path`.
    pub(crate) fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: format!("{verb} {}", shown(path)), source }
    }

    /// Says at which line of a user's file bad input is. Any other error stays as it is.
    pub(crate) fn on_line(self, file: &Path, line: u64) -> Self {
        let mut problems = match self {
            Self::BadInput(problems) => problems,
            error if error.is_bad_input() => vec![Problem::new(error.to_string())],
            error => return error,
        };
        for problem in &mut problems {
            problem.file.get_or_insert_with(|| shown(file));
            problem.line.get_or_insert(line);
        }
        Self::BadInput(problems)
    }
}

pub(crate) fn write_failed(source: io::Error) -> Error {
    Error::Io { action: "write the output".into(), source }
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
        /// The header, the index, the list of checksums or a block of cells.
        part: &'static str,
        /// Where that part starts.
        offset: u64,
    },
    /// Its file was changed in place after it was opened.
    #[error("the table was overwritten while it was open")]
    Overwritten,
    /// Its checksums match, but it breaks a rule of the format.
    #[error("the table is malformed: {0}")]
    Malformed(&'static str),
    /// A cell is not what a search of the table's own moves finds.
    #[error(
        "the table is false: the {field} in row {row}, column {column} does not follow from its moves"
    )]
    #[non_exhaustive]
    FalseCell {
        /// The distance, the predecessor or the first move.
        field: &'static str,
        /// The row, from 0. In a whole table it is the source's index, or with weights the target's.
        row: u32,
        /// The index of the pair's other state.
        column: u32,
    },
}

impl Damage {
    fn way_out(&self) -> &'static str {
        match self {
            Self::NotATable => "name a .hop file",
            Self::LfsPointer => "fetch it with `git lfs pull`",
            Self::Overwritten => "open it again, and replace a table only by renaming",
            _ => "copy it again, or generate it again",
        }
    }
}
