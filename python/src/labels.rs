//! From labels to the indices of states and back, for a graph or a pathfinder.

use std::sync::Arc;

use hoptable::{Error, Graph, Label, Pathfinder, State};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList, PyString};

use crate::failure::{Result, collect, extend};

/// The index of a label that no state has.
pub(crate) const UNKNOWN: i64 = -1;
/// Objects that are read and then found, while their texts are in the L1 cache.
const PIECE: usize = 1 << 9;
/// Objects that are remembered. More would leave the L2 cache.
const RECENT: usize = 1 << 15;

pub(crate) type Indices<'py> = PyReadonlyArray1<'py, i64>;

/// The label that a `str` or an integer is. Python reads every other kind of object.
#[inline]
pub(crate) fn label_of<'a>(object: &'a Bound<PyAny>) -> Option<Label<'a>> {
    if let Ok(text) = object.cast_exact::<PyString>() {
        return text.to_str().ok().map(Label::Text);
    }
    let is_bool = !object.is_exact_instance_of::<PyInt>() && object.is_instance_of::<PyBool>();
    if is_bool { None } else { object.extract().ok().map(Label::Number) }
}

pub(crate) fn index_of(state: Option<State>) -> i64 {
    state.map_or(UNKNOWN, |state| state.index() as i64)
}

/// The state that `index_of` gave `index` for. The library refuses one that is out of range.
pub(crate) fn state_at(index: i64) -> State {
    State::from_index(index as u32)
}

pub(crate) fn states_at(indices: Option<Indices>) -> Result<Option<Vec<State>>> {
    let states = |indices: Indices| collect(indices.as_slice()?.iter().map(|&at| Ok(state_at(at))));
    indices.map(states).transpose()
}

/// A table or a solver, which several Python objects hold.
pub(crate) type Shared = Arc<dyn AsRef<dyn Pathfinder> + Send + Sync>;

pub(crate) enum Owner {
    Graph(Arc<Graph>),
    Pathfinder(Shared),
}

/// The labels of a graph or a pathfinder.
#[pyclass(frozen, module = "hoptable._native")]
pub(crate) struct Labels(pub Owner);

impl Labels {
    /// Adds the index of each of `labels` to `found`. About `expected` are to be found in all.
    fn find<'a>(
        &self,
        mut labels: impl Iterator<Item = Label<'a>>,
        expected: usize,
        found: &mut Vec<i64>,
    ) -> Result<()> {
        let finder = match &self.0 {
            Owner::Graph(graph) => {
                return extend(found, labels.map(|label| index_of(graph.state(label).ok())));
            }
            Owner::Pathfinder(finder) => (**finder).as_ref(),
        };
        loop {
            match finder.find_states(&mut labels, expected, |state| found.push(index_of(state))) {
                // A scramble that cannot be read is unknown, and the labels after it are still found.
                Err(Error::BadInput(_)) => found.push(UNKNOWN),
                outcome => return Ok(outcome?),
            }
        }
    }
}

#[pymethods]
impl Labels {
    fn __len__(&self) -> usize {
        match &self.0 {
            Owner::Graph(graph) => graph.states().len(),
            Owner::Pathfinder(finder) => (**finder).as_ref().states().len(),
        }
    }

    /// Whether they are a permutation puzzle's, which are worked out and not stored.
    #[getter]
    fn are_positions(&self) -> bool {
        matches!(&self.0, Owner::Pathfinder(finder) if (**finder).as_ref().goal().is_some())
    }

    /// What follows "is not a state" in the message for this unknown label.
    fn why_unknown(&self, label: &Bound<PyAny>) -> String {
        let Some(label) = label_of(label) else { return String::new() };
        let refusal = match &self.0 {
            Owner::Graph(graph) => graph.state(label),
            Owner::Pathfinder(finder) => (**finder).as_ref().state(label),
        };
        match refusal {
            Err(Error::UnknownState { known, .. }) => format!(" of {known}"),
            Err(error) => format!(": {error}"),
            Ok(_) => String::new(),
        }
    }

    /// The label of each index, as an `int` or a `str`.
    fn at<'py>(&self, py: Python<'py>, indices: Indices) -> Result<Bound<'py, PyList>> {
        let (list, mut appended) = (PyList::empty(py), Ok(()));
        let mut states = indices.as_slice()?.iter().copied().map(state_at);
        let mut append = |label: Label| {
            if appended.is_ok() {
                appended = match label {
                    Label::Number(number) => list.append(number),
                    Label::Text(text) => {
                        PyString::from_bytes(py, text.as_bytes()).and_then(|text| list.append(text))
                    }
                };
            }
        };
        match &self.0 {
            Owner::Graph(graph) => states.try_for_each(|state| graph.label(state).map(&mut append)),
            Owner::Pathfinder(finder) => (**finder).as_ref().labels(states, append),
        }?;
        Ok(appended.map(|()| list)?)
    }

    /// The index of each number, or -1.
    fn find_numbers<'py>(
        &self,
        py: Python<'py>,
        numbers: PyReadonlyArray1<u64>,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        let numbers = numbers.as_slice()?;
        let mut found = Vec::new();
        found.try_reserve_exact(numbers.len())?;
        for piece in numbers.chunks(PIECE << 11) {
            let labels = piece.iter().copied().map(Label::Number);
            py.detach(|| self.find(labels, numbers.len(), &mut found))?;
            py.check_signals()?;
        }
        Ok(PyArray1::from_vec(py, found))
    }

    /// The index of each `str` or integer, and -1 for an unknown one or any other object.
    fn find_objects<'py>(
        &self,
        py: Python<'py>,
        objects: PyReadonlyArray1<Py<PyAny>>,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        let objects = objects.as_slice()?;
        let mut found = Vec::new();
        found.try_reserve_exact(objects.len())?;
        // A column often holds few objects many times each, so the latest are known by address.
        let mut recent = vec![(0, UNKNOWN); objects.len().clamp(1, RECENT).next_power_of_two()];
        let last_slot = recent.len() - 1;
        let slot = |address: usize| (address.wrapping_mul(0x9e37_79b9) >> 16) & last_slot;
        let (mut new, mut labels, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for piece in objects.chunks(PIECE) {
            for object in piece {
                let address = object.as_ptr().addr();
                let (known, index) = recent[slot(address)];
                if known != address {
                    new.push(found.len());
                }
                found.push(if known == address { index } else { UNKNOWN });
            }
            new.retain(|&place| {
                label_of(objects[place].bind(py)).map(|l| labels.push(l)).is_some()
            });
            self.find(labels.drain(..), objects.len(), &mut indices)?;
            for (place, index) in new.drain(..).zip(indices.drain(..)) {
                let address = objects[place].as_ptr().addr();
                (found[place], recent[slot(address)]) = (index, (address, index));
            }
            py.check_signals()?;
        }
        Ok(PyArray1::from_vec(py, found))
    }
}
