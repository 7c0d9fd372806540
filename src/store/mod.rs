//! Finds a table by a puzzle's name or by its path, and keeps the folder of built-in tables.
//!
//! ```
//! use hoptable::{Progress, store::Location};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = Some(folder.path());
//! // The first run generates the table. With no folder given, it goes to the user's cache.
//! let table = Location::find("dslr-2", folder)?.load(&Progress::default())?;
//! assert_eq!(table.distance(table.state(1)?, table.state(4)?)?, Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod upkeep;

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, GraphError, Result};
use crate::message::{quoted, shown};
use crate::puzzle::Puzzle;
use crate::table::Table;
pub use upkeep::Found;

/// Where a table is, or is to be.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// In the folder of built-in tables.
    BuiltIn(BuiltIn),
    /// In a file of the user's own, which is never generated again.
    File(PathBuf),
}

impl Location {
    /// Reads `table` as a [`Puzzle`]'s name if it is one, and otherwise as a path. A file that has
    /// a puzzle's name is written as in `./dslr`. `folder` is as for [`BuiltIn::new`].
    pub fn find(table: impl AsRef<Path>, folder: Option<&Path>) -> Result<Self> {
        let table = table.as_ref();
        let name = table.to_str().unwrap_or_default();
        match Puzzle::named(name) {
            Ok(puzzle) => BuiltIn::new(puzzle, folder).map(Self::BuiltIn),
            Err(error) if Puzzle::is_misspelled(name) && !table.exists() => Err(error),
            Err(_) => Ok(Self::File(table.into())),
        }
    }

    /// The table's file.
    pub fn path(&self) -> &Path {
        match self {
            Self::BuiltIn(built_in) => &built_in.path,
            Self::File(path) => path,
        }
    }

    /// Opens the table that is there, and generates nothing.
    pub fn open(&self) -> Result<Table> {
        match self {
            Self::BuiltIn(built_in) => built_in.open(),
            Self::File(path) => Table::open(path),
        }
    }
}

/// The place of a built-in puzzle's whole table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BuiltIn {
    puzzle: Puzzle,
    path: PathBuf,
}

impl BuiltIn {
    /// Its place in `folder`, else in the folder that the variable `HOPTABLE_DIR` names, else in
    /// `hoptable` under the user's cache folder.
    pub fn new(puzzle: Puzzle, folder: Option<&Path>) -> Result<Self> {
        let variable =
            || env::var_os("HOPTABLE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("hoptable"));
        let folder = folder.map(PathBuf::from).or_else(variable).or_else(cache);
        Ok(Self { puzzle, path: folder.ok_or(GraphError::NoFolder)?.join(format!("{puzzle}.hop")) })
    }

    /// The puzzle whose place it is.
    pub fn puzzle(&self) -> Puzzle {
        self.puzzle
    }

    /// The table's file, which may not be there yet.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens the table. If there is none, or another table is in its place, it gives
    /// [`Error::Missing`].
    pub fn open(&self) -> Result<Table> {
        let puzzle = self.puzzle.to_string();
        let problem = match Table::open(&self.path) {
            Ok(table) if table.puzzle() != puzzle => {
                format!("this is the table of {}, not of {puzzle}", quoted(table.puzzle()))
            }
            Ok(table) if table.coverage() != crate::Coverage::Whole => {
                format!("this is a partial table of {puzzle}, not the whole one")
            }
            Err(Error::Missing { .. }) => "there is no table yet".into(),
            outcome => return outcome,
        };
        Err(self.missing(problem))
    }

    fn missing(&self, advice: String) -> Error {
        Error::Missing { table: shown(&self.path), advice }
    }
}
