//! The native half of the Python package. It joins the library's public calls to flat arrays, in
//! which a state is its index; `hoptable/*.py` turns callers' objects into those.

mod failure;
mod graph;
mod import;
mod labels;
mod pairs;
mod pathfinder;
mod puzzle;
mod table;
mod work;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        graph::RawGraph,
        import::{explore, from_edges, from_words, read_edges, read_words},
        labels::Labels,
        pathfinder::RawPathfinder,
        puzzle::{RawPuzzle, builtin},
        table::{RawTable, TableBase},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
