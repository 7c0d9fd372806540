use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;

use super::pairs::{PairSearch, hub_lists};
use super::*;
use crate::Error;
use crate::format::Direction;
use crate::graph::GraphBuilder;
use crate::graph::moves::Moves;
use crate::graph::rules::{Neighbours, Rules};
use crate::label::LabelList;
use crate::label::Texts;
use crate::label::{Pair, State};
use crate::route::NO_COST;
use crate::route::{Count, Route, Routes, ShortestPaths};
use crate::search::tests::zones::{Town, towns};
use crate::testing::{graph, seeded};
use crate::{Generator, Table};

type Path = (Vec<u32>, Vec<u32>);

fn first_paths(finder: &dyn Pathfinder, names: Texts, pairs: &[Pair]) -> Vec<Option<Path>> {
    let (mut paths, mut routes) = (Vec::new(), Routes::default());
    while paths.len() < pairs.len() {
        finder.find_routes(&pairs[paths.len()..], &mut routes).unwrap();
        let copy = |route: Route| (route.states.to_vec(), route.names.to_vec());
        paths.extend(routes.iter(names).map(|route| route.map(copy)));
    }
    paths
}

fn all_paths(finder: &dyn Pathfinder, pair: Pair) -> (Count, Vec<Path>) {
    let (mut ways, mut paths) = (ShortestPaths::default(), Vec::new());
    finder.find_all_paths(pair, &mut ways).unwrap();
    let _ = ways.each(|states, names| {
        paths.push((states.to_vec(), names.to_vec()));
        if paths.len() < 50 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (ways.count(), paths)
}

/// Asks of `pairs` one by one, which searches from both ends, and together, which groups them.
fn assert_agrees(solver: &Solver, graph: &Graph, pairs: &[Pair]) {
    let table = Table::from_bytes(Generator::new().build(graph).unwrap()).unwrap();
    let names = solver.description.names();
    for batch in pairs.chunks(1).chain([pairs]) {
        let (mut found, mut held) = (vec![0; batch.len()], vec![0; batch.len()]);
        solver.steps_into(batch, &mut found).unwrap();
        table.steps_into(batch, &mut held).unwrap();
        assert_eq!(found, held, "{batch:?}");
        assert_eq!(first_paths(solver, names, batch), first_paths(&*table, names, batch));
        assert_eq!(all_paths(solver, batch[0]), all_paths(&*table, batch[0]), "{batch:?}");
    }
}

fn line(states: u32) -> Graph {
    let moves: Vec<_> = (1..states).map(|state| (state - 1, state, 0)).collect();
    graph(LabelList::numbers(0..states.into()), &[], &moves)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_solver_finds_what_a_table_holds(
        (states, moves) in (1..30u32).prop_flat_map(|states| {
            (Just(states), prop::collection::vec((0..states, 0..states, 0..3u32), 0..90))
        })
    ) {
        let graph = graph(LabelList::numbers(0..states.into()), &["a", "b", "c"], &moves);
        let pairs = graph.states().flat_map(|a| graph.states().map(move |b| (a, b)));
        assert_agrees(&Solver::new(graph.clone()), &graph, &pairs.collect::<Vec<_>>());
    }
}

#[test]
fn rules_give_what_their_graph_does() {
    for name in ["primes-1", "primes-2", "primes-4", "dslr-1", "dslr-2", "dslr-3"] {
        let puzzle: Puzzle = name.parse().unwrap();
        let (solver, states) = (Solver::for_puzzle(puzzle).unwrap(), puzzle.state_count() as u32);
        let pairs: Vec<_> =
            (0..500).map(|n| (State(n * 7919 % states), State(n * n / 3 % states))).collect();
        assert_agrees(&solver, &puzzle.graph(), &pairs);
        assert_eq!(solver.pairs.listed_rules.get().is_some(), name.starts_with("primes"));
    }
}

#[test]
fn one_query_lists_no_moves() {
    let solver = Solver::for_puzzle("primes-7".parse().unwrap()).unwrap();
    let [source, target] = [3038459, 7755547].map(|prime| solver.state(prime).unwrap());
    assert_eq!(
        (solver.states().len(), solver.distance(source, target).unwrap()),
        (586081, Some(14))
    );
    assert!(solver.pairs.listed_rules.get().is_none());
}

#[test]
fn pairs_that_share_an_end_share_a_search() {
    for direction in [Direction::Forward, Direction::Backward] {
        let (solver, mut found) = (Solver::new(line(1000)), [0; 1000]);
        let ends = |n| if direction == Direction::Forward { (0, n) } else { (999 - n, 999) };
        let pairs: Vec<_> = (0..1000).map(ends).map(|(a, b)| (State(a), State(b))).collect();
        solver.steps_into(&pairs, &mut found).unwrap();
        assert!(found.into_iter().eq(0..1000));
        assert!(work(&solver) < 4000, "{}", work(&solver));
    }
}

#[test]
fn many_roots_of_a_small_graph_share_lanes() {
    // The last hundred states have moves, but none leads to them.
    let moves = (0..700).flat_map(|n| [2 * n, 3 * n + 1, n + 1].map(|to| (n, to % 600, 0)));
    let graph = graph(LabelList::numbers(0..700), &[], &moves.collect::<Vec<_>>());
    let table = Table::from_bytes(Generator::new().build(&graph).unwrap()).unwrap();
    let solver = Solver::new(graph);
    for (sources, targets) in [(700, 601), (601, 700)] {
        let pairs: Vec<_> = (0..30_000).map(|n| (State(n % sources), State(n % targets))).collect();
        let (mut found, mut held) = (vec![0; pairs.len()], vec![0; pairs.len()]);
        assert!(solver.pairs.try_sweeps(&pairs, &mut found).unwrap());
        table.costs(&pairs, &mut held).unwrap();
        assert!(found == held && held.contains(&NO_COST));
        assert!(!solver.pairs.try_sweeps(&pairs[..100], &mut found[..100]).unwrap());
    }
}

#[test]
fn long_paths_come_a_few_at_a_time() {
    let (solver, mut routes) = (Solver::new(line(50_000)), Routes::default());
    solver.find_routes(&[(State(0), State(49_999)); 100], &mut routes).unwrap();
    assert!((1..=10).contains(&routes.steps.len()));
    assert!(routes.states[..50_000].iter().copied().eq(0..50_000));
}

#[test]
fn a_state_of_a_larger_graph_is_refused() {
    let solver = Solver::new(line(3));
    assert!(matches!(solver.distance(State(0), State(3)), Err(Error::ForeignState)));
}

#[test]
fn one_pair_gives_what_a_table_does() {
    let moves = [(0, 2, 1), (0, 1, 0), (1, 3, 0), (2, 3, 1), (2, 3, 0), (3, 4, 0)];
    let graph = graph(LabelList::numbers(0..5), &["a", "b"], &moves);
    let table = Table::from_bytes(Generator::new().build(&graph).unwrap()).unwrap();
    let solver = Solver::new(graph);
    assert_eq!(solver.moves(State(0), State(4)).unwrap(), Some(vec!["b", "b", "a"]));
    for (a, b) in table.states().flat_map(|a| table.states().map(move |b| (a, b))) {
        assert_eq!(solver.path(a, b).unwrap(), table.path(a, b).unwrap());
        assert_eq!(solver.moves(a, b).unwrap(), table.moves(a, b).unwrap());
        assert_eq!(solver.next(a, b).unwrap(), table.next(a, b).unwrap());
        assert_eq!(solver.predecessor(a, b).unwrap(), table.predecessor(a, b).unwrap());
    }
    assert!(matches!(solver.path(State(0), State(5)), Err(Error::ForeignState)));
    assert!(matches!(Solver::new(line(2)).moves(State(0), State(1)), Err(Error::NoMoveNames)));
}

/// A graph's moves, which count the ends that are read from its lists.
struct Counted(Moves, Arc<AtomicUsize>);

impl Neighbours for Counted {
    fn gather(&self, direction: Direction, states: &[u32], ends: &mut Vec<u32>) -> Result<()> {
        self.1.fetch_add(self.0.lists(direction).count(states), Relaxed);
        self.0.gather(direction, states, ends)
    }

    fn listed(&self) -> Option<&Moves> {
        Some(&self.0)
    }
}

impl Rules for Counted {
    fn states(&self) -> usize {
        self.0.states()
    }

    fn name(&self, state: u32, rank: usize) -> u32 {
        self.0.name(state, rank)
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

#[test]
fn paths_through_a_hub_do_not_read_its_moves() {
    // Two hubs share the inner leaves, in opposite orders and by two moves each. Each of those
    // leaves has an outer one.
    let inner = 2..302;
    let mut moves = Vec::new();
    moves.extend(inner.clone().flat_map(|leaf| [(0, leaf, 1), (0, leaf, 0)]));
    moves.extend(inner.clone().rev().flat_map(|leaf| [(1, leaf, 0), (1, leaf, 1)]));
    moves.extend(
        inner
            .clone()
            .flat_map(|leaf| [(leaf, leaf + 300, 0), (leaf, leaf % 2, 0), (leaf, 1 - leaf % 2, 1)]),
    );
    moves.extend(inner.map(|leaf| (leaf + 300, leaf, 0)));
    let graph = graph(LabelList::numbers(0..602), &["a", "b"], &moves);
    let (mut solver, read) = (Solver::new(graph.clone()), Arc::new(AtomicUsize::new(0)));
    let rules = Box::new(Counted(graph.moves.clone(), read.clone()));
    (solver.labels, solver.pairs) =
        (graph.labels.clone(), PairSolver::new(MoveSource::Rules(rules), true));
    let pairs: Vec<_> = (0..100).map(|n| (State(n * 37 % 602), State(601 - n * 6))).collect();
    assert_agrees(&solver, &graph, &pairs);
    assert!(read.load(Relaxed) < 100 * pairs.len(), "{read:?}");
    // Pairs that share an end share one search of everything.
    let shared = (0..602).flat_map(|n| [(State(400), State(n)), (State(n), State(7))]);
    assert_agrees(&solver, &graph, &shared.collect::<Vec<_>>());
}

fn work(solver: &Solver) -> u64 {
    solver.pairs.searches.0.lock().unwrap().iter().map(PairSearch::work).sum()
}

/// The number of paths along `moves`, which `Town::shortest_moves` gave for `target`.
fn count(town: &Town, moves: &[Vec<usize>], [source, target]: [usize; 2]) -> u64 {
    let onward = |&place: &usize| count(town, moves, [town.links[place].1, target]);
    u64::from(source == target) + moves[source].iter().map(onward).sum::<u64>()
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn searches_and_hub_lists_give_the_first_paths_round_zones(town in towns(), has_lists: bool) {
        let (graph, paths) = (Arc::new(town.graph()), town.paths());
        let solver = Solver::new(graph.clone());
        if has_lists {
            let lists = hub_lists(&graph, 1 << 20)?;
            prop_assert!(solver.pairs.hub_lists.set(lists.unwrap()).is_ok());
        }
        let all = graph.states().flat_map(|a| graph.states().map(move |b| (a, b)));
        let pairs: Vec<Pair> = all.step_by(1 + town.states / 20 * 2).collect();
        let scattered = pairs.chunks(1).rev().step_by(7);
        for pairs in scattered.chain([&pairs[..]]) {
            let expected = || pairs.iter().map(|(from, to)| paths[to.index()][from.index()].as_deref());
            let mut distances = vec![0.0; pairs.len()];
            solver.distances_into(pairs, &mut distances)?;
            let distance = |path: Option<_>| path.map_or(f64::INFINITY, |path| town.weight(path) as f64);
            prop_assert!(expected().map(distance).eq(distances));
            let mut routes = Vec::new();
            solver.routes(pairs, |route| routes.push(route.map(|route| {
                let places = route.moves().unwrap().map(|name| name.parse::<usize>().unwrap());
                places.zip(route.states().skip(1).map(State::index)).collect::<Vec<_>>()
            })))?;
            let steps = |path: &[usize]| path.iter().map(|&at| (at, town.links[at].1)).collect();
            prop_assert_eq!(routes, expected().map(|path| path.map(steps)).collect::<Vec<_>>());
            let length = |path: &[usize]| path.iter().map(|&at| town.links[at].3).sum::<u64>().into();
            prop_assert!(expected().map(|path| path.map(length)).eq(solver.along(pairs, "km")?));
            let (source, target) = pairs[0];
            let moves = town.shortest_moves(target.index());
            let expected = count(&town, &moves, [source.index(), target.index()]);
            prop_assert_eq!(solver.count(source, target)?, expected.into());
        }
    }
}

/// A square grid of two-way moves with uneven weights.
fn grid(side: u64) -> Graph {
    let mut builder = GraphBuilder::new();
    for (a, b) in (0..side * side).flat_map(|at| [(at, at + 1), (at, at + side)]) {
        if b < side * side && (b == a + side || b % side > 0) {
            let weight = (1 + a * b % 9).into();
            builder.add_weighted_edge(a, b, weight).unwrap();
            builder.add_weighted_edge(b, a, weight).unwrap();
        }
    }
    builder.build().unwrap()
}

#[test]
fn a_weighted_search_stops_at_its_target() {
    let solver = Solver::new(grid(100));
    let pairs: Vec<Pair> = (0..50).map(|n| (State(n * 190), State(n * 190 + 1))).collect();
    solver.distances_into(&pairs, &mut [0.0; 50]).unwrap();
    solver.routes(&pairs, |route| assert!(route.is_some())).unwrap();
    solver.counts(&pairs).unwrap();
    assert!((1..10_000).contains(&work(&solver)), "{}", work(&solver));
    assert!(solver.pairs.hub_lists.get().is_none());
}

#[test]
fn weighted_pairs_that_share_an_end_share_a_search() {
    let solver = Solver::new(grid(30));
    let pairs: Vec<Pair> = (0..900).map(|n| (State(7), State(n * 371 % 900))).collect();
    solver.distances_into(&pairs, &mut [0.0; 900]).unwrap();
    assert!(work(&solver) < 3 * 5 * 900, "{}", work(&solver));
}

#[test]
fn many_scattered_pairs_bring_hub_lists_and_the_same_answers() {
    let graph = Arc::new(grid(20));
    let (solver, all) = (Solver::new(graph.clone()), graph.states().collect::<Vec<_>>());
    let mut matrix = vec![0.0; 400 * 400];
    crate::search::DistanceMatrix::new(&graph).fill(&mut matrix).unwrap();
    for n in 0..20_000 {
        let (source, target) = (n * 7 % 400, n * 131 % 397);
        let found = solver.weighted_distance(all[source], all[target]).unwrap();
        assert_eq!(found.map(|found| found.to_f64()), Some(matrix[400 * source + target]));
    }
    assert!(solver.pairs.hub_lists.get().is_some());
}
