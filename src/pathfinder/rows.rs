//! What exports, surveys and judges share to work on whole rows: blocks of pairs to read at a time,
//! the moves of every state in memory, and the tree of a row's first paths.

use std::ops::Range;

use super::{ABSENT, BROKEN_PATH, Columns, Description, Pathfinder, Successor};
use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::format::Direction;
use crate::label::{Labels, State};
use crate::memory;
use crate::route::NO_COST;

/// The pairs that one command reads, unless the table's file is as large. They take minutes.
pub(crate) const MAX_READ_PAIRS: u64 = 1 << 36;
/// The most pairs in a block. Their costs take 32 MB.
const BLOCK_PAIRS: usize = if cfg!(test) { 1 << 5 } else { 1 << 22 };
/// The most rows in a block. They share a pass over the hub lists, or the cache lines of cells.
const BLOCK_ROWS: usize = 16;

impl Description {
    /// Whether that many of its `pairs` can be read in a time that anyone would wait.
    pub(crate) fn can_read(&self, pairs: u64) -> bool {
        pairs <= MAX_READ_PAIRS.max(self.file().map_or(0, |file| file.bytes().len() as u64))
    }

    /// All the pairs that its rows have.
    pub(crate) fn pairs(&self) -> u64 {
        self.rows() as u64 * u64::from(self.states)
    }

    /// `costs`, which are the row of `root`, as a path that goes on sees them: with no path at any
    /// other zone. `copy` is working memory.
    pub(crate) fn past_zones<'a>(
        &self,
        root: State,
        costs: &'a [u64],
        copy: &'a mut Vec<u64>,
    ) -> Result<&'a [u64]> {
        if self.zones.is_empty() {
            return Ok(costs);
        }
        memory::resize(copy, costs.len(), 0)?;
        copy.copy_from_slice(costs);
        self.zones.iter().for_each(|zone| copy[zone.index()] = NO_COST);
        copy[root.index()] = costs[root.index()];
        Ok(copy)
    }
}

/// Consecutive pairs of a matrix: a few whole rows, or a part of one long row.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl Block {
    /// The blocks of a matrix, in order.
    pub(crate) fn all(rows: usize, columns: usize) -> impl Iterator<Item = Self> + Send {
        Self::cut((rows, columns), (Self::height(columns), BLOCK_PAIRS))
    }

    /// The same, where a block has at most this `height` and `width`.
    pub(crate) fn cut(
        (rows, columns): (usize, usize),
        (height, width): (usize, usize),
    ) -> impl Iterator<Item = Self> + Send {
        (0..rows).step_by(height).flat_map(move |top| {
            (0..columns).step_by(width).map(move |left| Self {
                rows: top..rows.min(top + height),
                columns: left..columns.min(left + width),
            })
        })
    }

    /// The rows that are read together, where each has that many `columns`.
    pub(crate) fn height(columns: usize) -> usize {
        (BLOCK_PAIRS / columns.max(1)).clamp(1, BLOCK_ROWS)
    }

    pub(crate) fn pairs(&self) -> usize {
        self.rows.len() * self.columns.len()
    }
}

/// A move, as the state at one of its ends has it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Link {
    /// The state at the other end.
    pub end: u32,
    /// Its `Successor::number`.
    pub number: u32,
    pub cost: u64,
}

impl From<Successor> for Link {
    fn from(Successor { to, number, cost, .. }: Successor) -> Self {
        Self { end: to.0, number, cost }
    }
}

impl Link {
    /// The moves that leave each state, in move order.
    pub(crate) fn outgoing(finder: &dyn Pathfinder) -> Result<Adjacency<Self>> {
        let (mut first, mut entries, mut moves) = (vec![0], Vec::new(), Vec::new());
        memory::reserve(&mut entries, finder.description().moves as usize)?;
        for state in finder.states() {
            finder.successors(state, &mut moves)?;
            moves.iter().try_for_each(|&step| memory::push(&mut entries, step.into()))?;
            memory::push(&mut first, entries.len() as u32)?;
        }
        Ok(Adjacency { first, entries })
    }

    /// The same moves, as the states that they lead to have them.
    pub(crate) fn incoming(outgoing: &Adjacency<Self>) -> Result<Adjacency<Self>> {
        let turned = |state: usize| {
            outgoing
                .of(state)
                .iter()
                .map(move |&link| (link.end, Self { end: state as u32, ..link }))
        };
        Adjacency::new(outgoing.states(), (0..outgoing.states()).flat_map(turned))
    }

    /// The least that a path by one of `links` costs, given the `costs` at their ends, and the
    /// place of the first link that gives it.
    #[inline(always)]
    pub(crate) fn cheapest(links: &[Self], costs: &[u64]) -> (u64, usize) {
        let (mut least, mut first) = (NO_COST, 0);
        for (place, link) in links.iter().enumerate() {
            let offered = costs[link.end as usize].saturating_add(link.cost);
            first = if offered < least { place } else { first };
            least = least.min(offered);
        }
        (least, first)
    }
}

/// A state of a [`PathTree`], and the move that joins it to its parent, which is nearer the root.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Branch {
    pub state: u32,
    pub parent: u32,
    pub number: u32,
}

