//! Dijkstra's search: the reference that the other engine is held to, and a part of it.

use crate::error::Result;
use crate::graph::weights::{Edge, EdgeLists};
use crate::memory;
use crate::progress::Meter;
use crate::simd::prefetch;
use crate::weight::NO_COST;

/// The cheapest edges of each state, along which `without_detours` looks for ways round the others.
const CHEAP_EDGES: usize = 8;
/// It leaves the edges of a state that has no more than this, since contraction removes that state.
const FEW_EDGES: usize = 20;

/// A radix heap (Ahuja and others, 1990). It only appends to lists and reads them through, so unlike
/// a binary heap it stays quick once it outgrows the cache.
struct RadixHeap {
    /// Each cost and state, by the highest bit in which the cost differs from `least`.
    buckets: [Vec<(u64, u32)>; 64],
    /// A bit for each bucket that may have an entry.
    used: u64,
    /// No cost that it holds or is given is below this.
    least: u64,
    /// Whether an entry was lost for want of memory.
    is_incomplete: bool,
}

impl RadixHeap {
    fn clear(&mut self) {
        while self.used != 0 {
            self.buckets[self.used.trailing_zeros() as usize].clear();
            self.used &= self.used - 1;
        }
        (self.least, self.is_incomplete) = (0, false);
    }

    /// Costs are below 2^63.
    #[inline(always)]
    fn push(&mut self, entry: (u64, u32)) {
        let bucket = (u64::BITS - (entry.0 ^ self.least).leading_zeros()) as usize % 64;
        self.is_incomplete |= memory::push(&mut self.buckets[bucket], entry).is_err();
        self.used |= 1 << bucket;
    }

    /// A cheapest entry, which it leaves last in the first bucket.
    #[inline(always)]
    fn peek(&mut self) -> Option<(u64, u32)> {
        if self.buckets[0].is_empty() {
            self.used &= !1;
            let lowest = self.used.trailing_zeros() as usize;
            let mut entries = std::mem::take(self.buckets.get_mut(lowest)?);
            self.used ^= 1 << lowest;
            self.least = entries.iter().fold(NO_COST, |least, entry| least.min(entry.0));
            entries.drain(..).for_each(|entry| self.push(entry));
            self.buckets[lowest] = entries;
        }
        self.buckets[0].last().copied()
    }
}

/// The working memory of one search at a time. A search costs only as much as it reaches.
pub(crate) struct Dijkstra {
    /// By state: the least cost found so far, or `NO_COST`.
    pub costs: Vec<u64>,
    /// The states that have a cost.
    pub reached: Vec<u32>,
    queue: Box<RadixHeap>,
}

impl Dijkstra {
    pub(crate) const BYTES_PER_STATE: usize = 32;

    pub(crate) fn new(states: usize) -> Result<Self> {
        let (costs, mut reached) = (memory::filled(states, NO_COST)?, Vec::new());
        memory::reserve(&mut reached, states)?;
        let buckets = [const { Vec::new() }; _];
        let queue = Box::new(RadixHeap { buckets, used: 0, least: 0, is_incomplete: false });
        Ok(Self { costs, reached, queue })
    }

    /// Forgets the last search, and starts one from `root`.
    pub(crate) fn start(&mut self, root: u32) {
        for state in self.reached.drain(..) {
            self.costs[state as usize] = NO_COST;
        }
        self.queue.clear();
        self.relax(0, &[Edge { end: root, cost: 0 }]);
    }

    /// The cheapest state that has not been settled, with its cost, which is final.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<(u32, u64)> {
        loop {
            let (cost, state) = self.queue.peek()?;
            if cost == self.costs[state as usize] {
                return Some((state, cost));
            }
            self.queue.buckets[0].pop();
        }
    }

    /// As `peek`, and takes that state out of the queue.
    #[inline]
    pub(crate) fn settle(&mut self) -> Option<(u32, u64)> {
        let next = self.peek();
        self.queue.buckets[0].pop();
        next
    }

    /// Tries `edges`, which leave the state that was settled last, at `cost`.
    #[inline]
    pub(crate) fn relax(&mut self, cost: u64, edges: &[Edge]) {
        for edge in edges {
            let (known, offered) = (&mut self.costs[edge.end as usize], cost + edge.cost);
            if offered < *known {
                if *known == NO_COST {
                    self.reached.push(edge.end);
                }
                *known = offered;
                self.queue.push((offered, edge.end));
            }
        }
    }

    /// Settles the next state and tries its edges in `lists`. Gives its cost and those edges.
    #[inline]
    pub(crate) fn advance<'a>(&mut self, lists: &'a EdgeLists) -> Option<(u64, &'a [Edge])> {
        let (state, cost) = self.settle()?;
        // In a large graph each list is a cache miss, so those that come next are fetched now.
        if let Some(&(_, next)) = self.queue.buckets[0].last() {
            prefetch(&lists.entries, lists.first[next as usize] as usize);
        }
        let edges = lists.of(state as usize);
        edges.iter().for_each(|edge| prefetch(&lists.first, edge.end as usize));
        self.relax(cost, edges);
        Some((cost, edges))
    }

    /// Fails if the queue was refused memory, so that some costs may be too high.
    pub(crate) fn check_complete(&self) -> Result<()> {
        let bytes = (Self::BYTES_PER_STATE * self.costs.len()) as u64;
        if self.queue.is_incomplete { Err(memory::refused(bytes)) } else { Ok(()) }
    }

    /// The costs between `root` and every state. The caller may change them.
    pub(crate) fn row(&mut self, lists: &EdgeLists, root: u32) -> Result<&mut [u64]> {
        self.reached.clear();
        self.costs.fill(NO_COST);
        self.start(root);
        while self.advance(lists).is_some() {}
        self.check_complete().map(|()| &mut self.costs[..])
    }
}

/// `lists` without the edges that a short search shows to be dearer than another way. Every cost
/// between two states stays as it was. Where states have many edges, most are such detours.
pub(crate) fn without_detours(lists: &EdgeLists, meter: &Meter) -> Result<EdgeLists> {
    let mut sorted = memory::collect(lists.entries.iter().copied())?;
    for state in (0..lists.states()).filter(|&state| lists.of(state).len() > CHEAP_EDGES) {
        sorted[lists.numbers(state)].select_nth_unstable_by_key(CHEAP_EDGES, |edge| edge.cost);
    }
    let cheap = |state: u32| {
        let edges = &sorted[lists.numbers(state as usize)];
        &edges[..edges.len().min(CHEAP_EDGES)]
    };
    let mut search = Dijkstra::new(lists.states())?;
    let mut kept = EdgeLists { first: memory::filled(lists.states() + 1, 0)?, entries: Vec::new() };
    memory::reserve(&mut kept.entries, lists.entries.len())?;
    for state in 0..lists.states() {
        let edges = lists.of(state);
        search.start(state as u32);
        if edges.len() > FEW_EDGES {
            for _ in 0..edges.len() / 2 {
                let Some((near, cost)) = search.settle() else { break };
                search.relax(cost, cheap(near));
            }
            meter.add(0)?;
        }
        kept.entries.extend(edges.iter().filter(|e| e.cost <= search.costs[e.end as usize]));
        kept.first[state + 1] = kept.entries.len() as u32;
    }
    Ok(kept)
}
