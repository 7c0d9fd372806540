//! Follows cells from the far end of a path to its root, many walks at a time.

use std::cmp::Reverse;

use super::cells::{Cells, Spot};
use super::guard::Guarded;
use crate::error::Damage;
use crate::format::Coverage;
use crate::format::index::{BAD_SLOT, require};
use crate::label::State;
use crate::route::{NO_PATH, Routes};

pub(super) const BROKEN_PATH: Damage = Damage::Malformed("a path does not lead to its root");

/// What one cell says of a pair that has a path.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub distance: u32,
    /// The state one move nearer to the root: the predecessor, or under targets the next state.
    pub nearer: Option<State>,
}

impl Hop {
    /// Unpacks the `cell` at `spot`.
    #[inline(always)]
    pub(crate) fn of(
        cells: &Cells,
        index: &Guarded,
        spot: Spot,
        cell: u32,
    ) -> Result<Option<Self>, Damage> {
        let at_root = cells.root(spot.row as usize).0 == spot.column;
        let Some(distance) = cells.distance(cell, at_root)? else { return Ok(None) };
        let mut nearer = None;
        if !at_root {
            let number = index.list(spot.column)?.nth(cells.striping.packing.slot(cell) as usize);
            nearer = Some(State(index.listed(number.ok_or(BAD_SLOT)?)?.end));
        }
        Ok(Some(Self { distance, nearer }))
    }
}

pub(super) struct Scattered<'a> {
    pub cells: Cells<'a>,
    pub index: Guarded<'a>,
    pub fetched: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Walker {}

impl Walker {
    pub(super) fn walk(
        &mut self,
        terrain: &mut Scattered,
        spots: &[Spot],
        distances: &[u32],
        states: &mut [u32],
        names: &mut [u32],
    ) -> Result<(), Damage> {
        let Scattered { cells, index, fetched } = terrain;
        let forwards = cells.coverage == Coverage::Targets;
        let (mut walks, mut place) = (Vec::new(), 0);
        for (&spot, &distance) in spots.iter().zip(distances).filter(|found| *found.1 != NO_PATH) {
            states[place + if forwards { 0 } else { distance as usize }] = spot.column;
            walks.push((distance, spot, place));
            place += Routes::places(distance);
        }
        walks.sort_by_key(|walk| Reverse(walk.0));
        let mut spots: Vec<Spot> = walks.iter().map(|walk| walk.1).collect();
        for left in (1..=walks.first().map_or(0, |walk| walk.0)).rev() {
            let active = walks.partition_point(|walk| walk.0 >= left);
            fetched.resize(active, 0);
            cells.gather(&spots[..active], fetched)?;
            for ((spot, &cell), &(distance, _, place)) in
                spots.iter_mut().zip(&*fetched).zip(&walks)
            {
                let slot = cell.wrapping_sub(left << cells.striping.packing.slot_bits);
                let listed = index
                    .listed(index.list(spot.column)?.nth(slot as usize).ok_or(BROKEN_PATH)?)?;
                let at = place + if forwards { distance - left } else { left - 1 } as usize;
                (states[at + usize::from(forwards)], names[at], spot.column) =
                    (listed.end, listed.name, listed.end);
            }
        }
        require(
            spots.iter().all(|spot| cells.root(spot.row as usize).0 == spot.column),
            BROKEN_PATH,
        )
    }
}
