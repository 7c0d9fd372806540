//! Tables: every engine, thread count and instruction set writes the textbook's cells.

use std::io::Cursor;

use proptest::prelude::*;

use super::{methods, numbered, on_threads, random_moves, textbook};
use crate::error::Error;
use crate::format::cell::Packing;
use crate::format::header::Header;
use crate::format::layout::{HUGE_PAGE, Layout};
use crate::generate::{Generation, TableLayout};
use crate::search::Method;
use crate::testing::seeded;
use crate::{Engine, Generator, Graph, Puzzle, State, Table};

/// The table, once every method has written the same bytes on several numbers of threads. Each
/// starts from the narrowest cells, so that widening is tried too.
fn agreed_table(graph: &Graph) -> Table {
    let expected = Generation::new(graph, &Generator::new()).unwrap().into_bytes().unwrap();
    for method in methods() {
        for threads in [1, 3] {
            let mut generation = Generation::new(graph, &Generator::new()).unwrap();
            (generation.plan.method, generation.packing) =
                (method, Packing::narrowest(generation.packing.slot_bits, 0).unwrap());
            assert!(
                on_threads(threads, || generation.into_bytes()).unwrap() == expected,
                "{method:?}, {threads} threads"
            );
        }
    }
    Table::from_bytes(expected).unwrap()
}

fn assert_textbook(table: &Table, moves: &[(u32, u32)]) {
    for (source, row) in table.states().zip(textbook(table.states().len() as u32, moves)) {
        for (target, expected) in table.states().zip(row) {
            let stored = (
                table.distance(source, target).unwrap(),
                table.predecessor(source, target).unwrap(),
            );
            assert_eq!(stored, expected, "{source:?} to {target:?}");
        }
    }
}

