//! Reads cells. Nothing leaves this module before its block's checksum has matched.

use super::rooted::Position;
use crate::error::Damage;
use crate::format::Direction;
use crate::format::cell::for_any_width;
use crate::format::header::Header;
use crate::format::index::require;
use crate::format::layout::{BLOCK_BYTES, Layout, Striping};
use crate::label::{Pair, State};
use crate::route::NO_COST;
use crate::simd::{self, Isa, widen64};
use crate::table_file::CheckedBlocks;

pub(super) const IMPOSSIBLE_DISTANCE: Damage =
    Damage::Malformed("a cell has an impossible distance");

/// How many cells ahead to prefetch: about as many reads as a core keeps in flight.
const PREFETCH_AHEAD: usize = 32;

/// A view of the cells. Rows and columns passed to it are in range.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    pub striping: Striping,
    pub direction: Direction,
    roots: &'a [[u8; 4]],
    bytes: &'a [u8],
    checksums: &'a [[u8; 4]],
    checked: &'a CheckedBlocks,
    max_cost: u64,
}

impl<'a> Cells<'a> {
    #[inline]
    pub(super) fn new(
        file: &'a [u8],
        header: &Header,
        layout: &Layout,
        checked: &'a CheckedBlocks,
    ) -> Self {
        let striping = layout.striping;
        Self {
            striping,
            direction: header.direction(),
            roots: file[layout.roots.clone()].as_chunks().0,
            bytes: &file[striping.start..],
            checksums: file[layout.checksums.clone()].as_chunks().0,
            checked,
            max_cost: header.max_cost(),
        }
    }

    /// The state whose row this is.
    #[inline(always)]
    pub(super) fn root(&self, row: usize) -> State {
        State(self.roots.get(row).map_or(row as u32, |root| u32::from_le_bytes(*root)))
    }

    /// Whether the column of `position` is the root of its row.
    #[inline(always)]
    pub(super) fn is_root(&self, position: Position) -> bool {
        self.root(position.row as usize).0 == position.column
    }

