//! The look-ups, for pairs of indices, of whatever finds paths.

use std::ops::ControlFlow;
use std::sync::Arc;

use hoptable::{Coverage, Error, NO_PATH, Pathfinder, Route, Weight};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::failure::{Result, collect, copied, extend};
use crate::labels::{Labels, Owner, Shared, UNKNOWN, index_of, state_at};
use crate::pairs::{Ends, Pairs};
use crate::work::Work;

/// The `Keys` of `hoptable/_types.py`: the sources, the targets, and whether each are labels.
#[derive(FromPyObject)]
struct Keys<'py>(PyReadonlyArray1<'py, u64>, PyReadonlyArray1<'py, u64>, (bool, bool));

/// The length of each route, or -1 for none; the indices of their states; the names of their moves.
type Listed<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<i64>>, Bound<'py, PyList>);

#[pyclass(frozen, module = "hoptable._native")]
pub(crate) struct RawPathfinder {
    pub shared: Shared,
    /// See `Pairs::needs_pool`.
    pub needs_pool: bool,
}

impl RawPathfinder {
    fn finder(&self) -> &dyn Pathfinder {
        (*self.shared).as_ref()
    }

    fn pairs<'a>(&'a self, keys: &'a Keys, are_distances: bool) -> Result<Pairs<'a>> {
        let Keys(sources, targets, are_labels) = keys;
        let ends = [
            Ends { keys: sources.as_slice()?, are_labels: are_labels.0 },
            Ends { keys: targets.as_slice()?, are_labels: are_labels.1 },
        ];
        Ok(Pairs { finder: self.finder(), ends, needs_pool: self.needs_pool, are_distances })
    }
}

/// A method that takes `out` fills it, with no path where an end is unknown, and gives whether every
/// end was known.
#[pymethods]
impl RawPathfinder {
    fn labels(&self) -> Labels {
        Labels(Owner::Pathfinder(Arc::clone(&self.shared)))
    }

    fn roots<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray1<i64>>> {
        let roots = collect(self.finder().roots().map(|root| Ok(index_of(Some(root)))))?;
        Ok(PyArray1::from_vec(py, roots))
    }

    #[getter]
    fn name(&self) -> &str {
        self.finder().puzzle()
    }

    #[getter]
    fn coverage(&self) -> &'static str {
        match self.finder().coverage() {
            Coverage::Sources => "sources",
            Coverage::Targets => "targets",
            _ => "whole",
        }
    }

    #[getter]
    fn move_count(&self) -> u64 {
        self.finder().move_count()
    }

    #[getter]
    fn decimals(&self) -> Option<u32> {
        self.finder().decimals()
    }

    #[getter]
    fn second_costs(&self) -> Vec<&str> {
        self.finder().second_costs().collect()
    }

    fn steps(&self, keys: Keys, mut out: PyReadwriteArray1<u32>) -> Result<bool> {
        let (py, finder) = (out.py(), self.finder());
        let pairs = self.pairs(&keys, finder.decimals().is_none())?;
        pairs.fill(py, (out.as_slice_mut()?, NO_PATH), |pairs, out| finder.steps_into(pairs, out))
    }

    fn distances(&self, keys: Keys, mut out: PyReadwriteArray1<f64>) -> Result<bool> {
        let (py, finder) = (out.py(), self.finder());
        let out = (out.as_slice_mut()?, f64::INFINITY);
        self.pairs(&keys, true)?.fill(py, out, |pairs, out| finder.distances_into(pairs, out))
    }

    fn along(&self, column: &str, keys: Keys, mut out: PyReadwriteArray1<f64>) -> Result<bool> {
        let (py, finder) = (out.py(), self.finder());
        self.pairs(&keys, false)?.fill(py, (out.as_slice_mut()?, f64::INFINITY), |pairs, out| {
            let sums = out.iter_mut().zip(finder.along(pairs, column)?);
            sums.for_each(|(float, sum)| *float = sum.map_or(f64::INFINITY, Weight::to_f64));
            Ok(())
        })
    }

    /// The index of the state after each source, or else before each target.
    fn neighbours(&self, next: bool, keys: Keys, mut out: PyReadwriteArray1<i64>) -> Result<bool> {
        let (py, finder) = (out.py(), self.finder());
        self.pairs(&keys, false)?.fill(py, (out.as_slice_mut()?, UNKNOWN), |pairs, out| {
            let states = if next { finder.next_states(pairs) } else { finder.predecessors(pairs) };
            out.iter_mut().zip(states?).for_each(|(index, state)| *index = index_of(state));
            Ok(())
        })
    }

    /// Each pair's number of shortest move sequences, in base 256 with the least digit first.
    fn counts<'py>(&self, py: Python<'py>, keys: Keys) -> Result<Vec<Bound<'py, PyBytes>>> {
        let (finder, mut found) = (self.finder(), Vec::new());
        self.pairs(&keys, false)?.each(py, |pairs| extend(&mut found, finder.counts(pairs)?))?;
        collect(found.iter().map(|count| copied(py, &count.to_le_bytes())))
    }

    /// The first shortest route of each pair: its moves, or else its states.
    fn routes<'py>(&self, py: Python<'py>, keys: Keys, moves: bool) -> Result<Listed<'py>> {
        let finder = self.finder();
        let mut found = Routes::new(finder, moves)?;
        self.pairs(&keys, false)?.each(py, |pairs| {
            let mut added = Ok(());
            finder.routes(pairs, |route| {
                if added.is_ok() {
                    added = found.add(route);
                }
            })?;
            added
        })?;
        found.listed(py)
    }

    /// Up to `limit` shortest routes of one pair, in move order.
    fn all_routes<'py>(
        &self,
        py: Python<'py>,
        pair: (i64, i64),
        moves: bool,
        limit: usize,
    ) -> Result<Listed<'py>> {
        let finder = self.finder();
        let mut found = Routes::new(finder, moves)?;
        Work::default().run(py, |watch| {
            let mut added = Ok(());
            finder.all_routes((state_at(pair.0), state_at(pair.1)), !moves, |route| {
                if found.lengths.len() == limit {
                    return ControlFlow::Break(());
                }
                added = watch.check().and_then(|()| found.add(Some(route)));
                if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            added
        })?;
        found.listed(py)
    }
}

/// Routes end to end: their moves, or else their states.
#[derive(Default)]
struct Routes<'finder> {
    wants_moves: bool,
    lengths: Vec<i64>,
    states: Vec<i64>,
    moves: Vec<&'finder str>,
}

impl<'finder> Routes<'finder> {
    fn new(finder: &dyn Pathfinder, wants_moves: bool) -> Result<Self> {
        if wants_moves && !finder.has_move_names() {
            return Err(Error::NoMoveNames.into());
        }
        Ok(Self { wants_moves, ..Self::default() })
    }

    fn add(&mut self, route: Option<Route<'finder, '_>>) -> Result<()> {
        let Some(route) = route else { return extend(&mut self.lengths, [-1]) };
        extend(&mut self.lengths, [i64::from(route.steps()) + i64::from(!self.wants_moves)])?;
        match route.moves().filter(|_| self.wants_moves) {
            Some(moves) => extend(&mut self.moves, moves),
            None => extend(&mut self.states, route.states().map(Some).map(index_of)),
        }
    }

    fn listed(self, py: Python<'_>) -> Result<Listed<'_>> {
        let moves = PyList::new(py, self.moves)?;
        Ok((PyArray1::from_vec(py, self.lengths), PyArray1::from_vec(py, self.states), moves))
    }
}
