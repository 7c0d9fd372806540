//! Makes a graph from arrays, from a file, from words, or from a successor function.

use std::fmt;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hoptable::graph::{Explorer, GraphBuilder};
use hoptable::import::{EdgeList, Imported, InputFormat, LabelType, WordList};
use hoptable::list::states_in_lines;
use hoptable::message::shown;
use hoptable::text::{Column, Input};
use hoptable::{Error, Weight};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;

use crate::failure::{InputError, Result, extend, named, spelled, system_error};
use crate::graph::RawGraph;
use crate::labels::Indices;
use crate::work::{Watch, Work};

#[derive(FromPyObject)]
pub(crate) enum NewLabels<'py> {
    Numbers(PyReadonlyArray1<'py, u64>),
    Texts(Vec<PyBackedStr>),
}

/// The `Edges` of `hoptable/_build.py`.
#[derive(FromPyObject)]
pub(crate) struct Edges<'py> {
    /// Places among the labels.
    sources: Indices<'py>,
    targets: Indices<'py>,
    directed: bool,
    /// The names, and each edge's place among them.
    moves: Option<(Vec<PyBackedStr>, Indices<'py>)>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    /// The name and the values of each second cost.
    along: Vec<(String, PyReadonlyArray1<'py, f64>)>,
}

#[pyfunction]
pub(crate) fn from_edges(
    py: Python,
    labels: NewLabels,
    edges: Edges,
    decimals: Option<u32>,
) -> Result<RawGraph> {
    let Edges { sources, targets, directed, moves, weights, along } = edges;
    let (numbers, texts) = match &labels {
        NewLabels::Numbers(numbers) => (numbers.as_slice()?, &[][..]),
        NewLabels::Texts(texts) => (&[][..], &texts[..]),
    };
    let edges = sources.as_slice()?.iter().zip(targets.as_slice()?);
    let (names, name_places) = match &moves {
        Some((names, places)) => (&names[..], places.as_slice()?),
        None => (&[][..], &[][..]),
    };
    let weights = weights.as_ref().map_or(Ok(&[][..]), |weights| weights.as_slice())?;
    let along = along.iter().map(|(name, values)| Ok((name, values.as_slice()?)));
    let along = along.collect::<Result<Vec<_>>>()?;
    Work::default().run(py, |watch| {
        let mut builder = GraphBuilder::new().text_labels(!texts.is_empty()).decimals(decimals);
        builder.along(along.iter().map(|column| column.0))?;
        numbers.iter().try_for_each(|&number| builder.add_state(number).map(drop))?;
        texts.iter().try_for_each(|text| builder.add_state(&**text).map(drop))?;
        if builder.state_count() < numbers.len() + texts.len() {
            return Err(InputError::new_err("two states have the same label").into());
        }
        let mut second_costs = vec![Weight::from(0); along.len()];
        for (edge, (&source, &target)) in edges.enumerate() {
            let name = name_places.get(edge).map(|&place| &*names[place as usize]);
            let weight = weights.get(edge).map(|&float| Weight::try_from(float)).transpose()?;
            for (cost, (_, values)) in second_costs.iter_mut().zip(&along) {
                *cost = values[edge].try_into()?;
            }
            builder.link(source as usize, target as usize, name, weight, &second_costs)?;
            if !directed {
                builder.link(target as usize, source as usize, name, weight, &second_costs)?;
            }
            watch.check()?;
        }
        Ok(builder.build()?.into())
    })
}

/// The graph's file, that of its zones, and their encoding.
#[derive(FromPyObject)]
pub(crate) struct Files(PathBuf, Option<PathBuf>, Option<String>);

/// The graph, how its file was read, and the warnings.
type Reading = (RawGraph, String, Vec<String>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct EdgeOptions {
    directed: Option<bool>,
    direction: Option<String>,
    adjacency: bool,
    columns: Option<String>,
    header: Option<bool>,
    weight: Option<String>,
    weighted: bool,
    reverse_weight: Option<String>,
    along: Vec<String>,
    decimals: Option<u32>,
    ignore_weights: bool,
    ignore_times: bool,
    input_format: Option<String>,
    node_label: Option<String>,
    labels: Option<String>,
}

#[pyfunction]
pub(crate) fn read_edges(py: Python, files: Files, options: EdgeOptions) -> Result<Reading> {
    let column = |column: Option<String>| column.map(|text| text.parse::<Column>()).transpose();
    let along = options.along.iter().map(|text| Ok(text.parse::<Column>()?));
    let format = named("input_format", options.input_format, InputFormat::ALL, InputFormat::name)?;
    let list = EdgeList::new()
        .directed(options.directed == Some(true))
        .undirected(options.directed == Some(false))
        .direction(column(options.direction)?)
        .adjacency(options.adjacency)
        .columns(options.columns.map(|columns| columns.parse()).transpose()?)
        .header(options.header)
        .weighted(options.weighted)
        .weight(column(options.weight)?)
        .reverse_weight(column(options.reverse_weight)?)
        .along(along.collect::<Result<Vec<_>>>()?)
        .decimals(options.decimals)
        .ignore_weights(options.ignore_weights)
        .ignore_times(options.ignore_times)
        .input_format(format)
        .node_label(options.node_label)
        .labels(named("labels", options.labels, LabelType::ALL, LabelType::name)?);
    read(py, files, |input| list.read(input))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct WordOptions {
    length: Option<usize>,
    plain_words: bool,
    all_words: bool,
    stems: bool,
    header: Option<bool>,
}

impl WordOptions {
    fn list(self) -> WordList {
        let list = WordList::new().length(self.length).header(self.header);
        list.plain_words(self.plain_words).all_words(self.all_words).stems(self.stems)
    }
}

#[pyfunction]
pub(crate) fn read_words(py: Python, files: Files, options: WordOptions) -> Result<Reading> {
    read(py, files, |input| options.list().read(input))
}

#[pyfunction]
pub(crate) fn from_words(
    py: Python,
    words: Vec<PyBackedStr>,
    options: WordOptions,
) -> Result<RawGraph> {
    Work::default().run(py, |_| Ok(options.list().from_words(&words)?.into()))
}

fn read(
    py: Python,
    Files(path, zones, encoding): Files,
    reader: impl FnOnce(Input) -> std::result::Result<Imported, Error> + Send,
) -> Result<Reading> {
    let encoding = encoding.map(|name| name.parse()).transpose()?;
    Work::default().run(py, |watch| {
        let open = |path: &Path| -> Result<Input> {
            let file = File::open(path).map_err(|error| {
                system_error(error.kind(), format!("cannot open {}: {error}", shown(path)))
            })?;
            let input = Input::new(path, Cancellable(file, Arc::clone(watch)));
            Ok(encoding.into_iter().fold(input, Input::encoding))
        };
        let Imported { mut graph, report, .. } = reader(open(&path)?)?;
        if let Some(path) = zones {
            let mut zones = states_in_lines(&graph, open(&path)?)?;
            if zones.is_empty() {
                return Err(InputError::new_err(format!("{} names no state", shown(&path))).into());
            }
            extend(&mut zones, graph.zones())?;
            graph = graph.with_zones(zones)?;
        }
        Ok((graph.into(), spelled(&report.summary), report.warnings.iter().map(spelled).collect()))
    })
}

/// A file that fails once the work is cancelled.
struct Cancellable(File, Arc<Watch>);

impl Read for Cancellable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(|_| io::Error::other("cancelled"))?;
        self.0.read(buffer)
    }
}

/// A Python state: its place in the list of the labels that are known so far.
#[derive(Clone, Copy)]
struct Place<'a, 'py>(usize, &'a Bound<'py, PyList>);

impl PartialEq for Place<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Place<'_, '_> {}

impl Hash for Place<'_, '_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl fmt::Display for Place<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = self.1.get_item(self.0).and_then(|label| label.extract::<PyBackedStr>());
        f.write_str(&label.map_err(|_| fmt::Error)?)
    }
}

/// The graph of all that can be reached from the states in `labels`. `step` takes a place in that
/// list, appends the labels of new states, and gives each move's name, place and weight. The name
/// and the weight may be `None`.
#[pyfunction]
pub(crate) fn explore(
    labels: &Bound<PyList>,
    step: &Bound<PyAny>,
    decimals: Option<u32>,
) -> Result<RawGraph> {
    let starts = (0..labels.len()).map(|place| Place(place, labels));
    let graph =
        Explorer::new().decimals(decimals).explore(starts, |from, moves| -> Result<()> {
            for found in step.call1((from.0,))?.try_iter()? {
                let (name, to, weight): (Option<PyBackedStr>, usize, Option<f64>) =
                    found?.extract()?;
                let to = Place(to, labels);
                match (name, weight.map(Weight::try_from).transpose()?) {
                    (None, None) => moves.add(to)?,
                    (Some(name), None) => moves.add_named(&name, to)?,
                    (None, Some(weight)) => moves.add_weighted(to, weight)?,
                    (Some(name), Some(weight)) => moves.add_named_weighted(&name, to, weight)?,
                }
            }
            Ok(())
        })?;
    Ok(graph.into())
}
