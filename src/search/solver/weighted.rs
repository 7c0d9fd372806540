//! Dijkstra's search from each end of a pair, until no cheaper path can be left.
//!
//! A side whose end is that of the last pair goes on from where it stopped. So pairs that share an
//! end take at most twice the work of one search of the whole graph.

use hashbrown::HashSet;

use crate::error::Result;
use crate::format::Direction::{Backward, Forward};
use crate::graph::weights::Weights;
use crate::memory;
use crate::search::weighted::Dijkstra;
use crate::weight::NO_COST;

/// The working memory of one search at a time.
pub(super) struct CostSearch {
    /// By direction, as `ends` are.
    sides: [Dijkstra; 2],
    ends: [Option<u32>; 2],
    /// The least cost between the ends.
    least: u64,
    /// The states of shortest paths that lead up to where the two sides meet.
    approaches: HashSet<u32>,
    /// Moves that have been tried, in all searches.
    pub work: u64,
}

impl CostSearch {
    pub(super) fn new(states: usize) -> Result<Self> {
        let sides = [Dijkstra::new(states)?, Dijkstra::new(states)?];
        Ok(Self { sides, ends: [None; 2], least: NO_COST, approaches: HashSet::new(), work: 0 })
    }

    /// The cost of the shortest paths from `source` to `target`, or `NO_COST`.
    pub(super) fn meet(&mut self, weights: &Weights, [source, target]: [u32; 2]) -> Result<u64> {
        for (way, end) in [source, target].into_iter().enumerate() {
            if self.ends[way].replace(end) != Some(end) {
                self.sides[way].start(end);
                self.least = NO_COST;
            }
        }
        let [ahead, behind] = &mut self.sides;
        let known = ahead.costs[target as usize].min(behind.costs[source as usize]);
        let (mut least, mut work) = (self.least.min(known), [0; 2]);
        let lists = [Forward, Backward].map(|direction| weights.lists(direction));
        while let (Some(next), Some(last)) = (ahead.peek(), behind.peek())
            && next.1 + last.1 < least
        {
            // The side that will then have done less goes on, which puts off a state with many moves.
            let after =
                |way: usize, state: u32| work[way] + 1 + lists[way].of(state as usize).len();
            let after = [after(0, next.0), after(1, last.0)];
            let way = usize::from(after[1] < after[0]);
            let (own, other) =
                if way == 0 { (&mut *ahead, &*behind) } else { (&mut *behind, &*ahead) };
            let (cost, edges) = own.advance(lists[way]).unwrap_or_default();
            for edge in edges {
                least = least.min(other.costs[edge.end as usize].saturating_add(cost + edge.cost));
            }
            work[way] = after[way];
        }
        self.work += (work[0] + work[1]) as u64;
        self.least = least;
        self.sides.iter().try_for_each(Dijkstra::check_complete).map(|()| least)
    }

    /// Prepares `is_on_path`, after a meeting that found a path.
    ///
    /// Each shortest path has a state whose cost both sides know. The backward side knows those of
    /// all later states, and the forward side those of all earlier ones, which are found here.
    pub(super) fn mark_paths(&mut self, weights: &Weights) -> Result<()> {
        let [ahead, behind] = self.sides.each_ref().map(|side| &side.costs);
        let fewer = self.sides.iter().map(|side| &side.reached).min_by_key(|reached| reached.len());
        let through = |state: u32| ahead[state as usize].saturating_add(behind[state as usize]);
        let mut waiting: Vec<u32> =
            fewer.into_iter().flatten().copied().filter(|&at| through(at) == self.least).collect();
        // Clearing would take as long as the set was ever large.
        self.approaches = HashSet::new();
        while let Some(state) = waiting.pop() {
            let arrivals = weights.lists(Backward).of(state as usize);
            self.work += arrivals.len() as u64;
            for edge in arrivals {
                let offered = ahead[edge.end as usize].saturating_add(edge.cost);
                if offered == ahead[state as usize] && self.approaches.insert(edge.end) {
                    memory::push(&mut waiting, edge.end)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a way from the source that has cost `spent` to come to `state` starts a shortest path.
    pub(super) fn is_on_path(&self, state: u32, spent: u64) -> bool {
        let [ahead, behind] = self.sides.each_ref().map(|side| side.costs[state as usize]);
        behind.saturating_add(spent) == self.least
            || ahead == spent && self.approaches.contains(&state)
    }
}
