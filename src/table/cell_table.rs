//! A table that has a cell for each pair: its cost, and one move of its path.

use std::ops::RangeInclusive;

use super::cells::Cells;
use super::counter;
use super::rooted::{NearerMovesCache, Position, RootedTable};
use super::sorted::RowWalker;
use super::stored_graph::StoredGraph;
use super::walk::{measure, walk};
use crate::error::{Damage, Result};
use crate::format::{Coverage, Direction};
use crate::label::{Label, Labels, Pair, State};
use crate::memory;
use crate::pathfinder::{
    BATCH_PAIRS, Columns, Description, Neighbour, Pathfinder, Share, Successor,
    look_up_predecessors, look_up_rows, select_from_rows, walk_to_neighbours,
};
use crate::route::packed::{RecordFormat, Section};
use crate::route::{NO_COST, Routes, ShortestPaths};
use crate::table_file::CheckedBlocks;

pub(crate) struct CellTable {
    pub graph: StoredGraph,
    pub description: Description,
    checked: CheckedBlocks,
    pub(super) nearer_moves: NearerMovesCache,
}

impl CellTable {
    pub(super) fn new(graph: StoredGraph) -> Self {
        let mut description = graph.describe("cells", Some(graph.header.cell_width as usize));
        description.walks_rows = RowWalker::suits(&description, graph.header.packing());
        let checked = CheckedBlocks::new(graph.layout.striping.blocks());
        Self { graph, description, checked, nearer_moves: NearerMovesCache::default() }
    }

    #[inline]
    pub(super) fn cells(&self) -> Cells<'_> {
        let StoredGraph { file, header, layout, .. } = &self.graph;
        Cells::new(file.bytes(), header, layout, &self.checked)
    }

    #[inline]
    pub(super) fn position(&self, pair: Pair) -> Result<Position> {
        match self.description.locate(pair) {
            Some((row, column)) => Ok(Position { row: row as u32, column: column.0 }),
            None => Err((self as &dyn Pathfinder).not_held(pair)),
        }
    }

    /// Fills `positions` with those of `pairs`.
    #[inline(always)]
    fn locate(&self, pairs: &[Pair], positions: &mut [Position]) -> Result<()> {
        let mut each = positions.iter_mut().zip(pairs);
        if self.description.coverage != Coverage::Whole {
            return each.try_for_each(|(place, &pair)| self.position(pair).map(|at| *place = at));
        }
        // A loop for each direction, so that either is a plain copy.
        let at = |root: State, other: State| Position { row: root.0, column: other.0 };
        match self.description.direction() {
            Direction::Forward => each.for_each(|(place, pair)| *place = at(pair.0, pair.1)),
            Direction::Backward => each.for_each(|(place, pair)| *place = at(pair.1, pair.0)),
        }
        Ok(())
    }

    /// Fills `costs` with what `convert` makes of the cost of each of `pairs`.
    fn look_up<T>(
        &self,
        pairs: &[Pair],
        costs: &mut [T],
        convert: impl Fn(u64) -> T,
    ) -> Result<()> {
        let (cells, damaged) = (self.cells(), self.graph.file.damaged());
        // One pair has no waits to overlap.
        if let &[pair] = pairs {
            let cost = cells
                .cell(self.position(pair)?)
                .and_then(|cell| cells.cost(cell, pair.0 == pair.1));
            return cost.map(|cost| costs[0] = convert(cost)).map_err(damaged);
        }
        let most = pairs.len().min(BATCH_PAIRS);
        let (mut positions, mut found) = (vec![Position::default(); most], vec![0; most]);
        for (pairs, costs) in pairs.chunks(BATCH_PAIRS).zip(costs.chunks_mut(BATCH_PAIRS)) {
            let (positions, found) = (&mut positions[..pairs.len()], &mut found[..pairs.len()]);
            self.locate(pairs, positions)?;
            cells.gather(positions, found).map_err(&damaged)?;
            cells.unpack(pairs, found, costs, &convert).map_err(&damaged)?;
        }
        Ok(())
    }
}

