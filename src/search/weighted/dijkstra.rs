//! Dijkstra's search: the reference that the other engine is held to, and a part of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::error::Result;
use crate::graph::weights::{Edge, EdgeLists};
use crate::memory;
use crate::simd::prefetch;
use crate::weight::NO_COST;

/// The working memory of one search at a time. A search costs only as much as it reaches.
pub(crate) struct Dijkstra {
    /// By state: the least cost found so far, or `NO_COST`.
    pub costs: Vec<u64>,
    /// The states that have a cost.
    pub reached: Vec<u32>,
    /// A cost above its state, so that one comparison orders two entries.
    queue: BinaryHeap<Reverse<u128>>,
}

impl Dijkstra {
    pub(crate) const BYTES_PER_STATE: usize = 32;

    pub(crate) fn new(states: usize) -> Result<Self> {
        let (costs, mut reached) = (memory::filled(states, NO_COST)?, Vec::new());
        memory::reserve(&mut reached, states)?;
        Ok(Self { costs, reached, queue: BinaryHeap::new() })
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
            let &Reverse(entry) = self.queue.peek()?;
            let (state, cost) = (entry as u32, (entry >> 64) as u64);
            if cost == self.costs[state as usize] {
                return Some((state, cost));
            }
            self.queue.pop();
        }
    }

    /// As `peek`, and takes that state out of the queue.
    #[inline]
    pub(crate) fn settle(&mut self) -> Option<(u32, u64)> {
        let next = self.peek();
        self.queue.pop();
        next
    }

    /// Tries `edges`, which leave a state that was settled at `cost`.
    #[inline]
    pub(crate) fn relax(&mut self, cost: u64, edges: &[Edge]) {
        for edge in edges {
            let (known, offered) = (&mut self.costs[edge.end as usize], cost + edge.cost);
            if offered < *known {
                if *known == NO_COST {
                    self.reached.push(edge.end);
                }
                *known = offered;
                self.queue.push(Reverse(u128::from(offered) << 64 | u128::from(edge.end)));
            }
        }
    }

    /// Settles the next state and tries its edges in `lists`. Gives its cost and those edges.
    #[inline]
    pub(crate) fn advance<'a>(&mut self, lists: &'a EdgeLists) -> Option<(u64, &'a [Edge])> {
        let (state, cost) = self.settle()?;
        // In a large graph each list is a cache miss, so those that come next are fetched now.
        if let Some(&Reverse(next)) = self.queue.peek() {
            prefetch(&lists.entries, lists.first[next as u32 as usize] as usize);
        }
        let edges = lists.of(state as usize);
        edges.iter().for_each(|edge| prefetch(&lists.first, edge.end as usize));
        self.relax(cost, edges);
        Some((cost, edges))
    }

    /// The costs between `root` and every state. The caller may change them.
    pub(crate) fn row(&mut self, lists: &EdgeLists, root: u32) -> &mut [u64] {
        self.reached.clear();
        self.costs.fill(NO_COST);
        self.start(root);
        while self.advance(lists).is_some() {}
        &mut self.costs
    }
}
