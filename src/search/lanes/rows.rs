//! Turns planes into a row of cells for each lane, and so finds the rows of a table of targets.

use std::ops::Range;

use super::bits::{LANES, Lanes, transpose};
use super::cell_planes::CellPlanes;
use super::levels::Levels;
use crate::error::Result;
use crate::format::Direction;
use crate::format::cell::for_width;
use crate::format::layout::{BLOCK_BYTES, Striping};
use crate::graph::moves::Moves;
use crate::memory;
use crate::parallel::share_out;
use crate::search::tiles::{Tile, TileSink};
use crate::simd::Isa;

/// The words that each lane gets at a time. More make longer runs of writes to a row, but all the
/// lanes' must stay in the L2 cache.
const RUN_WORDS: usize = 32;

/// Each lane's cells for a few states. The spare cache line keeps them out of each other's cache sets.
pub(crate) struct RowPieces(Vec<[u64; RUN_WORDS + 8]>);

impl RowPieces {
    /// The most bytes in a lane's piece.
    pub(crate) const BYTES: usize = 8 * RUN_WORDS;

    pub(crate) fn new() -> Result<Self> {
        memory::filled(LANES, [0; _]).map(Self)
    }

    /// Makes each piece `count` cells of `WIDTH` bytes. `cell` gives the planes of each in turn.
    #[inline(always)]
    pub(crate) fn fill<const WIDTH: usize>(
        &mut self,
        count: usize,
        cell: impl Fn(usize, &mut [Lanes]),
    ) {
        let (pieces, mut square) = (&mut self.0[..LANES], [Lanes::NONE; 64]);
        #[allow(clippy::needless_range_loop, reason = "a word is a place in every piece")]
        for word in 0..(count * WIDTH).div_ceil(8).min(RUN_WORDS) {
            for (place, planes) in (8 * word / WIDTH..count).zip(square.chunks_exact_mut(8 * WIDTH))
            {
                cell(place, planes);
            }
            transpose(&mut square);
            for (low, lanes) in square.iter().enumerate() {
                for (high, cells) in lanes.words().into_iter().enumerate() {
                    pieces[64 * high + low][word] = cells;
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn of(&self, lane: usize) -> &[u8] {
        bytemuck::cast_slice(&self.0[lane])
    }
}

/// The memory that a thread of `find_rows` takes, beside its levels and distances.
pub(crate) fn rows_bytes(moves: &Moves) -> usize {
    let slots = moves.states() * moves.slot_bits(Direction::Backward) as usize;
    slots * size_of::<Lanes>() + LANES * BLOCK_BYTES
}

/// Sends every cell of a table of `targets` to `sink`. Trial searches went as far as `farthest`.
pub(crate) fn find_rows(
    isa: Isa,
    moves: &Moves,
    targets: &[u32],
    farthest: u32,
    threads: usize,
    striping: &Striping,
    sink: &TileSink,
) -> Result<()> {
    let worker = || {
        let batch = CellPlanes::new(moves, striping.packing, Direction::Backward, 4 * farthest)?;
        let tile = memory::filled(LANES * striping.block_bytes(0), 0)?;
        Ok((Levels::new(moves)?, batch, RowPieces::new()?, tile))
    };
    let batches = (0..).step_by(LANES).zip(targets.chunks(LANES));
    share_out(threads, batches, worker, |(levels, batch, pieces, tile), (first_row, roots)| {
        batch.search(isa, levels, roots)?;
        for stripe in 0..striping.stripes {
            let cells = &mut tile[..roots.len() * striping.block_bytes(stripe)];
            for_width!(striping.packing, WIDTH => isa.run(
                #[inline(always)]
                || write_rows::<WIDTH>(batch, striping.columns(stripe), pieces, cells),
            ));
            sink(&Tile { stripe, first_row, cells })?;
        }
        Ok(())
    })
}

#[inline(always)]
fn write_rows<const WIDTH: usize>(
    batch: &CellPlanes,
    sources: Range<usize>,
    pieces: &mut RowPieces,
    tile: &mut [u8],
) {
    for first in sources.clone().step_by(RowPieces::BYTES / WIDTH) {
        let count = (sources.end - first).min(RowPieces::BYTES / WIDTH);
        pieces.fill::<WIDTH>(
            count,
            #[inline(always)]
            |place, planes| batch.cells_of(first + place, planes),
        );
        for (lane, block) in tile.chunks_exact_mut(sources.len() * WIDTH).enumerate() {
            let place = &mut block[(first - sources.start) * WIDTH..][..count * WIDTH];
            place.copy_from_slice(&pieces.of(lane)[..count * WIDTH]);
        }
    }
}
