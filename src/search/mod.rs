//! Graphs in, cells out. Both engines give the same cells, as tiles in no set order.

mod lanes;
pub(crate) mod plain;
pub(crate) mod probe;

use crate::error::Error;
use crate::graph::moves::Moves;
use crate::simd::Isa;
use crate::table::layout::Grid;

/// The blocks of consecutive sources in one stripe, as they lie in the file.
pub(crate) struct Tile<'a> {
    pub stripe: usize,
    pub first_source: usize,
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
    pub(crate) fn search(self, moves: &Moves, grid: &Grid, sink: &Sink) -> Result<(), Stop> {
        match self {
            Self::Plain => plain::search(moves, grid, sink),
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
