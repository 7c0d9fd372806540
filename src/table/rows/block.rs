//! The loops over a block of one row's cells. Each is compiled once for each width of cell.

use std::ops::RangeInclusive;

use super::Rows;
use crate::error::Result;
use crate::format::cell::{for_any_width, widen64};
use crate::label::State;
use crate::route::NO_COST;

/// Neighbouring cells of one row, which have matched their checksum.
pub(crate) struct Block<'a> {
    pub root: State,
    pub first_column: usize,
    pub(super) bytes: &'a [u8],
    pub(super) rows: &'a Rows<'a>,
}

impl Block<'_> {
    /// Calls `visit` with each column, and the cost and slot that its cell claims.
    #[inline(always)]
    pub(crate) fn scan(&self, mut visit: impl FnMut(usize, u64, u32)) {
        let (first_column, packing) = (self.first_column, self.rows.cells.striping.packing);
        for_any_width!(packing, WIDTH => {
            for (place, cell) in self.bytes.as_chunks::<WIDTH>().0.iter().enumerate() {
                let cell = widen64(cell);
                let cost = if cell == packing.no_path() { NO_COST } else { packing.cost(cell) };
                visit(first_column + place, cost, packing.slot(cell as u32));
            }
        });
    }

    /// The largest cost of a path, if there is one.
    #[inline(always)]
    pub(crate) fn largest_cost(&self) -> Result<Option<u64>> {
        // Adding one takes all ones, which is no path, round to zero. Each width has its own type,
        // so that a vector holds as many cells as it can.
        macro_rules! largest {
            ($word:ty) => {
                (self.bytes.as_chunks().0.iter())
                    .fold(0, |most, cell| <$word>::from_le_bytes(*cell).wrapping_add(1).max(most))
            };
        }
        let packing = self.rows.cells.striping.packing;
        let above: u64 = match packing.bytes {
            1 => largest!(u8).into(),
            2 => largest!(u16).into(),
            4 => largest!(u32).into(),
            _ => largest!(u64),
        };
        match above.checked_sub(1).map(|cell| packing.cost(cell)) {
            Some(cost) if cost > self.rows.cost_bound() => Err(self.rows.impossible_cost()),
            largest => Ok(largest),
        }
    }

    /// Adds the pairs at each cost to `histogram`, which has a place for the largest.
    #[cfg(feature = "survey")]
    #[inline(always)]
    pub(crate) fn count(&self, isa: crate::simd::Isa, histogram: &mut [u64]) {
        use crate::simd::count::VALUES;
        let packing = self.rows.cells.striping.packing;
        // Past three passes, counting cell by cell is faster.
        if packing.bytes > 1 || histogram.len() > 3 * VALUES {
            return self.scan(|_, cost, _| {
                if cost != NO_COST {
                    histogram[cost as usize] += 1;
                }
            });
        }
        for (pass, totals) in histogram.chunks_mut(VALUES).enumerate() {
            let mut counts = [0; VALUES];
            isa.count(self.bytes, packing.slot_bits, (pass * VALUES) as u8, &mut counts);
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
    }

    /// Calls `visit` with each column whose cost is `wanted`, testing 64 cells at a time.
    #[inline(always)]
    pub(crate) fn select(
        &self,
        wanted: &RangeInclusive<u64>,
        mut visit: impl FnMut(usize, u64),
    ) -> Result<()> {
        let (cells, packing) = (&self.rows.cells, self.rows.cells.striping.packing);
        // A cost that is too large for the cells stands for no path.
        let lowest_cell = |cost: u64| cost.min(packing.max_cost() + 1) << packing.slot_bits;
        let least = lowest_cell(*wanted.start());
        let most = match *wanted.end() {
            NO_COST => packing.no_path(),
            most => lowest_cell(most + 1) - 1,
        };
        if least > most {
            return Ok(());
        }
        for_any_width!(packing, WIDTH => {
            for (number, group) in self.bytes.as_chunks::<WIDTH>().0.chunks(64).enumerate() {
                let mut marks = within(group, least, most);
                while marks != 0 {
                    let place = marks.trailing_zeros() as usize;
                    let column = self.first_column + 64 * number + place;
                    let cost = cells.cost(widen64(&group[place]), column == self.root.index());
                    visit(column, cost.map_err(self.rows.table.graph.file.damaged())?);
                    marks &= marks - 1;
                }
            }
        });
        Ok(())
    }
}

/// A bit for each of up to 64 `cells` that is from `least` to `most`.
#[inline(always)]
fn within<const WIDTH: usize>(cells: &[[u8; WIDTH]], least: u64, most: u64) -> u64 {
    let mut flags = [0; 64];
    for (flag, cell) in flags.iter_mut().zip(cells) {
        *flag = u8::from(match WIDTH {
            // Comparing bytes as bytes fills a vector with four times as many.
            1 => cell[0].wrapping_sub(least as u8) <= (most - least) as u8,
            8 => widen64(cell).wrapping_sub(least) <= most - least,
            _ => (widen64(cell) as u32).wrapping_sub(least as u32) <= (most - least) as u32,
        });
    }
    // The product has the low bit of each byte in its top byte.
    let bits =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |marks, eight| marks << 8 | bits(eight))
}
