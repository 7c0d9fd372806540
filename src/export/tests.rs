//! Exports against an oracle. Pieces are tiny here, so they cut lines anywhere.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use proptest::prelude::*;

use super::details::{Detail, DetailFinder, Way};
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
        _ => data.as_chunks().0.iter().map(|&n| i32::from_le_bytes(n).into()).collect(),
    };
    (element, numbers)
}

/// What the oracle's `answer` has under each name of a header.
fn cell(name: &str, (source, target): (usize, usize), answer: Option<&Answer>) -> String {
    let words = |list: &[usize], prefix| {
        Vec::from_iter(list.iter().map(|item| format!("{prefix}{item}"))).join(" ")
    };
    let state = |state: Option<&usize>| state.map_or(String::new(), usize::to_string);
    match (name, answer) {
        ("source", _) => source.to_string(),
        ("target", _) => target.to_string(),
        (_, None) => String::new(),
        ("distance", Some(answer)) => oracle::decimal(answer.hundredths),
        ("km", Some(answer)) => oracle::decimal(answer.km()),
        ("predecessor", Some(answer)) => state(answer.states.iter().nth_back(1)),
        ("next", Some(answer)) => state(answer.states.get(1)),
        ("steps", Some(answer)) => answer.moves.len().to_string(),
        ("moves", Some(answer)) => words(&answer.moves, "m"),
        ("path", Some(answer)) => words(&answer.states, ""),
        _ => panic!("{name}"),
    }
}

#[test]
fn every_format_has_the_first_shortest_paths_whichever_way_they_are_found() {
    let chosen = |most| prop::option::of(prop::collection::vec(any::<usize>(), 1..most));
    let ways = RefCell::new(BTreeSet::new());
    proptest!(seeded(60), |(sample in oracle::mixed_samples(), from in chosen(12), to in chosen(12))| {
        let answers = sample.answers();
        let cell = |name: &str, (source, target): (State, State)| {
            cell(name, (source.index(), target.index()), answers[source.index()][target.index()].as_ref())
        };
        for (table, sources, targets) in sample.tables() {
            let (sources, targets) = (pick(sources, &from), pick(targets, &to));
            let export = |format| {
                let export = Export::new(&table, format);
                let export = if from.is_some() { export.sources(sources.clone()) } else { export };
                if to.is_some() { export.targets(targets.clone()) } else { export }
            };
            let order = if table.coverage() == Coverage::Targets { Direction::Backward } else { Direction::Forward };
            let (lines, along) = order.orient((&sources, &targets));
            let pairs = || lines.iter().flat_map(|&line| along.iter().map(move |&other| order.orient((line, other))));

            let has = |column: &Column| match column {
                Column::Moves => table.has_move_names(),
                Column::Along => table.second_costs().len() > 0,
                _ => true,
            };
            let text = csv(export(Format::Csv).columns(Column::ALL.iter().copied().filter(has)));
            let header = Vec::from_iter(text.lines().next().unwrap().split(','));
            let rows = pairs().map(|pair| Vec::from_iter(header.iter().map(|name| cell(name, pair))).join(","));
            prop_assert_eq!(header.len(), 4 + Column::ALL.iter().copied().filter(has).count());
            prop_assert_eq!(Vec::from_iter(text.lines().skip(1)), Vec::from_iter(rows));

            for second_cost in [None].into_iter().chain(table.second_costs().map(Some)) {
                let mut matrix = String::from_iter(targets.iter().map(|target| format!(",{}", target.0)));
                for &source in &sources {
                    let cells = targets.iter().map(|&target| cell(second_cost.unwrap_or("distance"), (source, target)));
                    matrix += &format!("\n{},{}", source.0, Vec::from_iter(cells).join(","));
                }
                prop_assert_eq!(csv(second_cost.into_iter().fold(export(Format::Matrix), Export::along)), matrix + "\n");
            }

            let (folder, arrays) = (tempfile::tempdir().unwrap(), export(Format::Npy));
            arrays.save(&folder).unwrap();
            let (element, no_path) = if table.decimals().is_some() { ("<f8", f64::INFINITY) } else { ("<i4", -1.0) };
            let numbers = |name, none| Vec::from_iter(pairs().map(|pair| cell(name, pair).parse().unwrap_or(none)));
            prop_assert_eq!(npy(folder.path().join("distance.npy")), (element.into(), numbers("distance", no_path)));
            prop_assert_eq!(npy(folder.path().join("predecessor.npy")).1, numbers("predecessor", -9999.0));

            let (grid, wanted) = (arrays.grid().unwrap(), [Detail::PREDECESSOR]);
            let finder = DetailFinder::new(&*table, &wanted, order, (&grid.lines, &grid.along), 99).unwrap();
            ways.borrow_mut().insert(match finder.way {
                Way::Trees(direction, _) => format!("{order:?} {direction:?} {}", table.decimals().is_some()),
                way => format!("{way:?}"),
            });
        }
    });
    // Trees run along lines of either kind and across those of sources, with weights and without.
    assert_eq!(ways.borrow().len(), 2 + 3 * 2, "{ways:?}");
}
