//! Counts shortest paths, by following every move that lies on one towards the root.
//!
//! The cost to the root falls with each such move. So when a pair's states are taken in falling
//! order of cost, each has all its paths by the time that it hands them on. Every round waits for
//! memory, so many pairs go together.

use std::collections::BinaryHeap;

use super::CellTable;
use super::cells::{Cells, Position};
use super::high_degree::MANY_MOVES;
use super::stored_graph::LazyIndex;
use crate::error::{Damage, Result};
use crate::format::index::require;
use crate::label::State;
use crate::pathfinder::BROKEN_PATH;
use crate::route::NO_COST;

/// Once a round has this many moves, the later pairs wait. So memory follows one pair's paths.
const MOST_MOVES: usize = 1 << 14;

/// A state that lies on a pair's shortest paths.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reached {
    /// From here to the root.
    cost: u64,
    state: u32,
    /// From the pair's other end to here.
    paths: u64,
}

/// One pair's progress.
#[derive(Default)]
struct Frontier {
    row: u32,
    /// The states whose cost is 1 below the last round's. Without weights, those are all there are.
    /// A state is here, or in `waiting`, once for each move that has reached it.
    level: Vec<Reached>,
    waiting: BinaryHeap<Reached>,
    /// The paths that have come to the root.
    count: u64,
}

impl Frontier {
    /// Leaves in `level` all the states at the highest cost, in order.
    #[inline]
    fn gather_farthest(&mut self) {
        let cost = self.level.first().or(self.waiting.peek()).map(|first| first.cost);
        while self.waiting.peek().is_some_and(|first| Some(first.cost) == cost) {
            self.level.extend(self.waiting.pop());
        }
        self.level.sort_unstable_by_key(|reached| reached.state);
    }
}

/// A move in the list of one of the round's states.
#[derive(Clone, Copy)]
struct Candidate {
    /// That state's place in the round.
    owner: u32,
    number: u32,
}

pub(super) struct PathCounter<'a> {
    table: &'a CellTable,
    cells: Cells<'a>,
    index: LazyIndex<'a>,
    /// By pair.
    frontiers: Vec<Frontier>,
    /// The states of this round, each with the number of its pair.
    round: Vec<(usize, Reached)>,
    /// Their moves, each with the position of its other end and the cell there.
    moves: Vec<Candidate>,
    ends: Vec<Position>,
    found: Vec<u64>,
}

