//! Decides when a built-in table is generated, kept or rebuilt.

use std::fs;

use super::BuiltIn;
use crate::error::{Error, Result};
use crate::generate::staged;
use crate::generate::{Generator, Plan};
use crate::graph::Graph;
use crate::limits::MAX_UNASKED_BYTES;
use crate::message::shown;
use crate::message::size;
use crate::table::Table;

/// What is in a built-in table's place.
pub enum Found {
    Usable(Box<Table>),
    Nothing,
    Damaged(Error),
}

impl BuiltIn {
    /// Looks at the table, after any run that is now writing it. With `verify`, damage to its cells
    /// counts too. A newer format or another puzzle's table is an error: only `--force` replaces it.
    pub fn inspect(&self, verify: bool) -> Result<Found> {
        let look = || match self
            .open()
            .and_then(|table| if verify { table.verify().map(|()| table) } else { Ok(table) })
        {
            Ok(table) => Ok(Found::Usable(table.into())),
            Err(error @ Error::Damaged { .. }) => Ok(Found::Damaged(error)),
            Err(error @ Error::Missing { .. }) if self.path.exists() => match self.open() {
                // Another run has just put it there.
                Ok(table) => Ok(Found::Usable(table.into())),
                Err(_) => Err(error),
            },
            Err(Error::Missing { .. }) => Ok(Found::Nothing),
            Err(error) => Err(error),
        };
        match look()? {
            Found::Nothing | Found::Damaged(_) if staged::wait_for_writers(&self.path) => look(),
            found => Ok(found),
        }
    }

    /// Generates the table in place of whatever is there, and gives its size.
    pub fn generate(&self, graph: &Graph, generator: Generator) -> Result<u64> {
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
        }
        generator.replace(true).save(graph, &self.path)
    }

    /// The puzzle's graph, provided that its table is small enough to generate without asking.
    pub fn modest_graph(&self) -> Result<Graph> {
        let graph = self.puzzle.graph();
        let bytes = Plan::new(&graph, &Generator::new())?.least_bytes();
        if bytes <= MAX_UNASKED_BYTES {
            return Ok(graph);
        }
        let advice = format!(
            "there is no sound table, and it would take {}; if you have the room, make it with `{}`",
            size(bytes),
            self.command()
        );
        Err(Error::Missing { table: shown(&self.path), advice })
    }
}
