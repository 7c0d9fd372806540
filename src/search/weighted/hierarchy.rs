//! A contracted graph, laid out in the order in which the lanes sweep it.

use super::contraction::Contraction;
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::graph::weights::{Edge, EdgeLists};
use crate::memory;
use crate::progress::Meter;

/// A state stays in the core if its edges in, times its edges out, are more than this.
const MOST_PAIRS: u64 = 400;

/// States in the order of a sweep, each with a list of edges.
pub(super) struct Sweep {
    states: Vec<u32>,
    /// By place in `states`.
    lists: EdgeLists,
}

impl Sweep {
    fn new(graph: &Contraction, direction: Direction, states: Vec<u32>) -> Result<Self> {
        let listed =
            |(place, &state)| graph.edges(direction, state).iter().map(move |&edge| (place, edge));
        let lists = EdgeLists::new(states.len(), (0..).zip(&states).flat_map(listed))?;
        Ok(Self { states, lists })
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &[Edge])> {
        let places = self.states.iter().enumerate();
        places.map(|(place, &state)| (state as usize, self.lists.of(place)))
    }
}

pub(crate) struct Hierarchy {
    /// The removed states from the bottom up, with their edges out.
    pub(super) up: Sweep,
    /// The states that were left, with their edges in.
    pub(super) core: Sweep,
    /// The removed states from the top down, with their edges in.
    pub(super) down: Sweep,
    contraction_bytes: u64,
}

/// Contracts the graph of `lists`, in which no shortest path costs more than `bound`. It stops
/// early, with a larger core, once it has tried `most_work` edges.
pub(crate) fn contract(
    lists: &EdgeLists,
    bound: u64,
    most_work: u64,
    meter: &Meter,
) -> Result<Hierarchy> {
    let mut graph = Contraction::new(lists, bound)?;
    while graph.pass((MOST_PAIRS, u32::MAX), most_work, meter)? {}
    graph.finish();
    // Any order will do within a level. Lists of one length go together, so that the CPU foresees
    // where each ends.
    let (levels, mut down) = (graph.levels()?, std::mem::take(&mut graph.removed));
    down.sort_unstable_by_key(|&state| {
        (levels[state as usize], graph.edges(Backward, state).len(), state)
    });
    let core = std::mem::take(&mut graph.core);
    Ok(Hierarchy {
        up: Sweep::new(&graph, Forward, memory::collect(down.iter().rev().copied())?)?,
        core: Sweep::new(&graph, Backward, core)?,
        down: Sweep::new(&graph, Backward, down)?,
        contraction_bytes: graph.memory_bytes(),
    })
}

impl Hierarchy {
    /// About the memory that making it took.
    pub(crate) fn peak_bytes(&self) -> u64 {
        let bytes =
            |sweep: &Sweep| 2 * size_of_val(&*sweep.states) + size_of_val(&*sweep.lists.entries);
        self.contraction_bytes + (bytes(&self.up) + bytes(&self.core) + bytes(&self.down)) as u64
    }

    /// The states and edges of its core, which a pass over that takes time in proportion to.
    pub(crate) fn core_size(&self) -> u64 {
        (self.core.states.len() + self.core.lists.entries.len()) as u64
    }
}
