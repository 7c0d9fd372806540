//! The engines against each other, against a textbook search, and against published facts.

use std::collections::VecDeque;
use std::sync::Mutex;

use proptest::prelude::*;

use super::{Method, Tile};
use crate::format::cell::{Packing, widen};
use crate::format::layout::Layout;
use crate::generate::Plan;
use crate::generate::write;
use crate::graph::Graph;
use crate::label::LabelList;
use crate::simd::Isa;
use crate::survey::summary::{Summary, Tally};
use crate::testing::{graph, seeded};
use crate::{Generator, Puzzle, State, Table};

fn numbered(states: u32, moves: &[(u32, u32)]) -> Graph {
    let moves: Vec<_> = moves.iter().map(|&(from, to)| (from, to, 0)).collect();
    graph(LabelList::numbers(0..states.into()), &[], &moves)
}

/// The table, once every method has written the same bytes on several numbers of threads. Each
/// starts from the narrowest cells, so that widening is tried too.
fn agreed_table(graph: &Graph) -> Table {
    let expected = Plan::new(graph, &Generator::new()).unwrap().into_bytes().unwrap();
    for method in Isa::available().map(Method::Lanes).chain([Method::Plain]) {
        for threads in [1, 3] {
            let mut plan = Plan::new(graph, &Generator::new()).unwrap();
            (plan.method, plan.packing) =
                (method, Packing::narrowest(plan.packing.slot_bits, 0).unwrap());
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(
                pool.install(|| plan.into_bytes()).unwrap() == expected,
                "{method:?}, {threads} threads"
            );
        }
    }
    Table::from_bytes(expected).unwrap()
}

fn assert_textbook(table: &Table, moves: &[(u32, u32)]) {
    let mut successors = vec![Vec::new(); table.states().len()];
    moves.iter().for_each(|&(from, to)| successors[from as usize].push(State(to)));
    for source in table.states() {
        let mut found = vec![(None, None); successors.len()];
        found[source.index()].0 = Some(0);
        let mut queue = VecDeque::from([(source, 0)]);
        while let Some((state, distance)) = queue.pop_front() {
            for &next in &successors[state.index()] {
                if found[next.index()].0.is_none() {
                    found[next.index()] = (Some(distance + 1), Some(state));
                    queue.push_back((next, distance + 1));
                }
            }
        }
        for (target, expected) in table.states().zip(found) {
            let stored = (
                table.distance(source, target).unwrap(),
                table.predecessor(source, target).unwrap(),
            );
            assert_eq!(stored, expected, "{source:?} to {target:?}");
        }
    }
}

/// Random moves, some of them loops or repeats, with a chain for long paths and a hub for wide slots.
fn random_moves() -> impl Strategy<Value = (u32, Vec<(u32, u32)>)> {
    let states = prop_oneof![1..40u32, 509..516u32, 1022..1027u32];
    (states, 0..5usize, 0..3u32, 0..11u32).prop_flat_map(|(states, density, chain, hub_bits)| {
        let random = prop::collection::vec(
            (0..states, 0..states),
            0..=density * density * states as usize / 4,
        );
        random.prop_map(move |mut moves| {
            let repeats: Vec<_> =
                moves.iter().step_by(7).flat_map(|&(a, b)| [(a, b), (b, b)]).collect();
            moves.extend(repeats);
            moves.extend((1..states * chain / 2).map(|to| (to - 1, to)));
            moves.extend((0..1 << hub_bits >> 1).map(|from| (from % states, states - 1)));
            (states, moves)
        })
    })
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
    let cases: [(u32, Vec<_>, u32); 3] = [
        (4097, ring(4097).collect(), 1),
        (2100, (1..2099).map(|to| (to - 1, to)).collect(), 2),
        (1100, (1..1100).map(|to| (to - 1, to)).chain(hub).collect(), 4),
    ];
    for (states, moves, cell_bytes) in cases {
        let table = agreed_table(&numbered(states, &moves));
        assert_eq!((table.header().cell_width, table.layout().striping.stripes), (cell_bytes, 2));
        assert_textbook(&table, &moves);
    }
}

#[test]
fn cells_widen_exactly_when_the_diameter_needs_it() {
    for (states, cell_bytes) in [(255, 1), (256, 2)] {
        let chain: Vec<_> = (1..states).map(|to| (to - 1, to)).collect();
        assert_eq!(agreed_table(&numbered(states, &chain)).header().cell_width, cell_bytes);
    }
}

