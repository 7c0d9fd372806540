//! Exports against look-ups and an oracle. Pieces are tiny here, so they cut lines anywhere.

use std::ops::ControlFlow;
use std::path::PathBuf;

use proptest::prelude::*;

use super::*;
use crate::graph::GraphBuilder;
use crate::testing::oracle::{self, Answer};
use crate::testing::seeded;
use crate::{Generator, Graph, Progress, State, Table};

fn graph(states: u64, edges: impl IntoIterator<Item = (u64, u64)>) -> Graph {
    let mut builder = GraphBuilder::new();
    (0..states).for_each(|state| drop(builder.add_state(state)));
    edges.into_iter().for_each(|(from, to)| builder.add_edge(from % states, to % states).unwrap());
    builder.build().unwrap()
}

fn table(generator: Generator, graph: &Graph) -> Table {
    Table::from_bytes(generator.build(graph).unwrap()).unwrap()
}

fn csv(export: Export) -> String {
    let mut text = Vec::new();
    export.write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_kind_of_table_exports_what_the_whole_one_answers(
        states in 1..90u64,
        edges in prop::collection::vec(any::<(u64, u64)>(), 0..200),
        roots in prop::collection::vec(any::<u32>(), 1..12),
        chosen in prop::option::of(prop::collection::vec(any::<usize>(), 1..9)),
        predecessors: bool,
    ) {
        let graph = graph(states, edges);
        let roots = || roots.iter().map(|root| State(root % states as u32));
        let (new, all) = (Generator::new, graph.states().collect::<Vec<_>>());
        let whole = table(new(), &graph);
        for generator in [new(), new().sources(roots()), new().targets(roots())] {
            let table = table(generator, &graph);
            let rows = table.description().direction();
            let (mut sources, targets) = rows.orient((table.roots().collect(), all.clone()));
            let mut export = Export::new(&table, Format::Csv).predecessors(predecessors);
            if let Some(chosen) = &chosen {
                sources = chosen.iter().map(|place| sources[place % sources.len()]).collect();
                export = export.sources(sources.clone());
            }
            let (outer, inner) = rows.orient((sources, targets));
            let pairs = outer.iter().flat_map(|&a| inner.iter().map(move |&b| (a, b)));
            let rows = pairs.map(|pair| rows.orient(pair)).map(|(source, target)| {
                let before = whole.predecessor(source, target).unwrap().map(|state| state.0);
                let distance = whole.distance(source, target).unwrap();
                let cells = [Some(source.0), Some(target.0), distance, before]
                    .map(|cell| cell.map_or(String::new(), |number| number.to_string()));
                cells[..3 + usize::from(predecessors)].join(",")
            });
            let text = csv(export);
            prop_assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), rows.collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_long_row_is_exported_across_its_stripes() {
    let chain = graph(5000, (1..5000).map(|state| (state - 1, state)));
    let table = table(Generator::new().targets([State(4999)]), &chain);
    assert_eq!(table.cell_table().graph.layout.striping.stripes, 3);
    let rows = (0..4999).map(|source| format!("{source},4999,{},4998", 4999 - source));
    let text = csv(Export::new(&table, Format::Csv));
    assert!(text.lines().skip(1).eq(rows.chain(["4999,4999,0,".into()])));
}

#[test]
fn a_dtype_holds_the_distances_that_are_exported_or_is_refused() {
    let chain = graph(32_769, (1..32_769).map(|state| (state - 1, state)));
    let cases = [(127, 1), (128, 2), (32_767, 2), (32_768, 4)];
    let root = |distance: u32| State(32_768 - distance);
    let table = table(Generator::new().sources(cases.map(|case| root(case.0))), &chain);
    for (distance, width) in cases {
        let export = Export::new(&table, Format::Npy).sources([root(distance)]);
        let width_of =
            |dtype| Dtype::settled(dtype, &export.grid().unwrap()).ok().map(Dtype::width);
        let fitting = [1, 2, 4].map(|asked| (asked >= width).then_some(asked));
        assert_eq!([Dtype::Int8, Dtype::Int16, Dtype::Int32].map(width_of), fitting);
        assert_eq!(width_of(Dtype::Auto), Some(width));
    }
}

#[test]
fn a_refused_or_cancelled_export_leaves_nothing() {
    let table = table(Generator::new().sources([State(0)]), &graph(3, [(0, 1)]));
    let folder = tempfile::tempdir().unwrap();
    for (format, name) in [(Format::Npy, "new/arrays"), (Format::Csv, "out")] {
        let export = || Export::new(&table, format);
        let error = |export: Export| export.save(folder.path().join(name)).unwrap_err();
        let cancel = Progress::new(|_, _| ControlFlow::Break(()));
        assert!(matches!(error(export().progress(cancel)), Error::Cancelled));
        assert!(matches!(error(export().sources([State(1)])), Error::NotHeld { .. }));
        assert!(matches!(error(export().sources([State(3)])), Error::ForeignState));
        assert!(matches!(error(export().sources([])), Error::BadInput(_)));
        assert!(matches!(error(export().targets([State(3)])), Error::ForeignState));
        assert!(matches!(error(export().targets([])), Error::BadInput(_)));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

/// `all`, or those of them at the `chosen` places.
fn pick(all: Vec<State>, chosen: &Option<Vec<usize>>) -> Vec<State> {
    let Some(chosen) = chosen else { return all };
    chosen.iter().map(|place| all[place % all.len()]).collect()
}

/// The element type of an array of 8-byte or 4-byte numbers, and the numbers.
fn npy(path: PathBuf) -> (String, Vec<f64>) {
    let bytes = std::fs::read(path).unwrap();
    let (element, data) = (String::from_utf8_lossy(&bytes[21..24]).into_owned(), &bytes[128..]);
    let numbers = match &element[..] {
        "<f8" => data.as_chunks().0.iter().map(|&n| f64::from_le_bytes(n)).collect(),
        "<i8" => data.as_chunks().0.iter().map(|&n| i64::from_le_bytes(n) as f64).collect(),
        _ => data.as_chunks().0.iter().map(|&n| i32::from_le_bytes(n).into()).collect(),
    };
    (element, numbers)
}

proptest! {
    #![proptest_config(seeded(60))]

    /// One source is searched from, and one target is walked to, so both ways are taken.
    #[test]
    fn weighted_tables_export_the_first_cheapest_paths(
        sample in oracle::samples(),
        from in prop::option::of(prop::collection::vec(any::<usize>(), 1..4)),
        to in prop::option::of(prop::collection::vec(any::<usize>(), 1..30)),
    ) {
        let answers = sample.answers();
        for (table, sources, targets) in sample.tables() {
            let (sources, targets) = (pick(sources, &from), pick(targets, &to));
            let export = |format| {
                let export = Export::new(&table, format);
                let export = if from.is_some() { export.sources(sources.clone()) } else { export };
                if to.is_some() { export.targets(targets.clone()) } else { export }
            };
            let mut pairs: Vec<_> =
                (0..sources.len()).flat_map(|s| (0..targets.len()).map(move |t| (s, t))).collect();
            if table.coverage() == Coverage::Targets {
                pairs.sort_by_key(|&(source, target)| (target, source));
            }
            let (mut rows, mut distances, mut predecessors) = (vec![], vec![], vec![]);
            for (source, target) in pairs {
                let (source, target) = (sources[source].index(), targets[target].index());
                let Some(Answer { hundredths, states, moves }) = &answers[source][target] else {
                    rows.push(format!("{source},{target},,,,,,"));
                    distances.push(f64::INFINITY);
                    predecessors.push(-9999.0);
                    continue;
                };
                let words = |list: &[usize], prefix| {
                    list.iter().map(|item| format!("{prefix}{item}")).collect::<Vec<_>>().join(" ")
                };
                let (before, distance) = (states.iter().nth_back(1), oracle::decimal(*hundredths));
                let [before_cell, next] =
                    [before, states.get(1)].map(|state| state.map_or(String::new(), usize::to_string));
                let (steps, moves, path) = (moves.len(), words(moves, "m"), words(states, ""));
                rows.push(format!("{source},{target},{distance},{before_cell},{moves},{path},{next},{steps}"));
                distances.push(distance.parse().unwrap());
                predecessors.push(before.map_or(-9999.0, |&state| state as f64));
            }
            if table.has_move_names() {
                let text = csv(export(Format::Csv).columns(Column::ALL[..4].iter().copied()));
                prop_assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), rows);
            }
            let folder = tempfile::tempdir().unwrap();
            export(Format::Npy).save(&folder).unwrap();
            let element = "<f8";
            prop_assert_eq!(npy(folder.path().join("distance.npy")), (element.into(), distances));
            prop_assert_eq!(npy(folder.path().join("predecessor.npy")).1, predecessors);
        }
    }
}
