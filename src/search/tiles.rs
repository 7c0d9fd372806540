//! The tiles in which engines hand the cells of a table over.

use crate::error::{Error, Result};
use crate::format::cell::{Packing, for_any_width, narrow};
use crate::format::layout::{BLOCK_BYTES, Striping};
use crate::memory;
use crate::weight::NO_COST;

/// The blocks of consecutive rows in one stripe, as they lie in the file. They may run on into
/// later stripes whose blocks are as large.
pub(crate) struct Tile<'a> {
    pub stripe: usize,
    pub first_row: usize,
    pub cells: &'a [u8],
}

/// Takes tiles, from any thread.
pub(crate) type TileSink<'a> = dyn Fn(&Tile) -> Result<()> + Sync + 'a;

/// A tile of each stripe, for one batch of rows.
pub(super) struct RowTiles<'a> {
    striping: &'a Striping,
    /// The bytes from one tile to the next.
    room: usize,
    bytes: Vec<u8>,
}

impl<'a> RowTiles<'a> {
    pub(super) fn new(striping: &'a Striping, rows: usize) -> Result<Self> {
        let room = rows * BLOCK_BYTES;
        Ok(Self { striping, room, bytes: memory::filled(striping.stripes * room, 0)? })
    }

    #[inline(always)]
    pub(super) fn put(&mut self, row: usize, cells: &[impl Copy + Into<u64>]) {
        let striping = self.striping;
        for (stripe, tile) in self.bytes.chunks_mut(self.room).enumerate() {
            let (cells, block) =
                (&cells[striping.columns(stripe)], &mut tile[row * striping.block_bytes(stripe)..]);
            for_any_width!(striping.packing, WIDTH => narrow::<WIDTH>(cells, block));
        }
    }

    pub(super) fn send(&self, first_row: usize, rows: usize, sink: &TileSink) -> Result<()> {
        let striping = self.striping;
        // With every row at hand, the full stripes lie end to end, here as in the file.
        let has_all = rows == striping.rows && rows * BLOCK_BYTES == self.room;
        let joined = if has_all { striping.stripes - 1 } else { 0 };
        if joined > 0 {
            sink(&Tile { stripe: 0, first_row, cells: &self.bytes[..joined * self.room] })?;
        }
        for (stripe, tile) in self.bytes.chunks(self.room).enumerate().skip(joined) {
            sink(&Tile { stripe, first_row, cells: &tile[..rows * striping.block_bytes(stripe)] })?;
        }
        Ok(())
    }
}

/// Fails unless `packing` holds each of the `cells` of a weighted row, which are not yet narrowed.
#[inline(always)]
pub(super) fn require_fit(packing: Packing, cells: &[u64]) -> Result<()> {
    let is_too_dear = |cell: u64| (cell != NO_COST) & (packing.cost(cell) > packing.max_cost());
    let any = cells.iter().fold(false, |any, &cell| any | is_too_dear(cell));
    if any { Err(overflow(packing)) } else { Ok(()) }
}

/// The error for a distance that does not fit `packing`.
pub(super) fn overflow(packing: Packing) -> Error {
    Error::DoesNotFit(format!("a distance does not fit cells of {} bits", packing.bits()))
}
