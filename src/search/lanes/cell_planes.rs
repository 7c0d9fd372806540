//! The cells between up to 512 targets and every source, held as a plane for each bit.

use super::bits::{LANES, Lanes, ones, transpose};
use super::distances::DistancePlanes;
use super::levels::Levels;
use super::slots::{SIFTED, inherit_narrow, inherit_wide, note_ranks};
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::format::cell::Packing;
use crate::format::layout::Striping;
use crate::graph::huge_array::HugeArray;
use crate::graph::moves::Moves;
use crate::search::tiles::overflow;
use crate::simd::Isa;

pub(super) struct CellPlanes {
    packing: Packing,
    /// Which way the table's rows run, which decides what a slot names.
    direction: Direction,
    /// Ascending.
    pub targets: Vec<u32>,
    distances: DistancePlanes,
    slots: HugeArray<Lanes>,
    /// The bits that the slots of these targets need.
    slot_bits: usize,
}

impl CellPlanes {
    /// The memory that it takes if every plane is used.
    pub(super) fn bytes(striping: &Striping) -> u64 {
        striping.states as u64 * u64::from(1 + striping.packing.bits()) * size_of::<Lanes>() as u64
    }

    /// It has room for distances up to `expected`, and grows if it must.
    pub(super) fn new(
        moves: &Moves,
        packing: Packing,
        direction: Direction,
        expected: u32,
    ) -> Result<Self> {
        let states = moves.split().states();
        let distances = DistancePlanes::new(states, expected)?;
        let slots = HugeArray::new(states * packing.slot_bits.max(1) as usize)?;
        Ok(Self { packing, direction, targets: Vec::new(), distances, slots, slot_bits: 0 })
    }

    /// Fills the planes, unless a distance does not fit the cells.
    pub(super) fn search(&mut self, isa: Isa, levels: &mut Levels, targets: &[u32]) -> Result<()> {
        let (moves, packing, is_columns) = (levels.moves, self.packing, self.direction == Forward);
        let (departures, arrivals) = (moves.lists(Forward), moves.lists(Backward));
        let lane = |place| match is_columns {
            true => Lanes::of_cell(place, packing.bits() as usize),
            false => Lanes::only(place),
        };
        // In columns, a hub widens the slots of its own batch alone.
        let into = |target| arrivals.numbers(levels.whole.entrance(target) as usize);
        let most_arrivals = targets.iter().map(|&target| into(target).len()).max();
        let own_bits = Packing::slot_bits_for(most_arrivals.unwrap_or(0) as u32);
        let bits = if is_columns { own_bits } else { packing.slot_bits } as usize;
        // New memory is clear already.
        if !self.targets.is_empty() {
            self.slots[..moves.states() * bits].fill(Lanes::NONE);
        }
        (self.targets, self.slot_bits) = (targets.to_vec(), bits);
        let slots = &mut self.slots[..moves.states() * bits];
        // The first level: each state next to a target gets the slot of its first move there.
        for (place, &target) in targets.iter().enumerate() {
            let (lane, mut previous) = (lane(place), target);
            for (arrival, number) in (0..).zip(into(target)) {
                let origin = arrivals.entries[number];
                if origin != std::mem::replace(&mut previous, origin) && origin != target {
                    let slot = if is_columns { arrival } else { moves.slots(Backward).at(number) };
                    for bit in ones(slot.into()) {
                        slots[origin as usize * bits + bit] |= lane;
                    }
                }
            }
        }
        levels.start(Backward, targets, lane);
        let (most, mut sifted) = (packing.max_distance(), [Lanes::NONE; SIFTED]);
        // Each way to find slots gets a search of its own, with no choice left in its loop.
        macro_rules! follow {
            ($arrivals:expr) => {
                self.distances.follow(
                    isa,
                    levels,
                    most,
                    #[inline(always)]
                    $arrivals,
                )
            };
        }
        match bits {
            _ if !is_columns => follow!(|at| note_ranks(departures, slots, bits, at)),
            1 => follow!(|at| inherit_narrow::<1>(departures, slots, at)),
            2 => follow!(|at| inherit_narrow::<2>(departures, slots, at)),
            3 => follow!(|at| inherit_narrow::<3>(departures, slots, at)),
            4 => follow!(|at| inherit_narrow::<4>(departures, slots, at)),
            _ => follow!(|at| inherit_wide(departures, slots, bits, at, &mut sifted)),
        }?;
        if self.distances.farthest > most { Err(overflow(packing)) } else { Ok(()) }
    }

    /// Fills `planes` with the bits of the cells of `source`.
    #[inline(always)]
    pub(super) fn cells_of(&self, source: usize, planes: &mut [Lanes]) {
        let slots = &self.slots[source * self.slot_bits..][..self.slot_bits];
        self.distances.cell_planes(source, slots, self.packing.slot_bits as usize, planes);
    }

    /// Writes the batch's cells at the start of each of `rows`. `BITS` is a cell's width.
    #[inline(always)]
    pub(super) fn write_columns<'a, const BITS: usize>(
        &self,
        first_row: usize,
        rows: impl Iterator<Item = &'a mut [u8]>,
    ) {
        for (source, row) in (first_row..).zip(rows) {
            let mut planes = [Lanes::NONE; BITS];
            self.cells_of(source, &mut planes);
            transpose(&mut planes);
            let cells: &[u8] = bytemuck::cast_slice(&planes);
            if self.targets.len() == LANES {
                // A copy of constant length needs no call.
                row[..cells.len()].copy_from_slice(cells);
            } else {
                let bytes = self.targets.len() * BITS / 8;
                row[..bytes].copy_from_slice(&cells[..bytes]);
            }
        }
    }
}
