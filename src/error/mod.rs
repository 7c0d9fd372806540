//! What can go wrong. Each variant is one cause, with its data.

mod damage;
mod foreign;
mod graph;
mod import;
mod output;
mod problem;
mod query;
mod text;

use std::{io, path::Path};

use crate::message::{counted, escape, grouped, quoted, shown, size};
pub use damage::Damage;
pub use foreign::Foreign;
pub use graph::GraphError;
pub use import::ImportError;
pub use output::OutputError;
pub use problem::{Problem, Remedy};
pub use query::QueryError;
pub use text::TextError;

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
    /// A distance in moves was asked of a table whose moves have weights.
    #[error(
        "the moves of this table have weights; ask for the weighted distance, or for the steps"
    )]
    Weighted,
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
    /// The caller's buffer does not have one place for each result.
    #[error("the buffer has {found} places, and needs {expected}")]
    #[non_exhaustive]
    BufferLength {
        /// The length that it needs.
        expected: u64,
        /// The length that it has.
        found: u64,
    },
    /// The puzzle has more states than a whole table holds, or than any graph does.
    #[error(
        "the puzzle has at least {} states, and the limit is {}; its whole table would take at least {}",
        grouped(*states), grouped(*limit), size(states.saturating_mul(*states))
    )]
    #[non_exhaustive]
    TooManyStates {
        /// How many had been found when the count stopped.
        states: u64,
        /// The limit that they are past.
        limit: u64,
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
    /// A line of a user's file cannot be used.
    #[error("{file}, line {line}: {problem}")]
    #[non_exhaustive]
    Input {
        /// The file's name.
        file: String,
        /// The line's number, counted from 1.
        line: u64,
        /// What is wrong with it, in words.
        problem: String,
        /// The same, as data.
        cause: Box<Error>,
    },
    /// Text cannot be read as lines, fields or queries.
    #[error(transparent)]
    Text(#[from] TextError),
    /// Queries cannot be read or answered as asked.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A file cannot be read as a graph.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// A graph cannot be built, or its table cannot.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// An output may not be written there, or not in that form.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    #[error("the work was cancelled")]
    Cancelled,
    /// An argument or a puzzle cannot be used. The text says why.
    ///
    /// Only `Graph::explore`, `Generator::to_file`, `Generator::to_bytes` and the parsing of a
    /// `Puzzle` give this. All else gives its cause as data.
    #[error("{0}")]
    Invalid(String),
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

    /// What went wrong, without the line at which it did.
    pub fn cause(&self) -> &Self {
        match self {
            Self::Input { cause, .. } => cause.cause(),
            other => other,
        }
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
        if let Self::BadInput(mut problems) = self {
            for problem in &mut problems {
                problem.file.get_or_insert_with(|| shown(file));
                problem.line.get_or_insert(line);
            }
            return Self::BadInput(problems);
        }
        if !self.is_bad_input() || matches!(self, Self::Input { .. } | Self::TooManyStates { .. }) {
            return self;
        }
        Self::Input { file: shown(file), line, problem: self.to_string(), cause: self.into() }
    }

    /// The error as the calls that promise `Invalid` give it.
    pub(crate) fn into_invalid(self) -> Self {
        match self {
            Self::Graph(_) | Self::Output(_) => Self::Invalid(self.to_string()),
            other => other,
        }
    }
}

pub(crate) fn write_failed(source: io::Error) -> Error {
    Error::Io { action: "write the output".into(), source }
}