impl RootedTable for CellTable {
    fn graph(&self) -> &StoredGraph {
        &self.graph
    }

    fn centres(&self) -> &NearerMovesCache {
        &self.nearer_moves
    }

    fn positions(&self, pairs: &[Pair]) -> Result<Vec<Position>> {
        let mut positions = vec![Position::default(); pairs.len()];
        self.locate(pairs, &mut positions).map(|()| positions)
    }

    fn costs_at(&self, positions: &[Position], costs: &mut [u64]) -> Result<(), Damage> {
        let cells = self.cells();
        cells.gather(positions, costs)?;
        costs.iter_mut().for_each(|cell| *cell = cells.striping.packing.cost(*cell));
        Ok(())
    }
}

#[allow(private_interfaces)]
impl Pathfinder for CellTable {
    fn description(&self) -> &Description {
        &self.description
    }

    fn find(&self, label: Label) -> Result<Option<State>> {
        self.graph.find(label)
    }

    fn spell<'a>(&'a self, state: State, _: &'a mut String) -> Result<Label<'a>> {
        self.graph.spell(state)
    }

    fn successors(&self, state: State, moves: &mut Vec<Successor>) -> Result<()> {
        self.graph.successors(state, moves)
    }

    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        self.look_up(pairs, costs, |cost| cost)
    }

    fn stored_labels(&self) -> Result<Option<Labels<'_>>> {
        Ok(Some(self.graph.index()?.labels))
    }

    fn move_between(&self, pair: Pair, _: &mut Vec<Successor>) -> Result<Option<Successor>> {
        self.graph.move_between(pair)
    }

    fn second_cost(&self, column: usize, number: u32) -> Result<u64> {
        self.graph.second_cost(column, number)
    }

    fn check_checksums(&self, share: Share) -> Result<()> {
        share.of(1).try_for_each(|_| self.graph.check_checksums())?;
        let (cells, rows) = (self.cells(), self.description.rows());
        let check = |number| cells.block(number / rows, number % rows).map(drop);
        share.of(cells.striping.blocks()).try_for_each(check).map_err(self.graph.file.damaged())
    }

    fn find_steps(&self, pairs: &[Pair], steps: &mut [u32]) -> Result<()> {
        if self.description.weights.is_none() {
            // This cuts `NO_COST` to `NO_PATH`.
            return self.look_up(pairs, steps, |cost| cost as u32);
        }
        pairs.chunks(BATCH_PAIRS).zip(steps.chunks_mut(BATCH_PAIRS)).try_for_each(
            |(pairs, steps)| {
                measure(self, &self.positions(pairs)?, steps).map_err(self.graph.file.damaged())
            },
        )
    }

    fn find_routes(&self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        // Measuring a weighted path is wasted if the path does not then fit.
        let most = self.description.weights.map_or(BATCH_PAIRS, |_| routes.likely_to_fit());
        let pairs = &pairs[..pairs.len().min(most).min(BATCH_PAIRS)];
        let positions = self.positions(pairs)?;
        routes.steps.resize(pairs.len(), 0);
        self.find_steps(pairs, &mut routes.steps)?;
        routes.keep_fitting()?;
        walk(self, &positions, routes).map_err(self.graph.file.damaged())
    }

    fn quick_neighbour(&self) -> Option<Neighbour> {
        Some(if self.description.rows_are_targets {
            Neighbour::Next
        } else {
            Neighbour::Predecessor
        })
    }

    fn find_neighbours(
        &self,
        pairs: &[Pair],
        wanted: Neighbour,
        costs: &mut [u64],
        states: &mut [u32],
    ) -> Result<()> {
        if Some(wanted) != self.quick_neighbour() {
            return walk_to_neighbours(self, pairs, wanted, costs, states);
        }
        let (cells, index, damaged) = (self.cells(), self.graph.lazy(), self.graph.file.damaged());
        let positions = self.positions(pairs)?;
        cells.gather(&positions, costs).map_err(&damaged)?;
        for ((&position, cost), state) in positions.iter().zip(costs).zip(states) {
            let slot = cells.striping.packing.slot(*cost as u32);
            *cost = cells.cost(*cost, cells.is_root(position)).map_err(&damaged)?;
            if (1..NO_COST).contains(cost) {
                *state = index.in_slot(position.column, slot.into()).map_err(&damaged)?.end;
            }
        }
        Ok(())
    }

    fn find_all_paths(&self, pair: Pair, paths: &mut ShortestPaths) -> Result<()> {
        counter::find_all_paths(self, pair, paths)
    }

    fn find_counts(&self, pairs: &[Pair], counts: &mut [u64]) -> Result<()> {
        counter::find_counts(self, pairs, counts)
    }

    fn find_rows(
        &self,
        direction: Direction,
        roots: &[State],
        columns: &Columns,
        costs: &mut [u64],
    ) -> Result<()> {
        let Some(run) = self.run_of(direction, columns) else {
            return look_up_rows(self, direction, roots, columns, costs);
        };
        let mut rows = roots.iter().zip(costs.chunks_mut(run.len().max(1)));
        rows.try_for_each(|(&root, costs)| self.read_run(root, &run, costs))
    }

    fn select_costs(
        &self,
        direction: Direction,
        roots: &[State],
        columns: &Columns,
        wanted: RangeInclusive<u64>,
        found: &mut [Vec<(State, u64)>],
    ) -> Result<()> {
        let Some(run) = self.run_of(direction, columns) else {
            return select_from_rows(self, direction, roots, columns, wanted, found);
        };
        let mut rows = roots.iter().zip(found);
        rows.try_for_each(|(&root, found)| self.select_run(root, &run, &wanted, found))
    }

    #[cfg(feature = "survey")]
    fn count_costs(
        &self,
        roots: &[State],
        columns: &Columns,
        counts: &mut Vec<u64>,
    ) -> Result<bool> {
        let Some(run) = self.run_of(self.description.direction(), columns) else {
            return Ok(false);
        };
        roots.iter().try_for_each(|&root| self.count_run(root, &run, counts)).map(|()| true)
    }

    fn find_row_predecessors(
        &self,
        source: State,
        targets: &Columns,
        states: &mut [u32],
    ) -> Result<()> {
        match self.run_of(Direction::Forward, targets) {
            Some(run) => self.follow_run(source, &run, states),
            None => look_up_predecessors(self, source, targets, states),
        }
    }

    fn stored_rows(&self, roots: &[State], costs: &mut [u64], moves: &mut Vec<u32>) -> Result<()> {
        let states = self.description.states as usize;
        memory::resize(moves, costs.len(), 0)?;
        let mut rows = roots.iter().zip(costs.chunks_mut(states).zip(moves.chunks_mut(states)));
        rows.try_for_each(|(&root, (costs, moves))| self.read_claims(root, costs, moves))
    }

    fn check_rules(&self) -> Result<()> {
        if self.description.rows_are_targets { Ok(()) } else { self.check_move_order() }
    }

    fn walk_rows(&self, format: RecordFormat, sections: &mut [Section], threads: usize) {
        match RowWalker::new(self, format) {
            Some(walker) => walker.walk_all(sections, threads),
            None => sections.iter_mut().for_each(|section| section.records.fill(0)),
        }
    }
}

/// For tests that know which kind of table they made.
#[cfg(any(test, fuzzing))]
impl super::Table {
    #[cfg(test)]
    pub(crate) fn cell_table(&self) -> &CellTable {
        (&**self as &dyn std::any::Any).downcast_ref().expect("a table of cells")
    }

    #[cfg(test)]
    pub(crate) fn cell_width(&self) -> usize {
        self.cell_table().graph.header.cell_width as usize
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.weights().is_some()
    }

    pub(crate) fn pair(&self, root: State, other: State) -> Pair {
        self.description().direction().orient((root, other))
    }
}
