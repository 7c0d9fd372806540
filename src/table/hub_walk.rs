//! Finds first shortest paths from hub lists, many at a time.
//!
//! At each state a walk takes the first move that leaves the right cost to the target. Most states
//! of a road have only one move that could, and need no test. Each test waits for a list, so all
//! walks run on to their next test, and those are made together.

use std::ops::Range;

use super::high_degree::nearer_moves;
use super::hub_lists::StoredLists;
use super::rooted::{Position, RootedTable};
use super::stored_graph::{ListedMove, MANY_MOVES};
use crate::error::{Damage, Result};
use crate::format::Direction;
use crate::format::hubs::prefetch_list;
use crate::format::index::require;
use crate::label::{Pair, State};
use crate::memory;
use crate::pathfinder::{BROKEN_PATH, Description};
use crate::route::{NO_COST, Routes};

/// Past this many moves in all, only the first path is walked on, which bounds the memory.
const MOST_MOVES: usize = 8 * Routes::FULL;
/// The room that a path starts with.
const USUAL_STEPS: usize = 192;

/// The numbers of the moves on the paths of `pairs`, which have `costs`, as far as `most_steps` each.
/// Where paths are very long, it gives only the first.
pub(super) fn walk(
    table: &impl RootedTable,
    lists: StoredLists,
    pairs: &[Pair],
    costs: &[u64],
    most_steps: usize,
) -> Result<Vec<Vec<u32>>> {
    let description = table.description();
    let (walker, damaged) =
        (Walker { table, lists, description, most_steps }, description.damaged());
    let (mut paths, mut walks) = (vec![Vec::new(); pairs.len()], Vec::with_capacity(pairs.len()));
    for (pair, (&(source, target), &left)) in pairs.iter().zip(costs).enumerate() {
        if (1..NO_COST).contains(&left) {
            let list_in = lists.of(Direction::Backward, target.0).map_err(&damaged)?;
            let untried = lists.index.list(source.0).map_err(&damaged)?;
            let place = Place { state: source.0, before: source.0, left };
            walks.push(Walk { pair, target, list_in, place, untried, has_passed: false });
            paths[pair].reserve(most_steps.min(USUAL_STEPS));
        }
    }
    let (mut tests, mut taken) = (Vec::with_capacity(walks.len()), 0);
    while !walks.is_empty() {
        tests.clear();
        while let Some(walk) = walks.get_mut(tests.len()) {
            let path = &mut paths[walk.pair];
            taken -= path.len();
            let tested = walker.advance(walk, path)?;
            taken += path.len();
            match tested {
                Some(end) => {
                    let list_out = lists.of(Direction::Forward, end).map_err(&damaged)?;
                    prefetch_list(list_out);
                    tests.push(list_out);
                }
                None => drop(walks.swap_remove(tests.len())),
            }
            if taken > MOST_MOVES && paths.len() > 1 {
                return self::walk(table, lists, &pairs[..1], costs, most_steps);
            }
        }
        for (walk, list_out) in walks.iter_mut().zip(&tests) {
            let rest = walk.place.left - lists.index.lists().cost(walk.untried.start);
            walk.has_passed = lists.packing.least_sum(lists.isa, [list_out, walk.list_in]) == rest;
            walk.untried.start += usize::from(!walk.has_passed);
        }
    }
    Ok(paths)
}

/// A path that has not come to its target.
struct Walk<'a> {
    /// Its place in the batch.
    pair: usize,
    target: State,
    /// The target's hub list.
    list_in: &'a [u8],
    place: Place,
    /// The numbers of the moves from there that have not been ruled out.
    untried: Range<usize>,
    /// Whether the first of those has passed its test.
    has_passed: bool,
}

/// Where a walk has come to.
#[derive(Clone, Copy)]
struct Place {
    state: u32,
    before: u32,
    /// The cost from `state` on.
    left: u64,
}

struct Walker<'a, T> {
    table: &'a T,
    lists: StoredLists<'a>,
    description: &'a Description,
    most_steps: usize,
}

impl<T: RootedTable> Walker<'_, T> {
    /// Adds moves to `path` until the first untried one needs a test, and gives the state that it
    /// leads to.
    #[inline(always)]
    fn advance(&self, walk: &mut Walk, path: &mut Vec<u32>) -> Result<Option<u32>> {
        let damaged = |damage| self.description.damaged()(damage);
        // Copies, which stay in registers.
        let (target, mut place, mut untried) = (walk.target, walk.place, walk.untried.clone());
        let mut has_passed = walk.has_passed;
        loop {
            if untried.len() > MANY_MOVES {
                untried = self.first_nearer(place, target)?;
            }
            let first = self.candidate(place, target, &mut untried).map_err(damaged)?;
            let (step, number) = (first.ok_or_else(|| damaged(BROKEN_PATH))?, untried.start - 1);
            let is_sure = std::mem::take(&mut has_passed) || step.end == target.0;
            if !is_sure && self.candidate(place, target, &mut untried).map_err(damaged)?.is_some() {
                (walk.place, walk.untried) = (place, number..untried.end);
                return Ok(Some(step.end));
            }
            memory::push(path, number as u32)?;
            // A false table could otherwise lead round a circle for as long as its costs last.
            require(path.len() <= self.description.most_steps, BROKEN_PATH).map_err(damaged)?;
            if step.end == target.0 || path.len() == self.most_steps {
                return Ok(None);
            }
            place = Place { state: step.end, before: place.state, left: place.left - step.cost };
            untried = self.lists.index.list(step.end).map_err(damaged)?;
        }
    }

    /// Takes `untried` moves up to the first that may lie on a shortest path, for all that the move
    /// itself shows.
    #[inline(always)]
    fn candidate(
        &self,
        Place { state, before, left }: Place,
        target: State,
        untried: &mut Range<usize>,
    ) -> Result<Option<ListedMove>, Damage> {
        for number in untried {
            let step @ ListedMove { end, cost, .. } = self.lists.index.listed(number)?;
            let fits = if end == target.0 { cost == left } else { cost < left };
            if fits
                && end != before
                && end != state
                && self.description.may_enter(State(end), target)
            {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// The one move to try at a state that has very many.
    #[cold]
    fn first_nearer(&self, place: Place, target: State) -> Result<Range<usize>> {
        let centre = Position { row: target.0, column: place.state };
        let ends = self.lists.index.lists().ends;
        let may_take = |&number: &usize| self.description.may_enter(State(ends.at(number)), target);
        let first = nearer_moves(self.table, centre, place.left)?
            .iter()
            .map(|&number| number as usize)
            .find(may_take);
        Ok(first.map_or(0..0, |number| number..number + 1))
    }
}
