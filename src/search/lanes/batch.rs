//! The cells of up to 512 targets for every source, held as a plane for each bit.

use std::ops::Range;

use super::bits::{LANES, into_cells};
use super::memory::Memory;
use super::sweep::Sweep;
use crate::error::Result;
use crate::format::layout::Striping;
use crate::graph::moves::Moves;

/// Memory that a search needs only while it runs.
pub(super) struct Scratch(Memory);

impl Scratch {
    pub(super) fn new(states: usize) -> Result<Self> {
        Memory::new(2 * states).map(Self)
    }
}

pub(super) struct Batch {
    grid: Striping,
    targets: usize,
    /// The planes of a `Sweep`: `seen`, `slots` and `distances`, in that order.
    memory: Memory,
    /// The planes of `distances` that are in use. The rest count as zero.
    distance_bits: usize,
}

impl Batch {
    pub(super) fn new(grid: &Striping) -> Result<Self> {
        let memory = Memory::new(grid.states * (1 + grid.packing.bits() as usize))?;
        Ok(Self { grid: *grid, targets: 0, memory, distance_bits: 0 })
    }

    /// Fills the planes, or gives `None` if a distance does not fit the cells.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        moves: &Moves,
        targets: Range<usize>,
        scratch: &mut Scratch,
    ) -> Option<()> {
        let Striping { states, packing, .. } = self.grid;
        let (seen, rest) = self.memory.split_at_mut(states);
        let (slots, distances) = rest.split_at_mut(states * packing.slot_bits as usize);
        let (frontier, next) = scratch.0.split_at_mut(states);
        self.targets = targets.len();
        let sweep = Sweep { moves, packing, seen, slots, distances, frontier, next };
        self.distance_bits = sweep.run(targets)?;
        Some(())
    }

    /// Writes the batch's cells at the start of each of `rows`. `BITS` is a cell's width.
    #[inline(always)]
    pub(super) fn write_cells<'a, const BITS: usize>(
        &self,
        first_row: usize,
        rows: impl Iterator<Item = &'a mut [u8]>,
    ) {
        let (states, slot_bits) = (self.grid.states, self.grid.packing.slot_bits as usize);
        let (seen, rest) = self.memory.split_at(states);
        let (slots, distances) = rest.split_at(states * slot_bits);
        for (source, row) in (first_row..).zip(rows) {
            let unreachable = !seen[source];
            let mut planes = [unreachable; BITS];
            for (bit, plane) in planes.iter_mut().enumerate() {
                if bit < slot_bits {
                    *plane = unreachable | slots[source * slot_bits + bit];
                } else if bit - slot_bits < self.distance_bits {
                    *plane = unreachable | distances[(bit - slot_bits) * states + source];
                }
            }
            let cells = into_cells(&mut planes);
            if self.targets == LANES {
                // A copy of constant length needs no call.
                row[..cells.len()].copy_from_slice(cells);
            } else {
                let bytes = self.targets * BITS / 8;
                row[..bytes].copy_from_slice(&cells[..bytes]);
            }
        }
    }
}
