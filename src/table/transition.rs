//! What the surveys, exports and judges still ask of a table of cells directly.

use std::any::Any;

use super::rows::Rows;
use super::{CellTable, MoveLists, Table};
use crate::error::{Damage, Error, Result};
use crate::label::{Label, Labels, Pair, State};
use crate::pathfinder::Pathfinder;
use crate::route::Route;

pub(crate) type TableRef<'a> = Table;

impl dyn Pathfinder {
    pub(crate) fn all_labels(&self) -> Result<Labels<'_>> {
        Ok(self.stored_labels()?.expect("stored labels"))
    }

    pub(crate) fn label_of(&self, state: State) -> Result<Label<'_>> {
        Ok(self.all_labels()?.at(state.index()))
    }

    pub(crate) fn first_route_is(&self, pair: Pair, test: impl Fn(Route) -> bool) -> Result<bool> {
        let mut passes = false;
        self.routes(&[pair], |route| passes = route.is_some_and(&test)).map(|()| passes)
    }

    pub(crate) fn table(&self) -> Option<&CellTable> {
        (self as &dyn Any).downcast_ref()
    }
}

impl Table {
    pub(crate) fn cell_table(&self) -> &CellTable {
        self.table().expect("a table of cells")
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        self.cell_table().rows()
    }

    pub(crate) fn moves_to_root(&self) -> Result<MoveLists<'_>> {
        Ok(self.cell_table().graph.index()?.lists)
    }

    pub(crate) fn pair(&self, root: State, other: State) -> Pair {
        self.description().direction().orient((root, other))
    }

    pub(crate) fn root_and_other(&self, pair: Pair) -> Pair {
        self.description().direction().orient(pair)
    }

    pub(crate) fn damaged(&self) -> impl Fn(Damage) -> Error {
        self.description().damaged()
    }

    /// Whether its moves have weights.
    pub fn is_weighted(&self) -> bool {
        self.weights().is_some()
    }

    /// The version of its file's format.
    pub fn format_version(&self) -> u32 {
        self.cell_table().graph.header.version()
    }

    /// The bytes in a cell.
    pub fn cell_width(&self) -> usize {
        self.cell_table().graph.header.cell_width as usize
    }

    /// The number of moves.
    pub fn move_count(&self) -> usize {
        self.description().moves as usize
    }
}
