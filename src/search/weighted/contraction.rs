//! Takes states out of a graph one by one, and joins their neighbours by shortcuts that keep every
//! cost as it was (Geisberger and others, 2008). Roads vanish whole. A graph with hubs keeps a core.
//!
//! A state is *above* those that were removed before it. Some cheapest path between any two states
//! goes up, then perhaps through the core, and then down.

use super::dijkstra::Dijkstra;
use crate::error::Result;
use crate::format::Direction::{self, Backward, Forward};
use crate::graph::weights::{Edge, EdgeLists};
use crate::memory;
use crate::progress::Meter;

/// The edges that a search for a way round a state may try. More find more such ways, and so make
/// fewer shortcuts, but contract more slowly.
const WITNESS_EDGES: usize = 64;
/// A longer list is never searched, or a star would take time quadratic in its leaves.
const SHORT: usize = 256;
/// Edges to try between two chances to cancel: about a millisecond.
const WORK_PER_REPORT: u64 = 1 << 16;

/// A graph, part of the way through its contraction.
pub(crate) struct Contraction {
    /// In order of removal.
    pub removed: Vec<u32>,
    /// The states that are left, ascending.
    pub core: Vec<u32>,
    lists: Lists,
    /// By state: the longest chain of neighbours that were removed one after another below it.
    depths: Vec<u32>,
    /// The highest priority that the last pass removed.
    threshold: u64,
    bound: u64,
    witness: Dijkstra,
    /// Edges tried so far.
    work: u64,
}

impl Contraction {
    /// No shortest path in `lists` costs more than `bound`.
    pub(crate) fn new(lists: &EdgeLists, bound: u64) -> Result<Self> {
        let (states, mut removed) = (lists.states(), Vec::new());
        memory::reserve(&mut removed, states)?;
        Ok(Self {
            removed,
            core: memory::collect(0..states as u32)?,
            lists: Lists::new(lists, bound)?,
            depths: memory::filled(states, 0)?,
            threshold: 0,
            bound,
            witness: Dijkstra::new(states)?,
            work: 0,
        })
    }

    /// Removes the states that are now the cheapest to remove, and says whether there were any.
    ///
    /// A state stays if its edges in, times its edges out, are more than `most_pairs`, or if a chain
    /// of more than `most_depth` was removed below it. All stay once `most_work` edges have been tried.
    pub(crate) fn pass(
        &mut self,
        (most_pairs, most_depth): (u64, u32),
        most_work: u64,
        meter: &Meter,
    ) -> Result<bool> {
        let may_go = |this: &Self, state| {
            this.pairs(state) <= most_pairs
                && this.depths[state as usize] <= most_depth
                && this.work < most_work
        };
        let candidates = self.core.iter().filter(|&&state| may_go(self, state));
        let Some(least) = candidates.map(|&state| self.priority(state)).min() else {
            return Ok(false);
        };
        // Larger steps would take fewer passes, but remove whole runs of neighbours in one.
        self.threshold = least.max(self.threshold + 1 + self.threshold / 8);
        let (mut kept, mut reported) = (0, self.work);
        for place in 0..self.core.len() {
            let state = self.core[place];
            if self.priority(state) <= self.threshold && may_go(self, state) {
                self.remove(state)?;
            } else {
                self.core[kept] = state;
                kept += 1;
            }
            if self.work >= reported + WORK_PER_REPORT {
                meter.add(0)?;
                reported = self.work;
            }
        }
        self.work += self.core.len() as u64;
        self.core.truncate(kept);
        meter.add(0).map(|()| true)
    }

    /// Readies the core's lists for `edges`, once the passes are over.
    pub(crate) fn finish(&mut self) {
        for &state in &self.core {
            [Forward, Backward].into_iter().for_each(|way| self.lists.tidy(way, state));
        }
    }

    /// The edges that leave `state`, or going backward reach it. Those of a removed state join it
    /// to states above, and those of the core stay in the core.
    #[inline]
    pub(crate) fn edges(&self, direction: Direction, state: u32) -> &[Edge] {
        self.lists.of(direction, state)
    }

