//! Paths, moves, hints and counts, for pairs of indices.

use std::ops::ControlFlow;

use hoptable::{Error, Route, State, Table};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::failure::{Result, collect, extend};
use crate::labels::{Indices, index_of};
use crate::table::RawTable;
use crate::work::Work;

/// The length of each route, or -1 for none; the indices of their states; the names of their moves.
type Listed<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<i64>>, Bound<'py, PyList>);

/// Routes end to end: their moves, or else their states.
#[derive(Default)]
struct Routes<'table> {
    wants_moves: bool,
    lengths: Vec<i64>,
    states: Vec<i64>,
    moves: Vec<&'table str>,
}

impl<'table> Routes<'table> {
    fn new(table: &Table, wants_moves: bool) -> Result<Self> {
        if wants_moves && !table.has_move_names() {
            return Err(Error::NoMoveNames.into());
        }
        Ok(Self { wants_moves, ..Self::default() })
    }

    fn add(&mut self, route: Option<Route<'table, '_>>) -> Result<()> {
        let Some(route) = route else { return extend(&mut self.lengths, [-1]) };
        extend(&mut self.lengths, [i64::from(route.distance()) + i64::from(!self.wants_moves)])?;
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

fn state_at(table: &Table, index: i64) -> Result<State> {
    Ok(table.state_at(index as usize).ok_or(Error::ForeignState)?)
}

fn pairs_at(table: &Table, sources: Indices, targets: Indices) -> Result<Vec<(State, State)>> {
    let pairs = sources.as_slice()?.iter().zip(targets.as_slice()?);
    collect(pairs.map(|(&from, &to)| Ok((state_at(table, from)?, state_at(table, to)?))))
}

/// The first shortest route of each pair.
#[pyfunction]
pub(crate) fn routes<'py>(
    py: Python<'py>,
    raw: &RawTable,
    sources: Indices,
    targets: Indices,
    moves: bool,
) -> Result<Listed<'py>> {
    let table = &*raw.table;
    let (pairs, mut found) = (pairs_at(table, sources, targets)?, Routes::new(table, moves)?);
    py.detach(|| {
        let mut kept = Ok(());
        table.routes(&pairs, |route| {
            if kept.is_ok() {
                kept = found.add(route);
            }
        })?;
        kept
    })?;
    found.listed(py)
}

/// Up to `limit` shortest routes of one pair, in move order.
#[pyfunction]
pub(crate) fn all_routes<'py, 'table>(
    py: Python<'py>,
    raw: &'table RawTable,
    pair: (i64, i64),
    moves: bool,
    limit: usize,
) -> Result<Listed<'py>> {
    let table = &*raw.table;
    let (source, target) = (state_at(table, pair.0)?, state_at(table, pair.1)?);
    let mut found = Routes::new(table, moves)?;
    Work::default().run(py, |watch| {
        let mut kept = Ok(());
        let keep = |route: Route<'table, '_>| {
            if found.lengths.len() == limit {
                return ControlFlow::Break(());
            }
            kept = watch.check().and_then(|()| found.add(Some(route)));
            if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        match moves {
            true => table.all_routes(source, target, keep)?,
            false => table.all_paths(source, target, keep)?,
        }
        kept
    })?;
    found.listed(py)
}

/// For each pair, the index of the state after its source or else before its target, or -1.
#[pyfunction]
pub(crate) fn neighbours<'py>(
    py: Python<'py>,
    raw: &RawTable,
    sources: Indices,
    targets: Indices,
    after_source: bool,
) -> Result<Bound<'py, PyArray1<i64>>> {
    let (table, pairs) = (&*raw.table, pairs_at(&raw.table, sources, targets)?);
    let find = if after_source { Table::next } else { Table::predecessor };
    let found = pairs.iter().map(|&(source, target)| Ok(index_of(find(table, source, target)?)));
    Ok(PyArray1::from_vec(py, py.detach(|| collect(found))?))
}

/// Each pair's number of shortest move sequences, in base 256 with the least digit first.
#[pyfunction]
pub(crate) fn counts<'py>(
    py: Python<'py>,
    raw: &RawTable,
    sources: Indices,
    targets: Indices,
) -> Result<Vec<Bound<'py, PyBytes>>> {
    collect(pairs_at(&raw.table, sources, targets)?.into_iter().map(|(source, target)| {
        py.check_signals()?;
        let count = py.detach(|| raw.table.count(source, target))?;
        Ok(PyBytes::new(py, &count.to_le_bytes()))
    }))
}
