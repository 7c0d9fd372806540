//! The ways to answer that suit any kind of table, since they ask only for successors and costs.

use std::ops::RangeInclusive;

use hashbrown::HashSet;

use super::{ABSENT, BATCH_PAIRS, BROKEN_PATH, Columns, Neighbour, Pathfinder, Successor};
use crate::error::Result;
use crate::format::Direction;
use crate::label::{Pair, State};
use crate::memory;
use crate::route::{NO_COST, NO_PATH, Routes, ShortestPaths};

/// `Pathfinder::find_routes` by the rule of ties: each state takes its first move on a shortest path.
pub(super) fn first_paths(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    routes: &mut Routes,
) -> Result<()> {
    let pairs = &pairs[..pairs.len().min(routes.likely_to_fit())];
    let (mut costs, mut nearer) = (vec![0; pairs.len()], NearerMoves::default());
    finder.costs(pairs, &mut costs)?;
    routes.clear();
    for (&(source, target), mut left) in pairs.iter().zip(costs) {
        if routes.used >= Routes::FULL {
            break;
        } else if left == NO_COST {
            routes.push(NO_PATH)?;
            continue;
        }
        let (mut states, mut names) = (vec![source.0], Vec::new());
        let mut state = source;
        while left > 0 {
            let first = nearer.of(finder, (state, target), left)?[0];
            (state, left) = (first.to, left - first.cost);
            memory::push(&mut states, state.0)?;
            memory::push(&mut names, first.name)?;
            if names.len() > finder.description().most_steps {
                return Err(finder.description().damaged()(BROKEN_PATH));
            }
        }
        let places = routes.push(names.len() as u32)?;
        places.0.copy_from_slice(&states);
        places.1[..names.len()].copy_from_slice(&names);
    }
    Ok(())
}

/// `Pathfinder::find_all_paths` by following every move on a shortest path.
pub(super) fn all_paths(
    finder: &(impl Pathfinder + ?Sized),
    (source, target): Pair,
    paths: &mut ShortestPaths,
) -> Result<()> {
    let (mut cost, mut nearer, mut seen) = ([0], NearerMoves::default(), HashSet::new());
    finder.costs(&[(source, target)], &mut cost)?;
    paths.reset(source.0, cost[0] != NO_COST);
    let mut waiting = Vec::from_iter((cost[0] != NO_COST).then_some((source, cost[0])));
    while let Some((state, left)) = waiting.pop() {
        if left == 0 {
            continue;
        }
        for (rank, step) in (0..).zip(nearer.of(finder, (state, target), left)?) {
            paths.add_move(state.0, rank, step.to.0, step.name)?;
            if seen.insert(step.to) {
                memory::push(&mut waiting, (step.to, left - step.cost))?;
            }
        }
    }
    paths.finish();
    Ok(())
}

/// Working memory for the rule of ties.
#[derive(Default)]
struct NearerMoves {
    moves: Vec<Successor>,
    pairs: Vec<Pair>,
    costs: Vec<u64>,
}

impl NearerMoves {
    /// The moves that start the shortest paths of a pair that has this `cost`, in move order. There
    /// is at least one.
    fn of(
        &mut self,
        finder: &(impl Pathfinder + ?Sized),
        (state, target): Pair,
        cost: u64,
    ) -> Result<&[Successor]> {
        let description = finder.description();
        finder.successors(state, &mut self.moves)?;
        self.moves.retain(|step| step.cost <= cost && description.may_enter(step.to, target));
        self.pairs.clear();
        self.pairs.extend(self.moves.iter().map(|step| (step.to, target)));
        self.costs.resize(self.pairs.len(), 0);
        finder.costs(&self.pairs, &mut self.costs)?;
        let mut rests = self.costs.iter();
        // Only the target is at no distance from itself, unless a puzzle has several solved states.
        let may_end = |step: &Successor| step.to == target || description.goal.is_some();
        self.moves.retain(|step| {
            rests.next() == Some(&(cost - step.cost)) && (step.cost < cost || may_end(step))
        });
        if self.moves.is_empty() {
            Err(description.damaged()(BROKEN_PATH))
        } else {
            Ok(&self.moves)
        }
    }
}

