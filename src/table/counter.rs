//! Counts shortest paths, by following every move that lies on one towards the root.
//!
//! The cost to the root falls with each such move. So when a pair's states are taken in falling
//! order of cost, each has all its paths by the time that it hands them on. Every round waits for
//! memory, so many pairs go together.

use std::collections::BinaryHeap;

use super::high_degree::nearer_moves;
use super::rooted::{Position, RootedTable};
use super::stored_graph::{LazyIndex, MANY_MOVES};
use crate::error::{Damage, Result};
use crate::format::Direction;
use crate::format::index::require;
use crate::label::{Pair, State};
use crate::pathfinder::BROKEN_PATH;
use crate::route::{NO_COST, ShortestPaths};

/// Pairs that are counted together: enough to overlap their waits, and few enough for the L1 cache.
const COUNTED_AT_ONCE: usize = 96;
/// Once a round has this many moves, the later pairs wait. So memory follows one pair's paths.
const MOST_MOVES: usize = 1 << 14;

/// Does `Pathfinder::find_counts`.
pub(super) fn find_counts(
    table: &impl RootedTable,
    pairs: &[Pair],
    counts: &mut [u64],
) -> Result<()> {
    let mut counter = PathCounter::new(table);
    for (pairs, counts) in pairs.chunks(COUNTED_AT_ONCE).zip(counts.chunks_mut(COUNTED_AT_ONCE)) {
        table.costs(pairs, counts)?;
        counter.start(&table.positions(pairs)?, counts);
        while counter.advance()? {}
        counts.iter_mut().zip(&counter.frontiers).for_each(|(count, done)| *count = done.count);
    }
    Ok(())
}

/// Does `Pathfinder::find_all_paths`.
pub(super) fn find_all_paths(
    table: &impl RootedTable,
    pair: Pair,
    paths: &mut ShortestPaths,
) -> Result<()> {
    let (index, damaged, mut cost) = (table.graph().lazy(), table.graph().file.damaged(), [0]);
    table.costs(&[pair], &mut cost)?;
    paths.reset(pair.0.0, cost[0] != NO_COST);
    let mut counter = PathCounter::new(table);
    counter.start(&table.positions(&[pair])?, &cost);
    while counter.advance()? {
        for &RoundMove { owner, number } in &counter.moves {
            let state = counter.round[owner as usize].1.state;
            let step = index.listed(number as usize).map_err(&damaged)?;
            match table.description().direction() {
                Direction::Forward => {
                    let rank = index.rank(number as usize).map_err(&damaged)?;
                    paths.add_move(step.end, rank, state, step.name)?;
                }
                // These lists are in move order, so a move's number ranks it.
                Direction::Backward => paths.add_move(state, number, step.end, step.name)?,
            }
        }
    }
    paths.finish();
    Ok(())
}

/// A state that lies on a pair's shortest paths.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OnPath {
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
    level: Vec<OnPath>,
    waiting: BinaryHeap<OnPath>,
    /// The paths that have come to the root, or `UNCOUNTED` if they are too many.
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
struct RoundMove {
    /// That state's place in the round.
    owner: u32,
    number: u32,
}

struct PathCounter<'a, T> {
    table: &'a T,
    index: LazyIndex<'a>,
    /// By pair.
    frontiers: Vec<Frontier>,
    /// The states of this round, each with the number of its pair.
    round: Vec<(usize, OnPath)>,
    /// Their moves, each with the position of its other end and the cost there.
    moves: Vec<RoundMove>,
    ends: Vec<Position>,
    found: Vec<u64>,
}

