//! Reads a table in bulk, for exports, surveys and drawing cases.
//!
//! A row has the paths between its root and every state. Callers see a path's cost, which in an
//! unweighted table is its number of moves, and never a cell.

#[cfg(feature = "export")]
mod across;
mod block;
#[cfg(feature = "export")]
mod grid;
#[cfg(all(test, feature = "cli"))]
pub(crate) mod oracle;
#[cfg(feature = "survey")]
mod outward;
#[cfg(any(feature = "export", feature = "survey"))]
mod predecessors;

use std::ops::{Range, RangeInclusive};

use super::cells::{Cells, IMPOSSIBLE_DISTANCE, Position};
use super::{CellTable, MoveLists};
use crate::error::{Damage, Error, Result};
use crate::format::Direction;
use crate::format::index::BAD_SLOT;
use crate::label::State;
use block::Block;
#[cfg(feature = "export")]
pub(crate) use grid::Grid;

/// The predecessor of a pair that has none.
pub(crate) const NO_STATE: u32 = u32::MAX;

/// A table's rows. Rows and columns passed to it are in range. A column is a state's index.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    table: &'a CellTable,
    cells: Cells<'a>,
}

impl Rows<'_> {
    pub(crate) fn len(&self) -> usize {
        self.cells.striping.rows
    }

    pub(crate) fn columns(&self) -> Range<usize> {
        0..self.cells.striping.states
    }

    pub(crate) fn root(&self, row: usize) -> State {
        self.cells.root(row)
    }

    pub(crate) fn row_of(&self, root: State) -> Result<usize> {
        Ok(self.table.position((root, root))?.row as usize)
    }

    /// Whether a row's root is the target of its paths, and not their source.
    #[inline(always)]
    pub(crate) fn by_target(&self) -> bool {
        self.cells.direction == Direction::Backward
    }

    /// Turns a root and another state into a source and a target, or the other way about.
    #[inline(always)]
    pub(crate) fn orient<T>(&self, pair: (T, T)) -> (T, T) {
        self.cells.direction.orient(pair)
    }

    /// No path of this table can cost more.
    pub(crate) fn cost_bound(&self) -> u64 {
        self.table.graph.header.max_cost()
    }

    /// The blocks of some `rows` as they lie in the file, which is the fastest order to read them
    /// in. Those of one row come in the order of their columns.
    #[inline(always)]
    pub(crate) fn blocks(&self, rows: Range<usize>) -> impl Iterator<Item = Result<Block<'_>>> {
        let stripes = 0..self.cells.striping.stripes;
        let places = stripes.flat_map(move |stripe| rows.clone().map(move |row| (stripe, row)));
        places.map(
            #[inline(always)]
            move |(stripe, row)| {
                let bytes =
                    self.cells.block(stripe, row).map_err(self.table.graph.file.damaged())?;
                let first_column = self.cells.striping.columns(stripe).start;
                // The start of the next block in the file arrives while this one is read.
                #[cfg(feature = "survey")]
                self.cells.prefetch_run(row as u32 + 1, first_column as u32, 1024);
                Ok(Block { root: self.root(row), first_column, bytes, rows: self })
            },
        )
    }

    /// Calls `visit` with each column of `row` in turn, its path's cost, and the slot of the move
    /// that takes it nearer to the root.
    #[inline(always)]
    pub(crate) fn scan(&self, row: usize, mut visit: impl FnMut(usize, u64, u32)) -> Result<()> {
        // No graph gives a cost that is too large, or 0 anywhere but at the root.
        let mut has_root = false;
        for block in self.blocks(row..row + 1) {
            let block = block?;
            block.largest_cost()?;
            block.select(&(0..=0), |_, _| has_root = true)?;
            block.scan(&mut visit);
        }
        if has_root { Ok(()) } else { Err(self.impossible_cost()) }
    }

    /// Fills `costs`, which has a place for each state, with `row`.
    pub(crate) fn read(&self, row: usize, costs: &mut [u64]) -> Result<()> {
        self.scan(row, |column, cost, _| costs[column] = cost)
    }

    /// Calls `visit` with each column of `row` whose cost is `wanted`, and that cost. Where they
    /// are few, it is much faster than a scan.
    pub(crate) fn select(
        &self,
        row: usize,
        wanted: RangeInclusive<u64>,
        mut visit: impl FnMut(usize, u64),
    ) -> Result<()> {
        self.blocks(row..row + 1).try_for_each(|block| block?.select(&wanted, &mut visit))
    }

    /// The error for a cost that no graph could give.
    #[cold]
    pub(crate) fn impossible_cost(&self) -> Error {
        self.table.graph.file.damaged()(IMPOSSIBLE_DISTANCE)
    }

    /// The cost and the slot of one cell.
    #[inline(always)]
    fn get(&self, row: usize, column: u32) -> Result<(u64, u32), Damage> {
        let (cells, position) = (&self.cells, Position { row: row as u32, column });
        let cell = cells.cell(position)?;
        Ok((cells.cost(cell, cells.is_root(position))?, cells.striping.packing.slot(cell as u32)))
    }
}

/// The number of the move that `slot` names among those of `state`.
#[inline(always)]
fn move_in_slot(moves: &MoveLists, state: u32, slot: u32) -> Result<usize, Damage> {
    let list = moves.of(state as usize);
    let number = list.start + slot as usize;
    if number < list.end { Ok(number) } else { Err(BAD_SLOT) }
}

impl CellTable {
    /// Its rows, of which many are about to be read.
    pub(crate) fn rows(&self) -> Rows<'_> {
        self.description.expect_bulk();
        Rows { table: self, cells: self.cells() }
    }
}