/// Holds both kinds of partial table equal to `whole`, in the narrowest cells and as estimated.
fn assert_partial(graph: &Graph, whole: &Table, roots: &[State]) {
    let from = Generator::new().sources(roots.iter().copied());
    for generator in [from, Generator::new().targets(roots.iter().copied())] {
        let bytes = on_threads(1, || generator.build(graph)).unwrap();
        assert!(on_threads(3, || generator.build(graph)).unwrap() == bytes);
        for method in methods() {
            let mut generation = Generation::new(graph, &generator).unwrap();
            generation.plan.prefer(method);
            generation.packing = Packing::narrowest(generation.packing.slot_bits, 0).unwrap();
            assert!(generation.into_bytes().unwrap() == bytes, "{method:?}");
        }
        let (estimate, size) = (generator.estimate(graph).unwrap(), bytes.len() as u64);
        let table = Table::from_bytes(bytes).unwrap();
        table.verify().unwrap();
        let (packing, mut farthest) = (Header::decode(table.as_bytes()).unwrap().packing(), 0);
        for &root in roots {
            for (place, state) in whole.states().enumerate() {
                let (source, target) = table.pair(root, state);
                let distance = whole.distance(source, target).unwrap();
                assert_eq!(table.distance(source, target).unwrap(), distance);
                if distance < Some(12) || place % 61 == 0 {
                    assert_eq!(
                        table.path(source, target).unwrap(),
                        whole.path(source, target).unwrap()
                    );
                }
                farthest = farthest.max(distance.unwrap_or(0));
            }
        }
        assert_eq!(Some(packing), Packing::narrowest(packing.slot_bits, farthest));
        assert!(estimate.file_bytes == size || estimate.cell_width < packing.bytes);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn partial_tables_equal_whole_ones(
        (states, moves) in random_moves(),
        roots in prop_oneof![prop::collection::vec(0..2000u32, 1..4), prop::collection::vec(0..2000u32, 70)],
    ) {
        let graph = numbered(states, &moves);
        let whole = Table::from_bytes(Generator::new().build(&graph).unwrap()).unwrap();
        let roots: Vec<State> = roots.into_iter().map(|root| State(root % states)).collect();
        assert_partial(&graph, &whole, &roots);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_method_writes_the_textbook_table((states, moves) in random_moves()) {
        assert_textbook(&agreed_table(&numbered(states, &moves)), &moves);
    }
}

#[test]
fn every_width_works_across_stripes() {
    let ring =
        |states: u32| (0..states).flat_map(move |n| [(n, (n + 1) % states), (n, n * 5 % states)]);
    let hub = (0..600).map(|from| (from, 1099));
    let cases: [(u32, Vec<_>, usize); 3] = [
        (4097, ring(4097).collect(), 1),
        (2100, (1..2099).map(|to| (to - 1, to)).collect(), 2),
        (1100, (1..1100).map(|to| (to - 1, to)).chain(hub).collect(), 4),
    ];
    for (states, moves, cell_width) in cases {
        let table = agreed_table(&numbered(states, &moves));
        let striping = Layout::new(&Header::decode(table.as_bytes()).unwrap()).striping;
        assert_eq!((striping.packing.bytes, striping.stripes), (cell_width, 2));
        assert_textbook(&table, &moves);
        assert_partial(&numbered(states, &moves), &table, &[State(1), State(states - 1)]);
    }
}

#[test]
fn cells_widen_exactly_when_the_diameter_needs_it() {
    for (states, cell_width) in [(255, 1), (256, 2)] {
        let chain: Vec<_> = (1..states).map(|to| (to - 1, to)).collect();
        assert_eq!(agreed_table(&numbered(states, &chain)).cell_width(), cell_width);
    }
}

#[test]
fn a_long_thin_graph_has_a_partial_table_of_many_stripes() {
    let chain: Vec<_> = (1..300_000).map(|to| (to - 1, to)).collect();
    let graph = numbered(300_000, &chain);
    let whole = Generator::new().layout(TableLayout::Cells).estimate(&graph).unwrap();
    assert!(!whole.within_limits && whole.file_bytes > 4 * 300_000 * 300_000);
    let generator = Generator::new().targets([State(299_999)]);
    let table = Table::from_bytes(generator.build(&graph).unwrap()).unwrap();
    table.verify().unwrap();
    for source in (0..300_000).step_by(1021) {
        assert_eq!(table.distance(State(source), State(299_999)).unwrap(), Some(299_999 - source));
    }
}

/// A slot of 21 bits leaves room for a distance of 2,046. No trial search meets the chain.
#[test]
fn cells_past_four_bytes_are_refused_before_anything_is_written() {
    let written = |chain: u32, generator: Generator| {
        let mut moves = vec![(0, 1); (1 << 20) + 1];
        moves.extend((2..2 + chain).map(|from| (from, from + 1)));
        let (graph, mut file) = (numbered(12_000, &moves), Cursor::new(Vec::new()));
        let generation = Generation::new(&graph, &generator).unwrap();
        (generation.write(&mut file), file.into_inner().len())
    };
    let roots = || [0, 2].into_iter().chain(11_990..12_000).map(State);
    for generator in [Generator::new(), Generator::new().sources(roots())] {
        let outcome = written(2047, generator);
        assert!(matches!(outcome, (Err(Error::BadInput(_)), 0)), "{outcome:?}");
    }
    assert!(written(2046, Generator::new().sources(roots())).0.is_ok());
}

#[test]
fn cells_that_a_trial_search_shows_too_wide_are_refused_at_once() {
    let moves: Vec<_> = (1..70_000).flat_map(|to| [(to - 1, to), (to, 0)]).collect();
    let error = Generator::new()
        .layout(TableLayout::Cells)
        .estimate(&numbered(70_000, &moves))
        .unwrap_err();
    assert!(matches!(error, Error::BadInput(_)));
}

#[test]
fn every_method_writes_the_same_built_in_tables() {
    for name in ["primes-1", "primes-2", "primes-3", "primes", "dslr-1", "dslr-2", "dslr-3", "dslr"]
    {
        assert!(agreed_table(&name.parse::<Puzzle>().unwrap().graph()).verify().is_ok());
    }
}

#[test]
fn many_targets_share_lanes_and_get_the_plain_engines_table() {
    // The hub's moves need ranks of more than a byte, and some states have no path.
    let ring = (0..1200).flat_map(|n| [(n, n * 3 % 1100), (n, (n + 1) % 1100), (n, n * 7 % 1100)]);
    let hub = (0..300).map(|to| (5, to * 3));
    for mut moves in [ring.clone().collect::<Vec<_>>(), ring.chain(hub).collect()] {
        moves.sort_by_key(|step| step.0);
        let graph = numbered(1200, &moves);
        let targets = |count: u32| Generator::new().targets((0..count).map(|n| State(2 * n)));
        let method = |generator| Generation::new(&graph, &generator).unwrap().plan.method;
        assert_ne!(method(targets(600)), Method::Plain);
        assert_eq!(method(targets(8)), Method::Plain);
        assert_eq!(
            method(Generator::new().engine(Engine::Lanes).sources([State(0)])),
            Method::Plain
        );
        let plain = targets(600).engine(Engine::Plain).build(&graph).unwrap();
        assert!(targets(600).build(&graph).unwrap() == plain);
    }
}

#[test]
fn an_index_of_several_pieces_has_the_right_checksums() {
    let moves: Vec<_> = (0..150_000).flat_map(|n| [(n, n / 2), (n, n / 3)]).collect();
    let bytes = Generator::new().targets([State(0)]).build(&numbered(150_000, &moves)).unwrap();
    assert!(Layout::new(&Header::decode(&bytes).unwrap()).index().len() > HUGE_PAGE);
    let table = Table::from_bytes(bytes).unwrap();
    table.verify().unwrap();
    assert_eq!(table.next(State(149_999), State(0)).unwrap(), Some(State(49_999)));
}
