//! The costs and predecessors of some sources by some targets, whichever way the rows run.
//!
//! The pairs lie in lines: one for each source, or for each target in a table of targets.

use rayon::prelude::*;

use super::across::GROUP_SOURCES;
use super::{NO_STATE, Rows, move_in_slot};
use crate::error::Result;
use crate::format::Coverage;
use crate::label::State;
use crate::route::NO_COST;
use crate::table::Table;

pub(crate) struct Grid<'a> {
    pub(super) rows: Rows<'a>,
    /// The state that all the pairs of a line share.
    pub lines: Vec<State>,
    /// The other states along each line, if not all.
    along: Option<&'a [State]>,
    pub line_length: usize,
}

impl<'a> Grid<'a> {
    /// A side that is not chosen has all that the table holds.
    pub(crate) fn new(
        table: &'a Table,
        sources: Option<&'a [State]>,
        targets: Option<&'a [State]>,
    ) -> Result<Self> {
        let rows = table.rows();
        for &source in sources.unwrap_or_default() {
            table.admit((source, rows.root(0)))?;
        }
        for &target in targets.unwrap_or_default() {
            table.admit((rows.root(0), target))?;
        }
        let (lines, along) = match table.coverage() {
            Coverage::Targets => (targets, sources),
            _ => (sources, targets),
        };
        let lines = lines.map_or_else(|| table.roots().collect(), <[State]>::to_vec);
        let line_length = along.map_or(table.states().len(), <[State]>::len);
        Ok(Self { rows, lines, along, line_length })
    }

    #[inline(always)]
    pub(crate) fn state_along(&self, place: usize) -> State {
        self.along.map_or(State(place as u32), |along| along[place])
    }

    /// The lines to read at a time, for about `pairs` pairs.
    pub(crate) fn band_lines(&self, pairs: usize) -> usize {
        // Across the rows, threads share out groups of lines.
        let fewest = if self.runs_across() { 4 * GROUP_SOURCES } else { 1 };
        (pairs / self.line_length).max(fewest).min(self.lines.len())
    }

    /// Whether the lines are of sources and the rows of targets.
    fn runs_across(&self) -> bool {
        self.rows.by_target() && self.rows.table.description.coverage != Coverage::Targets
    }

    /// Reads `lines` in parallel into `costs`, and into `predecessors` if they are wanted. Both
    /// have a place for each pair.
    pub(crate) fn read(
        &self,
        lines: &[State],
        (costs, predecessors): (&mut [u64], &mut [u32]),
        wants_predecessors: bool,
    ) -> Result<()> {
        if self.runs_across() {
            return self.read_across(lines, (costs, predecessors), wants_predecessors);
        }
        let (rows, damaged) = (self.rows, self.rows.table.graph.file.damaged());
        let read = |(&root, (costs, slots)): (&State, (&mut [u64], &mut [u32]))| {
            let row = rows.row_of(root)?;
            if let Some(along) = self.along {
                for (place, &state) in along.iter().enumerate() {
                    (costs[place], slots[place]) = rows.get(row, state.0).map_err(&damaged)?;
                }
            } else {
                rows.scan(row, |column, cost, slot| (costs[column], slots[column]) = (cost, slot))?;
            }
            match (wants_predecessors, rows.by_target()) {
                (false, _) => Ok(()),
                (true, false) => self.follow_slots(costs, slots),
                (true, true) => rows.walk_to(root, |place| self.state_along(place), slots),
            }
        };
        let length = self.line_length;
        let places = costs.par_chunks_mut(length).zip(predecessors.par_chunks_mut(length));
        lines.par_iter().zip(places).try_for_each(read)
    }

    /// Replaces the `slots` of a source's line with the predecessors that they name.
    fn follow_slots(&self, costs: &[u64], slots: &mut [u32]) -> Result<()> {
        let (moves, damaged) =
            (self.rows.table.graph.index()?.lists, self.rows.table.graph.file.damaged());
        for (place, (slot, &cost)) in slots.iter_mut().zip(costs).enumerate() {
            let state = self.state_along(place).0;
            *slot = match cost {
                0 | NO_COST => NO_STATE,
                _ => moves.ends.at(move_in_slot(&moves, state, *slot).map_err(&damaged)?),
            };
        }
        Ok(())
    }
}
