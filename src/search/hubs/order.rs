//! Ranks states as hubs, and tells from a sample how long that order's lists would be.
//!
//! A state's list has just those hubs that outrank all else on every cheapest path to them.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cover::{best_hubs, scramble};
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::format::header::MAX_COST;
use crate::graph::weights::{Edge, EdgeLists};
use crate::memory;
use crate::parallel::{self, Spares};
use crate::progress::Meter;
use crate::search::weighted::{Contraction, Dijkstra};

/// A state with more edges in, times edges out, stays in the core. That is ranked by the paths
/// through each state, which takes longer than contraction and gives shorter lists.
const MOST_PAIRS: u64 = 64;
/// So does a state above a longer chain of removed ones, all of whose lists may have it. Otherwise a
/// band would be removed from its ends inwards, and each list would hold half of it.
const MOST_DEPTH: u32 = 48;
/// The top of the order is in every list, so this much of it is left to the core, if that is cheap.
const AMPLE_CORE: usize = 2048;
/// Each sample that ranks the core takes this many searches of it. More give shorter lists, so a
/// core that is a small part of its graph gets more.
const CORE_SEARCHES: RangeInclusive<usize> = 16..=128;
/// Lists in the sample. Each takes a search of the core, so the smaller that is, the more there are.
const LEAST_SAMPLES: usize = 8;
const MOST_SAMPLES: usize = 256;

/// A graph whose states are numbered by rank, the highest 0. That is their number as hubs.
pub(super) struct Ranked {
    /// By state.
    pub ranks: Vec<u32>,
    /// The first rank of each level. The core is level 0. Last comes the number of states.
    pub level_starts: Vec<u32>,
    /// By direction and rank: the edges to higher ranks, or in the core to the core.
    pub edges: [EdgeLists; 2],
    /// About the memory that contraction took.
    pub peak_bytes: u64,
}

/// Contracts `graph` for as long as that makes it smaller.
pub(super) fn contract_for_hubs(graph: &mut Contraction, meter: &Meter) -> Result<()> {
    let mut fewest_edges = graph.core_edges();
    let least_core = (graph.core.len() / 64).min(AMPLE_CORE);
    while graph.core.len() > least_core && graph.pass((MOST_PAIRS, MOST_DEPTH), u64::MAX, meter)? {
        let edges = graph.core_edges();
        if edges > fewest_edges + fewest_edges / 8 {
            break;
        }
        fewest_edges = fewest_edges.min(edges);
    }
    graph.finish();
    Ok(())
}

impl Ranked {
    pub(super) fn new(graph: &Contraction, meter: &Meter) -> Result<Self> {
        let core_ranks = rank_core(graph, meter)?;
        let (mut states, levels) = (memory::collect(0..core_ranks.len() as u32)?, graph.levels()?);
        states.sort_unstable_by_key(|&state| {
            (levels[state as usize], core_ranks[state as usize], state)
        });
        let (mut ranks, mut level_starts) = (memory::filled(states.len(), 0)?, vec![0]);
        for (rank, &state) in (0..).zip(&states) {
            ranks[state as usize] = rank;
            if levels[state as usize] as usize == level_starts.len() {
                memory::push(&mut level_starts, rank)?;
            }
        }
        memory::push(&mut level_starts, states.len() as u32)?;
        let (edges, peak_bytes) = (renumbered(graph, &states, &ranks)?, graph.memory_bytes());
        Ok(Self { ranks, level_starts, edges, peak_bytes })
    }

    pub(super) fn states(&self) -> usize {
        self.ranks.len()
    }

