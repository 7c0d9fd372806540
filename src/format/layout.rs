//! Where everything lies in a table's file. The reader and the writer both follow this.

use std::ops::Range;

use super::cell::Packing;
use super::header::{GUIDE_STEP, HEADER_BYTES, Header, RoadFields};
use super::packed::Packed;
use crate::label::LabelKind;

/// The size of a block in every stripe but the last, and the boundary on which cells start.
pub(crate) const BLOCK_BYTES: usize = 4096;

/// The size of a huge page on x86-64 and most Arm systems.
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// The arrangement of the cells: stripes of columns, each with a block for every row in turn.
///
/// There is a column for each state, and a row for each root. In a whole table every state is a root.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Striping {
    pub states: usize,
    pub rows: usize,
    pub packing: Packing,
    pub stripes: usize,
    /// The first cell's offset in the file.
    pub start: usize,
    last_block_bytes: usize,
}

impl Striping {
    /// `states` is at least 1. The cells start at offset 0.
    pub(crate) fn new(states: usize, rows: usize, packing: Packing) -> Self {
        let row_bytes = states * packing.bytes;
        let stripes = row_bytes.div_ceil(BLOCK_BYTES);
        let last_block_bytes = row_bytes - (stripes - 1) * BLOCK_BYTES;
        Self { states, rows, packing, stripes, start: 0, last_block_bytes }
    }

    /// The bytes in all the cells.
    pub(crate) fn total_bytes(&self) -> u64 {
        self.rows as u64 * self.states as u64 * self.packing.bytes as u64
    }

    pub(crate) fn blocks(&self) -> usize {
        self.stripes.saturating_mul(self.rows)
    }

    /// A block's place in the file's order, which is also its checksum's.
    #[inline(always)]
    pub(crate) fn block_number(&self, stripe: usize, row: usize) -> usize {
        stripe * self.rows + row
    }

    #[inline(always)]
    pub(crate) fn block_bytes(&self, stripe: usize) -> usize {
        // In 32 bits, as in `block_offset`.
        if stripe as u32 + 1 == self.stripes as u32 { self.last_block_bytes } else { BLOCK_BYTES }
    }

    /// A block's offset from the first cell.
    #[inline(always)]
    pub(crate) fn block_offset(&self, stripe: usize, row: usize) -> u64 {
        // Products of 32-bit numbers, so that a loop over pairs is vectorised. At the limits no
        // factor is above 2^27.
        let product = |a: usize, b: usize| u64::from(a as u32) * u64::from(b as u32);
        product(stripe * BLOCK_BYTES, self.rows) + product(row, self.block_bytes(stripe))
    }

    /// The rows of `stripe` in runs whose blocks start at multiples of `bytes` in the file, or
    /// as soon after as they can.
    pub(crate) fn aligned_runs(&self, stripe: usize, bytes: usize) -> Vec<Range<usize>> {
        let (mut runs, mut first) = (Vec::new(), 0);
        while first < self.rows {
            let past =
                ((self.start as u64 + self.block_offset(stripe, first)) % bytes as u64) as usize;
            let end = self.rows.min(first + (bytes - past).div_ceil(self.block_bytes(stripe)));
            runs.push(first..end);
            first = end;
        }
        runs
    }

    /// The states whose columns are in `stripe`.
    pub(crate) fn columns(&self, stripe: usize) -> Range<usize> {
        let first = stripe * BLOCK_BYTES / self.packing.bytes;
        first..first + self.block_bytes(stripe) / self.packing.bytes
    }
}

/// The bytes in each field of a move. A field of none is left out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MoveWidths {
    pub end: usize,
    pub rank: usize,
    pub name: usize,
}

impl MoveWidths {
    fn of(header: &Header) -> Self {
        if header.version() == 1 {
            return Self { end: 4, rank: 4, name: if header.names > 0 { 4 } else { 0 } };
        }
        let (rank, name) = (header.partial.rank_width, Packed::width_for(header.names));
        Self { end: 3, rank: rank as usize, name: name as usize }
    }
}

/// The byte ranges of a table's parts, in the file's order.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    /// Empty in a whole table.
    pub roots: Range<usize>,
    pub labels: Range<usize>,
    pub first: Range<usize>,
    pub ends: Range<usize>,
    pub ranks: Range<usize>,
    pub move_names: Range<usize>,
    /// Empty unless moves have weights.
    pub weights: Range<usize>,
    pub name_bounds: Range<usize>,
    pub label_text: Range<usize>,
    pub name_text: Range<usize>,
    /// These are empty before version 4.
    pub zones: Range<usize>,
    pub cost_decimals: Range<usize>,
    pub cost_bounds: Range<usize>,
    pub cost_text: Range<usize>,
    pub second_costs: Range<usize>,
    pub guide: Range<usize>,
    pub guide_text: Range<usize>,
    pub list_bounds: Range<usize>,
    pub padding: Range<usize>,
    /// One for each block of `index_parts`. Empty in version 1.
    pub index_checksums: Range<usize>,
    pub checksums: Range<usize>,
    /// Empty in a table of cells.
    pub entries: Range<usize>,
    pub widths: MoveWidths,
    /// A table of hub lists has no rows.
    pub striping: Striping,
}

