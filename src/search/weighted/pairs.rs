//! Answers pairs with no table. Those that share an end share its row.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashSet;

use super::dijkstra::Dijkstra;
use super::{RowKind, RowSearch};
use crate::error::Result;
use crate::graph::moves::Moves;
use crate::graph::rules::Rules;
use crate::graph::weights::Weights;
use crate::label::Pair;
use crate::parallel::lock;
use crate::route::{NO_PATH, Routes, ShortestPaths};
use crate::search::Direction::{self, Backward, Forward};
use crate::search::Plan;
use crate::weight::NO_COST;
use crate::{Progress, memory};

/// A pair as the root of its row, the state of its column, and its place among the pairs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Query {
    root: u32,
    far_end: u32,
    place: usize,
}

/// A path's states, and the names of its moves.
type Path = (Vec<u32>, Vec<u32>);

#[derive(Clone, Copy)]
pub(in crate::search) struct PairFinder<'a> {
    pub moves: &'a Moves,
    pub weights: &'a Weights,
}

impl PairFinder<'_> {
    /// Gives each of `pairs` its cost, or `NO_COST`.
    pub(in crate::search) fn find_costs(self, pairs: &[Pair], costs: &mut [u64]) -> Result<()> {
        let (direction, costs) = (direction_for(pairs), Mutex::new(costs));
        self.each_batch(pairs, direction, |search, roots, groups| {
            search.rows(roots, RowKind::Costs, &mut |group, row| {
                let mut costs = lock(&costs);
                for query in groups[group] {
                    costs[query.place] = row[query.far_end as usize];
                }
                Ok(())
            })
        })
    }

    /// Replaces `routes` with those of all of `pairs`, unless their paths have more than
    /// `most_states` together. Gives the states that a path had on average, and whether they fitted.
    pub(in crate::search) fn find_routes(
        self,
        pairs: &[Pair],
        most_states: usize,
        routes: &mut Routes,
    ) -> Result<(usize, bool)> {
        let direction = direction_for(pairs);
        let slot_bits = self.weights.slot_bits(direction);
        let (states, found) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let fits = || states.load(Relaxed) <= most_states;
        self.each_batch(pairs, direction, |search, roots, groups| {
            if !fits() {
                return Ok(());
            }
            search.rows(roots, RowKind::Cells(slot_bits), &mut |group, cells| {
                for query in groups[group].iter().take_while(|_| fits()) {
                    let path = self.follow(direction, cells, slot_bits, query)?;
                    states.fetch_add(path.0.len(), Relaxed);
                    lock(&found).push((query.place, path));
                }
                Ok(())
            })
        })?;
        let mut found = lock(&found);
        found.sort_unstable_by_key(|&(place, _)| place);
        routes.clear();
        for (_, (states, names)) in found.iter().filter(|_| fits()) {
            let steps = if states.is_empty() { NO_PATH } else { names.len() as u32 };
            let (state_places, name_places) = routes.push(steps)?;
            state_places.copy_from_slice(states);
            name_places[..names.len()].copy_from_slice(names);
        }
        Ok((states.load(Relaxed).div_ceil(found.len().max(1)), fits()))
    }

    /// Replaces `paths` with every shortest path of the pair.
    pub(in crate::search) fn find_all(
        self,
        (source, target): Pair,
        paths: &mut ShortestPaths,
    ) -> Result<()> {
        let mut search = Dijkstra::new(self.weights.states())?;
        let costs = search.search(self.weights.lists(Backward), target.0, |at| at == source.0);
        paths.reset(source.0, costs[source.index()] != NO_COST);
        let (mut waiting, mut met) = (vec![source.0], HashSet::new());
        while let Some(from) = waiting.pop() {
            let moves = self.weights.lists(Forward).of(from as usize);
            let own = costs[from as usize];
            for (rank, edge) in moves.iter().enumerate().filter(|(_, edge)| {
                own != NO_COST && own.checked_sub(edge.cost) == Some(costs[edge.end as usize])
            }) {
                paths.add_move(from, rank as u32, edge.end, self.moves.name(from, rank))?;
                waiting.extend(met.insert(edge.end).then_some(edge.end));
            }
        }
        paths.finish();
        Ok(())
    }

    /// Runs `answer` on each batch of roots, with the queries of each root.
    fn each_batch(
        self,
        pairs: &[Pair],
        direction: Direction,
        answer: impl Fn(&mut RowSearch, &[u32], &[&[Query]]) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut queries = memory::collect(pairs.iter().enumerate().map(|(place, &pair)| {
            let (root, far_end) = direction.orient(pair);
            Query { root: root.0, far_end: far_end.0, place }
        }))?;
        queries.sort_unstable();
        let groups: Vec<_> = queries.chunk_by(|a, b| a.root == b.root).collect();
        let (roots, progress) = (groups.iter().map(|group| group[0].root), Progress::default());
        let plan = Plan::weighted(self.moves, self.weights, direction, roots, None, &progress)?;
        plan.each_weighted_batch(&progress, groups.chunks(plan.batch_size()), answer)
    }

    /// Follows the slots of a row of `cells` from the far end of `query` to its root. With no path,
    /// it gives no state.
    fn follow(
        self,
        direction: Direction,
        cells: &[u64],
        slot_bits: u32,
        query: &Query,
    ) -> Result<Path> {
        let (mut states, mut names, mut state) = (Vec::new(), Vec::new(), query.far_end);
        if cells[state as usize] == NO_COST {
            return Ok((states, names));
        }
        while state != query.root {
            let slot = (cells[state as usize] & ((1 << slot_bits) - 1)) as usize;
            let name = match direction {
                Forward => self.moves.arrival_name(state as usize, slot),
                Backward => self.moves.name(state, slot),
            };
            memory::push(&mut states, state)?;
            memory::push(&mut names, name)?;
            state = self.weights.lists(direction.reversed()).of(state as usize)[slot].end;
        }
        states.push(state);
        if direction == Forward {
            states.reverse();
            names.reverse();
        }
        Ok((states, names))
    }
}

/// The direction in which `pairs` have the fewer roots.
fn direction_for(pairs: &[Pair]) -> Direction {
    let sources: HashSet<_> = pairs.iter().map(|pair| pair.0).collect();
    let targets: HashSet<_> = pairs.iter().map(|pair| pair.1).collect();
    // A source's row takes longer to give its moves.
    if 2 * sources.len() < targets.len() { Forward } else { Backward }
}
