//! The cells of a whole table by lanes. Lanes are targets, so they yield columns, stripe by stripe.
//!
//! The thread that searches the last batch of a stripe goes on to write that stripe, while the
//! others search. Writes to one file take turns, so they join in only when they have nothing else.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::bits::LANES;
use super::cell_planes::CellPlanes;
use super::levels::Levels;
use crate::error::Result;
use crate::format::Direction;
use crate::format::cell::for_width;
use crate::format::layout::{BLOCK_BYTES, HUGE_PAGE, Striping};
use crate::graph::moves::Moves;
use crate::memory;
use crate::parallel::{Spares, lock, with_follow_ups};
use crate::search::tiles::{Tile, TileSink};
use crate::simd::Isa;

/// Rows that every batch fills in turn: few enough to stay in the L2 cache meanwhile.
const ROWS_AT_ONCE: usize = 32;
/// The most bytes in a tile.
const TILE_BYTES: usize = HUGE_PAGE + BLOCK_BYTES;

enum StripeTask {
    /// Search the next batch of targets, in the memory of a written one if there is one.
    Search(Option<CellPlanes>),
    /// Write some rows of a stripe, from its batches.
    Write(usize, Range<usize>, Arc<Vec<CellPlanes>>),
}

/// The most memory that `find_stripes` takes.
pub(crate) fn stripes_bytes(striping: &Striping, held: usize) -> u64 {
    let threads = rayon::current_num_threads();
    held as u64 * CellPlanes::bytes(striping)
        + threads.min(held) as u64 * Levels::bytes(striping.states) as u64
        + (threads * TILE_BYTES) as u64
}

/// Sends every cell to `sink`. At most `held` batches exist at once, and a stripe has no more.
pub(crate) fn find_stripes(
    isa: Isa,
    moves: &Moves,
    striping: &Striping,
    held: usize,
    sink: &TileSink,
) -> Result<()> {
    let (levels, tiles) = (Spares::new(), Spares::new());
    let (next_target, unwritten) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let search = |spare: Option<CellPlanes>| {
        let first = next_target.fetch_add(LANES, Relaxed);
        if first >= striping.states {
            return Ok(Vec::new());
        }
        let mut batch = spare.map_or_else(
            || {
                CellPlanes::new(
                    moves,
                    striping.packing,
                    Direction::Forward,
                    striping.packing.max_distance(),
                )
            },
            Ok,
        )?;
        let targets: Vec<u32> = (first as u32..striping.states as u32).take(LANES).collect();
        levels.lend(|| Levels::new(moves), |levels| batch.search(isa, levels, &targets))?;
        let mut unwritten = lock(&unwritten);
        unwritten.push(batch);
        Ok(writes(striping, first / striping.columns(0).len(), &mut unwritten))
    };
    let write = |stripe, rows: Range<usize>, batches: &[CellPlanes], tile: &mut Vec<u8>| {
        let block_bytes = striping.block_bytes(stripe);
        let cells = &mut tile[..rows.len() * block_bytes];
        let firsts = rows.clone().step_by(ROWS_AT_ONCE);
        for (first, blocks) in firsts.zip(cells.chunks_mut(ROWS_AT_ONCE * block_bytes)) {
            for batch in batches {
                let offset = batch.targets[0] as usize * striping.packing.bytes % BLOCK_BYTES;
                let blocks = blocks[offset..].chunks_mut(block_bytes);
                for_width!(striping.packing, WIDTH => isa.run(
                    #[inline(always)]
                    || batch.write_columns::<{ 8 * WIDTH }>(first, blocks),
                ));
            }
        }
        sink(&Tile { stripe, first_row: rows.start, cells })
    };
    let new_tile = || memory::filled(TILE_BYTES.min(striping.rows * BLOCK_BYTES), 0);
    with_follow_ups((0..held).map(|_| StripeTask::Search(None)).collect(), &|task| match task {
        StripeTask::Search(spare) => search(spare),
        StripeTask::Write(stripe, rows, batches) => {
            tiles.lend(new_tile, |tile| write(stripe, rows, &batches, tile))?;
            let freed = Arc::into_inner(batches).unwrap_or_default();
            Ok(freed.into_iter().map(|batch| StripeTask::Search(Some(batch))).collect())
        }
    })
}

/// The tasks that write `stripe`, if all its batches are among `unwritten`, from which it takes them.
fn writes(striping: &Striping, stripe: usize, unwritten: &mut Vec<CellPlanes>) -> Vec<StripeTask> {
    let columns = striping.columns(stripe);
    let is_in_stripe = |batch: &CellPlanes| columns.contains(&(batch.targets[0] as usize));
    if unwritten.iter().filter(|batch| is_in_stripe(batch)).count() < columns.len().div_ceil(LANES)
    {
        return Vec::new();
    }
    let batches: Arc<Vec<_>> =
        Arc::new(unwritten.extract_if(.., |batch| is_in_stripe(batch)).collect());
    // Written a whole huge page at a time, the file is cached in huge pages, which a reader maps
    // several times faster.
    let runs = striping.aligned_runs(stripe, HUGE_PAGE);
    runs.into_iter().map(|rows| StripeTask::Write(stripe, rows, batches.clone())).collect()
}
