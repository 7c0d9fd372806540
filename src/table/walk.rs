//! Follows predecessors back from targets to sources, many walks at a time.

use super::State;
use super::cell::for_width;
use super::cells::Cells;
use super::index::Index;
use crate::error::Damage;

const BROKEN_PATH: Damage = Damage::Malformed("a path does not lead back to its source");

/// What one cell says of a pair that has a path.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub distance: u32,
    pub predecessor: Option<State>,
}

/// Unpacks the `cell` of a pair.
#[inline(always)]
pub(crate) fn last_hop(
    cells: &Cells,
    index: &Index,
    source: State,
    target: State,
    cell: u32,
) -> Result<Option<Hop>, Damage> {
    let Some(distance) = cells.distance(cell, source == target)? else { return Ok(None) };
    let mut predecessor = None;
    if distance > 0 {
        let number = index.move_in(target.0, cells.grid.packing.slot(cell))?;
        predecessor = Some(State(index.origins.at(number)));
    }
    Ok(Some(Hop { distance, predecessor }))
}

/// A walk under way: `left` moves lead from `source` to `state`.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub source: u32,
    pub state: u32,
    /// At least 1.
    pub left: u32,
    /// The place that the caller has set aside for the path's first move.
    pub first_place: u32,
}

/// Finishes `walks`, calling `record` with each move's place and number.
///
/// Each step of one walk waits for memory, so the walks take a step each in turn, and a step
/// prefetches the next. The distance must fall by one a step, so a false table cannot loop.
#[inline(always)]
pub(crate) fn finish(
    cells: &Cells,
    index: &Index,
    walks: &mut [Walk],
    record: impl FnMut(usize, usize),
) -> Result<(), Damage> {
    for_width!(cells.grid.packing, WIDTH => finish_of::<WIDTH>(*cells, *index, walks, record))
}

fn finish_of<const WIDTH: usize>(
    cells: Cells,
    index: Index,
    mut walks: &mut [Walk],
    mut record: impl FnMut(usize, usize),
) -> Result<(), Damage> {
    let packing = cells.grid.packing;
    while !walks.is_empty() {
        let (mut kept, mut broken) = (0, false);
        for turn in 0..walks.len() {
            let walk = walks[turn];
            let cell = cells.get_of::<WIDTH>(walk.source, walk.state)?;
            let number = index.move_in(walk.state, packing.slot(cell))?;
            let (state, left) = (index.origins.at(number), walk.left - 1);
            broken |=
                (packing.distance(cell) != walk.left) | ((left == 0) != (state == walk.source));
            record((walk.first_place + left) as usize, number);
            cells.prefetch(walk.source, state);
            walks[kept] = Walk { state, left, ..walk };
            kept += usize::from(left > 0);
        }
        if broken {
            return Err(BROKEN_PATH);
        }
        walks = &mut walks[..kept];
    }
    Ok(())
}
