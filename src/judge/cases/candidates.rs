//! The pairs that cases are drawn from, and which of them meet the conditions.
//!
//! Here a distance is in whole units: moves, or the last decimal of the weights. No path is `NO_COST`.

use std::ops::{Range, RangeInclusive};

use super::unique::Uniqueness;
use crate::error::{Problem, Result};
use crate::format::{Coverage, Direction};
use crate::label::{Pair, State};
use crate::limits::MAX_WHOLE_STATES;
use crate::message::grouped;
use crate::parallel::{self, Spares};
use crate::pathfinder::rows::{Block, MAX_READ_PAIRS};
use crate::pathfinder::{Columns, Pathfinder};
use crate::route::NO_COST;
use crate::weight::Scale;
use crate::{Generator, Graph, Table, memory};

/// A look-up takes about as long as reading this many pairs of a whole row.
const PAIRS_A_LOOK_UP: usize = 8;
/// A graph's rows are worked out in partial tables of about this many pairs. Larger ones take more
/// memory, and smaller ones repeat the generator's preparation more often.
const PAIRS_AT_ONCE: usize = 1 << 25;

/// What a pair must meet.
#[derive(Debug, Clone, Default)]
pub(super) struct Conditions<'a> {
    pub no_equal: bool,
    pub unique: bool,
    pub against: Option<&'a dyn Pathfinder>,
    pub sources: Option<Vec<State>>,
    pub targets: Option<Vec<State>>,
}

/// The row of a root, or a part of one that is very long.
#[derive(Clone)]
pub(super) struct Run {
    pub root: State,
    columns: Range<usize>,
}

/// The other ends of some pairs of one root, with their distances.
pub(super) type Selected = Vec<(State, u64)>;

