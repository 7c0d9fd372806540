//! The plain engine: one first-in-first-out search from each root.

mod searcher;

use super::share::{share_out, threads_for};
use super::{Rows, Sink, Stop, Tile};
use crate::format::cell::for_width;
use crate::format::layout::{BLOCK_BYTES, Striping};
use crate::graph::moves::Moves;
use crate::memory;
pub(crate) use searcher::{Searcher, UNREACHED};

/// The most rows, and the most bytes unless one row has more, that a thread gathers for one round
/// of writes. More make fewer, larger writes, but take more memory.
const TILE_ROWS: usize = 64;
const TILE_BYTES: usize = 16 << 20;

/// How the rows are shared out.
struct Shares {
    threads: usize,
    /// In each task.
    rows: usize,
    /// For each thread.
    bytes: usize,
}

impl Shares {
    fn of(striping: &Striping) -> Self {
        let row_bytes = striping.stripes * BLOCK_BYTES;
        let share = striping.rows.div_ceil(rayon::current_num_threads());
        let rows = (TILE_BYTES / row_bytes).clamp(1, TILE_ROWS).min(share);
        let bytes = Searcher::bytes(striping.states) + rows * row_bytes;
        Self { threads: threads_for(bytes).min(striping.rows.div_ceil(rows)), rows, bytes }
    }
}

/// The memory that `search` takes.
pub(super) fn bytes(striping: &Striping) -> u64 {
    let Shares { threads, bytes, .. } = Shares::of(striping);
    threads as u64 * bytes as u64
}

pub(super) fn search(
    moves: &Moves,
    rows: &Rows,
    striping: &Striping,
    sink: &Sink,
) -> Result<(), Stop> {
    let (shares, packing) = (Shares::of(striping), striping.packing);
    let room = shares.rows * BLOCK_BYTES;
    let worker = || Ok((Searcher::new(moves)?, memory::filled(striping.stripes * room, 0)?));
    let firsts = (0..striping.rows).step_by(shares.rows);
    share_out(shares.threads, firsts, worker, |(searcher, tiles), first_row| {
        let count = shares.rows.min(striping.rows - first_row);
        for row in 0..count {
            let root = rows.root(first_row + row);
            let cells = searcher.cells(rows.coverage, root, packing).ok_or(Stop::Overflow)?;
            for (stripe, tile) in tiles.chunks_mut(room).enumerate() {
                let block = &mut tile[row * striping.block_bytes(stripe)..];
                for_width!(packing, WIDTH => narrow::<WIDTH>(&cells[striping.columns(stripe)], block));
            }
        }
        // With every row at hand, the full stripes lie end to end, here as in the file.
        let joined = if count == striping.rows { striping.stripes - 1 } else { 0 };
        if joined > 0 {
            sink(&Tile { stripe: 0, first_row, cells: &tiles[..joined * room] })?;
        }
        for (stripe, tile) in tiles.chunks(room).enumerate().skip(joined) {
            sink(&Tile {
                stripe,
                first_row,
                cells: &tile[..count * striping.block_bytes(stripe)],
            })?;
        }
        Ok(())
    })
}

fn narrow<const WIDTH: usize>(cells: &[u32], block: &mut [u8]) {
    for (place, cell) in block.as_chunks_mut::<WIDTH>().0.iter_mut().zip(cells) {
        place.copy_from_slice(&cell.to_le_bytes()[..WIDTH]);
    }
}
