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

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Problem, Result};
use crate::generate::Generator;
use crate::limits::MAX_UNASKED_BYTES;
use crate::message::{quoted, shown, size};
use crate::output::{NewFolders, wait_for_writers};
use crate::progress::Progress;
use crate::puzzle::Puzzle;
use crate::table::Table;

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
        match name.parse() {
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
        let folder = folder.ok_or_else(|| {
            Problem::new("there is no home folder to keep tables in, and HOPTABLE_DIR is not set")
                .set("dir", "DIR", "to name one")
        })?;
        Ok(Self { puzzle, path: folder.join(format!("{puzzle}.hop")) })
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
            Ok(table)
                if table.goal().is_some() != self.puzzle.is_permutation()
                    || table.states().len() != self.puzzle.state_count() =>
            {
                format!("this is the table of another puzzle that is called {puzzle}")
            }
            Ok(table) if table.goal().is_none() && table.coverage() != crate::Coverage::Whole => {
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

/// What is in a built-in table's place.
#[derive(Debug)]
pub enum Found {
    /// Its table.
    Usable(Box<Table>),
    /// No file.
    Nothing,
    /// A file that is no sound table, and what is wrong with it.
    Damaged(Error),
}

/// When a built-in table is generated, kept or made again.
impl Location {
    /// Opens the table. A built-in one that is missing or does not open for damage is generated
    /// first, on rayon's current pool, if it [is modest](BuiltIn::is_modest).
    pub fn load(&self, progress: &Progress) -> Result<Table> {
        let Self::BuiltIn(built_in) = self else { return self.open() };
        match built_in.inspect(false)? {
            Found::Usable(table) => Ok(*table),
            Found::Damaged(error) if !built_in.is_modest() => Err(error),
            Found::Nothing if !built_in.is_modest() => Err(built_in.missing(format!(
                "there is no table, and one of {} or more is not generated unasked; generate it, \
                 or a partial one, from the puzzle's graph",
                size(built_in.pairs())
            ))),
            _ => {
                built_in.generate(Generator::new().progress(progress.clone()))?;
                built_in.open()
            }
        }
    }
}

impl BuiltIn {
    /// Whether the table is small enough to generate unasked: at most 1 GB.
    pub fn is_modest(&self) -> bool {
        // No cell is wider.
        self.puzzle.is_permutation() || self.pairs() * size_of::<u32>() as u64 <= MAX_UNASKED_BYTES
    }

    fn pairs(&self) -> u64 {
        (self.puzzle.state_count() as u64).pow(2)
    }

    /// Looks at the table, after any run that is now writing it. With `verify`, damage to its cells
    /// counts too. A newer format or another table is an error, since it may be worth keeping.
    pub fn inspect(&self, verify: bool) -> Result<Found> {
        let look = || match self
            .open()
            .and_then(|table| if verify { table.verify().map(|()| table) } else { Ok(table) })
        {
            Ok(table) => Ok(Found::Usable(table.into())),
            Err(error @ Error::Damaged { .. }) => Ok(Found::Damaged(error)),
            // Another run may just have put it there.
            Err(Error::Missing { .. }) if self.path.exists() => {
                self.open().map(|table| Found::Usable(table.into()))
            }
            Err(Error::Missing { .. }) => Ok(Found::Nothing),
            Err(error) => Err(error),
        };
        match look()? {
            Found::Nothing | Found::Damaged(_) if wait_for_writers(&self.path) => look(),
            found => Ok(found),
        }
    }

    /// Generates the table in place of whatever is there, however large, and makes its folder if
    /// need be. Gives the number of all states' moves, and the file's size.
    pub fn generate(&self, generator: Generator) -> Result<(u64, u64)> {
        let _made = self.path.parent().map(NewFolders::create).transpose()?;
        if let Some(puzzle) = self.puzzle.permutations().transpose()? {
            let moves = puzzle.state_count() * puzzle.move_names().len() as u64;
            return Ok((moves, puzzle.save(&self.path, true, &generator.progress)?));
        }
        let graph = self.puzzle.try_graph()?;
        Ok((graph.move_count() as u64, generator.replace(true).save(&graph, &self.path)?))
    }
}
