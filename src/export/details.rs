//! What an export says of a pair's path beside its cost, and the cheapest way to find that for many
//! pairs: from the table itself, by a walk along each path, or from the tree of each root.

use crate::adjacency::Adjacency;
use crate::error::Result;
use crate::format::{Coverage, Direction};
use crate::label::{Pair, State};
use crate::memory;
use crate::parallel::{self, share_out};
use crate::pathfinder::rows::{Block, Branch, Link, PathTree};
use crate::pathfinder::{ABSENT, Columns, Neighbour, Pathfinder, each_route};

/// The value of a detail that a pair lacks.
pub(super) const MISSING: u64 = u64::MAX;
/// The paths whose lengths stand for those of all.
const SAMPLED_PAIRS: usize = 17;
/// A step of a walk takes about as long as this many states or moves of a tree.
const STEP_WORK: u64 = 4;
/// Pairs that a thread walks in one go.
const WALKED_PAIRS: usize = 1 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// The index of this state.
    State(Neighbour),
    Steps,
    /// The sum of the second cost at this place, in its units.
    Sum(usize),
}

impl Detail {
    pub(super) const PREDECESSOR: Self = Self::State(Neighbour::Predecessor);
}

#[derive(Debug)]
pub(super) enum Way {
    /// Only predecessors are wanted, and the table holds them.
    Stored,
    Walks,
    /// Trees from the sources if this is forward, and otherwise to the targets.
    Trees(Direction, Adjacency<Link>),
}

pub(super) struct DetailFinder<'a> {
    table: &'a dyn Pathfinder,
    wanted: &'a [Detail],
    /// That of the lines.
    direction: Direction,
    pub way: Way,
}

impl<'a> DetailFinder<'a> {
    /// For `lines` of pairs with the states `along` each, of which a band has at most `band_lines`.
    pub(super) fn new(
        table: &'a dyn Pathfinder,
        wanted: &'a [Detail],
        direction: Direction,
        (lines, along): (&Columns, &Columns),
        band_lines: usize,
    ) -> Result<Self> {
        let (description, with) =
            (table.description(), |way| Self { table, wanted, direction, way });
        let are_stored = table.quick_neighbour() == Some(Neighbour::Predecessor);
        if are_stored && wanted == [Detail::PREDECESSOR] && direction == Direction::Forward {
            return Ok(with(Way::Stored));
        } else if wanted.is_empty() || description.moves == 0 {
            return Ok(with(Way::Walks));
        }
        let has_few_sources = matches!(direction.orient((lines, along)).0, Columns::Listed(_));
        // Trees across the lines are grown anew for each band.
        let across = along.len() * lines.len().div_ceil(band_lines);
        let (trees, tree_direction) = [(lines.len(), direction), (across, direction.reversed())]
            .into_iter()
            .filter(|&(_, way)| {
                description.coverage == Coverage::Whole || way == description.direction()
            })
            // A tree to a target need not take in the sources that are left out.
            .min_by_key(|&(trees, way)| (trees, (way == Direction::Backward) != has_few_sources))
            .unwrap_or((lines.len(), direction));

        // The two sides are sampled in different orders, since near pairs are not typical.
        let sampled =
            |side: &Columns, at: usize| side.at(at % SAMPLED_PAIRS * side.len() / SAMPLED_PAIRS);
        let pair = |at| direction.orient((sampled(lines, at), sampled(along, 7 * at + 3)));
        let pairs = lines.len() as u64 * along.len() as u64;
        let (sample, mut steps) =
            (Vec::from_iter((0..SAMPLED_PAIRS).map(pair)), [0; SAMPLED_PAIRS]);
        description.guarded(|| table.find_steps(&sample, &mut steps))?;
        let places: u64 = steps.iter().map(|steps| u64::from(steps.wrapping_add(1))).sum();
        let walk_work = pairs.saturating_mul(STEP_WORK * (1 + places / SAMPLED_PAIRS as u64));
        // Listing the moves takes about as long as one more tree.
        let tree_work =
            (trees as u64 + 1).saturating_mul(u64::from(description.states) + description.moves);
        if walk_work <= tree_work {
            return Ok(with(Way::Walks));
        }
        Ok(with(Way::Trees(tree_direction, description.guarded(|| Link::outgoing(table))?)))
    }

    pub(super) fn grows_trees(&self) -> bool {
        matches!(self.way, Way::Trees(..))
    }