    /// About the mean length of the lists, and the greatest cost in those of a sample. It gives
    /// `None` once that length is sure to be above `longest`.
    pub(super) fn sample(&self, longest: u64, meter: &Meter) -> Result<Option<(f64, u64)>> {
        let (states, core) = (self.states(), self.level_starts[1] as usize);
        let samples = (LEAST_SAMPLES * states / core.max(1)).min(MOST_SAMPLES).min(states);
        let (most, spares) = (longest.saturating_mul(samples as u64), Spares::new());
        let total = AtomicU64::new(0);
        let costs = parallel::map(samples, |place| {
            meter.add(0)?;
            let state = (2 * place + 1) as u64 * states as u64 / (2 * samples) as u64;
            let (root, left) =
                (self.ranks[state as usize], most.saturating_sub(total.load(Relaxed)));
            let make = || Ok((Dijkstra::new(states)?, memory::filled(states, 0)?));
            let (length, dearest) = spares.lend(make, |(search, highest)| {
                Ok(self.measure(search, highest, place % 2, root, left))
            })?;
            total.fetch_add(length, Relaxed);
            Ok(dearest)
        });
        let dearest = costs?.into_iter().max().unwrap_or(0);
        // A search is cut short only if the total passes the limit, so threads do not change the outcome.
        let length = total.into_inner();
        Ok((length <= most).then_some((length as f64 / samples as f64, dearest)))
    }

    /// The length of a list of `root`, or a little more, and its greatest cost. It stops past `most`.
    ///
    /// `highest` is for each state's highest rank before it, on any of its cheapest paths so far.
    fn measure(
        &self,
        search: &mut Dijkstra,
        highest: &mut [u32],
        side: usize,
        root: u32,
        most: u64,
    ) -> (u64, u64) {
        let (mut length, mut dearest) = (0, 0);
        search.start(root);
        highest[root as usize] = u32::MAX;
        while let Some((rank, cost)) =
            search.settle().filter(|&(_, cost)| length <= most && cost <= MAX_COST)
        {
            let (onward, before) = (self.edges[side].of(rank as usize), highest[rank as usize]);
            // Below the core the search only goes up, and so may miss a cheaper way that comes down.
            let is_way_down = |edge: &Edge| {
                edge.end < rank && search.costs[edge.end as usize].saturating_add(edge.cost) <= cost
            };
            let is_hub =
                rank < before && !self.edges[1 - side].of(rank as usize).iter().any(is_way_down);
            if is_hub {
                (length, dearest) = (length + 1, cost);
            }
            for edge in onward {
                let (known, end) =
                    (search.costs[edge.end as usize], &mut highest[edge.end as usize]);
                if cost + edge.cost <= known {
                    let tied = if cost + edge.cost == known { *end } else { u32::MAX };
                    *end = rank.min(before).min(tied);
                }
            }
            search.relax(cost, onward);
        }
        (length, dearest)
    }
}

/// By state: a number that orders the core, and is the same for all other states.
fn rank_core(graph: &Contraction, meter: &Meter) -> Result<Vec<u32>> {
    let mut core = memory::collect(graph.core.iter().copied())?;
    // This order stands for those that are not among the best. Equals are shuffled:
    // along a band, their own order would be the worst of all.
    core.sort_unstable_by_key(|&state| (Reverse(graph.pairs(state)), scramble(state)));
    let mut numbers = memory::filled(core.len() + graph.removed.len(), 0)?;
    (0..).zip(&core).for_each(|(place, &state)| numbers[state as usize] = place);
    let searches =
        (numbers.len() / core.len().max(1) / 2).clamp(*CORE_SEARCHES.start(), *CORE_SEARCHES.end());
    let best = best_hubs(&renumbered(graph, &core, &numbers)?, searches * core.len(), meter)?;
    core.iter().for_each(|&state| numbers[state as usize] += best.len() as u32);
    (0..).zip(best).for_each(|(rank, place)| numbers[core[place as usize] as usize] = rank);
    Ok(numbers)
}

/// The edges of `states`, out and in, where a state is known by its place among them.
fn renumbered(graph: &Contraction, states: &[u32], places: &[u32]) -> Result<[EdgeLists; 2]> {
    let lists = |direction: Direction| {
        let listed = (0..).zip(states).flat_map(move |(place, &state)| {
            let edge = move |edge: &Edge| (place, Edge { end: places[edge.end as usize], ..*edge });
            graph.edges(direction, state).iter().map(edge)
        });
        EdgeLists::new(states.len(), listed)
    };
    let (forward, backward) = rayon::join(|| lists(Forward), || lists(Backward));
    Ok([forward?, backward?])
}