#[test]
fn cells_past_four_bytes_are_refused() {
    let moves: Vec<_> = (1..70_000).flat_map(|to| [(to - 1, to), (to, 0)]).collect();
    let message =
        Plan::new(&numbered(70_000, &moves), &Generator::new()).err().unwrap().to_string();
    assert!(message.contains("4 bytes"), "{message}");
}

#[test]
fn every_method_writes_the_same_built_in_tables() {
    for name in ["primes-1", "primes-2", "primes-3", "primes", "dslr-1", "dslr-2", "dslr-3", "dslr"]
    {
        assert!(agreed_table(&name.parse::<Puzzle>().unwrap().graph()).verify().is_ok());
    }
}

/// What the engine's output comes to, with none of it stored.
struct Counted {
    labels: Vec<u64>,
    summary: Summary,
    /// The distances from one source.
    row: Vec<Option<u32>>,
}

fn count(name: &str, source: u64) -> Counted {
    let graph = name.parse::<Puzzle>().unwrap().graph();
    let labels: Vec<u64> = graph
        .states()
        .map(|state| graph.label(state).unwrap().to_string().parse().unwrap())
        .collect();
    let plan = Plan::new(&graph, &Generator::new()).unwrap();
    let grid = Layout::new(&write::header(&graph, &Default::default(), plan.packing)).striping;
    let source = labels.binary_search(&source).unwrap();
    let (total, row) = (Mutex::new(Tally::default()), Mutex::new(vec![None; grid.states]));
    let sink = |tile: &Tile| {
        let mut tally = Tally::default();
        for (state, block) in
            (tile.first_row..).zip(tile.cells.chunks(grid.block_bytes(tile.stripe)))
        {
            tally.add(Isa::best(), &grid, tile.stripe, state, block).unwrap();
            let cells = block.chunks(grid.packing.bytes).filter(|_| state == source);
            for (target, cell) in grid.columns(tile.stripe).zip(cells) {
                let cell = if let [byte] = cell {
                    u32::from(*byte)
                } else {
                    widen::<2>(cell.try_into().unwrap())
                };
                row.lock().unwrap()[target] =
                    (cell != grid.packing.unreachable()).then(|| grid.packing.distance(cell));
            }
        }
        let mut total = total.lock().unwrap();
        *total = std::mem::take(&mut *total).merge(tally);
        Ok(())
    };
    plan.method.search(&graph.moves, &Default::default(), &grid, &sink).unwrap();
    let summary = total.into_inner().unwrap().finish(grid.states).unwrap();
    Counted { labels, summary, row: row.into_inner().unwrap() }
}

impl Counted {
    fn distance_to(&self, target: u64) -> Option<u32> {
        self.row[self.labels.binary_search(&target).unwrap()]
    }
}

/// The facts of both prime tests are those of OEIS A353737, A158576 and A158124.
#[test]
fn five_digit_primes_match_the_published_facts() {
    let counted = count("primes-5", 88_259);
    assert_eq!((counted.labels.len(), counted.summary.diameter()), (8363, 10));
    assert_eq!((counted.distance_to(99_721), counted.summary.unreachable), (Some(10), 0));
}

#[test]
#[ignore = "streams 10 GB of cells"]
fn six_digit_primes_match_the_published_facts() {
    let counted = count("primes-6", 440_497);
    assert_eq!((counted.labels.len(), counted.summary.diameter()), (68_906, 12));
    assert_eq!(counted.distance_to(995_833), Some(12));
    let apart: Vec<u64> = counted
        .labels
        .iter()
        .copied()
        .filter(|&prime| counted.distance_to(prime).is_none())
        .collect();
    assert_eq!(apart, [294_001, 505_447, 584_141, 604_171, 929_573, 971_767]);
    // Seven components: those six alone, and all the rest.
    assert_eq!(counted.summary.unreachable, 68_906u64.pow(2) - 68_900u64.pow(2) - 6);
}

#[test]
#[ignore = "streams 10 GB of cells"]
fn five_digit_dslr_joins_every_pair() {
    let counted = count("dslr-5", 1);
    assert_eq!((counted.labels.len(), counted.summary.unreachable), (100_000, 0));
    assert_eq!([10, 10_000, 16].map(|target| counted.distance_to(target)), [1, 1, 4].map(Some));
}
