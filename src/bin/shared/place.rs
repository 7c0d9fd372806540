//! The table that an argument names, and the advice for when it is not there.

use std::path::{Path, PathBuf};

use hoptable::limits::MAX_WHOLE_STATES;
use hoptable::message::shown;
use hoptable::store::{BuiltIn, Location};
use hoptable::{Error, Puzzle, Table};

use super::{Failure, Result, flag};

#[derive(Clone)]
pub struct TableLocation {
    location: Location,
    /// The value of `--dir`, which a command that is advised must repeat.
    dir: Option<PathBuf>,
}

impl TableLocation {
    pub fn find(table: impl AsRef<Path>, dir: Option<&Path>) -> Result<Self> {
        let location = Location::find(table, dir)?;
        Ok(Self { location, dir: dir.map(PathBuf::from) })
    }

    pub fn path(&self) -> &Path {
        self.location.path()
    }

    pub fn built_in(&self) -> Option<&BuiltIn> {
        match &self.location {
            Location::BuiltIn(built_in) => Some(built_in),
            _ => None,
        }
    }

    pub fn open(&self) -> Result<Table> {
        self.location.open().map_err(|error| self.advise(error))
    }

    /// `error`, with what to do if it is that this table is missing.
    pub fn advise(&self, error: Error) -> Failure {
        Failure::from(error)
            .advised(|cause| matches!(cause, Error::Missing { .. }).then(|| self.way_out()))
    }

    fn way_out(&self) -> String {
        let Some(built_in) = self.built_in() else {
            return format!("the built-in tables are {}", Puzzle::NAMES);
        };
        let (puzzle, generate) = (built_in.puzzle(), self.generate_command(built_in.puzzle()));
        let solve = format!("`hoptable solve {puzzle}` answers with none");
        match (
            self.path().exists(),
            built_in.is_modest() || puzzle.state_count() <= MAX_WHOLE_STATES,
        ) {
            (true, true) => format!("move it away, or replace it with `{generate} --force`"),
            (true, false) => "move it away, and name it by its path".into(),
            (false, true) if built_in.is_modest() => format!("make it with `{generate}`"),
            (false, true) => format!("{solve}, or make it with `{generate}`"),
            (false, false) => format!("the puzzle is too large for a whole one, but {solve}"),
        }
    }

    /// The command that makes the table of `puzzle` here, ready for a shell.
    fn generate_command(&self, puzzle: Puzzle) -> String {
        let name = puzzle.to_string();
        let command = format!("hoptable generate {}", name.strip_suffix("-4").unwrap_or(&name));
        match self.dir.as_deref().map(shown) {
            None => command,
            Some(dir) => format!("{command} {}", flag("dir", Some(&dir))),
        }
    }
}