/// The first shortest paths between a root and every state. They form a tree, since any part of a
/// first path is a first path too.
#[derive(Default)]
pub(crate) struct PathTree {
    /// One for each state that has a path, but for the root. Each comes after its parent's.
    pub branches: Vec<Branch>,
    is_joined: Vec<bool>,
    waiting: Vec<Branch>,
    passable: Vec<u64>,
}

impl PathTree {
    /// Replaces it with the tree of `root`, whose whole row is `costs`. It may leave out the states
    /// that are on no path of `ends`.
    pub(crate) fn grow(
        &mut self,
        (description, outgoing): (&Description, &Adjacency<Link>),
        (direction, root, ends): (Direction, State, &Columns),
        costs: &[u64],
    ) -> Result<()> {
        self.branches.clear();
        self.is_joined.clear();
        memory::reserve(&mut self.branches, costs.len() + 1)?;
        memory::resize(&mut self.is_joined, costs.len(), false)?;
        match (direction, description.weights) {
            (Direction::Forward, None) => self.search_by_levels(description, outgoing, root),
            (Direction::Forward, _) => self.search_in_depth(description, outgoing, root, costs)?,
            (Direction::Backward, _) => {
                return self.walk_to(description, outgoing, (root, ends), costs);
            }
        }
        if self.branches.len() + 1 != costs.iter().filter(|&&cost| cost != NO_COST).count() {
            return Err(description.damaged()(BROKEN_PATH));
        }
        Ok(())
    }

    /// Without weights, a first-in-first-out search comes to each state by its first path.
    fn search_by_levels(
        &mut self,
        description: &Description,
        links: &Adjacency<Link>,
        root: State,
    ) {
        self.branches.resize(links.states(), Branch::default());
        let (queue, is_joined) = (&mut self.branches[..], &mut self.is_joined[..]);
        let (first, entries, has_zones) =
            (&links.first[..], &links.entries[..], !description.zones.is_empty());
        let (mut parent, mut head, mut tail) = (root.0, 0, 0);
        is_joined[root.index()] = true;
        loop {
            if !has_zones || description.may_enter(State(parent), root) {
                let numbers = first[parent as usize] as usize..first[parent as usize + 1] as usize;
                for &Link { end, number, .. } in &entries[numbers] {
                    // Whether a state is new cannot be foreseen, so no branch depends on it.
                    queue[tail] = Branch { state: end, parent, number };
                    tail += usize::from(!std::mem::replace(&mut is_joined[end as usize], true));
                }
            }
            if head == tail {
                return self.branches.truncate(tail);
            }
            (parent, head) = (queue[head].state, head + 1);
        }
    }

    /// So does a depth-first search that takes only moves on shortest paths, in move order.
    fn search_in_depth(
        &mut self,
        description: &Description,
        links: &Adjacency<Link>,
        root: State,
        costs: &[u64],
    ) -> Result<()> {
        self.waiting.clear();
        self.waiting.push(Branch { state: root.0, parent: ABSENT, number: ABSENT });
        while let Some(branch) = self.waiting.pop() {
            let parent = branch.state;
            if std::mem::replace(&mut self.is_joined[parent as usize], true) {
                continue;
            } else if parent != root.0 {
                self.branches.push(branch);
            }
            if description.may_enter(State(parent), root) {
                for &Link { end, number, cost } in links.of(parent as usize).iter().rev() {
                    if costs[end as usize].wrapping_sub(costs[parent as usize]) == cost {
                        memory::push(&mut self.waiting, Branch { state: end, parent, number })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Walks from each source towards the target, until it comes to one that is in the tree.
    fn walk_to(
        &mut self,
        description: &Description,
        links: &Adjacency<Link>,
        (root, sources): (State, &Columns),
        costs: &[u64],
    ) -> Result<()> {
        let passable = description.past_zones(root, costs, &mut self.passable)?;
        self.is_joined[root.index()] = true;
        let sources = (0..sources.len()).map(|place| sources.at(place).index());
        for mut state in sources.filter(|&state| costs[state] != NO_COST) {
            let start = self.branches.len();
            while !std::mem::replace(&mut self.is_joined[state], true) {
                let (least, first) = Link::cheapest(links.of(state), passable);
                if least != costs[state] {
                    return Err(description.damaged()(BROKEN_PATH));
                }
                let Link { end, number, .. } = links.of(state)[first];
                self.branches.push(Branch { state: state as u32, parent: end, number });
                state = end as usize;
            }
            self.branches[start..].reverse();
        }
        Ok(())
    }
}

impl dyn Pathfinder {
    /// About the bytes in the longest label, and exactly that where labels are stored.
    pub(crate) fn longest_label(&self) -> Result<usize> {
        let length = |state| Ok(self.spell(State(state), &mut String::new())?.to_string().len());
        match self.stored_labels()? {
            Some(Labels::Texts(texts)) => {
                Ok((0..texts.len()).map(|at| texts.span(at).len()).max().unwrap_or(0))
            }
            Some(Labels::Numbers(_)) => length(self.description().states - 1),
            // Twists may double a position's length.
            None => length(0).map(|bytes| 2 * bytes),
        }
    }
}
