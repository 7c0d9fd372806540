//! The lane engine: 512 searches share each pass over the graph, a bit for each.
//!
//! It yields columns, so it works stripe by stripe: while the batches of one stripe are searched,
//! those of the stripe before are turned into cells and written. Two stripes are all that it holds.

mod batch;
mod bits;
mod distances;
mod levels;
mod memory;
mod sweep;

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::share::share_out;
use super::{Sink, Stop, Tile};
use crate::error::Result;
use crate::format::cell::for_width;
use crate::format::layout::{BLOCK_BYTES, HUGE_PAGE, Striping};
use crate::graph::moves::Moves;
use crate::simd::Isa;
use batch::{Batch, Scratch};
pub(crate) use bits::LANES;
pub(crate) use distances::{Distances, RUN_WORDS, Run};
pub(crate) use levels::Levels;

/// Rows that every batch fills in turn: few enough to stay in the L2 cache meanwhile.
const ROWS_AT_ONCE: usize = 32;

/// The memory that `search` takes.
pub(super) fn bytes(striping: &Striping) -> u64 {
    let batches = (2 * striping.columns(0).len()).min(striping.states).div_ceil(LANES);
    (batches * 64 * (1 + striping.packing.bits() as usize)) as u64 * striping.states as u64
}

pub(super) fn search(isa: Isa, moves: &Moves, grid: &Striping, sink: &Sink) -> Result<(), Stop> {
    let engine = Engine { isa, moves, grid, spare_scratch: Mutex::default() };
    let (mut finished, mut next) = (Vec::new(), Vec::new());
    engine.search(0, &mut finished)?;
    for stripe in 1..grid.stripes {
        let (written, searched) = rayon::join(
            || engine.write(stripe - 1, &finished, sink),
            || engine.search(stripe, &mut next),
        );
        written.and(searched)?;
        std::mem::swap(&mut finished, &mut next);
    }
    engine.write(grid.stripes - 1, &finished, sink)
}

struct Engine<'a> {
    isa: Isa,
    moves: &'a Moves,
    grid: &'a Striping,
    spare_scratch: Mutex<Vec<Scratch>>,
}

impl Engine<'_> {
    /// Makes `batches` those of `stripe`, reusing their memory.
    fn search(&self, stripe: usize, batches: &mut Vec<Batch>) -> Result<(), Stop> {
        let targets = self.grid.columns(stripe);
        let count = targets.len().div_ceil(LANES);
        batches.truncate(count);
        while batches.len() < count {
            batches.push(Batch::new(self.grid)?);
        }
        let spares = || self.spare_scratch.lock().unwrap_or_else(PoisonError::into_inner);
        batches.par_iter_mut().with_max_len(1).enumerate().try_for_each(|(number, batch)| {
            let first = targets.start + number * LANES;
            let spare = spares().pop();
            let mut scratch = spare.map_or_else(|| Scratch::new(self.grid.states), Ok)?;
            let fitted = self.isa.run(
                #[inline(always)]
                || batch.search(self.moves, first..targets.end.min(first + LANES), &mut scratch),
            );
            spares().push(scratch);
            fitted.ok_or(Stop::Overflow)
        })
    }

    fn write(&self, stripe: usize, batches: &[Batch], sink: &Sink) -> Result<(), Stop> {
        let (grid, block_bytes) = (self.grid, self.grid.block_bytes(stripe));
        // Written a whole huge page at a time, the file is cached in huge pages, which a reader
        // maps several times faster.
        let runs = grid.aligned_runs(stripe, HUGE_PAGE);
        let worker = || crate::memory::filled(HUGE_PAGE + BLOCK_BYTES, 0);
        share_out(rayon::current_num_threads(), 0..runs.len(), worker, |tile, number| {
            let (first_row, cells) =
                (runs[number].start, &mut tile[..runs[number].len() * block_bytes]);
            let firsts = (first_row..).step_by(ROWS_AT_ONCE);
            for (first, rows) in firsts.zip(cells.chunks_mut(ROWS_AT_ONCE * block_bytes)) {
                for (number, batch) in batches.iter().enumerate() {
                    let rows = rows[number * LANES * grid.packing.bytes..].chunks_mut(block_bytes);
                    for_width!(grid.packing, WIDTH => self.isa.run(
                        #[inline(always)]
                        || batch.write_cells::<{ 8 * WIDTH }>(first, rows),
                    ));
                }
            }
            Ok(sink(&Tile { stripe, first_row, cells })?)
        })
    }
}
