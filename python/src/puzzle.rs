//! A permutation puzzle, which has no list of states or moves, and the built-in puzzles.

use std::io::Cursor;
use std::path::PathBuf;

use hoptable::permutation::{Definition, Metric, PermutationPuzzle};
use hoptable::survey::Facts;
use hoptable::text::Input;
use hoptable::{Puzzle, Table};
use pyo3::prelude::*;

use crate::failure::{Result, named};
use crate::graph::RawGraph;
use crate::table::{RawTable, json};
use crate::work::Work;

#[pyclass(frozen, module = "hoptable._native")]
pub(crate) struct RawPuzzle(PermutationPuzzle);

/// A file's name and its bytes, which Python keeps for pickling.
#[derive(FromPyObject)]
struct KeptFile(PathBuf, Vec<u8>);

impl KeptFile {
    fn input(self) -> Input<'static> {
        Input::new(self.0, Cursor::new(self.1))
    }
}

#[derive(FromPyObject)]
enum Rules {
    File(KeptFile),
    Permutations(Vec<(String, Vec<u32>)>),
}

#[derive(FromPyObject)]
enum Moves {
    /// With commas between them, which a commutator may also have within it.
    Text(String),
    Listed(Vec<String>),
}

#[derive(IntoPyObject)]
pub(crate) enum BuiltIn {
    Graph(RawGraph),
    Puzzle(RawPuzzle),
}

#[pyfunction]
pub(crate) fn builtin(py: Python, name: &str) -> Result<BuiltIn> {
    let puzzle: Puzzle = name.parse()?;
    Work::default().run(py, |_| {
        Ok(match puzzle.permutations() {
            Some(puzzle) => BuiltIn::Puzzle(RawPuzzle(puzzle?)),
            None => BuiltIn::Graph(puzzle.try_graph()?.into()),
        })
    })
}

#[pymethods]
impl RawPuzzle {
    #[new]
    fn new(
        py: Python,
        rules: Rules,
        moves: Option<Moves>,
        metric: &str,
        mask: Option<KeptFile>,
        any_orientation: bool,
    ) -> Result<Self> {
        let metric = named("metric", Some(metric), Metric::ALL, Metric::name)?;
        Work::default().run(py, |_| {
            let definition = match rules {
                Rules::File(file) => Definition::read(file.input()),
                Rules::Permutations(moves) => Definition::from_permutations(moves),
            }?;
            let definition = match moves {
                Some(Moves::Text(list)) => definition.with_move_list(&list),
                Some(Moves::Listed(moves)) => definition.with_moves(moves),
                None => definition,
            };
            let definition = metric.into_iter().fold(definition, Definition::with_metric);
            let mut masks = mask.into_iter().map(KeptFile::input);
            let definition = masks.try_fold(definition, Definition::with_mask_from)?;
            Ok(Self(definition.with_any_orientation(any_orientation).puzzle()?))
        })
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn state_count(&self) -> u64 {
        self.0.state_count()
    }

    #[getter]
    fn move_count(&self) -> u64 {
        self.0.state_count() * self.0.move_names().len() as u64
    }

    #[getter]
    fn report(&self) -> String {
        self.0.summary()
    }

    /// The JSON of `hoptable info`.
    fn info(&self, py: Python, work: Work) -> Result<String> {
        work.run(py, |watch| Ok(json(Facts::of_puzzle(&self.0, &watch.progress())?)))
    }

    fn generate(
        &self,
        py: Python,
        path: Option<PathBuf>,
        replace: bool,
        work: Work,
    ) -> Result<RawTable> {
        work.run(py, |watch| {
            let progress = watch.progress();
            RawTable::new(match &path {
                Some(path) => {
                    self.0.save(path, replace, &progress).and_then(|_| Table::open(path))?
                }
                None => Table::from_bytes(self.0.build(&progress)?)?,
            })
        })
    }
}
