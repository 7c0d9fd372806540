//! The one interface to every kind of table, and to the search that needs none.
//!
//! A kind answers four questions. The rest of the trait is written here on top of those, and a kind
//! overrides what it can do faster. `answers` has the calls that users make.

mod answers;
mod description;
#[cfg(feature = "generate")]
pub(crate) mod rows;

use std::ops::{Range, RangeInclusive};

use hashbrown::HashSet;

use crate::error::{Damage, Error, Result};
use crate::format::{Coverage, Direction};
use crate::label::{Label, Labels, Pair, State};
use crate::memory;
use crate::route::packed::{RecordFormat, Section};
use crate::route::{NO_COST, NO_PATH, Routes, ShortestPaths};
pub use answers::Step;
pub(crate) use description::{Description, SecondCost, Storage};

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
        let pairs = &pairs[..pairs.len().min(routes.likely_to_fit())];
        let (mut costs, mut nearer) = (vec![0; pairs.len()], NearerMoves::default());
        self.costs(pairs, &mut costs)?;
        routes.clear();
        for (&(source, target), mut left) in pairs.iter().zip(costs) {
            if routes.used >= Routes::FULL {
                break;
            } else if left == NO_COST {
                routes.push(NO_PATH)?;
                continue;
            }
            let (mut states, mut names) = (vec![source.0], Vec::new());
            let mut state = source;
            while left > 0 {
                let first = nearer.of(self, (state, target), left)?[0];
                (state, left) = (first.to, left - first.cost);
                memory::push(&mut states, state.0)?;
                memory::push(&mut names, first.name)?;
                if names.len() > self.description().most_steps {
                    return Err(self.description().damaged()(BROKEN_PATH));
                }
            }
            let places = routes.push(names.len() as u32)?;
            places.0.copy_from_slice(&states);
            places.1[..names.len()].copy_from_slice(&names);
        }
        Ok(())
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
    fn find_all_paths(&self, (source, target): Pair, paths: &mut ShortestPaths) -> Result<()> {
        let (mut cost, mut nearer, mut seen) = ([0], NearerMoves::default(), HashSet::new());
        self.costs(&[(source, target)], &mut cost)?;
        paths.reset(source.0, cost[0] != NO_COST);
        let mut waiting = Vec::from_iter((cost[0] != NO_COST).then_some((source, cost[0])));
        while let Some((state, left)) = waiting.pop() {
            if left == 0 {
                continue;
            }
            for (rank, step) in (0..).zip(nearer.of(self, (state, target), left)?) {
                paths.add_move(state.0, rank, step.to.0, step.name)?;
                if seen.insert(step.to) {
                    memory::push(&mut waiting, (step.to, left - step.cost))?;
                }
            }
        }
        paths.finish();
        Ok(())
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

/// Working memory for the rule of ties.
#[derive(Default)]
struct NearerMoves {
    moves: Vec<Successor>,
    pairs: Vec<Pair>,
    costs: Vec<u64>,
}

impl NearerMoves {
    /// The moves that start the shortest paths of a pair that has this `cost`, in move order. There
    /// is at least one.
    fn of(
        &mut self,
        finder: &(impl Pathfinder + ?Sized),
        (state, target): Pair,
        cost: u64,
    ) -> Result<&[Successor]> {
        let description = finder.description();
        finder.successors(state, &mut self.moves)?;
        self.moves.retain(|step| step.cost <= cost && description.may_enter(step.to, target));
        self.pairs.clear();
        self.pairs.extend(self.moves.iter().map(|step| (step.to, target)));
        self.costs.resize(self.pairs.len(), 0);
        finder.costs(&self.pairs, &mut self.costs)?;
        let mut rests = self.costs.iter();
        // Only the target is at no distance from itself, unless a puzzle has several solved states.
        let may_end = |step: &Successor| step.to == target || description.goal.is_some();
        self.moves.retain(|step| {
            rests.next() == Some(&(cost - step.cost)) && (step.cost < cost || may_end(step))
        });
        if self.moves.is_empty() {
            Err(description.damaged()(BROKEN_PATH))
        } else {
            Ok(&self.moves)
        }
    }
}

/// Calls `visit` with the place of each of `pairs`, and the states and the move names of its path.
/// A pair with no path has no states.
pub(crate) fn each_route(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    mut visit: impl FnMut(usize, &[u32], &[u32]) -> Result<()>,
) -> Result<()> {
    let (mut done, mut routes) = (0, Routes::default());
    while done < pairs.len() {
        finder.find_routes(&pairs[done..], &mut routes)?;
        for route in routes.iter(finder.description().names()) {
            let (states, names) =
                route.map(|route| (route.states, route.names)).unwrap_or_default();
            visit(done, states, names)?;
            done += 1;
        }
    }
    Ok(())
}

/// `Pathfinder::find_steps` by way of whole paths.
pub(crate) fn walk_to_steps(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    steps: &mut [u32],
) -> Result<()> {
    each_route(finder, pairs, |pair, states, _| {
        steps[pair] = (states.len() as u32).wrapping_sub(1);
        Ok(())
    })
}

/// `Pathfinder::find_neighbours` by way of whole paths.
pub(crate) fn walk_to_neighbours(
    finder: &(impl Pathfinder + ?Sized),
    pairs: &[Pair],
    wanted: Neighbour,
    costs: &mut [u64],
    states: &mut [u32],
) -> Result<()> {
    each_route(finder, pairs, |pair, path, _| {
        costs[pair] = (path.len() as u64).wrapping_sub(1);
        states[pair] = wanted.among(path).unwrap_or(0);
        Ok(())
    })?;
    if finder.description().weights.is_some() { finder.costs(pairs, costs) } else { Ok(()) }
}

/// `Pathfinder::find_rows` by way of batches of pairs.
pub(crate) fn look_up_rows(
    finder: &(impl Pathfinder + ?Sized),
    direction: Direction,
    roots: &[State],
    columns: &Columns,
    costs: &mut [u64],
) -> Result<()> {
    let of_root =
        |&root| (0..columns.len()).map(move |at| direction.orient((root, columns.at(at))));
    let (mut all, mut pairs) = (roots.iter().flat_map(of_root), Vec::new());
    costs.chunks_mut(finder.description().batch_pairs).try_for_each(|costs| {
        pairs.clear();
        pairs.extend(all.by_ref().take(costs.len()));
        finder.costs(&pairs, costs)
    })
}

/// `Pathfinder::select_costs` by way of whole rows.
pub(crate) fn select_from_rows(
    finder: &(impl Pathfinder + ?Sized),
    direction: Direction,
    roots: &[State],
    columns: &Columns,
    wanted: RangeInclusive<u64>,
    found: &mut [Vec<(State, u64)>],
) -> Result<()> {
    let mut costs = memory::filled(roots.len() * columns.len(), 0)?;
    finder.find_rows(direction, roots, columns, &mut costs)?;
    for (row, found) in costs.chunks(columns.len()).zip(found) {
        for (place, &cost) in row.iter().enumerate().filter(|(_, cost)| wanted.contains(cost)) {
            memory::push(found, (columns.at(place), cost))?;
        }
    }
    Ok(())
}

/// `Pathfinder::find_row_predecessors` by way of batches of pairs.
pub(crate) fn look_up_predecessors(
    finder: &(impl Pathfinder + ?Sized),
    source: State,
    targets: &Columns,
    states: &mut [u32],
) -> Result<()> {
    for (first, states) in (0..).step_by(BATCH_PAIRS).zip(states.chunks_mut(BATCH_PAIRS)) {
        let pairs =
            Vec::from_iter((first..first + states.len()).map(|at| (source, targets.at(at))));
        let mut costs = vec![0; pairs.len()];
        finder.find_neighbours(&pairs, Neighbour::Predecessor, &mut costs, states)?;
        for (state, cost) in states.iter_mut().zip(costs) {
            *state = if (1..NO_COST).contains(&cost) { *state } else { ABSENT };
        }
    }
    Ok(())
}
