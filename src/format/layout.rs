//! Where everything lies in a table file. The reader and the writer both follow this.

use std::ops::Range;

use super::cell::Packing;
use super::header::{HEADER_BYTES, Header, LabelKind};

/// The size of a block in every stripe but the last, and the boundary on which cells start.
pub(crate) const BLOCK_BYTES: usize = 4096;

/// The size of a huge page on x86-64 and most Arm systems.
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// The arrangement of the cells: stripes of targets, each with a block for every source in turn.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Grid {
    pub states: usize,
    pub packing: Packing,
    pub stripes: usize,
    /// The first cell's offset in the file.
    pub start: usize,
    last_block_bytes: usize,
}

impl Grid {
    /// `states` is at least 1.
    fn new(states: usize, packing: Packing) -> Self {
        let row_bytes = states * packing.bytes;
        let stripes = row_bytes.div_ceil(BLOCK_BYTES);
        Self {
            states,
            packing,
            stripes,
            start: 0,
            last_block_bytes: row_bytes - (stripes - 1) * BLOCK_BYTES,
        }
    }

    pub(crate) fn cell_bytes(&self) -> u64 {
        (self.states as u64).pow(2) * self.packing.bytes as u64
    }

    pub(crate) fn blocks(&self) -> usize {
        self.stripes * self.states
    }

    /// A block's place in the file's order, which is also its checksum's.
    #[inline(always)]
    pub(crate) fn block_number(&self, stripe: usize, source: usize) -> usize {
        stripe * self.states + source
    }

    #[inline(always)]
    pub(crate) fn block_bytes(&self, stripe: usize) -> usize {
        // In 32 bits, as in `block_offset`.
        if stripe as u32 + 1 == self.stripes as u32 { self.last_block_bytes } else { BLOCK_BYTES }
    }

    /// A block's offset from the first cell.
    #[inline(always)]
    pub(crate) fn block_offset(&self, stripe: usize, source: usize) -> u64 {
        // Products of 32-bit numbers, so that a loop over pairs is vectorised.
        let product = |a: usize, b: usize| u64::from(a as u32) * u64::from(b as u32);
        product(stripe, self.states * BLOCK_BYTES) + product(source, self.block_bytes(stripe))
    }

    /// The sources of `stripe` in runs whose blocks start at multiples of `bytes` in the file, or
    /// as soon after as they can.
    pub(crate) fn aligned_runs(&self, stripe: usize, bytes: usize) -> Vec<Range<usize>> {
        let (mut runs, mut first) = (Vec::new(), 0);
        while first < self.states {
            let past =
                ((self.start as u64 + self.block_offset(stripe, first)) % bytes as u64) as usize;
            let end = self.states.min(first + (bytes - past).div_ceil(self.block_bytes(stripe)));
            runs.push(first..end);
            first = end;
        }
        runs
    }

    pub(crate) fn targets(&self, stripe: usize) -> Range<usize> {
        let first = stripe * BLOCK_BYTES / self.packing.bytes;
        first..first + self.block_bytes(stripe) / self.packing.bytes
    }
}

/// The byte ranges of a table's parts, in the file's order.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub labels: Range<usize>,
    pub first_incoming: Range<usize>,
    pub origins: Range<usize>,
    pub ranks: Range<usize>,
    pub move_names: Range<usize>,
    pub name_bounds: Range<usize>,
    pub label_text: Range<usize>,
    pub name_text: Range<usize>,
    pub padding: Range<usize>,
    pub checksums: Range<usize>,
    pub grid: Grid,
}

impl Layout {
    /// For a header within the limits, all that precedes the cells is under 2 GB.
    pub(crate) fn new(header: &Header) -> Self {
        let (states, moves) = (header.states as usize, header.moves as usize);
        let (names, grid) = (header.names as usize, Grid::new(states, header.packing()));
        let mut end = HEADER_BYTES;
        let mut next = |bytes: usize| {
            end += bytes;
            end - bytes..end
        };
        let numeric = header.label_kind == LabelKind::Number;
        let labels = next(if numeric { 8 * states } else { 4 * (states + 1) });
        let first_incoming = next(4 * (states + 1));
        let origins = next(4 * moves);
        let ranks = next(4 * moves);
        let move_names = next(if names > 0 { 4 * moves } else { 0 });
        let name_bounds = next(4 * (names + 1));
        let label_text = next(header.label_text_bytes as usize);
        let name_text = next(header.name_text_bytes as usize);
        let unpadded = name_text.end + 4 * grid.blocks();
        let padding = next(unpadded.next_multiple_of(BLOCK_BYTES) - unpadded);
        let checksums = next(4 * grid.blocks());
        Self {
            labels,
            first_incoming,
            origins,
            ranks,
            move_names,
            name_bounds,
            label_text,
            name_text,
            padding,
            grid: Grid { start: checksums.end, ..grid },
            checksums,
        }
    }

    /// What the index's checksum covers.
    pub(crate) fn index(&self) -> Range<usize> {
        HEADER_BYTES..self.padding.end
    }

    pub(crate) fn file_bytes(&self) -> u64 {
        self.grid.start as u64 + self.grid.cell_bytes()
    }
}
