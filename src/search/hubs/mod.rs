//! Hub lists: for each state, a few hubs that it reaches and a few that reach it, with their costs.
//! Some shortest path of every pair has a hub that is in both their lists.
//!
//! `order` ranks the states, and `lists` makes the lists of that order.

mod cover;
mod lists;
mod order;

use super::weighted::Contraction;
use crate::error::Result;
use crate::format::Direction;
use crate::format::hubs::{EntryPacking, for_entry_width};
use crate::graph::moves::Moves;
use crate::graph::weights::{Edge, EdgeLists, Weights};
use crate::label::Pair;
use crate::pathfinder::BATCH_PAIRS;
use crate::simd::Isa;
use crate::{Progress, memory};
use lists::{Abandoned, ListBuilder, OneWayLists};
use order::{Ranked, contract_for_hubs};

/// The entries of all lists together, which a table numbers in 32 bits.
const MAX_ENTRIES: u64 = u32::MAX as u64;
/// The lists of roads take about as long as this many of Dijkstra's searches of the whole graph,
/// and those of a core as long as this many searches of the core.
const SEARCHES: u64 = 32;
const CORE_SEARCHES: u64 = 1500;

/// What hub lists may cost before they are given up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HubBudget {
    /// Entries in a list, on average.
    pub mean_length: u64,
    /// The size of all the entries.
    pub bytes: u64,
    /// The time, in Dijkstra's searches of the whole graph.
    pub searches: u64,
}

/// A graph whose states are ranked, and whose lists should be within a budget.
pub(crate) struct HubPlan<'a> {
    moves: &'a Moves,
    ranked: Ranked,
    /// The lists of each state: one out and one in, or 1 if those are the same.
    pub sides: usize,
    /// The narrowest that holds the costs of a sample.
    pub packing: EntryPacking,
    /// About how many there will be.
    pub entries: u64,
    most_entries: u64,
}

impl<'a> HubPlan<'a> {
    /// Gives `None`, and soon, if the lists would be over the `budget`.
    pub(crate) fn new(
        moves: &'a Moves,
        weights: Option<&Weights>,
        budget: HubBudget,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        if budget.searches < SEARCHES {
            return Ok(None);
        }
        let (states, meter) = (moves.split().states() as u64, progress.start(0));
        let mut graph = match weights {
            Some(weights) => {
                Contraction::new(weights.split().lists(Direction::Forward), weights.bound)?
            }
            None => Contraction::new(&unit_costs(moves.split())?, states)?,
        };
        let sides = if graph.is_symmetric() && moves.zones.is_empty() { 1 } else { 2 };
        contract_for_hubs(&mut graph, &meter)?;
        if SEARCHES + CORE_SEARCHES * graph.core.len() as u64 / states > budget.searches {
            return Ok(None);
        }
        let ranked = Ranked::new(&graph, &meter)?;
        drop(graph);
        let Some((length, dearest)) = ranked.sample(budget.mean_length, &meter)? else {
            return Ok(None);
        };
        let (packing, lists) =
            (EntryPacking::narrowest(states as u32, dearest), sides as u64 * states);
        let entries = (length * lists as f64) as u64;
        let affordable = (budget.bytes / packing.bytes as u64).min(budget.mean_length * lists);
        // The sample may be well out, and by then much of the work is done.
        let most_entries = (4 * affordable).min(MAX_ENTRIES);
        let plan = Self { moves, ranked, sides, packing, entries, most_entries };
        Ok((entries <= affordable.min(MAX_ENTRIES)).then_some(plan))
    }

    /// About the most memory that making the lists takes, on rayon's current pool.
    pub(crate) fn memory_bytes(&self) -> u64 {
        let per_state = 32 + 8 * rayon::current_num_threads();
        let edges: usize = self.ranked.edges.iter().map(|lists| size_of_val(&*lists.entries)).sum();
        let lists = self.entries * self.packing.bytes as u64;
        // The core's lists are held twice for a while.
        let core = lists / self.ranked.states() as u64 * u64::from(self.ranked.level_starts[1]);
        (per_state * self.ranked.states() + edges) as u64 + self.ranked.peak_bytes.max(lists + core)
    }

    /// Makes the lists, which are the same whatever the number of threads. It gives `None` if they
    /// prove far longer than the sample's. Progress counts states.
    pub(crate) fn build(self, progress: &Progress) -> Result<Option<HubLists>> {
        let Self { moves, ranked, sides, mut packing, entries, most_entries } = self;
        let expected = (entries + entries / 8) as usize / sides;
        let sides = loop {
            let (graph, meter) = (&ranked, &progress.start(ranked.states() as u64));
            let built = for_entry_width!(packing, WIDTH => {
                ListBuilder::<WIDTH> { graph, packing, sides, most_entries, meter }.build(expected)
            });
            match built {
                Ok(sides) => break sides,
                Err(Abandoned::TooDear(cost)) => {
                    packing = EntryPacking::narrowest(graph.states() as u32, cost)
                }
                Err(Abandoned::TooLong) => return Ok(None),
                Err(Abandoned::Failed(error)) => return Err(error),
            }
        };
        let ranks_of = |state| [state, moves.entrance(state)].map(|end| ranked.ranks[end as usize]);
        let ranks = memory::collect((0..moves.states() as u32).map(ranks_of))?;
        Ok(Some(HubLists { packing, sides, ranks }))
    }
}

fn unit_costs(moves: &Moves) -> Result<EdgeLists> {
    let lists = moves.lists(Direction::Forward);
    let entries = memory::collect(lists.entries.iter().map(|&end| Edge { end, cost: 1 }))?;
    Ok(EdgeLists { first: memory::collect(lists.first.iter().copied())?, entries })
}

/// The hub lists of a graph, in memory. They allow for its zones.
pub(crate) struct HubLists {
    pub packing: EntryPacking,
    sides: Vec<OneWayLists>,
    /// By state: where its list out is, and its list in. They differ for a zone.
    ranks: Vec<[u32; 2]>,
}

impl HubLists {
    /// The number of lists: those out of each state, and then, if they differ, those into it.
    pub(crate) fn len(&self) -> usize {
        self.sides.len() * self.ranks.len()
    }

    /// The entries of a list, by that numbering.
    #[inline]
    pub(crate) fn list(&self, number: usize) -> &[u8] {
        let side = usize::from(number >= self.ranks.len());
        self.sides[side].of(self.ranks[number - side * self.ranks.len()][side] as usize)
    }

    /// Gives each of `pairs` the cost of its shortest path, or `NO_COST`, in `costs`.
    pub(crate) fn costs(&self, pairs: &[Pair], costs: &mut [u64]) {
        let (isa, first_in) = (Isa::best(), self.len() - self.ranks.len());
        for (pairs, costs) in pairs.chunks(BATCH_PAIRS).zip(costs.chunks_mut(BATCH_PAIRS)) {
            let lists_of = |(source, target): &Pair| {
                [self.list(source.index()), self.list(first_in + target.index())]
            };
            self.packing.least_sums(isa, &Vec::from_iter(pairs.iter().map(lists_of)), costs);
            let at_rest = costs.iter_mut().zip(pairs).filter(|(_, pair)| pair.0 == pair.1);
            at_rest.for_each(|(cost, _)| *cost = 0);
        }
    }
}
