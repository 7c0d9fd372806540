//! Finds the best hubs of a graph that resists contraction: one after another, the state that lies
//! on the most paths that have no hub yet, in a sample (Delling, Goldberg, Pajor and Werneck, 2014).

use std::collections::BinaryHeap;

use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::graph::weights::EdgeLists;
use crate::memory;
use crate::parallel::{self, Spares};
use crate::progress::Meter;
use crate::search::weighted::Dijkstra;
use crate::weight::NO_COST;

/// Where a state has no more paths than this without a hub, their order matters little.
const FEW_PATHS: usize = 8;
const NO_PARENT: u32 = u32::MAX;

/// The states that should rank highest, in order. `lists` has the edges out and the edges in, and
/// the searches of each sample settle about `sample_work` states.
///
/// It ends soon where even the best hubs lie on hardly any paths.
pub(super) fn best_hubs(
    lists: &[EdgeLists; 2],
    sample_work: usize,
    meter: &Meter,
) -> Result<Vec<u32>> {
    let states = lists[0].states();
    let is_hub = memory::filled(states, false)?;
    let mut sampler = Sampler { lists, is_hub, spares: Spares::new(), drawn: 0 };
    let (mut hubs, mut history) = (Vec::new(), Vec::<TreeSizes>::new());
    while hubs.len() < states {
        let (nodes, sizes) = sampler.trees(sample_work, meter)?;
        // The largest tree soon shows a want of progress. The mean is less steady, and takes longer.
        let is_stuck = match history[..] {
            [first] => sizes.largest > first.largest - first.largest / 128,
            [first, _] => sizes.largest > first.largest - first.largest / 64,
            [.., earlier, _, _, _, _, _, _, _] => sizes.mean > earlier.mean - earlier.mean / 4,
            _ => false,
        };
        if sizes.mean <= FEW_PATHS || is_stuck {
            break;
        }
        history.push(sizes);
        let first_new = hubs.len();
        Forest::new(states, nodes)?.cover(&mut hubs)?;
        hubs[first_new..].iter().for_each(|&hub| sampler.is_hub[hub as usize] = true);
    }
    Ok(hubs)
}

#[derive(Clone, Copy)]
struct TreeSizes {
    mean: usize,
    largest: usize,
}

/// Draws trees of the paths that have no hub yet: the same ones, whatever the number of threads.
struct Sampler<'a> {
    lists: &'a [EdgeLists; 2],
    is_hub: Vec<bool>,
    spares: Spares<TreeSearch>,
    drawn: usize,
}

impl Sampler<'_> {
    /// The nodes of as many new trees as take about `most_work` to find.
    fn trees(&mut self, most_work: usize, meter: &Meter) -> Result<(Vec<Node>, TreeSizes)> {
        let states = self.is_hub.len();
        let (mut nodes, mut trees, mut work, mut largest) = (Vec::new(), 0, 0, 0);
        while work < most_work && trees < 2 * states {
            let work_per_tree = work.checked_div(trees).unwrap_or(states);
            let count = (most_work - work).div_ceil(work_per_tree).min(4 * trees + 16);
            let grown = parallel::map(count, |place| {
                let draw = self.drawn + place;
                let root = (u64::from(scramble(draw as u32)) * states as u64) >> u32::BITS;
                let grow = |search: &mut TreeSearch| {
                    search.grow(&self.lists[draw % 2], root as u32, &self.is_hub)
                };
                self.spares.lend(|| TreeSearch::new(states), grow)
            });
            for (tree, settled) in grown? {
                let root = nodes.len() as u32;
                let moved =
                    |node: &Node| Node { parent: node.parent.saturating_add(root), ..*node };
                memory::reserve(&mut nodes, tree.len())?;
                nodes.extend(tree.iter().map(moved));
                (work, largest) = (work + settled, tree.len().max(largest));
            }
            (self.drawn, trees) = (self.drawn + count, trees + count);
            meter.add(0)?;
        }
        let sizes = TreeSizes { mean: nodes.len() / trees, largest };
        Ok((nodes, sizes))
    }
}

/// A fixed shuffle of the numbers, which spreads any run of them evenly.
pub(super) fn scramble(number: u32) -> u32 {
    number.wrapping_mul(0x9e37_79b9)
}

/// A state in a tree of cheapest paths. It stands for the path from the root to it.
#[derive(Clone, Copy)]
struct Node {
    state: u32,
    /// An earlier node, or `NO_PARENT`.
    parent: u32,
}

/// One thread's working memory.
struct TreeSearch {
    search: Dijkstra,
    /// By state that was reached: the node before it, or `None` if some cheapest path has a hub.
    parents: Vec<Option<u32>>,
}

impl TreeSearch {
    fn new(states: usize) -> Result<Self> {
        Ok(Self { search: Dijkstra::new(states)?, parents: memory::filled(states, None)? })
    }