    /// Whether each edge has one back at the same cost. It is to be asked before the first pass.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.core.iter().all(|&state| self.edges(Forward, state) == self.edges(Backward, state))
    }

    /// About the number of edges in the core.
    pub(crate) fn core_edges(&self) -> usize {
        self.core.iter().map(|&state| self.edges(Forward, state).len()).sum()
    }

    /// By state: 0 in the core, and otherwise one more than the most of its neighbours above. So no
    /// edge joins two removed states of one level.
    pub(crate) fn levels(&self) -> Result<Vec<u32>> {
        let mut levels = memory::filled(self.depths.len(), 0)?;
        for &state in self.removed.iter().rev() {
            let above = self.edges(Forward, state).iter().chain(self.edges(Backward, state));
            levels[state as usize] = above.fold(0, |most, e| levels[e.end as usize].max(most)) + 1;
        }
        Ok(levels)
    }

    /// About the memory that it takes.
    pub(crate) fn memory_bytes(&self) -> u64 {
        let per_state = size_of::<[Span; 2]>() + Dijkstra::BYTES_PER_STATE + 13;
        (per_state * self.depths.len() + size_of_val(&*self.lists.pool)) as u64
    }

    /// About the most shortcuts that removing `state` could take. A state with many edges one way
    /// and none the other takes none, but belongs no lower for that.
    pub(crate) fn pairs(&self, state: u32) -> u64 {
        self.lists.spans[state as usize].iter().map(|span| u64::from(span.len.max(1))).product()
    }

    /// The least goes first. Depth counts so that states go evenly from all over the graph.
    fn priority(&self, state: u32) -> u64 {
        self.pairs(state) + u64::from(self.depths[state as usize])
    }

    fn remove(&mut self, state: u32) -> Result<()> {
        self.removed.push(state);
        self.lists.is_removed[state as usize] = true;
        for direction in [Forward, Backward] {
            if self.edges(direction, state).len() > SHORT {
                self.lists.tidy(direction, state);
            }
            for place in 0..self.edges(direction, state).len() {
                let end = self.edges(direction, state)[place].end;
                self.lists.forget(direction.reversed(), end, state);
                let depth = self.depths[end as usize].max(self.depths[state as usize] + 1);
                self.depths[end as usize] = depth;
                self.work += 1;
            }
        }
        (0..self.edges(Backward, state).len())
            .try_for_each(|place| self.bypass(self.edges(Backward, state)[place], state))
    }

    /// Adds a shortcut for `arrival` followed by each edge that leaves `state`, unless it finds
    /// another way, called a witness, that is no dearer.
    fn bypass(&mut self, arrival: Edge, state: u32) -> Result<()> {
        let from = arrival.end;
        let onward = self.edges(Forward, state).iter().filter(|edge| edge.end != from);
        let Some(dearest) = onward.map(|edge| edge.cost).max() else { return Ok(()) };
        self.find_witnesses(from, arrival.cost + dearest);
        for place in 0..self.edges(Forward, state).len() {
            let Edge { end, cost } = self.edges(Forward, state)[place];
            let cost = arrival.cost + cost;
            if cost < self.witness.costs[end as usize] && cost <= self.bound {
                self.lists.join(Forward, from, Edge { end, cost })?;
                self.lists.join(Backward, end, Edge { end: from, cost })?;
            }
        }
        Ok(())
    }

    /// Searches a little way from `from`, and drops those of its edges that prove to be detours.
    fn find_witnesses(&mut self, from: u32, dearest: u64) {
        let mut tried = 0;
        self.witness.start(from);
        while let Some((state, cost)) = self.witness.settle() {
            if cost >= dearest || tried > WITNESS_EDGES {
                break;
            }
            let edges = self.lists.short(Forward, state).unwrap_or_default();
            self.witness.relax(cost, edges);
            tried += edges.len();
        }
        self.work += tried as u64;
        for place in (0..self.lists.short(Forward, from).map_or(0, <[_]>::len)).rev() {
            let Edge { end, cost } = self.edges(Forward, from)[place];
            if cost > self.witness.costs[end as usize] && self.lists.short(Backward, end).is_some()
            {
                self.lists.forget(Forward, from, end);
                self.lists.forget(Backward, end, from);
            }
        }
    }
}

/// Where a list lies in the pool.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
    room: u32,
    /// The changes to a long list since it was last tidy.
    changes: u32,
}

/// Each state's edges out and in, as lists that can grow, all in one allocation.
///
/// A short list is always *tidy*: it has no end twice, and none that was removed before its state.
struct Lists {
    pool: Vec<Edge>,
    /// By state, and then by direction.
    spans: Vec<[Span; 2]>,
    is_removed: Vec<bool>,
}

