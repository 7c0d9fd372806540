//! Where a TABLE argument leads: to a file, or to a built-in puzzle's place in the tables folder.

pub mod upkeep;

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Result};
use crate::message::quoted;
use crate::message::shown;
use crate::puzzle::Puzzle;
use crate::table::Table;

#[derive(Debug, Clone)]
pub enum Location {
    BuiltIn(BuiltIn),
    File(PathBuf),
}

/// The place of a built-in puzzle's table.
#[derive(Debug, Clone)]
pub struct BuiltIn {
    pub puzzle: Puzzle,
    pub path: PathBuf,
    /// The folder, if `--dir` gave it.
    dir: Option<PathBuf>,
}

impl Location {
    /// A puzzle's name is that puzzle, even beside a file of that name, which is then `./dslr`.
    pub fn find(table: &Path, dir: Option<&Path>) -> Result<Self> {
        let name = table.to_str().unwrap_or_default();
        match name.parse() {
            Ok(puzzle) => BuiltIn::new(puzzle, dir).map(Self::BuiltIn),
            Err(error) if Puzzle::is_misspelled(name) && !table.exists() => Err(error),
            Err(_) => Ok(Self::File(table.into())),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::BuiltIn(built_in) => &built_in.path,
            Self::File(path) => path,
        }
    }

    pub fn open(&self) -> Result<Table> {
        match self {
            Self::BuiltIn(built_in) => built_in.open(),
            Self::File(path) => Table::open(path).map_err(|error| match error {
                Error::Missing { table, advice } => Error::Missing {
                    table,
                    advice: format!("{advice}. The built-in tables are {}", Puzzle::NAMES),
                },
                other => other,
            }),
        }
    }
}

impl BuiltIn {
    pub fn new(puzzle: Puzzle, dir: Option<&Path>) -> Result<Self> {
        let variable =
            || env::var_os("HOPTABLE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("hoptable"));
        let folder = dir.map(PathBuf::from).or_else(variable).or_else(cache).ok_or_else(|| {
            Error::Invalid(
                "there is no home folder to keep tables in; pass --dir or set HOPTABLE_DIR".into(),
            )
        })?;
        Ok(Self { puzzle, path: folder.join(format!("{puzzle}.hop")), dir: dir.map(PathBuf::from) })
    }

    pub fn open(&self) -> Result<Table> {
        let advice = match Table::open(&self.path) {
            Ok(table) if table.puzzle() == self.puzzle.to_string() => return Ok(table),
            Ok(table) => format!(
                "this is the table of {}, not of {}; move it away, or replace it with `{} --force`",
                quoted(table.puzzle()),
                self.puzzle,
                self.command()
            ),
            Err(Error::Missing { .. }) => {
                format!("there is no table yet; make it with `{}`", self.command())
            }
            Err(error) => return Err(error),
        };
        Err(Error::Missing { table: shown(&self.path), advice })
    }

    /// The command that makes this table, ready for a shell.
    fn command(&self) -> String {
        let name = self.puzzle.to_string();
        let command = format!("hoptable generate {}", name.strip_suffix("-4").unwrap_or(&name));
        match self.dir.as_deref().map(shown) {
            None => command,
            Some(dir) if dir.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => {
                format!("{command} --dir {dir}")
            }
            Some(dir) => format!("{command} --dir '{}'", dir.replace('\'', r"'\''")),
        }
    }
}
