//! Opens a table and checks it, and gives one distance with no Python frame.

use std::path::PathBuf;
use std::sync::Arc;

use hoptable::store::Location;
use hoptable::survey::{Facts, prove};
use hoptable::{Label, Table};
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use pyo3::{IntoPyObjectExt, intern, prelude::*};

use crate::failure::{Result, copied};
use crate::labels::label_of;
use crate::pathfinder::RawPathfinder;
use crate::work::Work;

/// A table's first bytes hold checksums of the rest, so they tell it from any other.
const IDENTITY_BYTES: usize = 256;
/// The labels of this many states are indexed at opening, which takes a few milliseconds at most.
const INDEXED_STATES: usize = 1 << 18;

#[pyclass(frozen, module = "hoptable._native")]
pub(crate) struct RawTable {
    table: Arc<Table>,
    #[pyo3(get)]
    identity: Vec<u8>,
}

impl RawTable {
    pub(crate) fn new(table: Table) -> Result<Self> {
        if table.states().len() <= INDEXED_STATES {
            table.find_states(None::<Label>, usize::MAX, drop)?;
        }
        let identity = table.as_bytes().iter().take(IDENTITY_BYTES).copied().collect();
        Ok(Self { table: table.into(), identity })
    }
}

#[pymethods]
impl RawTable {
    /// The file of a built-in name or a path. A built-in table is generated if it is missing.
    #[staticmethod]
    fn locate(py: Python, name: PathBuf, folder: Option<PathBuf>, work: Work) -> Result<PathBuf> {
        let location = Location::find(name, folder.as_deref())?;
        if matches!(location, Location::BuiltIn(_)) {
            work.run(py, |watch| Ok(location.load(&watch.progress())?))?;
        }
        Ok(location.path().into())
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf, mmap: bool) -> Result<Self> {
        py.detach(|| Self::new(if mmap { Table::open(path) } else { Table::read(path) }?))
    }

    #[staticmethod]
    fn from_bytes(py: Python, data: PyBackedBytes) -> Result<Self> {
        py.detach(|| Self::new(Table::from_bytes(data)?))
    }

    /// It is checked first, since its file may have been cut short.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        self.verify(py, false, Work::default())?;
        copied(py, self.table.as_bytes())
    }

    fn pathfinder(&self) -> RawPathfinder {
        RawPathfinder { shared: self.table.clone(), needs_pool: false }
    }

    /// The JSON of `hoptable info`.
    fn info(&self, py: Python, work: Work) -> Result<String> {
        work.run(py, |watch| Ok(json(Facts::of(&*self.table, &watch.progress())?)))
    }

    fn verify(&self, py: Python, deep: bool, work: Work) -> Result<()> {
        let table = &*self.table;
        work.run(py, |watch| {
            Ok(if deep { prove(table, &watch.progress()) } else { table.verify() }?)
        })
    }
}

pub(crate) fn json(facts: Facts) -> String {
    serde_json::to_string(&facts).expect("every key is text")
}

/// The base of `hoptable.Table`, which has `_distance` for all but one pair of known labels.
#[pyclass(frozen, subclass, module = "hoptable._native")]
pub(crate) struct TableBase {
    /// `None` if its states are objects that their labels only stand for.
    table: Option<Arc<Table>>,
}

#[pymethods]
impl TableBase {
    #[new]
    fn new(raw: Option<&RawTable>) -> Self {
        Self { table: raw.map(|raw| Arc::clone(&raw.table)) }
    }

    /// The fewest moves from `source` to `target`, or with weights their least sum as a float. It is
    /// `None` if there is no path.
    ///
    /// Array-likes broadcast, and give an `int32` array with -1 for no path, or with weights a
    /// `float64` one with `inf`. A missing value or an unknown label raises `UnknownStateError`; with
    /// `errors="coerce"` it counts as having no path.
    #[pyo3(signature = (source, target, *, errors = "raise"))]
    fn distance<'py>(
        this: &Bound<'py, Self>,
        source: &Bound<'py, PyAny>,
        target: &Bound<'py, PyAny>,
        errors: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = this.py();
        // Any failure leaves the pair to Python, which words the error.
        if let (Some(table), "raise" | "coerce") = (&this.get().table, errors)
            && let (Some(source), Some(target)) = (label_of(source), label_of(target))
            && let Ok(distance) = table.distance_between(source, target)
        {
            let distance = distance.is_finite().then_some(distance);
            return match table.decimals() {
                Some(_) => distance.into_bound_py_any(py),
                None => distance.map(|moves| moves as u32).into_bound_py_any(py),
            };
        }
        this.call_method1(intern!(py, "_distance"), (source, target, errors))
    }
}
