//! The one interface to every kind of table, and to the search that needs none.
//!
//! A kind answers four questions. `general` does the rest of the trait on top of those, and a kind
//! overrides what it can do faster. `answers` has the calls that users make.

mod answers;
mod description;
mod general;
mod internal;
#[cfg(feature = "generate")]
pub(crate) mod rows;

use std::ops::{Range, RangeInclusive};

use crate::error::{Damage, Error, Result};
use crate::format::{Coverage, Direction};
use crate::label::{Label, Labels, Pair, State};
use crate::memory;
use crate::route::packed::{RecordFormat, Section};
use crate::route::{Routes, ShortestPaths};
pub use answers::Step;
pub(crate) use description::{Description, SecondCost, Storage};
pub(crate) use general::{
    each_route, look_up_predecessors, look_up_rows, select_from_rows, walk_to_neighbours,
    walk_to_steps,
};

/// Pairs that are looked up together. More hide more waiting, until they outgrow the L1 cache.
pub(crate) const BATCH_PAIRS: usize = 512;
/// In place of a count that is too large for a word, or has not been made.
pub(crate) const UNCOUNTED: u64 = u64::MAX;
/// In place of the index of a state or the number of a move, where there is none.
pub(crate) const ABSENT: u32 = u32::MAX;
pub(crate) const BROKEN_PATH: Damage = Damage::Malformed("a path does not lead to its end");

/// A move, as the state that it leaves has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Successor {
    pub to: State,
    /// Its place in `Description::move_names`, or 0 if moves have no names.
    pub name: u32,
    /// Above 0. See `weight::Scale`.
    pub cost: u64,
    /// What `Pathfinder::second_cost` knows it by.
    pub number: u32,
}

/// A state beside one end of a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Neighbour {
    /// The one after the source.
    Next,
    /// The one before the target.
    Predecessor,
}

impl Neighbour {
    /// The one on the path through `states`, unless that has no move.
    pub(crate) fn among(self, states: &[u32]) -> Option<u32> {
        match self {
            Self::Next => states.get(1).copied(),
            Self::Predecessor => states.iter().nth_back(1).copied(),
        }
    }
}

/// The states that each row of a matrix has a place for.
#[derive(Debug, Clone)]
pub(crate) enum Columns<'a> {
    Range(Range<u32>),
    Listed(&'a [State]),
}

impl Columns<'_> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Listed(states) => states.len(),
        }
    }

    #[inline]
    pub(crate) fn at(&self, place: usize) -> State {
        match self {
            Self::Range(range) => State(range.start + place as u32),
            Self::Listed(states) => states[place],
        }
    }

    /// Those at `places`.
    pub(crate) fn part(&self, places: Range<usize>) -> Self {
        match self {
            Self::Range(all) => {
                Self::Range(all.start + places.start as u32..all.start + places.end as u32)
            }
            Self::Listed(states) => Self::Listed(&states[places]),
        }
    }
}

/// One of the equal parts into which some work is cut for threads.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Share(usize);

impl Share {
    const COUNT: usize = 64;

    /// Its part of so many `items`. The first share has the first item.
    pub(crate) fn of(self, items: usize) -> Range<usize> {
        let each = items.div_ceil(Self::COUNT);
        self.0 * each..items.min((self.0 + 1) * each)
    }
}

/// Finds shortest paths: a [`Table`](crate::Table) of any kind, or a solver that needs none.
///
/// Both dereference to `dyn Pathfinder`, whose methods below are the ones to call. Threads may
/// share one. The trait is sealed, and its own methods are the crate's.
// They take states that `Description::own` has passed, and leave `Description::guarded` to callers.
#[allow(private_interfaces)]
pub trait Pathfinder: Send + Sync + std::any::Any {
    #[doc(hidden)]
    fn description(&self) -> &Description;

    /// The state that `label` names, if any does.
    #[doc(hidden)]
    fn find(&self, label: Label) -> Result<Option<State>>;

    /// The label of `state`. One that is not stored is written in `buffer`, in place of its text.
    #[doc(hidden)]
    fn spell<'a>(&'a self, state: State, buffer: &'a mut String) -> Result<Label<'a>>;

    /// Replaces `moves` with those that leave `state`, in move order.
    #[doc(hidden)]
    fn successors(&self, state: State, moves: &mut Vec<Successor>) -> Result<()>;

    /// Gives each of `pairs` the cost of its shortest path, or `NO_COST`, in `costs`, which is as long.
    #[doc(hidden)]
    fn costs(&self, pairs: &[Pair], costs: &mut [u64]) -> Result<()>;

