//! Reads runs of a row's cells. Each loop is compiled once for each width of cell, and vectorised.

use std::ops::{Range, RangeInclusive};

use super::CellTable;
use super::cells::IMPOSSIBLE_DISTANCE;
use crate::error::{Damage, Result};
use crate::format::Direction;
use crate::format::cell::{Packing, for_any_width};
use crate::format::index::{BAD_SLOT, require};
use crate::format::layout::BLOCK_BYTES;
use crate::label::State;
use crate::memory;
use crate::pathfinder::{ABSENT, Columns};
use crate::route::NO_COST;
use crate::simd::Isa;
use crate::simd::widen64;

/// The number of a move that a false cell names, and that no state has.
const NO_SUCH_MOVE: u32 = ABSENT - 1;

impl CellTable {
    /// The states of `columns`, if rows in `direction` have their cells side by side.
    pub(super) fn run_of(&self, direction: Direction, columns: &Columns) -> Option<Range<usize>> {
        let Columns::Range(run) = columns else { return None };
        (direction == self.description.direction()).then_some(run.start as usize..run.end as usize)
    }

    /// Calls `visit` with the first column and the cells of each block's share of `run`.
    #[inline(always)]
    fn each_block(
        &self,
        root: State,
        run: &Range<usize>,
        mut visit: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (cells, row) = (self.cells(), self.position((root, root))?.row);
        let width = cells.striping.packing.bytes;
        for stripe in run.start * width / BLOCK_BYTES..(run.end * width).div_ceil(BLOCK_BYTES) {
            let block = cells.block(stripe, row as usize).map_err(self.graph.file.damaged())?;
            let held = cells.striping.columns(stripe);
            // The start of the next row's block arrives while this one is read.
            #[cfg(feature = "survey")]
            cells.prefetch_run(row + 1, held.start as u32, 1024);
            let (first, end) = (run.start.max(held.start), run.end.min(held.end));
            visit(first, &block[(first - held.start) * width..(end - held.start) * width])?;
        }
        Ok(())
    }

    /// Fills `costs` with those of `run`. No graph gives one that is too large, or 0 anywhere but
    /// at the root.
    pub(super) fn read_run(
        &self,
        root: State,
        run: &Range<usize>,
        costs: &mut [u64],
    ) -> Result<()> {
        let (packing, most) = (self.cells().striping.packing, self.graph.header.max_cost());
        let (mut zeros, mut excessive) = (0, 0);
        self.each_block(root, run, |first, cells| {
            let costs = &mut costs[first - run.start..];
            let faults = for_any_width!(packing, WIDTH => Isa::best().run(
                #[inline(always)]
                || unpack::<WIDTH>(packing, most, cells.as_chunks().0, costs),
            ));
            (zeros, excessive) = (zeros + faults.0, excessive | faults.1);
            Ok(())
        })?;
        let at_root = costs.get(root.index().wrapping_sub(run.start));
        let is_possible = at_root.map_or(zeros == 0, |&cost| (cost, zeros) == (0, 1));
        require(is_possible && excessive == 0, IMPOSSIBLE_DISTANCE)
            .map_err(self.graph.file.damaged())
    }