    /// The tree of the paths from `root` that have no hub, and the states that it took to find.
    /// `waiting` counts the states in the queue that may still join it.
    fn grow(
        &mut self,
        lists: &EdgeLists,
        root: u32,
        is_hub: &[bool],
    ) -> Result<(Vec<Node>, usize)> {
        let Self { search, parents } = self;
        let (mut tree, mut settled, mut waiting) = (Vec::new(), 0, 1);
        search.start(root);
        parents[root as usize] = Some(NO_PARENT);
        while let Some((state, cost)) = search.settle().filter(|_| waiting > 0) {
            let (parent, mut node) = (parents[state as usize], None);
            waiting -= usize::from(parent.is_some());
            if let Some(parent) = parent.filter(|_| !is_hub[state as usize]) {
                node = Some(tree.len() as u32);
                memory::push(&mut tree, Node { state, parent })?;
            }
            for edge in lists.of(state as usize) {
                let (known, offered) = (search.costs[edge.end as usize], cost + edge.cost);
                if offered < known || (offered == known && node.is_none()) {
                    let old = std::mem::replace(&mut parents[edge.end as usize], node);
                    waiting += usize::from(node.is_some());
                    waiting -= usize::from(old.is_some() && known != NO_COST);
                }
            }
            search.relax(cost, lists.of(state as usize));
            settled += 1;
        }
        Ok((tree, settled))
    }
}

/// Trees from which paths are struck out as they get a hub.
struct Forest {
    nodes: Vec<Node>,
    children: Adjacency<u32>,
    nodes_by_state: Adjacency<u32>,
    /// By node: the paths that are left through it.
    paths: Vec<u32>,
    /// By state: the sum of the `worth` of its nodes.
    scores: Vec<u64>,
}

/// A state near a root lies on most paths of that one tree. The square root keeps that from
/// counting for more than a fair share of many trees.
fn worth(paths: u32) -> u64 {
    (f64::from(paths).sqrt() * 16.0) as u64
}

impl Forest {
    fn new(states: usize, nodes: Vec<Node>) -> Result<Self> {
        let (mut paths, mut scores) = (memory::filled(nodes.len(), 1)?, memory::filled(states, 0)?);
        for (number, node) in nodes.iter().enumerate().rev() {
            scores[node.state as usize] += worth(paths[number]);
            if node.parent != NO_PARENT {
                paths[node.parent as usize] += paths[number];
            }
        }
        let numbered = nodes.iter().zip(0..);
        let with_parents = numbered.clone().map(|(node, number)| (node.parent, number));
        let children =
            Adjacency::new(nodes.len(), with_parents.filter(|&(parent, _)| parent != NO_PARENT))?;
        let nodes_by_state =
            Adjacency::new(states, numbered.map(|(node, number)| (node.state, number)))?;
        Ok(Self { nodes, children, nodes_by_state, paths, scores })
    }

    /// Adds the best states to `hubs`, until half the paths have one. The rest are too few to judge by.
    fn cover(mut self, hubs: &mut Vec<u32>) -> Result<()> {
        let scored = self.scores.iter().enumerate().map(|(state, &score)| (score, state as u32));
        let mut queue = BinaryHeap::from(memory::collect(scored)?);
        let (mut left, mut stack) = (self.nodes.len(), Vec::new());
        while let Some((score, state)) = queue.pop().filter(|_| left > self.nodes.len() / 2) {
            if score > self.scores[state as usize] {
                queue.push((self.scores[state as usize], state));
                continue;
            }
            memory::push(hubs, state)?;
            for place in self.nodes_by_state.numbers(state as usize) {
                left -= self.strike_out(self.nodes_by_state.entries[place], &mut stack)?;
            }
        }
        Ok(())
    }

    /// Strikes out the paths through `node`, and counts them.
    fn strike_out(&mut self, node: u32, stack: &mut Vec<u32>) -> Result<usize> {
        let count = self.paths[node as usize];
        let mut above = self.nodes[node as usize].parent;
        while count > 0 && above != NO_PARENT {
            self.set_paths(above, self.paths[above as usize] - count);
            above = self.nodes[above as usize].parent;
        }
        memory::push(stack, node)?;
        while let Some(below) = stack.pop() {
            if self.paths[below as usize] > 0 {
                self.set_paths(below, 0);
                let children = self.children.of(below as usize);
                memory::reserve(stack, children.len()).map(|()| stack.extend(children))?;
            }
        }
        Ok(count as usize)
    }

    fn set_paths(&mut self, node: u32, paths: u32) {
        let old = std::mem::replace(&mut self.paths[node as usize], paths);
        self.scores[self.nodes[node as usize].state as usize] -= worth(old) - worth(paths);
    }
}