/// Any possible source with any possible target is a pair that every table in use holds.
pub(super) struct Candidates<'a> {
    pub table: &'a dyn Pathfinder,
    /// The graph that `table` searches, if it stores no distances.
    pub graph: Option<&'a Graph>,
    conditions: &'a Conditions<'a>,
    /// The possible sources and targets in ascending order, unless they are all the states.
    sides: [Option<Vec<State>>; 2],
    /// Forward if pairs are listed by source first.
    pub direction: Direction,
    /// By state: the one that has its label in the table that cases are drawn against.
    their_states: Vec<Option<State>>,
    /// Where pairs must be unique.
    unique: Option<Uniqueness<'a>>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        (table, graph): (&'a dyn Pathfinder, Option<&'a Graph>),
        conditions: &'a Conditions<'a>,
    ) -> Result<Self> {
        let (states, mut their_states) = (table.states().len(), Vec::new());
        if let Some(other) = conditions.against {
            memory::reserve(&mut their_states, states)?;
            let mut buffer = String::new();
            for state in table.states() {
                their_states.push(match other.find(table.spell(state, &mut buffer)?) {
                    Err(error) if error.is_bad_input() => None,
                    found => found?,
                });
            }
        }
        let allows = |table: &dyn Pathfinder, state, end| {
            table.coverage() != end || table.holds(state, state)
        };
        let side = |chosen: &Option<Vec<State>>, end| -> Result<_> {
            let mut listed = match chosen {
                Some(chosen) => memory::collect(chosen.iter().copied())?,
                None if table.coverage() == end => memory::collect(table.roots())?,
                None if conditions.against.is_some() => memory::collect(table.states())?,
                None => return Ok(None),
            };
            listed.iter().try_for_each(|&state| table.description().own(&[(state, state)]))?;
            listed.sort_unstable();
            listed.dedup();
            listed.retain(|&state| {
                let is_theirs =
                    |other| their_states[state.index()].is_some_and(|it| allows(other, it, end));
                state != State::UNREACHABLE
                    && allows(table, state, end)
                    && conditions.against.is_none_or(is_theirs)
            });
            Ok(Some(listed).filter(|listed| listed.len() < states))
        };
        let sides = [
            side(&conditions.sources, Coverage::Sources)?,
            side(&conditions.targets, Coverage::Targets)?,
        ];
        // This is the order of a table of cells, so that every kind gives the same cases.
        let [sources, targets] =
            sides.each_ref().map(|side| side.as_ref().map_or(states, Vec::len));
        let direction = match graph {
            Some(_) if states > MAX_WHOLE_STATES && targets < sources => Direction::Backward,
            Some(_) if states > MAX_WHOLE_STATES => Direction::Forward,
            _ => table.coverage().direction(table.weights().is_some()),
        };
        let unique = conditions.unique.then(|| Uniqueness::new(table, direction)).transpose()?;
        Ok(Self { table, graph, conditions, sides, direction, their_states, unique })
    }

    /// Whether it takes distances to tell which pairs qualify.
    pub(super) fn needs_distances(&self) -> bool {
        self.conditions.unique || self.conditions.against.is_some()
    }

    /// The possible sources and targets.
    pub(super) fn sides(&self) -> (Columns<'_>, Columns<'_>) {
        let all = Columns::Range(0..self.table.description().states);
        self.sides
            .each_ref()
            .map(|side| side.as_deref().map_or(all.clone(), Columns::Listed))
            .into()
    }

    /// The states of a row that are read: the possible ones, unless reading all is quicker.
    fn columns(&self) -> Columns<'_> {
        let ((_, others), states) =
            (self.direction.orient(self.sides()), self.table.description().states);
        if others.len() < states as usize / PAIRS_A_LOOK_UP {
            others
        } else {
            Columns::Range(0..states)
        }
    }

    /// All its runs in order, unless they are too many to read.
    pub(super) fn runs(&self) -> Result<Vec<Run>> {
        let ((roots, _), columns) = (self.direction.orient(self.sides()), self.columns().len());
        let pairs =
            roots.len() as u64 * self.graph.map_or(columns, |graph| graph.states().len()) as u64;
        if !self.table.description().can_read(pairs) {
            let [pairs, limit] = [pairs, MAX_READ_PAIRS].map(grouped);
            let message = format!(
                "these cases need the distances of {pairs} pairs, and the limit is {limit}"
            );
            let problem = Problem::new(message)
                .set("sources", "A,B,...", "to name a few sources")
                .set("targets", "A,B,...", "to name a few targets");
            return Err(problem.into());
        }
        let mut runs = Vec::new();
        for Block { rows, columns } in Block::all(roots.len(), columns) {
            for root in rows.map(|row| roots.at(row)) {
                memory::push(&mut runs, Run { root, columns: columns.clone() })?;
            }
        }
        Ok(runs)
    }

    /// Gives `visit` the place of each of `runs`, with its pairs that qualify and have one of
    /// `distances`. It runs on rayon's current pool, and keeps the order of the results.
    pub(super) fn map_runs<T: Send>(
        &self,
        runs: &[Run],
        distances: impl Fn() -> RangeInclusive<u64> + Sync,
        visit: impl Fn(usize, &Selected) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (columns, mut results) = (self.columns(), Vec::new());
        let runs_at_once = self.graph.map_or(usize::MAX, |graph| {
            PAIRS_AT_ONCE.div_ceil(graph.states().len()) * Block::all(1, columns.len()).count()
        });
        for runs in runs.chunks(runs_at_once.max(1)) {
            let partial = self.graph.map(|graph| self.partial_table(graph, runs)).transpose()?;
            let (table, height) =
                (partial.as_deref().unwrap_or(self.table), Block::height(columns.len()));
            table.description().expect_bulk();
            let earlier = results.len();
            let read = |found: &mut Vec<Selected>, task: usize| {
                let runs = &runs[task * height..runs.len().min((task + 1) * height)];
                let (roots, part) =
                    (Vec::from_iter(runs.iter().map(|run| run.root)), runs[0].columns.clone());
                found.resize_with(runs.len(), Vec::new);
                found.iter_mut().for_each(Vec::clear);
                let wanted = costs_of(table, distances());
                table.select_costs(self.direction, &roots, &columns.part(part), wanted, found)?;
                let each = (earlier + task * height..).zip(roots).zip(found);
                each.map(|((place, root), found)| {
                    self.keep_qualifying(table, root, found).and_then(|()| visit(place, found))
                })
                .collect()
            };
            let (tasks, spares) = (runs.len().div_ceil(height), Spares::new());
            let done: Vec<Vec<T>> = parallel::map(tasks, |task| {
                spares.lend(|| Ok(Vec::new()), |found| read(found, task))
            })?;
            results.extend(done.into_iter().flatten());
        }
        Ok(results)
    }

    fn partial_table(&self, graph: &Graph, runs: &[Run]) -> Result<Table> {
        let roots = runs.iter().map(|run| run.root);
        let generator = match self.direction {
            Direction::Forward => Generator::new().sources(roots),
            Direction::Backward => Generator::new().targets(roots),
        };
        Table::from_bytes(generator.build(graph)?)
    }

    /// Drops those of `found` that fail a condition, and turns the others' costs into distances.
    fn keep_qualifying(
        &self,
        table: &dyn Pathfinder,
        root: State,
        found: &mut Selected,
    ) -> Result<()> {
        if let (_, Columns::Listed(others)) = self.direction.orient(self.sides()) {
            found.retain(|(other, _)| others.binary_search(other).is_ok());
        }
        if self.conditions.no_equal {
            found.retain(|&(_, cost)| cost != 0);
        }
        if let Some(against) = self.conditions.against.filter(|_| !found.is_empty()) {
            let is_dense = found.len() * PAIRS_A_LOOK_UP >= against.states().len();
            let row = is_dense.then(|| self.row(against, self.theirs(root))).transpose()?;
            let scales = (self.table.scale(), against.scale());
            try_retain(found, |(other, ours)| {
                let theirs = match row.as_ref().and_then(|row| row.get(self.theirs(other).index()))
                {
                    Some(&cost) => cost,
                    None => against
                        .cost(self.direction.orient((self.theirs(root), self.theirs(other))))?,
                };
                Ok(differ((ours, theirs), scales))
            })?;
        }
        if let Some(unique) = self.unique.as_ref().filter(|_| !found.is_empty()) {
            let row = self.row(table, root)?;
            let mut test = unique.of_row(root, &row)?;
            try_retain(found, |(other, _)| test(other))?;
        }
        if let Some(scale) = table.weights() {
            let reached = found.iter_mut().filter(|(_, cost)| *cost != NO_COST);
            reached.for_each(|(_, cost)| *cost = scale.units(*cost));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn qualifies(&self, pair: Pair) -> Result<bool> {
        let Conditions { no_equal, against, .. } = *self.conditions;
        // Several positions of a puzzle may count as solved.
        if no_equal
            && (pair.0 == pair.1 || self.table.goal().is_some() && self.table.cost(pair)? == 0)
        {
            return Ok(false);
        }
        if let Some(other) = against {
            let theirs = other.cost((self.theirs(pair.0), self.theirs(pair.1)))?;
            if !differ((self.table.cost(pair)?, theirs), (self.table.scale(), other.scale())) {
                return Ok(false);
            }
        }
        self.unique.as_ref().map_or(Ok(true), |unique| unique.holds(pair))
    }

    /// For a possible source or target, all of which the other table has.
    #[inline]
    fn theirs(&self, ours: State) -> State {
        self.their_states[ours.index()].unwrap_or(ours)
    }

    /// The costs of the whole row of `root`, or none where `table` lacks some of them.
    fn row(&self, table: &dyn Pathfinder, root: State) -> Result<Vec<u64>> {
        let description = table.description();
        let is_whole =
            table.coverage() == Coverage::Whole || description.direction() == self.direction;
        if !is_whole || description.goal.is_some() {
            return Ok(Vec::new());
        }
        let mut costs = memory::filled(description.states as usize, 0)?;
        table.find_rows(
            self.direction,
            &[root],
            &Columns::Range(0..description.states),
            &mut costs,
        )?;
        Ok(costs)
    }
}

/// Whether the costs of two tables, which have these scales, are different distances.
#[inline]
fn differ((ours, theirs): (u64, u64), (our_scale, their_scale): (Scale, Scale)) -> bool {
    if ours == NO_COST || theirs == NO_COST {
        ours != theirs
    } else if our_scale.decimals == their_scale.decimals {
        our_scale.units(ours) != their_scale.units(theirs)
    } else {
        our_scale.weight(ours) != their_scale.weight(theirs)
    }
}

/// The costs that `distances` stand for. Below a distance's units, a cost counts free moves.
fn costs_of(table: &dyn Pathfinder, distances: RangeInclusive<u64>) -> RangeInclusive<u64> {
    let (unit, (least, most)) = (1 << table.scale().free_bits, distances.into_inner());
    let dearest = most.saturating_mul(unit).saturating_add(unit - 1).min(NO_COST - 1);
    least.saturating_mul(unit).min(NO_COST - 1)..=if most == NO_COST { NO_COST } else { dearest }
}

fn try_retain<T: Copy>(list: &mut Vec<T>, mut keep: impl FnMut(T) -> Result<bool>) -> Result<()> {
    let mut kept = 0;
    for place in 0..list.len() {
        list[kept] = list[place];
        kept += usize::from(keep(list[place])?);
    }
    list.truncate(kept);
    Ok(())
}
