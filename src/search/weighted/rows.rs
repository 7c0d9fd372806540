//! One thread's search for whole rows, by either engine, and the first shortest paths that follow
//! from a row's costs.

use super::dijkstra::Dijkstra;
use super::hierarchy::Hierarchy;
use super::lanes::{CostLanes, LANES, Lane};
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::graph::moves::{EndLists, Moves};
use crate::graph::weights::{Edge, EdgeLists, Weights};
use crate::memory;
use crate::simd::{Isa, prefetch};
use crate::weight::NO_COST;

/// What a row holds for each state. With no path, that is `NO_COST`.
#[derive(Clone, Copy)]
pub(crate) enum RowKind<'a> {
    Costs,
    /// The cost above a slot, as a table's cell has them.
    Cells,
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
    slot_bits: u32,
    /// Rows that follow from the costs: a target's cells, and any other.
    cells: Vec<u64>,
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
        let (slot_bits, cells, derived) = (moves.slot_bits(direction), Vec::new(), Vec::new());
        Ok(Self { moves, weights, direction, engine, slot_bits, cells, derived })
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
        let (departures, slots) = (weights.lists(Forward), moves.slots(Forward));
        // A target's row starts with its first moves, which lanes add as they go.
        let wants_moves = direction == Backward && !matches!(kind, RowKind::Costs);
        let first_moves = wants_moves.then_some((departures, self.slot_bits));
        let (slot_bits, mut places) = (self.slot_bits, 0..);
        for batch in roots.chunks(LANES) {
            self.settles(batch, u64::MAX);
            let (derived, cells) = (&mut self.derived, &mut self.cells);
            let mut finish = |found: &mut [u64]| {
                let place = places.next().unwrap_or_default();
                let start = moves.near_end(direction, roots[place]);
                let row = match (kind, direction) {
                    (RowKind::Costs, _) | (RowKind::Cells, Backward) => found,
                    (RowKind::Cells, Forward) => {
                        let cell =
                            |_, number, cost| cost << slot_bits | u64::from(slots.at(number));
                        spread(departures, found, start, derived, cell)?
                    }
                    (RowKind::Sums { units, .. }, Forward) => {
                        spread(departures, found, start, derived, |sum, at, _| sum + units[at])?
                    }
                    (RowKind::Sums { units, ends }, Backward) => {
                        add_up(moves.split().lists(Forward), found, slot_bits, start, units, ends)?
                    }
                };
                visit(place, moves.unsplit_row(direction, roots[place], row))
            };
            let mut finish_costs = |costs: &mut [u64]| match first_moves {
                Some(first_moves) => finish(add_first_moves(first_moves, costs, cells)?),
                None => finish(costs),
            };
            match &mut self.engine {
                RowEngine::Known(costs) => {
                    finish_costs(&mut memory::collect(costs.iter().copied())?)?
                }
                RowEngine::Dijkstra(search) => batch.iter().try_for_each(|&root| {
                    let start = moves.near_end(direction, root);
                    finish_costs(search.row(weights.lists(direction), start)?)
                })?,
                RowEngine::Narrow(_, lanes) => lanes.each_row(batch.len(), first_moves, finish)?,
                RowEngine::Wide(_, lanes) => lanes.each_row(batch.len(), first_moves, finish)?,
            }
        }
        Ok(())
    }
}

/// Fills `cells` with the `costs` of a target's row, each above the slot of the state's first move.
fn add_first_moves<'a>(
    (departures, slot_bits): (&EdgeLists, u32),
    costs: &[u64],
    cells: &'a mut Vec<u64>,
) -> Result<&'a mut [u64]> {
    memory::resize(cells, costs.len(), 0)?;
    for (state, (cell, &cost)) in cells.iter_mut().zip(costs).enumerate() {
        let moves = if cost == NO_COST { &[] } else { departures.of(state) };
        let is_shortest =
            |edge: &Edge| cost.checked_sub(edge.cost) == Some(costs[edge.end as usize]);
        let first = moves.iter().position(is_shortest);
        *cell = first.map_or(cost, |slot| cost << slot_bits | slot as u64);
    }
    Ok(cells)
}

/// Turns the cells of the `row` of `target` into the sums of `units` along the paths of `ends`. The
/// other places may be left with anything.
fn add_up<'a>(
    departures: &EndLists,
    row: &'a mut [u64],
    slot_bits: u32,
    target: u32,
    units: &[u64],
    ends: &[u32],
) -> Result<&'a mut [u64]> {
    // No sum has this bit. Below it are the end and the number of the state's first move, so that
    // a step of a walk waits for one read.
    const UNSUMMED: u64 = 1 << 63;
    for (cell, &first) in row.iter_mut().zip(&departures.first) {
        let number = u64::from(first) + (*cell & ((1 << slot_bits) - 1));
        let next = departures.entries.get(number as usize).copied().unwrap_or(0);
        *cell = if *cell == NO_COST { NO_COST } else { UNSUMMED | u64::from(next) << 32 | number };
    }
    row[target as usize] = 0;
    let mut walked = Vec::new();
    for &end in ends {
        // Each path is followed only until it joins one whose sums are known.
        let (mut state, mut sum) = (end as usize, 0);
        while let link = row[state]
            && (UNSUMMED..NO_COST).contains(&link)
        {
            memory::push(&mut walked, (state, sum))?;
            (state, sum) = (((link - UNSUMMED) >> 32) as usize, sum + units[link as u32 as usize]);
        }
        let whole = sum + row[state];
        walked.drain(..).for_each(|(state, before)| row[state] = whole - before);
    }
    Ok(row)
}

/// Fills `row` outward from `source`, whose `costs` these are. `extend` gets the value of the state
/// before, the number of the last move, and the path's cost.
///
/// A depth-first walk of the shortest moves, in move order, reaches each state by its first path.
#[inline]
fn spread<'a>(
    departures: &EdgeLists,
    costs: &[u64],
    source: u32,
    row: &'a mut Vec<u64>,
    extend: impl Fn(u64, usize, u64) -> u64,
) -> Result<&'a mut [u64]> {
    row.clear();
    memory::resize(row, costs.len(), NO_COST)?;
    let row = &mut row[..];
    row[source as usize] = 0;
    // Each shortest move that is yet to be tried: its two ends, and its number.
    let (mut untried, mut count, mut from) = (Vec::new(), 0, source);
    loop {
        let (numbers, cost) = (departures.numbers(from as usize), costs[from as usize]);
        if untried.len() < count + numbers.len() {
            memory::resize(&mut untried, count + numbers.len(), [0; 3])?;
        }
        // Which moves are shortest cannot be guessed, so there is no branch on it.
        for number in numbers.rev() {
            let edge = departures.entries[number];
            prefetch(row, edge.end as usize);
            prefetch(&departures.entries, departures.first[edge.end as usize] as usize);
            untried[count] = [from, edge.end, number as u32];
            count += usize::from(cost + edge.cost == costs[edge.end as usize]);
        }
        from = loop {
            let Some(last) = count.checked_sub(1) else { return Ok(row) };
            let [before, to, number] = untried[last].map(|index| index as usize);
            count = last;
            if row[to] == NO_COST {
                row[to] = extend(row[before], number, costs[to]);
                break to as u32;
            }
        };
    }
}
