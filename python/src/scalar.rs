//! `Table.distance`, which is native so that one pair costs no Python frame.

use std::sync::Arc;

use hoptable::Table;
use pyo3::intern;
use pyo3::prelude::*;

use crate::failure::Result;
use crate::labels::label_of;
use crate::table::RawTable;

/// The base of `hoptable.Table`, which has `_distance` for all but one pair of known labels.
#[pyclass(frozen, subclass, module = "hoptable._native")]
pub(crate) struct TableBase {
    /// `None` if its states are objects that their labels only stand for.
    table: Option<Arc<Table>>,
}

impl TableBase {
    /// `None` leaves the pair to Python, which words the errors too.
    #[inline]
    fn known_distance(&self, source: &Bound<PyAny>, target: &Bound<PyAny>) -> Option<Option<u32>> {
        let (table, mut ends) = (self.table.as_ref()?, [None; 2]);
        let labels = [label_of(source)?, label_of(target)?];
        table.find_states(labels, |state| ends = [ends[1], state]).ok()?;
        table.distance(ends[0]?, ends[1]?).ok()
    }
}

#[pymethods]
impl TableBase {
    #[new]
    fn new(raw: Option<&RawTable>) -> Self {
        Self { table: raw.map(|raw| Arc::clone(&raw.table)) }
    }

    /// The fewest moves from `source` to `target`, or `None` if there is no path.
    ///
    /// Array-likes broadcast, and give an `int32` array with -1 where there is no path. A missing
    /// value or an unknown label raises `UnknownStateError`; with `errors="coerce"` it counts as
    /// having no path.
    #[pyo3(signature = (source, target, *, errors = "raise"))]
    fn distance<'py>(
        this: &Bound<'py, Self>,
        source: &Bound<'py, PyAny>,
        target: &Bound<'py, PyAny>,
        errors: &str,
    ) -> Result<Bound<'py, PyAny>> {
        let py = this.py();
        if matches!(errors, "raise" | "coerce")
            && let Some(distance) = this.get().known_distance(source, target)
        {
            let Ok(distance) = distance.into_pyobject(py);
            return Ok(distance);
        }
        Ok(this.call_method1(intern!(py, "_distance"), (source, target, errors))?)
    }
}
