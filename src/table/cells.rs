//! Reads cells. Nothing leaves this module before its block's checksum has matched.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::batch::{BATCH_PAIRS, Pair};
use super::cell::{for_width, widen};
use super::index::Words;
use super::layout::{BLOCK_BYTES, Grid, Layout};
use crate::error::Damage;
use crate::simd;

pub(crate) const IMPOSSIBLE_DISTANCE: Damage =
    Damage::Malformed("a cell has an impossible distance");

/// What [`Cells::distances`] gives for a pair with no path.
pub(crate) const NO_PATH: u32 = u32::MAX;

/// How many cells ahead to prefetch: about as many reads as a core keeps in flight.
const PREFETCH_AHEAD: usize = 32;

/// A bit for each block, set once its checksum has matched. The bytes never change, so threads
/// need no ordering: at worst two of them check the same block.
pub(super) struct Checked {
    bits: Box<[AtomicU32]>,
    /// The words of `bits` that still have a bit to set.
    unfinished: AtomicUsize,
}

impl Checked {
    pub(super) fn new(grid: &Grid) -> Self {
        let words = grid.blocks().div_ceil(32);
        let spare = |word: usize| u32::MAX.unbounded_shl((grid.blocks() - 32 * word) as u32);
        Self { bits: (0..words).map(|word| spare(word).into()).collect(), unfinished: words.into() }
    }

    #[inline(always)]
    fn has(&self, block: usize) -> bool {
        self.bits[block / 32].load(Relaxed) >> (block % 32) & 1 == 1
    }

    fn add(&self, block: usize) {
        let bit = 1 << (block % 32);
        if self.bits[block / 32].fetch_or(bit, Relaxed) == !bit {
            self.unfinished.fetch_sub(1, Relaxed);
        }
    }
}

/// A view of the cells. Sources and targets passed to it are below the number of states.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub grid: Grid,
    bytes: &'a [u8],
    checksums: Words<'a>,
    checked: &'a Checked,
    /// The largest distance that both the cells and the number of states allow.
    max_distance: u32,
}

impl<'a> Cells<'a> {
    #[inline]
    pub(super) fn new(file: &'a [u8], layout: &Layout, checked: &'a Checked) -> Self {
        Self {
            grid: layout.grid,
            bytes: &file[layout.grid.start..],
            checksums: Words::new(&file[layout.checksums.clone()]),
            checked,
            max_distance: layout.grid.packing.max_distance().min(layout.grid.states as u32 - 1),
        }
    }

