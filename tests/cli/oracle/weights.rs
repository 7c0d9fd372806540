//! Every look-up in a weighted table, against trying every path that repeats no state.

use std::ops::ControlFlow;

use hoptable::graph::GraphBuilder;
use hoptable::{Error, Generator, Graph, NO_PATH, State, Table, Weight};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const STATES: u64 = 6;

/// Its source, its target and its weight in tenths. Its name is its place in the list.
type Move = (u64, u64, u64);

fn tenths(count: u64) -> Weight {
    format!("{count}e-1").parse().unwrap()
}

fn graph_of(moves: &[Move]) -> Graph {
    let mut builder = GraphBuilder::new();
    (0..STATES).for_each(|state| _ = builder.add_state(state).unwrap());
    for (name, &(from, to, weight)) in moves.iter().enumerate() {
        builder.add_weighted_move(from, to, &name.to_string(), tenths(weight)).unwrap();
    }
    builder.build().unwrap()
}

/// The moves of each path from the last of `passed` to `target`, in move order.
fn every_path(moves: &[Move], passed: &[u64], target: u64) -> Vec<Vec<usize>> {
    let here = passed[passed.len() - 1];
    if here == target {
        return vec![Vec::new()];
    }
    let mut paths = Vec::new();
    for (name, &(from, to, _)) in moves.iter().enumerate() {
        if from == here && !passed.contains(&to) {
            let rests = every_path(moves, &[passed, &[to]].concat(), target);
            paths.extend(rests.into_iter().map(|rest| [vec![name], rest].concat()));
        }
    }
    paths
}

/// The least weight, and of the paths that have it, those with the fewest free moves.
fn shortest(moves: &[Move], (source, target): (State, State)) -> (Option<Weight>, Vec<Vec<usize>>) {
    let length = |path: &Vec<usize>| {
        let weights = path.iter().map(|&name| moves[name].2);
        (weights.clone().sum::<u64>(), weights.filter(|&weight| weight == 0).count())
    };
    let mut paths = every_path(moves, &[source.index() as u64], target.index() as u64);
    let least = paths.iter().map(length).min();
    paths.retain(|path| Some(length(path)) == least);
    (least.map(|least| tenths(least.0)), paths)
}

fn check_table(table: &Table, moves: &[Move]) {
    let pairs = table.states().flat_map(|a| table.states().map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.filter(|&(a, b)| table.holds(a, b)).collect();
    let (mut floats, mut steps, mut routes) =
        (vec![0.0; pairs.len()], vec![0; pairs.len()], vec![]);
    table.distances_into(&pairs, &mut floats).unwrap();
    table.steps_into(&pairs, &mut steps).unwrap();
    table.routes(&pairs, |route| routes.push(route.map(|route| route.states().collect()))).unwrap();
    let (distances, counts) = (
        pairs
            .iter()
            .map(|pair| table.weighted_distance(pair.0, pair.1).unwrap())
            .collect::<Vec<_>>(),
        table.counts(&pairs).unwrap(),
    );
    let (nexts, befores) =
        (table.next_states(&pairs).unwrap(), table.predecessors(&pairs).unwrap());

    for (at, &(source, target)) in pairs.iter().enumerate() {
        let (distance, all) = shortest(moves, (source, target));
        let path = all.first().map(|names| {
            let reached = names.iter().map(|&name| table.state(moves[name].1).unwrap());
            Vec::from_iter([source].into_iter().chain(reached))
        });
        let next = path.iter().flatten().nth(1).copied();
        let before = path.iter().flatten().nth_back(1).copied();
        let length = all.first().map(|names| names.len() as u32);
        assert_eq!(
            [table.weighted_distance(source, target).unwrap(), distances[at]],
            [distance; 2]
        );
        assert_eq!(floats[at], distance.map_or(f64::INFINITY, Weight::to_f64));
        assert_eq!(
            (table.steps(source, target).unwrap(), steps[at]),
            (length, length.unwrap_or(NO_PATH))
        );
        assert_eq!([&table.path(source, target).unwrap(), &routes[at]], [&path; 2]);
        assert_eq!([table.next(source, target).unwrap(), nexts[at]], [next; 2]);
        assert_eq!([table.predecessor(source, target).unwrap(), befores[at]], [before; 2]);
        assert_eq!(counts[at], (all.len() as u64).into());
        let mut listed: Vec<Vec<usize>> = Vec::new();
        let list = |route: hoptable::Route| {
            listed.push(route.moves().unwrap().map(|name| name.parse().unwrap()).collect());
            ControlFlow::Continue(())
        };
        table.all_routes((source, target), false, list).unwrap();
        assert_eq!(listed, all);
    }
    for state in table.states() {
        let given = moves.iter().filter(|step| step.0 == state.index() as u64);
        let stored =
            table.moves_from(state).unwrap().into_iter().map(|step| (step.to.index(), step.weight));
        assert!(stored.eq(given.map(|step| (step.1 as usize, tenths(step.2)))));
    }
    assert!(matches!(table.distance(pairs[0].0, pairs[0].1), Err(Error::DoesNotFit(_))));
    assert!(matches!(table.distances(&pairs), Err(Error::DoesNotFit(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_look_up_is_right_among_ties_and_free_moves(
        moves in prop::collection::vec((0..STATES, 0..STATES, 0..3u64), 1..24),
        factor in prop::sample::select(&[1, 101, 1_000_001, 10_000_000_001]),
    ) {
        let moves = Vec::from_iter(moves.into_iter().map(|(from, to, weight)| (from, to, factor * weight)));
        let graph = graph_of(&moves);
        let (new, roots) = (Generator::new, [1u64, 4].map(|root| graph.state(root).unwrap()));
        for generator in [new(), new().sources(roots), new().targets(roots)] {
            check_table(&Table::from_bytes(generator.build(&graph).unwrap()).unwrap(), &moves);
        }
    }
}

#[test]
fn paths_too_long_for_one_batch_are_each_given_whole() {
    let mut builder = GraphBuilder::new();
    (0..2000u64).for_each(|state| builder.add_weighted_edge(state, state + 1, tenths(3)).unwrap());
    let graph = builder.build().unwrap();
    let last = graph.state(2000u64).unwrap();
    let table = Table::from_bytes(Generator::new().targets([last]).build(&graph).unwrap()).unwrap();
    let pairs = Vec::from_iter(table.states().step_by(20).map(|source| (source, last)));
    let mut sources = pairs.iter().map(|pair| pair.0.index());
    let check = |route: Option<hoptable::Route>| {
        assert!(route.unwrap().states().map(State::index).eq(sources.next().unwrap()..=2000));
    };
    table.routes(&pairs, check).unwrap();
    assert_eq!(sources.next(), None);
}