impl Layout {
    /// Where addresses have 32 bits, an offset that does not fit them becomes the largest that does,
    /// which gives a length that no file there has.
    pub(crate) fn new(header: &Header) -> Self {
        let (states, moves) = (header.states as usize, header.moves as usize);
        let rows = if header.has_hubs() { 0 } else { header.rows() as usize };
        let striping = Striping::new(states, rows, header.packing());
        let (widths, mut end) = (MoveWidths::of(header), HEADER_BYTES);
        let mut next = |bytes: usize| {
            let start = end;
            end = end.saturating_add(bytes);
            start..end
        };
        let numeric = header.label_kind == LabelKind::Number;
        let label_bytes = |count: usize| if numeric { 8 * count } else { 4 * (count + 1) };
        let roots = next(4 * header.partial.roots as usize);
        let labels = next(label_bytes(states));
        let first = next(4 * (states + 1));
        let ends = next(widths.end * moves);
        let ranks = next(widths.rank * moves);
        let move_names = next(widths.name * moves);
        let weights = next(if header.weights.is_some() { moves.saturating_mul(8) } else { 0 });
        let name_bounds = next(4 * (header.names as usize + 1));
        let label_text = next(header.label_text_bytes as usize);
        let name_text = next(header.name_text_bytes as usize);
        let RoadFields { second_costs: columns, hub_lists, .. } = header.roads;
        let if_roads = |bytes: usize| if header.version() > 3 { bytes } else { 0 };
        let zones = next(4 * header.roads.zones as usize);
        let cost_decimals = next(4 * columns as usize);
        let cost_bounds = next(if_roads(4 * (columns as usize + 1)));
        let cost_text = next(header.roads.cost_text_bytes as usize);
        let second_costs = next(moves.saturating_mul(8 * columns as usize));
        let guide = next(if_roads(label_bytes(states.div_ceil(GUIDE_STEP))));
        let guide_text = next(header.roads.guide_text_bytes as usize);
        let list_bounds = next(if header.has_hubs() { 4 * (hub_lists as usize + 1) } else { 0 });
        let entry_bytes =
            (header.roads.entries as usize).saturating_mul(header.cell_width as usize);
        let index_blocks = (list_bounds.end - HEADER_BYTES).div_ceil(BLOCK_BYTES);
        let blocks = striping.blocks() + entry_bytes.div_ceil(BLOCK_BYTES);
        let sums = [if header.version() == 1 { 0 } else { index_blocks }, blocks]
            .map(|blocks| blocks.saturating_mul(4));
        let unpadded = sums.into_iter().fold(list_bounds.end, usize::saturating_add);
        let padding = next(unpadded.wrapping_neg() % BLOCK_BYTES);
        let [index_checksums, checksums] = sums.map(&mut next);
        Self {
            roots,
            labels,
            first,
            ends,
            ranks,
            move_names,
            weights,
            name_bounds,
            label_text,
            name_text,
            zones,
            cost_decimals,
            cost_bounds,
            cost_text,
            second_costs,
            guide,
            guide_text,
            list_bounds,
            padding,
            entries: next(entry_bytes),
            index_checksums,
            widths,
            striping: Striping { start: checksums.end, ..striping },
            checksums,
        }
    }

    /// What the header's checksum of the index covers.
    pub(crate) fn index(&self) -> Range<usize> {
        HEADER_BYTES..self.padding.end
    }

    /// The index without its padding.
    pub(crate) fn index_parts(&self) -> Range<usize> {
        HEADER_BYTES..self.padding.start
    }

    /// The checksums of the index's blocks and then of the cells' or the entries'.
    pub(crate) fn all_checksums(&self) -> Range<usize> {
        self.index_checksums.start..self.checksums.end
    }

    pub(crate) fn file_bytes(&self) -> u64 {
        self.entries.end as u64 + self.striping.total_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::MAX_STATES;

    #[test]
    fn offsets_are_exact_at_the_limits() {
        for states in [(1 << 20) + 1, MAX_STATES - 1, MAX_STATES] {
            let striping = Striping::new(states, states, Packing { bytes: 8, slot_bits: 0 });
            let last = striping.stripes - 1;
            let end = striping.block_offset(last, states - 1) + striping.block_bytes(last) as u64;
            assert_eq!(end, 8 * (states as u64).pow(2));
        }
    }
}