impl Lists {
    /// Each list is in order of its ends.
    fn new(lists: &EdgeLists, bound: u64) -> Result<Self> {
        let states = lists.states();
        let mut spans = memory::filled(states, [Span::default(); 2])?;
        let useful = |state: usize| {
            lists.of(state).iter().filter(move |e| e.end as usize != state && e.cost <= bound)
        };
        for (state, edge) in (0..states).flat_map(|state| useful(state).map(move |e| (state, e))) {
            spans[state][Forward as usize].room += 1;
            spans[edge.end as usize][Backward as usize].room += 1;
        }
        let mut end = 0;
        for span in spans.as_flattened_mut() {
            span.start = end;
            end += span.room;
        }
        let pool = memory::filled(end as usize, Edge::default())?;
        let mut this = Self { pool, spans, is_removed: memory::filled(states, false)? };
        for state in 0..states as u32 {
            useful(state as usize).try_for_each(|&edge| this.push(Forward, state, edge))?;
            this.tidy(Forward, state);
            for place in 0..this.of(Forward, state).len() {
                let Edge { end, cost } = this.of(Forward, state)[place];
                this.push(Backward, end, Edge { end: state, cost })?;
            }
        }
        Ok(this)
    }

    #[inline]
    fn of(&self, direction: Direction, state: u32) -> &[Edge] {
        let span = &self.spans[state as usize][direction as usize];
        &self.pool[span.start as usize..][..span.len as usize]
    }

    #[inline]
    fn short(&self, direction: Direction, state: u32) -> Option<&[Edge]> {
        Some(self.of(direction, state)).filter(|edges| edges.len() <= SHORT)
    }

    #[inline]
    fn parts(&mut self, direction: Direction, state: u32) -> (&mut Span, &mut [Edge]) {
        let span = &mut self.spans[state as usize][direction as usize];
        let edges = &mut self.pool[span.start as usize..][..span.len as usize];
        (span, edges)
    }

    /// Drops the edge between `state` and `end`. A long list does so in time, if `end` is removed.
    fn forget(&mut self, direction: Direction, state: u32, end: u32) {
        let (span, edges) = self.parts(direction, state);
        if edges.len() > SHORT {
            self.count_change(direction, state);
        } else if let Some(place) = edges.iter().position(|edge| edge.end == end) {
            span.len -= 1;
            edges.swap(place, span.len as usize);
        }
    }

    /// Adds `edge`, or lowers the cost of the one that has its end.
    fn join(&mut self, direction: Direction, state: u32, edge: Edge) -> Result<()> {
        let (_, edges) = self.parts(direction, state);
        if edges.len() > SHORT {
            return self.push(direction, state, edge).map(|()| self.count_change(direction, state));
        }
        match edges.iter_mut().find(|known| known.end == edge.end) {
            Some(known) => known.cost = known.cost.min(edge.cost),
            None => self.push(direction, state, edge)?,
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, direction: Direction, state: u32, edge: Edge) -> Result<()> {
        let span = &mut self.spans[state as usize][direction as usize];
        if span.len == span.room {
            let (start, room) = (self.pool.len(), 2 * span.len as usize + 2);
            let end = u32::try_from(start + room).map_err(|_| memory::refused(1 << 36))?;
            memory::resize(&mut self.pool, end as usize, edge)?;
            self.pool.copy_within(span.start as usize..(span.start + span.len) as usize, start);
            (span.start, span.room) = (start as u32, room as u32);
        }
        self.pool[(span.start + span.len) as usize] = edge;
        span.len += 1;
        Ok(())
    }

    fn count_change(&mut self, direction: Direction, state: u32) {
        let (span, _) = self.parts(direction, state);
        span.changes += 1;
        if span.changes > span.len / 4 {
            self.tidy(direction, state);
        }
    }

    fn tidy(&mut self, direction: Direction, state: u32) {
        let span = &mut self.spans[state as usize][direction as usize];
        let edges = &mut self.pool[span.start as usize..][..span.len as usize];
        edges.sort_unstable_by_key(|edge| (edge.end, edge.cost));
        let mut kept = 0;
        for place in 0..edges.len() {
            let edge = edges[place];
            if !self.is_removed[edge.end as usize] && (kept == 0 || edges[kept - 1].end != edge.end)
            {
                edges[kept] = edge;
                kept += 1;
            }
        }
        (span.len, span.changes) = (kept as u32, 0);
    }
}