    /// Fills `details` for a line of each of `roots`, whose `costs` are known.
    pub(super) fn fill(
        &self,
        roots: &[State],
        along: &Columns,
        costs: &[u64],
        details: &mut [u64],
    ) -> Result<()> {
        let (length, stride) = (along.len(), self.wanted.len());
        match &self.way {
            _ if stride == 0 => Ok(()),
            Way::Stored => {
                let lines = roots.iter().zip(details.chunks_mut(length));
                let (threads, row) = (rayon::current_num_threads(), || memory::filled(length, 0));
                share_out(threads, lines, row, |states, (&root, details)| {
                    self.table.find_row_predecessors(root, along, states)?;
                    let value = |state: u32| if state == ABSENT { MISSING } else { state.into() };
                    details.iter_mut().zip(states).for_each(|(to, state)| *to = value(*state));
                    Ok(())
                })
            }
            Way::Walks => {
                let pair = |at| self.direction.orient((roots[at / length], along.at(at % length)));
                let tasks = details.chunks_mut(WALKED_PAIRS * stride).enumerate();
                parallel::for_each(tasks, |(task, details)| {
                    let places = (task * WALKED_PAIRS..).take(details.len() / stride);
                    self.walk(&Vec::from_iter(places.map(pair)), details)
                })
            }
            Way::Trees(direction, links) if *direction == self.direction => {
                let whole_rows = matches!(along, Columns::Range(_)).then_some(costs);
                self.read_trees(links, (*direction, roots, along), whole_rows, details)
            }
            Way::Trees(direction, links) => {
                let (mut across, height) =
                    (memory::filled(details.len(), 0)?, roots.len() * stride);
                let others = memory::collect((0..length).map(|place| along.at(place)))?;
                self.read_trees(
                    links,
                    (*direction, &others, &Columns::Listed(roots)),
                    None,
                    &mut across,
                )?;
                for (at, details) in details.chunks_mut(stride).enumerate() {
                    let first = at % length * height + at / length * stride;
                    details.copy_from_slice(&across[first..first + stride]);
                }
                Ok(())
            }
        }
    }

    fn walk(&self, pairs: &[Pair], details: &mut [u64]) -> Result<()> {
        let has_sums = self.wanted.iter().any(|detail| matches!(detail, Detail::Sum(_)));
        let (mut sums, mut moves) = (vec![0; self.table.second_costs().len()], Vec::new());
        each_route(self.table, pairs, |pair, states, _| {
            if has_sums {
                self.table.sum_along(states, &mut sums, &mut moves)?;
            }
            for (value, &detail) in details[pair * self.wanted.len()..].iter_mut().zip(self.wanted)
            {
                *value = match detail {
                    _ if states.is_empty() => MISSING,
                    Detail::State(neighbour) => neighbour.among(states).map_or(MISSING, u64::from),
                    Detail::Steps => states.len() as u64 - 1,
                    Detail::Sum(column) => sums[column],
                };
            }
            Ok(())
        })
    }

    /// Fills `details` with a line for each of `roots`, of its pairs with `ends`. Their whole rows
    /// may be `known`.
    fn read_trees(
        &self,
        links: &Adjacency<Link>,
        (direction, roots, ends): (Direction, &[State], &Columns),
        known: Option<&[u64]>,
        details: &mut [u64],
    ) -> Result<()> {
        let (description, states) = (self.table.description(), links.states());
        let (threads, line) = (rayon::current_num_threads(), ends.len() * self.wanted.len());
        let height = Block::height(states).min(roots.len().div_ceil(threads));
        let read = |(tree, rows, values): &mut (PathTree, Vec<_>, _),
                    (task, details): (usize, &mut [u64])| {
            let roots = &roots[task * height..][..details.len() / line];
            if known.is_none() {
                memory::resize(rows, roots.len() * states, 0)?;
                self.table.find_rows(direction, roots, &Columns::Range(0..states as u32), rows)?;
            }
            let rows = known.map_or(&rows[..], |all| &all[task * height * states..]).chunks(states);
            for ((&root, row), details) in roots.iter().zip(rows).zip(details.chunks_mut(line)) {
                tree.grow((description, links), (direction, root, ends), row)?;
                self.read_tree(tree, (direction, root, ends), values, details)?;
            }
            Ok(())
        };
        share_out(
            threads,
            details.chunks_mut(height * line).enumerate(),
            || Ok(Default::default()),
            read,
        )
    }

    /// `values` is working memory.
    fn read_tree(
        &self,
        tree: &PathTree,
        (direction, root, ends): (Direction, State, &Columns),
        values: &mut Vec<u64>,
        details: &mut [u64],
    ) -> Result<()> {
        let (_, parent_is) = direction.orient((Neighbour::Next, Neighbour::Predecessor));
        values.clear();
        memory::resize(values, self.table.states().len(), MISSING)?;
        for (place, &detail) in self.wanted.iter().enumerate() {
            values[root.index()] = if matches!(detail, Detail::State(_)) { MISSING } else { 0 };
            for &Branch { state, parent, number } in &tree.branches {
                let above = values[parent as usize];
                values[state as usize] = match detail {
                    Detail::State(neighbour) if neighbour == parent_is => parent.into(),
                    Detail::State(_) if parent == root.0 => state.into(),
                    Detail::State(_) => above,
                    Detail::Steps => above + 1,
                    Detail::Sum(column) => {
                        above.saturating_add(self.table.second_cost(column, number)?)
                    }
                };
            }
            for (at, value) in details[place..].iter_mut().step_by(self.wanted.len()).enumerate() {
                *value = values[ends.at(at).index()];
            }
        }
        Ok(())
    }
}