    /// The cells of `source` for the targets of `stripe`.
    pub(crate) fn block(&self, stripe: usize, source: usize) -> Result<&'a [u8], Damage> {
        self.check(stripe, source)?;
        Ok(self.unchecked_block(stripe, source))
    }

    /// Calls `visit` with each target and its cell, in order.
    #[inline(always)]
    pub(crate) fn scan_row(
        &self,
        source: usize,
        mut visit: impl FnMut(usize, u32) -> Result<(), Damage>,
    ) -> Result<(), Damage> {
        for stripe in 0..self.grid.stripes {
            let (block, targets) = (self.block(stripe, source)?, self.grid.targets(stripe));
            for_width!(self.grid.packing, WIDTH => {
                for (target, cell) in targets.zip(block.as_chunks::<WIDTH>().0) {
                    visit(target, widen(cell))?;
                }
            });
        }
        Ok(())
    }

    /// Starts fetching `bytes` of a row, from the cell of `target` on.
    #[inline(always)]
    pub(crate) fn prefetch_run(&self, source: u32, target: u32, bytes: usize) {
        let (_, offset) = self.place(self.grid.packing.bytes, source, target);
        simd::prefetch_all(self.bytes.get(offset..offset + bytes).unwrap_or_default());
    }

    #[inline]
    pub(crate) fn get(&self, source: u32, target: u32) -> Result<u32, Damage> {
        for_width!(self.grid.packing, WIDTH => {
            let (stripe, offset) = self.place(WIDTH, source, target);
            self.check(stripe, source as usize)?;
            Ok(self.read::<WIDTH>(offset))
        })
    }

    /// Fetches the cells of up to a batch of pairs into `room`.
    pub(crate) fn gather<'b>(
        &self,
        pairs: &[Pair],
        room: &'b mut [u32; BATCH_PAIRS],
    ) -> Result<&'b [u32], Damage> {
        let cells = &mut room[..pairs.len()];
        for_width!(self.grid.packing, WIDTH => self.gather_of::<WIDTH>(pairs, cells))?;
        Ok(cells)
    }

    /// Each read misses the cache and the TLB. A core overlaps only the misses that lie within a
    /// few hundred instructions, so the loop that reads does nothing else.
    #[inline(never)]
    fn gather_of<const WIDTH: usize>(
        self,
        pairs: &[Pair],
        cells: &mut [u32],
    ) -> Result<(), Damage> {
        let mut offsets = [0; BATCH_PAIRS + PREFETCH_AHEAD];
        for (offset, &(source, target)) in offsets.iter_mut().zip(pairs) {
            *offset = self.place(WIDTH, source.0, target.0).1;
        }
        if self.checked.unfinished.load(Relaxed) > 0 {
            self.check_all(pairs, WIDTH)?;
        }
        offsets[..PREFETCH_AHEAD].iter().for_each(|&offset| simd::prefetch(self.bytes, offset));
        for ((cell, &offset), &ahead) in
            cells.iter_mut().zip(&offsets).zip(&offsets[PREFETCH_AHEAD..])
        {
            simd::prefetch(self.bytes, ahead);
            *cell = self.read::<WIDTH>(offset);
        }
        Ok(())
    }

    /// Checks the blocks of `pairs`, fetching each new one while the one before is checked.
    fn check_all(&self, pairs: &[Pair], width: usize) -> Result<(), Damage> {
        let mut fetched = None;
        for &(source, target) in pairs {
            let (stripe, source) = (self.place(width, source.0, target.0).0, source.index());
            if !self.checked.has(self.grid.block_number(stripe, source)) {
                simd::prefetch_all(self.unchecked_block(stripe, source));
                if let Some((stripe, source)) = fetched.replace((stripe, source)) {
                    self.check(stripe, source)?;
                }
            }
        }
        fetched.map_or(Ok(()), |(stripe, source)| self.check(stripe, source))
    }

    #[inline(always)]
    fn read<const WIDTH: usize>(&self, offset: usize) -> u32 {
        widen(&self.bytes.as_chunks::<WIDTH>().0[offset / WIDTH])
    }

    /// The distance of each of up to a batch of pairs, or `NO_PATH`, in `room`.
    #[inline(never)]
    pub(crate) fn distances<'b>(
        &self,
        pairs: &[Pair],
        room: &'b mut [u32; BATCH_PAIRS],
    ) -> Result<&'b [u32], Damage> {
        self.gather(pairs, room)?;
        let (cells, packing, mut possible) = (&mut room[..pairs.len()], self.grid.packing, true);
        for (cell, (source, target)) in cells.iter_mut().zip(pairs) {
            possible &= self.is_possible(*cell, source == target);
            *cell = if *cell == packing.unreachable() { NO_PATH } else { packing.distance(*cell) };
        }
        if possible { Ok(cells) } else { Err(IMPOSSIBLE_DISTANCE) }
    }

    /// The distance in the `cell` of a pair, refused if no graph could have it there.
    #[inline(always)]
    pub(crate) fn distance(&self, cell: u32, same_state: bool) -> Result<Option<u32>, Damage> {
        let packing = self.grid.packing;
        if !self.is_possible(cell, same_state) {
            return Err(IMPOSSIBLE_DISTANCE);
        }
        Ok((cell != packing.unreachable()).then_some(packing.distance(cell)))
    }

    /// It has no branch, so that a loop over cells is vectorised.
    #[inline(always)]
    fn is_possible(&self, cell: u32, same_state: bool) -> bool {
        let (packing, distance) = (self.grid.packing, self.grid.packing.distance(cell));
        ((distance == 0) == same_state)
            & ((distance <= self.max_distance) | (cell == packing.unreachable()))
    }

    /// A pair's stripe, and its cell's offset.
    #[inline(always)]
    fn place(&self, width: usize, source: u32, target: u32) -> (usize, usize) {
        let column = target as usize * width;
        let stripe = column / BLOCK_BYTES;
        (stripe, self.grid.block_offset(stripe, source as usize) as usize + column % BLOCK_BYTES)
    }

    fn unchecked_block(&self, stripe: usize, source: usize) -> &'a [u8] {
        let offset = self.grid.block_offset(stripe, source) as usize;
        &self.bytes[offset..offset + self.grid.block_bytes(stripe)]
    }

    #[inline(always)]
    fn check(&self, stripe: usize, source: usize) -> Result<(), Damage> {
        let number = self.grid.block_number(stripe, source);
        if self.checked.has(number) || self.check_first_time(stripe, source) {
            return Ok(());
        }
        let offset = self.grid.start as u64 + self.grid.block_offset(stripe, source);
        Err(Damage::Checksum { part: "block of cells", offset })
    }

    #[cold]
    fn check_first_time(&self, stripe: usize, source: usize) -> bool {
        let number = self.grid.block_number(stripe, source);
        let sound =
            crc32fast::hash(self.unchecked_block(stripe, source)) == self.checksums.at(number);
        if sound {
            self.checked.add(number);
        }
        sound
    }
}
