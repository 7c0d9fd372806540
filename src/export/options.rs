//! What an export is asked to write, and where.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::dtype::Dtype;
use crate::Progress;
use crate::error::{Error, Result};
use crate::label::State;
use crate::output::OutputFile;
use crate::pathfinder::Pathfinder;

/// What to export as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A folder of NumPy arrays, in the conventions of `scipy.sparse.csgraph`.
    Npy,
    /// A row for each pair: source, target, distance and predecessor.
    Csv,
    /// CSV with a row for each source and a column for each target.
    Matrix,
    /// The columns of `Csv`, typed. It needs the crate's `parquet` feature.
    Parquet,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Npy, Self::Csv, Self::Matrix, Self::Parquet];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Npy => "npy",
            Self::Csv => "csv",
            Self::Matrix => "matrix",
            Self::Parquet => "parquet",
        }
    }
}

/// A column that says more of a pair's path. Each is spelled as `hopq --format csv` spells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The names of the moves, with spaces between if any name is longer than a character.
    Moves,
    /// The labels of the states, with spaces between.
    Path,
    /// The state after the source.
    Next,
    /// The number of moves.
    Steps,
    /// The sum of each second cost, under its own name.
    Along,
}

impl Column {
    /// Every column.
    pub const ALL: &[Self] = &[Self::Moves, Self::Path, Self::Next, Self::Steps, Self::Along];

    /// What it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Path => "path",
            Self::Next => "next",
            Self::Steps => "steps",
            Self::Along => "along",
        }
    }
}

/// Exports the pairs that a table holds, in parallel on rayon's current pool.
///
/// They come source by source, or target by target from a table of targets. `docs/exports.md`
/// describes the files.
///
/// ```
/// use hoptable::export::{Export, Format};
///
/// let table = hoptable::Table::open("data/primes-4.hop")?;
/// let mut csv = Vec::new();
/// Export::new(&table, Format::Csv).sources([table.state(1033)?]).write(&mut csv)?;
/// assert!(String::from_utf8_lossy(&csv).contains("\n1033,8179,6,8779\n"));
/// # Ok::<(), hoptable::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Export<'a> {
    pub(super) table: &'a dyn Pathfinder,
    pub(super) format: Format,
    pub(super) sources: Option<Vec<State>>,
    pub(super) targets: Option<Vec<State>>,
    pub(super) dtype: Option<Dtype>,
    pub(super) columns: Vec<Column>,
    pub(super) along: Option<String>,
    pub(super) no_path: Option<String>,
    pub(super) predecessors: bool,
    pub(super) replace: bool,
    pub(super) spared: Vec<PathBuf>,
    pub(super) progress: Progress,
}

impl<'a> Export<'a> {
    /// An export of all of `table`, which replaces no file.
    pub fn new(table: &'a (impl AsRef<dyn Pathfinder> + ?Sized), format: Format) -> Self {
        let table = table.as_ref();
        Self {
            table,
            format,
            sources: None,
            targets: None,
            dtype: None,
            columns: Vec::new(),
            along: None,
            no_path: None,
            predecessors: table.goal().is_none(),
            replace: false,
            spared: Vec::new(),
            progress: Progress::default(),
        }
    }

    /// Takes only the pairs from `sources`, in this order. In a table of sources, one that is not a
    /// root gives [`Error::NotHeld`].
    pub fn sources(self, sources: impl IntoIterator<Item = State>) -> Self {
        Self { sources: Some(sources.into_iter().collect()), ..self }
    }

    /// Takes only the pairs to `targets`, in this order. In a table of targets, one that is not a
    /// root gives [`Error::NotHeld`].
    pub fn targets(self, targets: impl IntoIterator<Item = State>) -> Self {
        Self { targets: Some(targets.into_iter().collect()), ..self }
    }

    /// Sets the type of the distances in NumPy and Parquet. One that is too narrow gives
    /// [`Error::DoesNotFit`] before any is written.
    ///
    /// If none is set, it is [`Dtype::Int32`] without weights and [`Dtype::Float64`] with them.
    /// Parquet has [`Dtype::Int64`] for whole weights.
    pub fn dtype(self, dtype: Dtype) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    /// Sets the further `columns`, which come last and in this order. Only CSV can have them.
    ///
    /// ```
    /// use hoptable::export::{Column, Export, Format};
    ///
    /// let table = hoptable::Table::open("data/primes-4.hop")?;
    /// let (source, target) = (table.state(1033)?, table.state(3733)?);
    /// let mut csv = Vec::new();
    /// let export = Export::new(&table, Format::Csv).sources([source]).targets([target]);
    /// export.columns([Column::Path]).write(&mut csv)?;
    /// assert!(csv.ends_with(b"\n1033,3733,2,1733,1033 1733 3733\n"));
    /// # Ok::<(), hoptable::Error>(())
    /// ```
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), ..self }
    }

    /// Has a matrix hold the sum of this second cost over each path, and not the distance. In CSV
    /// that sum is a further column.
    pub fn along(self, second_cost: impl Into<String>) -> Self {
        Self { along: Some(second_cost.into()), ..self }
    }

    /// Sets what CSV and a matrix have in place of the distance where there is no path. By default
    /// the cell is empty.
    pub fn no_path(self, text: impl Into<String>) -> Self {
        Self { no_path: Some(text.into()), ..self }
    }

    /// Sets whether predecessors are written beside the distances. By default they are, unless the
    /// table is a permutation puzzle's. A matrix has none.
    pub fn predecessors(self, predecessors: bool) -> Self {
        Self { predecessors, ..self }
    }

    /// Sets whether [`save`](Self::save) may replace files that are already there.
    pub fn replace(self, replace: bool) -> Self {
        Self { replace, ..self }
    }

    /// Names a file that must not be replaced even so, such as the table's own.
    pub fn spare(mut self, input: impl Into<PathBuf>) -> Self {
        self.spared.push(input.into());
        self
    }

    /// Sets who hears of the progress, in pairs, and may cancel.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// The place of the second cost that was asked for.
    pub(super) fn second_cost(&self) -> Result<Option<usize>> {
        let place = |name| {
            let place = self.table.second_costs().position(|known| known == name);
            place.ok_or_else(|| self.table.no_second_cost(Some(name)))
        };
        self.along.as_deref().map(place).transpose()
    }

    pub(super) fn check_destination(&self, path: &Path) -> Result<()> {
        self.spared.iter().try_for_each(|input| OutputFile::check_distinct(path, input))?;
        OutputFile::check(path, self.replace)
    }
}

/// Where one file goes, and what to say if it cannot.
pub(super) struct Sink<'a> {
    pub out: &'a mut (dyn Write + Send),
    pub failed: &'a (dyn Fn(io::Error) -> Error + Sync),
}

impl Sink<'_> {
    pub(super) fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).map_err(self.failed)
    }
}
