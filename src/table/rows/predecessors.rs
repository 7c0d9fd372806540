//! The two ways to find predecessors that no cell holds, as where rows are by target.

use super::{NO_STATE, Rows, move_in_slot};
use crate::error::Result;
use crate::label::State;
use crate::memory;
use crate::pathfinder::BROKEN_PATH;
use crate::route::NO_COST;

impl Rows<'_> {
    /// By target, the predecessor on the path from `source`, given the `costs` of those paths.
    ///
    /// A depth-first search that takes only moves on shortest paths, in move order, comes to each
    /// state by the first such path.
    pub(crate) fn search_from(&self, source: State, costs: &[u64]) -> Result<Vec<u32>> {
        let moves = self.table.graph.outgoing()?;
        let mut predecessors = memory::filled(costs.len(), NO_STATE)?;
        // The moves still to follow, as the states at their two ends. The first in order is on top.
        let (mut pending, mut reached) = (vec![(NO_STATE, source.0)], 0);
        while let Some((from, state)) = pending.pop() {
            let state = state as usize;
            if predecessors[state] != NO_STATE {
                continue;
            }
            (predecessors[state], reached) = (from, reached + 1);
            for number in moves.of(state).rev() {
                let next = moves.ends.at(number);
                if costs[next as usize].wrapping_sub(costs[state]) == moves.cost(number) {
                    memory::push(&mut pending, (state as u32, next))?;
                }
            }
        }
        if reached != costs.iter().filter(|&&cost| cost != NO_COST).count() {
            return Err(self.table.graph.file.damaged()(BROKEN_PATH));
        }
        Ok(predecessors)
    }

    /// Gives each place of `predecessors` that of the path from its `source` to `target`.
    ///
    /// A path ends as the path from its second state does, so no cell is followed twice.
    #[cfg(feature = "export")]
    pub(super) fn walk_to(
        &self,
        target: State,
        source: impl Fn(usize) -> State,
        predecessors: &mut [u32],
    ) -> Result<()> {
        let row = self.row_of(target)?;
        let (moves, damaged) = (self.table.graph.index()?.lists, self.table.graph.file.damaged());
        let (mut known, mut passed) = (memory::filled(self.columns().len(), NO_STATE)?, Vec::new());
        for (place, predecessor) in predecessors.iter_mut().enumerate() {
            let mut state = source(place).0;
            let (mut cost, mut slot) = self.get(row, state).map_err(&damaged)?;
            while cost != 0 && cost != NO_COST && known[state as usize] == NO_STATE {
                let number = move_in_slot(&moves, state, slot).map_err(&damaged)?;
                let (next, left) = (moves.ends.at(number), cost.checked_sub(moves.cost(number)));
                (cost, slot) = self.get(row, next).map_err(&damaged)?;
                if left != Some(cost) {
                    return Err(damaged(BROKEN_PATH));
                }
                if cost == 0 {
                    known[state as usize] = state;
                } else {
                    memory::push(&mut passed, state)?;
                    state = next;
                }
            }
            *predecessor = known[state as usize];
            while let Some(earlier) = passed.pop() {
                known[earlier as usize] = *predecessor;
            }
        }
        Ok(())
    }
}