impl<'a, T: RootedTable> PathCounter<'a, T> {
    fn new(table: &'a T) -> Self {
        Self {
            table,
            index: table.graph().lazy(),
            frontiers: Vec::new(),
            round: Vec::new(),
            moves: Vec::new(),
            ends: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Starts on the pairs at `positions`, which have `costs`, once those before are done.
    fn start(&mut self, positions: &[Position], costs: &[u64]) {
        self.frontiers.resize_with(positions.len(), Frontier::default);
        for ((frontier, position), &cost) in self.frontiers.iter_mut().zip(positions).zip(costs) {
            (frontier.row, frontier.count) = (position.row, u64::from(cost == 0));
            if (1..NO_COST).contains(&cost) {
                frontier.level.push(OnPath { cost, state: position.column, paths: 1 });
            }
        }
    }

    /// Takes each pair's farthest states one move on, and says whether there were any.
    fn advance(&mut self) -> Result<bool> {
        let damaged = self.table.graph().file.damaged();
        self.take_farthest().map_err(&damaged)?;
        self.list_moves()?;
        self.keep_nearer().map_err(&damaged)?;
        self.hand_on().map_err(&damaged)?;
        Ok(!self.round.is_empty())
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
                self.round.push((pair, OnPath { paths, ..same[0] }));
            }
            frontier.level.clear();
            if moves >= MOST_MOVES {
                break;
            }
        }
        Ok(())
    }

    /// Lists the round's moves, and fetches the costs at their other ends together.
    fn list_moves(&mut self) -> Result<()> {
        let (ends, damaged) = (self.index.lists().ends, self.table.graph().file.damaged());
        self.moves.clear();
        self.ends.clear();
        for (owner, &(pair, OnPath { state, cost, .. })) in (0..).zip(&self.round) {
            let (row, numbers) =
                (self.frontiers[pair].row, self.index.list(state).map_err(&damaged)?);
            let end = |number: usize| Position { row, column: ends.at(number) };
            if numbers.len() > MANY_MOVES {
                let nearer = nearer_moves(self.table, Position { row, column: state }, cost)?;
                self.ends.extend(nearer.iter().map(|&number| end(number as usize)));
                self.moves.extend(nearer.iter().map(|&number| RoundMove { owner, number }));
            } else {
                self.index.check_moves(numbers.clone()).map_err(&damaged)?;
                self.ends.extend(numbers.clone().map(end));
                self.moves.extend(numbers.map(|number| RoundMove { owner, number: number as u32 }));
            }
        }
        self.found.resize(self.ends.len(), 0);
        self.table.costs_at(&self.ends, &mut self.found).map_err(damaged)
    }

    /// Keeps the moves that lie on a shortest path. Every state must have one.
    #[inline(never)]
    fn keep_nearer(&mut self) -> Result<(), Damage> {
        let (description, lists) = (self.table.description(), self.index.lists());
        let (round, moves, found) = (&self.round[..], &mut self.moves[..], &mut self.found[..]);
        // First the tests and then the moving, so that no load waits behind a store.
        for (found, step) in found.iter_mut().zip(&*moves) {
            let through = found.saturating_add(lists.cost(step.number as usize));
            *found = u64::from(through == round[step.owner as usize].1.cost);
        }
        if !description.zones.is_empty() {
            for (found, end) in found.iter_mut().zip(&self.ends) {
                let root = self.table.root_of(end.row);
                *found &= u64::from(description.may_enter(State(end.column), root));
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
        for &RoundMove { owner, number } in &self.moves {
            let (pair, OnPath { cost, paths, .. }) = self.round[owner as usize];
            let (frontier, state) = (&mut self.frontiers[pair], lists.ends.at(number as usize));
            let cost = cost.checked_sub(lists.cost(number as usize)).ok_or(BROKEN_PATH)?;
            let is_root = self.table.root_of(frontier.row).0 == state;
            require((cost == 0) == is_root, BROKEN_PATH)?;
            if is_root {
                frontier.count = frontier.count.saturating_add(paths);
            } else if lists.cost(number as usize) == 1 {
                frontier.level.push(OnPath { cost, state, paths });
            } else {
                frontier.waiting.push(OnPath { cost, state, paths });
            }
        }
        Ok(())
    }
}