    /// Adds the columns of `run` whose costs are `wanted` to `found`, testing 64 cells at a time.
    pub(super) fn select_run(
        &self,
        root: State,
        run: &Range<usize>,
        wanted: &RangeInclusive<u64>,
        found: &mut Vec<(State, u64)>,
    ) -> Result<()> {
        let (all, packing) = (self.cells(), self.cells().striping.packing);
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
        self.each_block(root, run, |first, cells| {
            for_any_width!(packing, WIDTH => Isa::best().run(#[inline(always)] || {
                for (number, group) in cells.as_chunks::<WIDTH>().0.chunks(64).enumerate() {
                    let mut marks = within(group, least, most);
                    while marks != 0 {
                        let place = marks.trailing_zeros() as usize;
                        let state = State((first + 64 * number + place) as u32);
                        let cost = all.cost(widen64(&group[place]), state == root);
                        memory::push(found, (state, cost.map_err(self.graph.file.damaged())?))?;
                        marks &= marks - 1;
                    }
                }
                Ok(())
            }))
        })
    }

    /// Adds the pairs of `run` at each distance to `counts`.
    #[cfg(feature = "survey")]
    pub(super) fn count_run(
        &self,
        root: State,
        run: &Range<usize>,
        counts: &mut Vec<u64>,
    ) -> Result<()> {
        use crate::simd::count::VALUES;
        let (isa, packing) = (Isa::best(), self.cells().striping.packing);
        let lengthen = |counts: &mut Vec<u64>, cost: u64| {
            require(cost <= self.graph.header.max_cost(), IMPOSSIBLE_DISTANCE)
                .map_err(self.graph.file.damaged())?;
            memory::resize(counts, counts.len().max(cost as usize + 1), 0)
        };
        self.each_block(root, run, |_, cells| {
            if packing.bytes > 1 {
                return for_any_width!(packing, WIDTH => {
                    let all = cells.as_chunks::<WIDTH>().0.iter().map(widen64);
                    for cost in all.filter(|&cell| cell != packing.no_path()).map(|cell| packing.cost(cell)) {
                        if cost >= counts.len() as u64 {
                            lengthen(counts, cost)?;
                        }
                        counts[cost as usize] += 1;
                    }
                    Ok(())
                });
            }
            // Adding one takes all ones, which is no path, round to zero.
            let above = isa.run_wide(
                #[inline(always)]
                || cells.iter().fold(0, |most, cell| cell.wrapping_add(1).max(most)),
            );
            let Some(most) = above.checked_sub(1).map(|cell| packing.cost(cell.into())) else { return Ok(()) };
            lengthen(counts, most)?;
            for (pass, totals) in counts[..=most as usize].chunks_mut(VALUES).enumerate() {
                let mut more = [0; VALUES];
                isa.count(cells, packing.slot_bits, (pass * VALUES) as u8, &mut more);
                totals.iter_mut().zip(more).for_each(|(total, count)| *total += count);
            }
            Ok(())
        })
    }

    /// Fills `states` with the other end of the move that each cell of `run` names.
    pub(super) fn follow_run(
        &self,
        root: State,
        run: &Range<usize>,
        states: &mut [u32],
    ) -> Result<()> {
        let (lists, packing) = (self.graph.index()?.lists, self.cells().striping.packing);
        self.each_block(root, run, |first, cells| {
            let (lists, packing, mut are_named) = (lists, packing, true);
            let places = states[first - run.start..].iter_mut().zip(lists.first[first..].windows(2));
            for_any_width!(packing, WIDTH => {
                for ((state, list), cell) in places.zip(cells.as_chunks::<WIDTH>().0.iter().map(widen64)) {
                    let number = u32::from_le_bytes(list[0]).saturating_add(packing.slot(cell as u32));
                    let is_listed = number < u32::from_le_bytes(list[1]);
                    // The root's cell is 0, and that of no path is all ones.
                    let has_move = cell.wrapping_sub(1) < packing.no_path() - 1;
                    *state = if has_move & is_listed { lists.ends.at(number as usize) } else { ABSENT };
                    are_named &= is_listed | !has_move;
                }
            });
            require(are_named, BAD_SLOT).map_err(self.graph.file.damaged())
        })
    }

    /// Fills `costs` and `moves` with what the cells of a whole row claim.
    pub(super) fn read_claims(
        &self,
        root: State,
        costs: &mut [u64],
        moves: &mut [u32],
    ) -> Result<()> {
        let (lists, packing) = (self.graph.index()?.lists, self.cells().striping.packing);
        self.each_block(root, &(0..costs.len()), |first, cells| {
            for_any_width!(packing, WIDTH => {
                for (state, cell) in (first..).zip(cells.as_chunks::<WIDTH>().0) {
                    let cell = widen64(cell);
                    let named = lists.of(state).nth(packing.slot(cell as u32) as usize);
                    (costs[state], moves[state]) = match cell {
                        0 => (0, ABSENT),
                        _ if cell == packing.no_path() => (NO_COST, ABSENT),
                        _ => (packing.cost(cell), named.map_or(NO_SUCH_MOVE, |at| at as u32)),
                    };
                }
            });
            Ok(())
        })
    }

    /// Checks the order of the incoming moves that rows of sources go by.
    pub(super) fn check_move_order(&self) -> Result<()> {
        let (index, reversed) = (self.graph.index()?, self.graph.reversed()?);
        let (lists, ranks, outgoing) =
            (index.lists, index.ranks, reversed.lists(index.lists.scale));
        let is_in_order = |state| {
            let arrivals = lists.of(state).map(|number| (lists.ends.at(number), ranks.at(number)));
            let rank = |place: usize| ranks.at(reversed.numbers[place] as usize) as usize;
            arrivals.is_sorted() && outgoing.of(state).map(rank).eq(0..outgoing.of(state).len())
        };
        let are_in_order = (0..index.labels.len()).all(is_in_order);
        require(are_in_order, Damage::Malformed("its moves are out of order"))
            .map_err(self.graph.file.damaged())
    }
}

/// Fills `costs` from `cells`. It gives how many are 0, and 1 if any is over `most`.
#[inline(always)]
fn unpack<const WIDTH: usize>(
    packing: Packing,
    most: u64,
    cells: &[[u8; WIDTH]],
    costs: &mut [u64],
) -> (u64, u64) {
    let (no_path, mut zeros, mut excessive) = (packing.no_path(), 0, 0);
    for (place, cell) in costs.iter_mut().zip(cells.iter().map(widen64)) {
        let (cost, missing) = (packing.cost(cell), u64::from(cell == no_path));
        // `NO_COST` is all ones.
        *place = cost | missing.wrapping_neg();
        zeros += u64::from(cost == 0);
        excessive |= u64::from(cost > most) & !missing;
    }
    (zeros, excessive)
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
