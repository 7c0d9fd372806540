//! Follows predecessors back from targets to sources, many walks at a time.

use super::State;
use super::batch::{BATCH_PAIRS, Pair};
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

/// Up to a batch of walks under way.
#[derive(Default)]
pub(crate) struct Walks {
    /// Each one's source, and the state that it has come back to.
    pairs: Vec<Pair>,
    /// Each one's moves still to find, and the place set aside for its path's first move.
    progress: Vec<(u32, u32)>,
}

impl Walks {
    pub(super) fn clear(&mut self) {
        self.pairs.clear();
        self.progress.clear();
    }

    /// `distance` is at least 1.
    #[inline]
    pub(super) fn push(&mut self, pair: Pair, distance: u32, first_place: u32) {
        self.pairs.push(pair);
        self.progress.push((distance, first_place));
    }

    /// Finishes the walks, calling `record` with each move's place and number.
    ///
    /// Each step of one walk waits for memory, so all take a step together. The distance must fall
    /// by one a step, so a false table cannot loop.
    #[inline(always)]
    pub(crate) fn finish(
        &mut self,
        cells: &Cells,
        index: &Index,
        mut record: impl FnMut(usize, usize),
    ) -> Result<(), Damage> {
        let (packing, index, mut room) = (cells.grid.packing, *index, [0; BATCH_PAIRS]);
        let (mut pairs, progress) = (self.pairs.as_mut_slice(), self.progress.as_mut_slice());
        while !pairs.is_empty() {
            let (mut kept, mut broken) = (0, false);
            for (turn, &cell) in cells.gather(pairs, &mut room)?.iter().enumerate() {
                let ((source, state), (distance, first_place)) = (pairs[turn], progress[turn]);
                let number = index.move_in(state.0, packing.slot(cell))?;
                let (state, left) = (State(index.origins.at(number)), distance - 1);
                broken |= (packing.distance(cell) != distance) | ((left == 0) != (state == source));
                record((first_place + left) as usize, number);
                (pairs[kept], progress[kept]) = ((source, state), (left, first_place));
                kept += usize::from(left > 0);
            }
            if broken {
                return Err(BROKEN_PATH);
            }
            pairs = &mut pairs[..kept];
        }
        Ok(())
    }
}
