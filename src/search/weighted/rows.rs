//! One thread's search for whole rows, by either engine, and the first shortest paths that follow
//! from a row's costs.

use super::dijkstra::Dijkstra;
use super::hierarchy::Hierarchy;
use super::lanes::{CostLanes, LANES, Lane};
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::graph::moves::Moves;
use crate::graph::weights::{EdgeLists, Weights};
use crate::memory;
use crate::simd::Isa;
use crate::weight::NO_COST;

/// What a row holds for each state. With no path, that is `NO_COST`.
#[derive(Clone, Copy)]
pub(crate) enum RowKind<'a> {
    Costs,
    /// The cost above a slot of so many bits.
    Cells(u32),
    /// The sum of a second cost's `units` over the first shortest path, for `ends` at least.
    Sums {
        units: &'a [u64],
        ends: &'a [u32],
    },
}

/// Takes a root's place among those asked for, and its row.
type Visit<'a> = dyn FnMut(usize, &[u64]) -> Result<()> + 'a;

pub(crate) struct RowSearch<'a> {
    moves: &'a Moves,
    /// Those of the split moves.
    weights: &'a Weights,
    direction: Direction,
    engine: RowEngine<'a>,
    /// The cells or the sums of one row.
    derived: Vec<u64>,
}

enum RowEngine<'a> {
    /// There is one root, and these are its costs.
    Known(&'a [u64]),
    Dijkstra(Dijkstra),
    Narrow(&'a Hierarchy, CostLanes<u32>),
    Wide(&'a Hierarchy, CostLanes<i64>),
}

fn fits_narrow_lanes(weights: &Weights) -> bool {
    weights.bound < u32::UNREACHED.cost()
}

impl<'a> RowSearch<'a> {
    /// The memory that it takes, with lanes or with Dijkstra's search.
    pub(crate) fn bytes(weights: &Weights, has_lanes: bool) -> usize {
        let per_state = match has_lanes {
            false => Dijkstra::BYTES_PER_STATE,
            true if fits_narrow_lanes(weights) => CostLanes::<u32>::BYTES_PER_STATE,
            true => CostLanes::<i64>::BYTES_PER_STATE,
        };
        per_state * weights.split().states()
    }

    /// It uses `lanes` if it is given a hierarchy of the split moves in `direction`. Failing that,
    /// it takes the split costs of a lone root if those are `known`.
    pub(crate) fn new(
        (moves, weights): (&'a Moves, &'a Weights),
        direction: Direction,
        lanes: Option<(&'a Hierarchy, Isa)>,
        known: Option<&'a [u64]>,
    ) -> Result<Self> {
        let (weights, states) = (weights.split(), weights.split().states());
        let engine = match (lanes, known) {
            (None, Some(costs)) => RowEngine::Known(costs),
            (None, None) => RowEngine::Dijkstra(Dijkstra::new(states)?),
            (Some((hierarchy, isa)), _) if fits_narrow_lanes(weights) => {
                RowEngine::Narrow(hierarchy, CostLanes::new(isa, states)?)
            }
            (Some((hierarchy, isa)), _) => RowEngine::Wide(hierarchy, CostLanes::new(isa, states)?),
        };
        Ok(Self { moves, weights, direction, engine, derived: Vec::new() })
    }

    /// Sweeps the lanes, if it has any, and says whether they settled the core within `most_passes`.
    pub(crate) fn settles(&mut self, roots: &[u32], most_passes: u64) -> bool {
        let starts = roots.iter().map(|&root| self.moves.near_end(self.direction, root));
        let starts: Vec<u32> = starts.collect();
        match &mut self.engine {
            RowEngine::Known(_) | RowEngine::Dijkstra(_) => true,
            RowEngine::Narrow(hierarchy, lanes) => lanes.sweep(hierarchy, &starts, most_passes),
            RowEngine::Wide(hierarchy, lanes) => lanes.sweep(hierarchy, &starts, most_passes),
        }
    }

    /// Visits the row of each of `roots` in turn.
    pub(crate) fn rows(&mut self, roots: &[u32], kind: RowKind, visit: &mut Visit) -> Result<()> {
        let Self { moves, weights, direction, .. } = *self;
        let has_lanes = matches!(self.engine, RowEngine::Narrow(..) | RowEngine::Wide(..));
        // Lanes add the slots of first moves as they go, so nothing is left to derive.
        let (kind, first_moves) = match kind {
            RowKind::Cells(bits) if has_lanes && direction == Backward => {
                (RowKind::Costs, Some((weights.lists(Forward), bits)))
            }
            _ => (kind, None),
        };
        let mut places = 0..;
        for batch in roots.chunks(LANES) {
            self.settles(batch, u64::MAX);
            let derived = &mut self.derived;
            let mut finish = |costs: &mut [u64]| {
                let place = places.next().unwrap_or_default();
                let start = moves.near_end(direction, roots[place]);
                let paths = FirstPaths { departures: weights.lists(Forward), costs, start };
                let row = match kind {
                    RowKind::Costs => costs,
                    RowKind::Cells(bits) => paths.cells(moves, direction, bits, derived)?,
                    RowKind::Sums { units, ends } => paths.sums(direction, units, ends, derived)?,
                };
                visit(place, moves.unsplit_row(direction, roots[place], row))
            };
            match &mut self.engine {
                RowEngine::Known(costs) => finish(&mut memory::collect(costs.iter().copied())?)?,
                RowEngine::Dijkstra(search) => batch.iter().try_for_each(|&root| {
                    finish(search.row(weights.lists(direction), moves.near_end(direction, root)))
                })?,
                RowEngine::Narrow(_, lanes) => lanes.each_row(batch.len(), first_moves, finish)?,
                RowEngine::Wide(_, lanes) => lanes.each_row(batch.len(), first_moves, finish)?,
            }
        }
        Ok(())
    }
}

/// The first shortest paths in move order, between `start` and each state that has a cost.
struct FirstPaths<'a> {
    departures: &'a EdgeLists,
    costs: &'a [u64],
    start: u32,
}

impl FirstPaths<'_> {
    /// Gives `row` each cost above the slot of the state's last move, or going backward its first.
    fn cells<'r>(
        &self,
        moves: &Moves,
        direction: Direction,
        slot_bits: u32,
        row: &'r mut Vec<u64>,
    ) -> Result<&'r mut [u64]> {
        let (row, slots) = (self.blank(row)?, moves.slots(Forward));
        if direction == Forward {
            let cell = |_, number, cost| cost << slot_bits | u64::from(slots.at(number));
            return self.spread(row, cell).map(|()| row);
        }
        for (state, &cost) in self.costs.iter().enumerate() {
            if let Some(rank) = self.first_rank(state) {
                row[state] = cost << slot_bits | rank as u64;
            }
        }
        Ok(row)
    }

    /// Gives `row` the sum of `units` along the path of each of `ends`, and perhaps of others.
    fn sums<'r>(
        &self,
        direction: Direction,
        units: &[u64],
        ends: &[u32],
        row: &'r mut Vec<u64>,
    ) -> Result<&'r mut [u64]> {
        let (row, mut walked) = (self.blank(row)?, Vec::new());
        if direction == Forward {
            return self.spread(row, |sum, number, _| sum + units[number]).map(|()| row);
        }
        for &end in ends {
            // Each path is followed only until it joins one whose sums are known.
            let mut state = end as usize;
            while row[state] == NO_COST
                && let Some(rank) = self.first_rank(state)
            {
                let number = self.departures.first[state] as usize + rank;
                memory::push(&mut walked, (state, units[number]))?;
                state = self.departures.entries[number].end as usize;
            }
            let mut sum = row[state];
            while let Some((earlier, step)) = walked.pop() {
                sum += step;
                row[earlier] = sum;
            }
        }
        Ok(row)
    }

    fn blank<'r>(&self, row: &'r mut Vec<u64>) -> Result<&'r mut [u64]> {
        row.clear();
        memory::resize(row, self.costs.len(), NO_COST)?;
        row[self.start as usize] = 0;
        Ok(row)
    }

    /// Where `start` is the target: the rank of the first move of the path of `state`, if it has one.
    #[inline]
    fn first_rank(&self, state: usize) -> Option<usize> {
        let own = Some(self.costs[state]).filter(|&cost| cost != NO_COST)?;
        let mut moves = self.departures.of(state).iter();
        moves.position(|edge| own.checked_sub(edge.cost) == Some(self.costs[edge.end as usize]))
    }

    /// Where `start` is the source: fills a blank `row` outward. `extend` gets the value of the
    /// state before, the number of the last move, and the path's cost.
    ///
    /// A depth-first walk of the shortest moves, in move order, reaches each state by its first path.
    #[inline]
    fn spread(&self, row: &mut [u64], extend: impl Fn(u64, usize, u64) -> u64) -> Result<()> {
        // Each shortest move that is yet to be tried, after the state that it leaves.
        let (mut untried, mut count) = (Vec::new(), 0);
        let mut from = self.start;
        loop {
            let (numbers, cost) =
                (self.departures.numbers(from as usize), self.costs[from as usize]);
            if untried.len() < count + numbers.len() {
                memory::resize(&mut untried, count + numbers.len(), (0, 0))?;
            }
            // Which moves are shortest cannot be guessed, so there is no branch on it.
            for number in numbers.rev() {
                let edge = self.departures.entries[number];
                untried[count] = (from, number as u32);
                count += usize::from(cost + edge.cost == self.costs[edge.end as usize]);
            }
            from = loop {
                let Some(last) = count.checked_sub(1) else { return Ok(()) };
                let (before, number) = (untried[last].0 as usize, untried[last].1 as usize);
                let to = self.departures.entries[number].end as usize;
                count = last;
                if row[to] == NO_COST {
                    row[to] = extend(row[before], number, self.costs[to]);
                    break to as u32;
                }
            };
        }
    }
}