    /// All the labels, if they are stored. The first call may read them through.
    #[doc(hidden)]
    fn stored_labels(&self) -> Result<Option<Labels<'_>>> {
        Ok(None)
    }

    /// The value in `column` of `Description::second_costs` of the move that has `number`.
    #[doc(hidden)]
    fn second_cost(&self, _column: usize, _number: u32) -> Result<u64> {
        Ok(0)
    }

    /// Checks a share of its checksums now, and not as look-ups come to them.
    #[doc(hidden)]
    fn check_checksums(&self, _share: Share) -> Result<()> {
        Ok(())
    }

    /// The error for a label that `find` does not know.
    #[doc(hidden)]
    fn unknown(&self, label: String) -> Error {
        let Description { name, states, .. } = self.description();
        let spelled =
            |state| Ok::<_, Error>(self.spell(State(state), &mut String::new())?.to_string());
        let error =
            || Ok(Error::unknown_state(label, name, *states, [spelled(0)?, spelled(states - 1)?]));
        error().unwrap_or_else(|damage| damage)
    }

    /// How many of `pairs` come before the first that it cannot answer for.
    #[doc(hidden)]
    fn count_held(&self, pairs: &[Pair]) -> usize {
        let description = self.description();
        if description.coverage == Coverage::Whole {
            return pairs.len();
        }
        pairs.iter().take_while(|&&pair| description.locate(pair).is_some()).count()
    }

    /// Gives each of `pairs` the number of moves in its path, or `NO_PATH`.
    #[doc(hidden)]
    fn find_steps(&self, pairs: &[Pair], steps: &mut [u32]) -> Result<()> {
        if self.description().weights.is_some() {
            return walk_to_steps(self, pairs, steps);
        }
        let mut costs = memory::filled(pairs.len(), 0)?;
        self.costs(pairs, &mut costs)?;
        // This cuts `NO_COST` to `NO_PATH`.
        steps.iter_mut().zip(costs).for_each(|(steps, cost)| *steps = cost as u32);
        Ok(())
    }

    /// Replaces `routes` with the first shortest paths of the first `pairs`, at least one.
    #[doc(hidden)]
    fn find_routes(&self, pairs: &[Pair], routes: &mut Routes) -> Result<()> {
        general::first_paths(self, pairs, routes)
    }

    /// The neighbour that `find_neighbours` gives with no walk of the whole path, if either.
    #[doc(hidden)]
    fn quick_neighbour(&self) -> Option<Neighbour> {
        None
    }

    /// Fills `costs`, and `states` with the index of the `wanted` neighbour of each of `pairs`. A
    /// pair whose cost is 0 or `NO_COST` has none.
    #[doc(hidden)]
    fn find_neighbours(
        &self,
        pairs: &[Pair],
        wanted: Neighbour,
        costs: &mut [u64],
        states: &mut [u32],
    ) -> Result<()> {
        walk_to_neighbours(self, pairs, wanted, costs, states)
    }

    /// Replaces `paths` with every shortest path of `pair`.
    #[doc(hidden)]
    fn find_all_paths(&self, pair: Pair, paths: &mut ShortestPaths) -> Result<()> {
        general::all_paths(self, pair, paths)
    }

    /// Gives each of `pairs` its number of shortest paths, where that is quicker than finding them
    /// all. It leaves any other as it is, which is `UNCOUNTED`.
    #[doc(hidden)]
    fn find_counts(&self, _pairs: &[Pair], _counts: &mut [u64]) -> Result<()> {
        Ok(())
    }

    /// The move that a shortest path takes from `from` to `to`: the first of the cheapest.
    /// `moves` is working memory.
    #[doc(hidden)]
    fn move_between(
        &self,
        (from, to): Pair,
        moves: &mut Vec<Successor>,
    ) -> Result<Option<Successor>> {
        self.successors(from, moves)?;
        Ok(moves.iter().filter(|step| step.to == to).min_by_key(|step| step.cost).copied())
    }

    /// Fills `costs` with a row for each of `roots`, which are the sources of their pairs if
    /// `direction` is forward, and otherwise the targets. `Description::direction` is the faster.
    #[doc(hidden)]
    fn find_rows(
        &self,
        direction: Direction,
        roots: &[State],
        columns: &Columns,
        costs: &mut [u64],
    ) -> Result<()> {
        look_up_rows(self, direction, roots, columns, costs)
    }

    /// Adds to the list of each of `roots` the `columns` whose costs are `wanted`, with those costs.
    #[doc(hidden)]
    fn select_costs(
        &self,
        direction: Direction,
        roots: &[State],
        columns: &Columns,
        wanted: RangeInclusive<u64>,
        found: &mut [Vec<(State, u64)>],
    ) -> Result<()> {
        select_from_rows(self, direction, roots, columns, wanted, found)
    }

    /// Adds the pairs at each cost to `counts`, if that is quicker than reading their rows, and
    /// says whether it did. The rows run in `Description::direction`, and moves have no weights.
    #[doc(hidden)]
    fn count_costs(
        &self,
        _roots: &[State],
        _columns: &Columns,
        _counts: &mut Vec<u64>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Fills `states` with the predecessor of each of `targets` from `source`, or with `ABSENT`. It
    /// is called only where `quick_neighbour` is the predecessor.
    #[doc(hidden)]
    fn find_row_predecessors(
        &self,
        source: State,
        targets: &Columns,
        states: &mut [u32],
    ) -> Result<()> {
        look_up_predecessors(self, source, targets, states)
    }

    /// For the deep check: fills `costs` with the whole rows of `roots` as they are stored, however
    /// false. If each pair has a stored move, towards its root, it replaces `moves` with their
    /// numbers. A pair that has none gets `ABSENT`.
    #[doc(hidden)]
    fn stored_rows(&self, roots: &[State], costs: &mut [u64], _moves: &mut Vec<u32>) -> Result<()> {
        let description = self.description();
        self.find_rows(
            description.direction(),
            roots,
            &Columns::Range(0..description.states),
            costs,
        )
    }

    /// For the deep check: checks the rules of its format that opening it does not.
    #[doc(hidden)]
    fn check_rules(&self) -> Result<()> {
        Ok(())
    }

    /// Replaces each record of `sections`, which starts with its column, with that column's path,
    /// or with zeros. It is called only where `Description::walks_rows`.
    #[doc(hidden)]
    fn walk_rows(&self, _format: RecordFormat, sections: &mut [Section], _threads: usize) {
        sections.iter_mut().for_each(|section| section.records.fill(0));
    }
}

impl AsRef<dyn Pathfinder> for dyn Pathfinder {
    fn as_ref(&self) -> &dyn Pathfinder {
        self
    }
}