impl<'a> PathCounter<'a> {
    pub(super) fn new(table: &'a CellTable) -> Self {
        Self {
            table,
            cells: table.cells(),
            index: table.graph.lazy(),
            frontiers: Vec::new(),
            round: Vec::new(),
            moves: Vec::new(),
            ends: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Starts on the pairs at `positions`, which have `costs`, once those before are done.
    pub(super) fn start(&mut self, positions: &[Position], costs: &[u64]) {
        self.frontiers.resize_with(positions.len(), Frontier::default);
        for ((frontier, position), &cost) in self.frontiers.iter_mut().zip(positions).zip(costs) {
            (frontier.row, frontier.count) = (position.row, u64::from(cost == 0));
            if (1..NO_COST).contains(&cost) {
                frontier.level.push(Reached { cost, state: position.column, paths: 1 });
            }
        }
    }

    /// Takes each pair's farthest states one move on, and says whether there were any.
    pub(super) fn advance(&mut self) -> Result<bool> {
        let damaged = self.table.graph.file.damaged();
        self.take_farthest().map_err(&damaged)?;
        self.list_moves()?;
        self.keep_nearer().map_err(&damaged)?;
        self.hand_on().map_err(&damaged)?;
        Ok(!self.round.is_empty())
    }

    /// The moves that the last round took: the state in whose list each is, and its number.
    pub(super) fn taken(&self) -> impl Iterator<Item = (u32, usize)> {
        let owner = |step: &Candidate| self.round[step.owner as usize].1.state;
        self.moves.iter().map(move |step| (owner(step), step.number as usize))
    }

    /// Each pair's count or `UNCOUNTED`, once there is no round left.
    pub(super) fn counts(&self) -> impl Iterator<Item = u64> {
        self.frontiers.iter().map(|frontier| frontier.count)
    }

    /// Starts a round with each pair's farthest states, as far as there is room for their moves.
    fn take_farthest(&mut self) -> Result<(), Damage> {
        let mut moves = 0;
        self.round.clear();
        for (pair, frontier) in self.frontiers.iter_mut().enumerate() {
            frontier.gather_farthest();
            for same in frontier.level.chunk_by(|one, other| one.state == other.state) {
                let paths = same.iter().map(|each| each.paths).fold(0, u64::saturating_add);
                moves += self.index.list(same[0].state)?.len();
                self.round.push((pair, Reached { paths, ..same[0] }));
            }
            frontier.level.clear();
            if moves >= MOST_MOVES {
                break;
            }
        }
        Ok(())
    }

    /// Lists the round's moves, and fetches the cells at their other ends together.
    fn list_moves(&mut self) -> Result<()> {
        let (ends, damaged) = (self.index.lists().ends, self.table.graph.file.damaged());
        self.moves.clear();
        self.ends.clear();
        for (owner, &(pair, Reached { state, cost, .. })) in (0..).zip(&self.round) {
            let (row, numbers) =
                (self.frontiers[pair].row, self.index.list(state).map_err(&damaged)?);
            let end = |number: usize| Position { row, column: ends.at(number) };
            if numbers.len() > MANY_MOVES {
                let nearer = self.table.nearer_moves(Position { row, column: state }, cost)?;
                self.ends.extend(nearer.iter().map(|&number| end(number as usize)));
                self.moves.extend(nearer.iter().map(|&number| Candidate { owner, number }));
            } else {
                self.index.check_moves(numbers.clone()).map_err(&damaged)?;
                self.ends.extend(numbers.clone().map(end));
                self.moves.extend(numbers.map(|number| Candidate { owner, number: number as u32 }));
            }
        }
        self.found.resize(self.ends.len(), 0);
        self.cells.gather(&self.ends, &mut self.found).map_err(damaged)
    }

    /// Keeps the moves that lie on a shortest path. Every state must have one.
    #[inline(never)]
    fn keep_nearer(&mut self) -> Result<(), Damage> {
        let (packing, lists) = (self.cells.striping.packing, self.index.lists());
        let (round, moves, found) = (&self.round[..], &mut self.moves[..], &mut self.found[..]);
        // First the tests and then the moving, so that no load waits behind a store.
        for (found, step) in found.iter_mut().zip(&*moves) {
            let left =
                round[step.owner as usize].1.cost.wrapping_sub(lists.cost(step.number as usize));
            *found = u64::from(packing.cost(*found) == left);
        }
        if !self.table.description.zones.is_empty() {
            for (found, end) in found.iter_mut().zip(&self.ends) {
                let root = self.cells.root(end.row as usize);
                *found &= u64::from(self.table.description.may_enter(State(end.column), root));
            }
        }
        let mut kept = 0;
        for (place, &is_nearer) in found.iter().enumerate() {
            moves[kept] = moves[place];
            kept += is_nearer as usize;
        }
        self.moves.truncate(kept);
        let owners = self.moves.chunk_by(|a, b| a.owner == b.owner).count();
        require(owners == self.round.len(), BROKEN_PATH)
    }

    #[inline(never)]
    fn hand_on(&mut self) -> Result<(), Damage> {
        let lists = self.index.lists();
        for &Candidate { owner, number } in &self.moves {
            let (pair, Reached { cost, paths, .. }) = self.round[owner as usize];
            let (frontier, state) = (&mut self.frontiers[pair], lists.ends.at(number as usize));
            let cost = cost.checked_sub(lists.cost(number as usize)).ok_or(BROKEN_PATH)?;
            let is_root = self.cells.is_root(Position { row: frontier.row, column: state });
            require((cost == 0) == is_root, BROKEN_PATH)?;
            if is_root {
                frontier.count = frontier.count.saturating_add(paths);
            } else if lists.cost(number as usize) == 1 {
                frontier.level.push(Reached { cost, state, paths });
            } else {
                frontier.waiting.push(Reached { cost, state, paths });
            }
        }
        Ok(())
    }
}
