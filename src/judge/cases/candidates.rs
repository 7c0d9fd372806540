//! The pairs that cases are drawn from, and whether one of them meets the conditions.
//!
//! Here a distance is in whole units: moves, or the last decimal of the weights. No path is `NO_COST`.

use std::ops::RangeInclusive;
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::Cases;
use super::origin::Origin;
use super::other_table::OtherTable;
use super::row_filter::{RowFilter, sole_step};
use crate::error::{Error, Result};
use crate::format::Coverage;
use crate::label::{Pair, State};
use crate::memory;
use crate::parallel::lock;
use crate::pathfinder::Pathfinder;
use crate::route::NO_COST;
use crate::search::Solver;
use crate::table::TableRef;
use crate::weight::Scale;

/// Where a path passes a state with more moves than this, counting is quicker than trying them all.
const MOST_TRIED: usize = 64;

/// Any of `sources` with any of `targets` is a pair that every table in use holds.
pub(super) struct Candidates<'a> {
    pub origin: Origin<'a>,
    pub scale: Scale,
    /// Ascending, as `targets` are.
    pub sources: Vec<State>,
    pub targets: Vec<State>,
    by_target: bool,
    pub no_equal: bool,
    pub unique: bool,
    pub against: Option<OtherTable<'a>>,
    /// For a graph, once a single pair has to be tried.
    solver: OnceLock<Solver>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(origin: Origin<'a>, cases: &Cases<'a>) -> Result<Self> {
        let (labels, scale) = (origin.labels()?, origin.weights().unwrap_or(Scale::STEPS));
        let against =
            cases.against.map(|table| OtherTable::new(table, labels, scale)).transpose()?;
        let possible = |chosen: &Option<Vec<State>>, end: Coverage| -> Result<Vec<State>> {
            if chosen.iter().flatten().any(|state| state.index() >= labels.len()) {
                return Err(Error::ForeignState);
            }
            let mut states = Vec::new();
            for state in (0..labels.len() as u32).map(State) {
                if chosen.as_ref().is_none_or(|chosen| chosen.binary_search(&state).is_ok())
                    && origin.allows(state, end)
                    && against.as_ref().is_none_or(|other| other.allows(state, end))
                {
                    memory::push(&mut states, state)?;
                }
            }
            Ok(states)
        };
        let sources = possible(&cases.sources, Coverage::Sources)?;
        let targets = possible(&cases.targets, Coverage::Targets)?;
        Ok(Self {
            origin,
            scale,
            by_target: origin.lists_by_target(sources.len(), targets.len()),
            sources,
            targets,
            no_equal: cases.no_equal,
            unique: cases.unique,
            against,
            solver: OnceLock::new(),
        })
    }

    /// Whether it takes distances to tell which pairs qualify.
    pub(super) fn needs_distances(&self) -> bool {
        self.unique || self.against.is_some()
    }

    /// The end that pairs are listed by first.
    pub(super) fn roots(&self) -> &[State] {
        if self.by_target { &self.targets } else { &self.sources }
    }

    pub(super) fn pair(&self, root: State, other: State) -> Pair {
        if self.by_target { (other, root) } else { (root, other) }
    }

    /// Gives `visit` each of `roots` with its pairs that qualify and have one of `distances`, as
    /// their other ends and their distances. It runs on rayon's current pool, and keeps the order.
    pub(super) fn map_rows<T: Send>(
        &self,
        roots: &[State],
        distances: impl Fn() -> RangeInclusive<u64> + Sync,
        visit: impl Fn(State, &[(State, u64)]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        self.origin.each_table(roots, self.by_target, |table, roots| {
            let read = |filter: &mut RowFilter, &root: &State| {
                visit(root, filter.read(root, distances())?)
            };
            let rows = roots.par_iter().map_init(|| RowFilter::new(self, table), read);
            results.extend(rows.collect::<Result<Vec<T>>>()?);
            Ok(())
        })?;
        Ok(results)
    }

    /// The distance, the root and the other end of each such pair, in no fixed order.
    pub(super) fn list(
        &self,
        roots: &[State],
        distances: RangeInclusive<u64>,
    ) -> Result<Vec<(u64, State, State)>> {
        let listed = Mutex::new(Vec::new());
        let append = |root, found: &[(State, u64)]| {
            let mut listed = lock(&listed);
            memory::reserve(&mut listed, found.len())?;
            listed.extend(found.iter().map(|&(other, distance)| (distance, root, other)));
            Ok(())
        };
        self.map_rows(roots, || distances.clone(), append)?;
        Ok(std::mem::take(&mut lock(&listed)))
    }

    pub(super) fn qualifies(&self, pair: Pair) -> Result<bool> {
        if self.no_equal && pair.0 == pair.1 {
            return Ok(false);
        }
        if !self.needs_distances() {
            return Ok(true);
        }
        let puzzle: &dyn Pathfinder = match self.origin {
            Origin::Table(table) => &**table,
            Origin::Graph(graph) => self.solver.get_or_init(|| Solver::new(graph.clone())),
        };
        if let Some(other) = &self.against
            && !other.differs(pair, distance_of(self.scale, puzzle.cost(pair)?))?
        {
            return Ok(false);
        }
        match self.origin {
            _ if !self.unique => Ok(true),
            Origin::Table(table) => is_unique(table, pair),
            Origin::Graph(_) => Ok(puzzle.count(pair.0, pair.1)?.to_u64() == Some(1)),
        }
    }
}

#[inline]
pub(super) fn distance_of(scale: Scale, cost: u64) -> u64 {
    if cost == NO_COST { NO_COST } else { scale.units(cost) }
}

/// Walks towards the root until the way forks, which is mostly far sooner than a count would end.
fn is_unique(table: &TableRef, pair: Pair) -> Result<bool> {
    let (root, mut state) = table.root_and_other(pair);
    let moves = table.moves_to_root()?;
    while state != root {
        if moves.of(state.index()).len() > MOST_TRIED {
            return Ok(table.count(pair.0, pair.1)?.to_u64() == Some(1));
        }
        match sole_step(moves, state, |state| table.cost(table.pair(root, state)))? {
            Some(nearer) => state = nearer,
            None => return Ok(false),
        }
    }
    Ok(true)
}