    /// The cells of `row` in the columns of `stripe`.
    pub(super) fn block(&self, stripe: usize, row: usize) -> Result<&'a [u8], Damage> {
        self.check(stripe, row)?;
        Ok(self.unchecked_block(stripe, row))
    }

    /// Starts fetching `bytes` of a row, from the cell in `column` on. The row may be past the last.
    #[cfg(feature = "survey")]
    #[inline(always)]
    pub(super) fn prefetch_run(&self, row: u32, column: u32, bytes: usize) {
        let (_, offset) = self.place(self.striping.packing.bytes, Position { row, column });
        simd::prefetch_all(self.bytes.get(offset..offset + bytes).unwrap_or_default());
    }

    #[inline]
    pub(super) fn cell(&self, position: Position) -> Result<u64, Damage> {
        for_any_width!(self.striping.packing, WIDTH => {
            let (stripe, offset) = self.place(WIDTH, position);
            self.check(stripe, position.row as usize)?;
            Ok(self.read::<WIDTH>(offset))
        })
    }

    /// Fetches the cells at `positions` into `cells`, which is as long.
    pub(super) fn gather(&self, positions: &[Position], cells: &mut [u64]) -> Result<(), Damage> {
        for_any_width!(self.striping.packing, WIDTH => self.gather_of::<WIDTH>(positions, cells))
    }

    /// Each read misses the cache and the TLB. A core overlaps only the misses that lie within a
    /// few hundred instructions, so the loop that reads does nothing else.
    #[inline(never)]
    fn gather_of<const WIDTH: usize>(
        self,
        positions: &[Position],
        cells: &mut [u64],
    ) -> Result<(), Damage> {
        if !self.checked.has_all() {
            self.check_all(positions, WIDTH)?;
        }
        let cells = &mut cells[..positions.len()];
        // Each place in `cells` holds its cell's offset until the cell is read.
        for (offset, &position) in cells.iter_mut().zip(positions) {
            *offset = self.place(WIDTH, position).1 as u64;
        }
        let fetch = |offset: u64| simd::prefetch(self.bytes, offset as usize);
        cells.iter().copied().take(PREFETCH_AHEAD).for_each(fetch);
        for at in 0..cells.len() {
            if let Some(&ahead) = cells.get(at + PREFETCH_AHEAD) {
                fetch(ahead);
            }
            cells[at] = self.read::<WIDTH>(cells[at] as usize);
        }
        Ok(())
    }

    /// Checks the blocks of `positions`, fetching each new one while the one before is checked.
    fn check_all(&self, positions: &[Position], width: usize) -> Result<(), Damage> {
        let mut fetched = None;
        for &position in positions {
            let (stripe, row) = (self.place(width, position).0, position.row as usize);
            if !self.checked.has(self.striping.block_number(stripe, row)) {
                simd::prefetch_all(self.unchecked_block(stripe, row));
                if let Some((stripe, row)) = fetched.replace((stripe, row)) {
                    self.check(stripe, row)?;
                }
            }
        }
        fetched.map_or(Ok(()), |(stripe, row)| self.check(stripe, row))
    }

    #[inline(always)]
    fn read<const WIDTH: usize>(&self, offset: usize) -> u64 {
        widen64(&self.bytes.as_chunks::<WIDTH>().0[offset / WIDTH])
    }

    /// Fills `costs` from the `cells` of `pairs`. The loop has no branch, and is vectorised.
    pub(super) fn unpack<T>(
        self,
        pairs: &[Pair],
        cells: &[u64],
        costs: &mut [T],
        convert: impl Fn(u64) -> T,
    ) -> Result<(), Damage> {
        Isa::best().run(
            #[inline(always)]
            || {
                let mut faults = 0;
                for ((cost, &cell), pair) in costs.iter_mut().zip(cells).zip(pairs) {
                    let (claimed, is_possible) = self.claimed_cost(cell, pair.0 == pair.1);
                    *cost = convert(claimed);
                    faults |= u64::from(!is_possible);
                }
                require(faults == 0, IMPOSSIBLE_DISTANCE)
            },
        )
    }

    /// The cost in `cell` or `NO_COST`, refused if no graph could have it there.
    #[inline(always)]
    pub(super) fn cost(&self, cell: u64, at_root: bool) -> Result<u64, Damage> {
        let (cost, is_possible) = self.claimed_cost(cell, at_root);
        require(is_possible, IMPOSSIBLE_DISTANCE).map(|()| cost)
    }

    #[inline(always)]
    fn claimed_cost(&self, cell: u64, at_root: bool) -> (u64, bool) {
        let packing = self.striping.packing;
        let (cost, has_path) = (packing.cost(cell), cell != packing.no_path());
        let is_possible = ((cost == 0) == at_root) & ((cost <= self.max_cost) | !has_path);
        (if has_path { cost } else { NO_COST }, is_possible)
    }

    /// A cell's stripe and offset.
    #[inline(always)]
    fn place(&self, width: usize, position: Position) -> (usize, usize) {
        let along = position.column as usize * width;
        let stripe = along / BLOCK_BYTES;
        (
            stripe,
            self.striping.block_offset(stripe, position.row as usize) as usize
                + along % BLOCK_BYTES,
        )
    }

    fn unchecked_block(&self, stripe: usize, row: usize) -> &'a [u8] {
        let offset = self.striping.block_offset(stripe, row) as usize;
        &self.bytes[offset..offset + self.striping.block_bytes(stripe)]
    }

    #[inline(always)]
    fn check(&self, stripe: usize, row: usize) -> Result<(), Damage> {
        let number = self.striping.block_number(stripe, row);
        if self.checked.has(number)
            || self.checked.check(number, self.unchecked_block(stripe, row), self.checksums)
        {
            return Ok(());
        }
        let offset = self.striping.start as u64 + self.striping.block_offset(stripe, row);
        Err(Damage::Checksum { part: "block of cells", offset })
    }
}
