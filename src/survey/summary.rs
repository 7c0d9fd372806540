//! Counts the pairs at each distance.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::error::{Damage, Result};
use crate::format::cell::{Packing, for_width, widen};
use crate::format::layout::Striping;
use crate::label::Pair;
use crate::label::State;
use crate::simd::{Isa, count};
use crate::table::TableRef;
use crate::table::cells::IMPOSSIBLE_DISTANCE;

/// Past this many distances, counting cell by cell beats a pass for each few.
const MOST_IN_PASSES: usize = 3 * count::VALUES;

pub struct Summary {
    /// The pairs at each distance from 0 to the diameter.
    pub histogram: Vec<u64>,
    pub unreachable: u64,
    /// The first pair at the diameter, by source and then by target.
    pub farthest: Pair,
}

impl Summary {
    pub fn of(table: &TableRef) -> Result<Self> {
        table.expect_bulk();
        let (cells, isa) = (table.cells(), Isa::best());
        let states = cells.striping.states;
        let count = |mut tally: Tally, number: usize| {
            let (stripe, source) = (number / states, number % states);
            let block = cells.block(stripe, source)?;
            // The start of the next block arrives while this one is counted.
            cells.prefetch_run(
                source as u32 + 1,
                cells.striping.columns(stripe).start as u32,
                1024,
            );
            tally.add(isa, &cells.striping, stripe, source, block).map(|()| tally)
        };
        let blocks = (0..cells.striping.blocks()).into_par_iter().with_min_len(256);
        let tallies = blocks.try_fold(Tally::default, count);
        let tally = tallies.try_reduce(Tally::default, |a, b| Ok(a.merge(b)));
        tally.and_then(|tally| tally.finish(states)).map_err(table.blame())
    }

    pub(crate) fn diameter(&self) -> usize {
        self.histogram.len() - 1
    }

    /// The mean distance between different states that have a path, if any do.
    pub(crate) fn mean(&self) -> Option<f64> {
        let pairs: u64 = self.histogram[1..].iter().sum();
        let moves: u64 = (0..).zip(&self.histogram).map(|(distance, count)| distance * count).sum();
        (pairs > 0).then(|| moves as f64 / pairs as f64)
    }
}

/// The counts of some of a table's blocks.
#[derive(Default)]
pub(crate) struct Tally {
    histogram: Vec<u64>,
    /// Ordered so that the greatest is the first pair at the greatest distance.
    farthest: Option<(u32, Reverse<Pair>)>,
}

impl Tally {
    pub(crate) fn add(
        &mut self,
        isa: Isa,
        grid: &Striping,
        stripe: usize,
        source: usize,
        block: &[u8],
    ) -> Result<(), Damage> {
        for_width!(grid.packing, WIDTH => isa.run(
            #[inline(always)]
            || self.add_cells::<WIDTH>(isa, grid, (source, grid.columns(stripe).start), block.as_chunks().0),
        ))
    }

    #[inline(always)]
    fn add_cells<const WIDTH: usize>(
        &mut self,
        isa: Isa,
        grid: &Striping,
        first: (usize, usize),
        cells: &[[u8; WIDTH]],
    ) -> Result<(), Damage> {
        let packing = grid.packing;
        let Some(largest) = largest_with_path(cells, packing) else { return Ok(()) };
        let most = packing.distance(largest);
        if most > packing.max_distance() || most as usize >= grid.states {
            return Err(IMPOSSIBLE_DISTANCE);
        }
        let used = most as usize + 1;
        self.histogram.resize(self.histogram.len().max(used), 0);
        if WIDTH == 1 && used <= MOST_IN_PASSES {
            count_in_passes(isa, cells.as_flattened(), packing, &mut self.histogram[..used]);
        } else {
            for cell in cells {
                if let Some(count) =
                    self.histogram[..used].get_mut(packing.distance(widen(cell)) as usize)
                {
                    *count += 1;
                }
            }
        }
        let pair = |place: usize| {
            Some((most, Reverse((State(first.0 as u32), State((first.1 + place) as u32)))))
        };
        if pair(0) > self.farthest {
            let place = cells.iter().position(|cell| packing.distance(widen(cell)) == most);
            self.farthest = self.farthest.max(place.and_then(pair));
        }
        Ok(())
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.histogram.resize(self.histogram.len().max(other.histogram.len()), 0);
        self.histogram.iter_mut().zip(other.histogram).for_each(|(count, more)| *count += more);
        Self { farthest: self.farthest.max(other.farthest), ..self }
    }

    /// The summary, once every block is counted.
    pub(crate) fn finish(self, states: usize) -> Result<Summary, Damage> {
        let (histogram, states) = (self.histogram, states as u64);
        let possible = histogram.first() == Some(&states) && !histogram.contains(&0);
        let (_, Reverse(farthest)) =
            self.farthest.filter(|_| possible).ok_or(IMPOSSIBLE_DISTANCE)?;
        Ok(Summary {
            unreachable: states * states - histogram.iter().sum::<u64>(),
            histogram,
            farthest,
        })
    }
}

/// Adding one takes all ones, which is no path, round to zero.
#[inline(always)]
fn largest_with_path<const WIDTH: usize>(cells: &[[u8; WIDTH]], packing: Packing) -> Option<u32> {
    let above = if WIDTH == 1 {
        cells.iter().fold(0, |most, cell| cell[0].wrapping_add(1).max(most)).into()
    } else {
        cells
            .iter()
            .fold(0, |most, cell| (widen(cell).wrapping_add(1) & packing.unreachable()).max(most))
    };
    above.checked_sub(1)
}

/// Counts one-byte cells by comparing a vector of them with several distances at once.
fn count_in_passes(isa: Isa, cells: &[u8], packing: Packing, histogram: &mut [u64]) {
    for (pass, totals) in histogram.chunks_mut(count::VALUES).enumerate() {
        let mut counts = [0; count::VALUES];
        isa.count(cells, packing.slot_bits, (pass * count::VALUES) as u8, &mut counts);
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
}
