//! Follows cells from the far end of a path to its root, many walks at a time.
//!
//! Each step of one walk waits for memory, so all take a step together. They are ordered longest
//! first and join in when their length comes up, so a round has no branch on which are finished.

use super::CellTable;
use super::cells::Cells;
use super::rooted::Position;
use super::stored_graph::LazyIndex;
use crate::error::Damage;
use crate::format::Direction;
use crate::format::index::require;
use crate::pathfinder::BROKEN_PATH;
use crate::route::{NO_COST, NO_PATH, Routes};
use crate::simd::in_fours;

/// The walks of a batch of pairs, longest first.
struct Walks<'a> {
    cells: Cells<'a>,
    index: LazyIndex<'a>,
    /// By number of steps: the walks that are at least that long.
    at_least: Vec<u32>,
    /// By walk: where it has come to, the cell there, and the place of its root in the routes.
    positions: Vec<Position>,
    found: Vec<u64>,
    roots: Vec<u32>,
    /// The bits of a cell that a step reads. Without weights it reads the distance too, which must
    /// be the steps that are left. With them, `measure` has checked the costs.
    read_bits: u64,
}

/// Fills `steps` with the number of moves on the weighted path from each of `starts`, or `NO_PATH`.
///
/// The cost must fall by that of the move at each step, so a false table cannot loop.
pub(super) fn measure(
    table: &CellTable,
    starts: &[Position],
    steps: &mut [u32],
) -> Result<(), Damage> {
    let (cells, index) = (table.cells(), table.graph.lazy());
    let packing = cells.striping.packing;
    let mut found = vec![0; starts.len()];
    cells.gather(starts, &mut found)?;
    // For each unfinished walk: where it has come to, and its pair with the cost that is left.
    let (mut positions, mut walks) = (Vec::new(), Vec::new());
    for (pair, (&start, &cell)) in starts.iter().zip(&found).enumerate() {
        match cells.cost(cell, cells.is_root(start))? {
            NO_COST => steps[pair] = NO_PATH,
            0 => steps[pair] = 0,
            cost => {
                positions.push(start);
                walks.push((pair, cost));
            }
        }
    }
    let mut taken = 0;
    while !walks.is_empty() {
        cells.gather(&positions, &mut found[..walks.len()])?;
        taken += 1;
        // From the back, so that a finished walk can give its place to the last.
        for walk in (0..walks.len()).rev() {
            let ((pair, cost), position, cell) =
                (&mut walks[walk], &mut positions[walk], found[walk]);
            let step = index.in_slot(position.column, packing.slot(cell as u32).into())?;
            require(packing.cost(cell) == *cost && step.cost <= *cost, BROKEN_PATH)?;
            (position.column, *cost) = (step.end, *cost - step.cost);
            if *cost == 0 {
                require(cells.is_root(*position), BROKEN_PATH)?;
                steps[*pair] = taken;
                walks.swap_remove(walk);
                positions.swap_remove(walk);
            }
        }
    }
    Ok(())
}

/// Fills `routes`, which has the lengths of the paths from `starts`, and room for them.
pub(super) fn walk(
    table: &CellTable,
    starts: &[Position],
    routes: &mut Routes,
) -> Result<(), Damage> {
    let mut walks = Walks::line_up(table, starts, routes);
    for left in (1..walks.at_least.len() as u32).rev() {
        walks.advance(left, routes)?;
    }
    let ended = &walks.positions[..walks.at_least[0] as usize];
    require(ended.iter().all(|&position| walks.cells.is_root(position)), BROKEN_PATH)
}

impl<'a> Walks<'a> {
    /// A counting sort by length. It also puts each walk's first state in `routes`.
    #[inline(never)]
    fn line_up(table: &'a CellTable, starts: &[Position], routes: &mut Routes) -> Self {
        let (cells, lengths) = (table.cells(), &routes.steps[..]);
        // Pairs with no path have no places, and so come last.
        let most_places = lengths.iter().map(|&steps| Routes::places(steps)).fold(1, usize::max);
        let (mut longer, mut ranks) = (vec![0u32; most_places + 1], vec![0; lengths.len()]);
        let places_of = |pair: usize| (pair, Routes::places(lengths[pair]));
        in_fours(lengths.len(), places_of, |(pair, places)| {
            longer[places] += 1;
            ranks[pair] = longer[places];
        });
        (1..longer.len()).rev().for_each(|places| longer[places - 1] += longer[places]);

        let (mut positions, mut roots) =
            (vec![Position::default(); lengths.len()], vec![0; lengths.len()]);
        let mut source = 0;
        for ((&start, &steps), rank) in starts.iter().zip(lengths).zip(ranks) {
            if steps != NO_PATH {
                let walk = (longer[Routes::places(steps)] - rank) as usize;
                let (root, other) = cells.direction.orient((source, source + steps));
                (positions[walk], roots[walk]) = (start, root);
                routes.states[other as usize] = start.column;
                source += steps + 1;
            }
        }
        longer.remove(0);
        let found = vec![0; lengths.len()];
        let read_bits = if table.description.weights.is_some() {
            cells.striping.packing.slot(u32::MAX).into()
        } else {
            u64::MAX
        };
        Self {
            cells,
            index: table.graph.lazy(),
            at_least: longer,
            positions,
            found,
            roots,
            read_bits,
        }
    }

    /// Moves each walk that is `left` steps from its root along the move that its cell names.
    #[inline(never)]
    fn advance(&mut self, left: u32, routes: &mut Routes) -> Result<(), Damage> {
        let (index, count) = (self.index, self.at_least[left as usize] as usize);
        let (positions, found) = (&mut self.positions[..count], &mut self.found[..count]);
        self.cells.gather(positions, found)?;
        let read_bits = self.read_bits;
        let level = u64::from(left) << self.cells.striping.packing.slot_bits;
        // Each cell gives way to the name of its move. One at another distance gives no slot.
        for (position, cell) in positions.iter_mut().zip(&mut *found) {
            let step = index.in_slot(position.column, (*cell ^ level) & read_bits)?;
            (position.column, *cell) = (step.end, step.name.into());
        }
        let (states, names) = (&mut routes.states[..], &mut routes.names[..]);
        let ends_at_root = self.cells.direction == Direction::Backward;
        let offset = if ends_at_root { 1u32.wrapping_sub(left) } else { left - 1 };
        let roots = &self.roots[..count];
        let place_of = |walk: usize| (walk, roots[walk].wrapping_add(offset) as usize);
        in_fours(count, place_of, |(walk, place)| {
            states[place] = positions[walk].column;
            names[place - usize::from(ends_at_root)] = found[walk] as u32;
        });
        Ok(())
    }
}
