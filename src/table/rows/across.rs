//! The lines of sources in a whole table whose rows are by target. Each runs across all the rows.

use rayon::prelude::*;

use super::{Grid, NO_STATE};
use crate::error::Result;
use crate::label::State;
use crate::memory;

/// Sources read together. Neighbouring ones share a cache line of each row.
pub(super) const GROUP_SOURCES: usize = 16;

impl Grid<'_> {
    /// As [`read`](Self::read).
    pub(super) fn read_across(
        &self,
        sources: &[State],
        (costs, predecessors): (&mut [u64], &mut [u32]),
        wants_predecessors: bool,
    ) -> Result<()> {
        let (length, states) = (self.line_length, self.rows.columns().len() as u64);
        let groups = sources.par_chunks(GROUP_SOURCES);
        let groups = groups.zip(costs.par_chunks_mut(GROUP_SOURCES * length));

        // Walks cover at most the row of each target, and a search all the moves for each source.
        let walk_work = length as u64 * states;
        let search_work = sources.len() as u64 * (states + self.rows.table.description.moves);
        if wants_predecessors && search_work < walk_work {
            let groups = groups.zip(predecessors.par_chunks_mut(GROUP_SOURCES * length));
            return groups.try_for_each(|((group, costs), found)| self.search(group, costs, found));
        }
        let target = |place| self.state_along(place);
        groups.try_for_each(|(group, costs)| self.read_costs(group, target, costs))?;
        if wants_predecessors { self.walk(sources, predecessors) } else { Ok(()) }
    }

    /// A search needs the costs from its source to every state, whichever targets are chosen.
    fn search(&self, sources: &[State], costs: &mut [u64], predecessors: &mut [u32]) -> Result<()> {
        let states = self.rows.columns().len();
        let mut all_costs = memory::filled(sources.len() * states, 0)?;
        self.read_costs(sources, |state| State(state as u32), &mut all_costs)?;
        for (line, all_costs) in all_costs.chunks(states).enumerate() {
            let found = self.rows.search_from(sources[line], all_costs)?;
            for place in 0..self.line_length {
                let (at, target) =
                    (line * self.line_length + place, self.state_along(place).index());
                (costs[at], predecessors[at]) = (all_costs[target], found[target]);
            }
        }
        Ok(())
    }

    fn walk(&self, sources: &[State], predecessors: &mut [u32]) -> Result<()> {
        let walk = |place| {
            let mut found = memory::filled(sources.len(), NO_STATE)?;
            self.rows.walk_to(self.state_along(place), |line| sources[line], &mut found)?;
            Ok(found)
        };
        let by_target: Vec<_> =
            (0..self.line_length).into_par_iter().map(walk).collect::<Result<_>>()?;
        let lines = predecessors.par_chunks_mut(self.line_length).take(sources.len());
        lines.enumerate().for_each(|(line, places)| {
            places.iter_mut().zip(&by_target).for_each(|(place, found)| *place = found[line]);
        });
        Ok(())
    }

    /// Fills `costs` with a line for each of `sources`, which has the `target` of each place.
    fn read_costs(
        &self,
        sources: &[State],
        target: impl Fn(usize) -> State,
        costs: &mut [u64],
    ) -> Result<()> {
        let length = costs.len() / sources.len();
        for place in 0..length {
            for (line, source) in sources.iter().enumerate() {
                let cell = self.rows.get(target(place).index(), source.0);
                (costs[line * length + place], _) =
                    cell.map_err(self.rows.table.graph.file.damaged())?;
            }
        }
        Ok(())
    }
}
