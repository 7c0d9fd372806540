//! Searches a graph for a table, a matrix or its statistics.

use std::path::PathBuf;
use std::sync::Arc;

use hoptable::generate::TableLayout;
use hoptable::search::{Distance, DistanceMatrix, Solver, farthest_at_most};
use hoptable::survey::Facts;
use hoptable::{Generator, Graph, Table};
use numpy::{Element, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::failure::{Result, copied, extend, named};
use crate::labels::{Indices, Labels, Owner, states_at};
use crate::pathfinder::RawPathfinder;
use crate::table::{RawTable, json};
use crate::work::Work;

/// A graph whose states are indices.
#[pyclass(frozen, module = "hoptable._native")]
pub(crate) struct RawGraph {
    graph: Arc<Graph>,
}

impl From<Graph> for RawGraph {
    fn from(graph: Graph) -> Self {
        Self { graph: graph.into() }
    }
}

/// The `Part` of `hoptable/_matrix.py`: the sources and the targets, where `None` is every state,
/// and the second cost that stands in place of the distance.
#[derive(FromPyObject)]
struct Part<'py>(Option<Indices<'py>>, Option<Indices<'py>>, Option<String>);

#[derive(FromPyObject)]
enum Matrix<'py> {
    I8(PyReadwriteArray1<'py, i8>),
    I16(PyReadwriteArray1<'py, i16>),
    I32(PyReadwriteArray1<'py, i32>),
    I64(PyReadwriteArray1<'py, i64>),
    F32(PyReadwriteArray1<'py, f32>),
    F64(PyReadwriteArray1<'py, f64>),
}

impl RawGraph {
    fn with_matrix<T>(
        &self,
        Part(sources, targets, along): Part,
        job: impl FnOnce(DistanceMatrix) -> Result<T>,
    ) -> Result<T> {
        let (sources, targets) = (states_at(sources)?, states_at(targets)?);
        let matrix = DistanceMatrix::new(&self.graph);
        let matrix = sources.iter().fold(matrix, |matrix, states| matrix.sources(states));
        let matrix = targets.iter().fold(matrix, |matrix, states| matrix.targets(states));
        job(along.iter().fold(matrix, |matrix, column| matrix.along(column)))
    }
}

#[pymethods]
impl RawGraph {
    #[staticmethod]
    fn from_bytes(py: Python, data: &[u8]) -> Result<Self> {
        Work::default().run(py, |_| Ok(Graph::from_bytes(data)?.into()))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        copied(py, &py.detach(|| self.graph.to_bytes())?)
    }

    /// The same graph with more zones.
    fn with_zones(&self, py: Python, indices: Indices) -> Result<Self> {
        let mut zones = states_at(Some(indices))?.unwrap_or_default();
        Work::default().run(py, |_| {
            extend(&mut zones, self.graph.zones())?;
            Ok(self.graph.try_clone()?.with_zones(zones)?.into())
        })
    }

    fn labels(&self) -> Labels {
        Labels(Owner::Graph(Arc::clone(&self.graph)))
    }

    #[getter]
    fn state_count(&self) -> usize {
        self.graph.states().len()
    }

    #[getter]
    fn name(&self) -> &str {
        self.graph.name()
    }

    #[getter]
    fn move_count(&self) -> usize {
        self.graph.move_count()
    }

    #[getter]
    fn nbytes(&self) -> u64 {
        self.graph.memory_bytes()
    }

    #[getter]
    fn decimals(&self) -> Option<u32> {
        self.graph.decimals()
    }

    #[getter]
    fn rounded_weights(&self) -> u64 {
        self.graph.rounded_weights()
    }

    #[getter]
    fn second_costs(&self) -> Vec<&str> {
        self.graph.second_costs().collect()
    }

    fn pathfinder(&self) -> RawPathfinder {
        RawPathfinder { shared: Arc::new(Solver::new(Arc::clone(&self.graph))), needs_pool: true }
    }

    /// The JSON of `hoptable info`.
    fn info(&self, py: Python, work: Work) -> Result<String> {
        work.run(py, |watch| Ok(json(Facts::of_graph(&self.graph, &watch.progress())?)))
    }

    fn generate(
        &self,
        py: Python,
        path: Option<PathBuf>,
        replace: bool,
        roots: (Option<Indices>, Option<Indices>),
        layout: Option<&str>,
        work: Work,
    ) -> Result<RawTable> {
        let layout = named("layout", layout, TableLayout::ALL, TableLayout::name)?;
        let generator = Generator::new().layout(layout);
        let generator = states_at(roots.0)?.into_iter().fold(generator, Generator::sources);
        let generator = states_at(roots.1)?.into_iter().fold(generator, Generator::targets);
        work.run(py, |watch| {
            let generator = generator.replace(replace).progress(watch.progress());
            RawTable::new(match &path {
                Some(path) => generator.save(&self.graph, path).and_then(|_| Table::open(path))?,
                None => Table::from_bytes(generator.build(&self.graph)?)?,
            })
        })
    }

    fn farthest_at_least(&self, py: Python, part: Part, work: Work) -> Result<u32> {
        self.with_matrix(part, |all| work.run(py, |_| Ok(all.farthest_at_least()?)))
    }

    fn farthest_at_most(&self, py: Python) -> Result<u32> {
        Ok(py.detach(|| farthest_at_most(&self.graph))?)
    }

    /// Fills `cells`, which are a matrix's rows end to end.
    fn fill(&self, part: Part, cells: Matrix, work: Work) -> Result<()> {
        self.with_matrix(part, |matrix| match cells {
            Matrix::I8(cells) => fill(matrix, cells, work),
            Matrix::I16(cells) => fill(matrix, cells, work),
            Matrix::I32(cells) => fill(matrix, cells, work),
            Matrix::I64(cells) => fill(matrix, cells, work),
            Matrix::F32(cells) => fill(matrix, cells, work),
            Matrix::F64(cells) => fill(matrix, cells, work),
        })
    }
}

fn fill<T: Distance + Element>(
    matrix: DistanceMatrix,
    mut cells: PyReadwriteArray1<T>,
    work: Work,
) -> Result<()> {
    let (py, cells) = (cells.py(), cells.as_slice_mut()?);
    work.run(py, |watch| Ok(matrix.progress(watch.progress()).fill(cells)?))
}
