//! Graphs in, cells out. Both engines give the same cells, as tiles in no set order.

mod lanes;
pub(crate) mod plain;
pub(crate) mod probe;
mod solver;

use crate::error::Error;
use crate::format::Coverage;
use crate::format::layout::Striping;
use crate::graph::moves::Moves;
use crate::label::State;
use crate::simd::Isa;
pub use solver::Solver;

/// The rows of a table.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rows {
    pub coverage: Coverage,
    /// Distinct and ascending. Empty for a whole table.
    pub roots: Vec<u32>,
}

impl Rows {
    pub(crate) fn new(coverage: Coverage, roots: impl IntoIterator<Item = State>) -> Self {
        let mut roots: Vec<u32> = roots.into_iter().map(|root| root.0).collect();
        roots.sort_unstable();
        roots.dedup();
        Self { coverage, roots }
    }

    pub(crate) fn root(&self, row: usize) -> usize {
        self.roots.get(row).map_or(row, |&root| root as usize)
    }
}

/// The blocks of consecutive rows in one stripe, as they lie in the file.
pub(crate) struct Tile<'a> {
    pub stripe: usize,
    pub first_row: usize,
    pub cells: &'a [u8],
}

/// Takes tiles, from any thread.
pub(crate) type Sink<'a> = dyn Fn(&Tile) -> Result<(), Error> + Sync + 'a;

/// Why a search ended early.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A distance does not fit the cells.
    Overflow,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Plain,
    Lanes(Isa),
}

impl Method {
    /// Sends every cell of `grid` to `sink` once, on rayon's current pool.
    pub(crate) fn search(
        self,
        moves: &Moves,
        rows: &Rows,
        grid: &Striping,
        sink: &Sink,
    ) -> Result<(), Stop> {
        match self {
            Self::Plain => plain::search(moves, rows, grid, sink),
            Self::Lanes(isa) => lanes::search(isa, moves, grid, sink),
        }
    }
}

/// Runs `task` for each number below `count`, roughly in order, with `worker` making the working
/// memory once for each thread that takes part. The first failure stops them all.
fn share_out<W>(
    count: usize,
    worker: impl Fn() -> W + Sync,
    task: impl Fn(&mut W, usize) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    use rayon::prelude::*;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    let next = AtomicUsize::new(0);
    (0..rayon::current_num_threads().min(count)).into_par_iter().try_for_each(|_| {
        let mut memory = None;
        while let number = next.fetch_add(1, Relaxed)
            && number < count
        {
            task(memory.get_or_insert_with(&worker), number)
                .inspect_err(|_| next.store(count, Relaxed))?;
        }
        Ok(())
    })
}

#[cfg(all(test, feature = "cli"))]
mod tests;