/// Calls `visit` with the place of each of `pairs`, and the states and the move names of its path.
/// A pair with no path has no states.
pub(crate) fn each_route(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    mut visit: impl FnMut(usize, &[u32], &[u32]) -> Result<()>,
) -> Result<()> {
    let (mut done, mut routes) = (0, Routes::default());
    while done < pairs.len() {
        finder.find_routes(&pairs[done..], &mut routes)?;
        for route in routes.iter(finder.description().names()) {
            let (states, names) =
                route.map(|route| (route.states, route.names)).unwrap_or_default();
            visit(done, states, names)?;
            done += 1;
        }
    }
    Ok(())
}

/// `Pathfinder::find_steps` by way of whole paths.
pub(crate) fn walk_to_steps(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    steps: &mut [u32],
) -> Result<()> {
    each_route(finder, pairs, |pair, states, _| {
        steps[pair] = (states.len() as u32).wrapping_sub(1);
        Ok(())
    })
}

/// `Pathfinder::find_neighbours` by way of whole paths.
pub(crate) fn walk_to_neighbours(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    wanted: Neighbour,
    costs: &mut [u64],
    states: &mut [u32],
) -> Result<()> {
    each_route(finder, pairs, |pair, path, _| {
        costs[pair] = (path.len() as u64).wrapping_sub(1);
        states[pair] = wanted.among(path).unwrap_or(0);
        Ok(())
    })?;
    if finder.description().weights.is_some() { finder.costs(pairs, costs) } else { Ok(()) }
}

/// `Pathfinder::find_rows` by way of batches of pairs.
pub(crate) fn look_up_rows(
    finder: &(impl Pathfinder + ?Sized),
    direction: Direction,
    roots: &[State],
    columns: &Columns,
    costs: &mut [u64],
) -> Result<()> {
    let of_root =
        |&root| (0..columns.len()).map(move |at| direction.orient((root, columns.at(at))));
    let (mut all, mut pairs) = (roots.iter().flat_map(of_root), Vec::new());
    costs.chunks_mut(finder.description().batch_pairs).try_for_each(|costs| {
        pairs.clear();
        pairs.extend(all.by_ref().take(costs.len()));
        finder.costs(&pairs, costs)
    })
}

/// `Pathfinder::select_costs` by way of whole rows.
pub(crate) fn select_from_rows(
    finder: &(impl Pathfinder + ?Sized),
    direction: Direction,
    roots: &[State],
    columns: &Columns,
    wanted: RangeInclusive<u64>,
    found: &mut [Vec<(State, u64)>],
) -> Result<()> {
    let mut costs = memory::filled(roots.len() * columns.len(), 0)?;
    finder.find_rows(direction, roots, columns, &mut costs)?;
    for (row, found) in costs.chunks(columns.len()).zip(found) {
        for (place, &cost) in row.iter().enumerate().filter(|(_, cost)| wanted.contains(cost)) {
            memory::push(found, (columns.at(place), cost))?;
        }
    }
    Ok(())
}

/// `Pathfinder::find_row_predecessors` by way of batches of pairs.
pub(crate) fn look_up_predecessors(
    finder: &(impl Pathfinder + ?Sized),
    source: State,
    targets: &Columns,
    states: &mut [u32],
) -> Result<()> {
    for (first, states) in (0..).step_by(BATCH_PAIRS).zip(states.chunks_mut(BATCH_PAIRS)) {
        let pairs =
            Vec::from_iter((first..first + states.len()).map(|at| (source, targets.at(at))));
        let mut costs = vec![0; pairs.len()];
        finder.find_neighbours(&pairs, Neighbour::Predecessor, &mut costs, states)?;
        for (state, cost) in states.iter_mut().zip(costs) {
            *state = if (1..NO_COST).contains(&cost) { *state } else { ABSENT };
        }
    }
    Ok(())
}
