//! Both engines, the solver and the matrix against Floyd and Warshall's algorithm.

use std::ops::ControlFlow;

use proptest::prelude::*;

use super::{RowKind, contract, without_detours};
use crate::error::Error;
use crate::format::Direction;
use crate::graph::GraphBuilder;
use crate::search::tests::on_threads;
use crate::search::{DistanceMatrix, Method, Plan, Solver};
use crate::simd::Isa;
use crate::testing::seeded;
use crate::{Engine, Generator, Graph, Progress, Route, State, Table, Weight};

/// A source, a target and a weight in hundredths. A move is named by its place among them.
type Moves = Vec<(usize, usize, u64)>;

fn graph_of(states: usize, moves: &Moves) -> Graph {
    let mut builder = GraphBuilder::new().decimals(2);
    (0..states as u64).for_each(|label| drop(builder.add_state(label)));
    for (place, &(from, to, hundredths)) in moves.iter().enumerate() {
        let weight = format!("{hundredths}e-2").parse().unwrap();
        builder.link(from, to, Some(&place.to_string()), Some(weight), &[]).unwrap();
    }
    builder.build().unwrap()
}

/// For each pair, the least weight and then the fewest free moves.
struct Oracle<'a> {
    moves: &'a Moves,
    least: Vec<Vec<Option<(u64, u64)>>>,
}

impl<'a> Oracle<'a> {
    fn new(states: usize, moves: &'a Moves) -> Self {
        let mut least = vec![vec![None; states]; states];
        let offer =
            |known: &mut Option<(u64, u64)>, new| *known = Some(known.unwrap_or(new).min(new));
        (0..states).for_each(|state| least[state][state] = Some((0, 0)));
        for &(from, to, weight) in moves {
            offer(&mut least[from][to], (weight, u64::from(weight == 0)));
        }
        for via in 0..states {
            for (from, to) in (0..states * states).map(|pair| (pair / states, pair % states)) {
                if let (Some(first), Some(second)) = (least[from][via], least[via][to]) {
                    offer(&mut least[from][to], (first.0 + second.0, first.1 + second.1));
                }
            }
        }
        Self { moves, least }
    }

    fn distance(&self, (source, target): (State, State)) -> Option<Weight> {
        let (hundredths, _) = self.least[source.index()][target.index()]?;
        format!("{hundredths}e-2").parse().ok()
    }

    /// The places of the moves that start a shortest path.
    fn first_moves(&self, source: usize, target: usize) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(move |&place| {
            let (from, to, weight) = self.moves[place];
            let rest = self.least[to][target];
            let through = rest.map(|rest| (weight + rest.0, u64::from(weight == 0) + rest.1));
            from == source && through.is_some() && through == self.least[source][target]
        })
    }

    fn route(&self, (source, target): (State, State)) -> Option<Vec<String>> {
        let (mut at, mut names) = (source.index(), Vec::new());
        while at != target.index() {
            let place = self.first_moves(at, target.index()).next()?;
            names.push(place.to_string());
            at = self.moves[place].1;
        }
        Some(names)
    }

    fn count(&self, source: usize, target: usize) -> u64 {
        let onward = |place: usize| self.count(self.moves[place].1, target);
        u64::from(source == target) + self.first_moves(source, target).map(onward).sum::<u64>()
    }
}

fn names(route: Option<Route>) -> Option<Vec<String>> {
    Some(route?.moves()?.map(String::from).collect())
}

/// Graphs full of ties, free moves, loops and parallel moves. Some have weights that need 64 bits,
/// and some are dense enough to keep a core.
fn graphs() -> impl Strategy<Value = (usize, Moves)> {
    let scales = prop::sample::select(vec![1, 1, 700, 1 << 42]);
    let densities = prop::sample::select(vec![1, 2, 2, 4, 30]);
    (1..45usize, densities, scales, 0..2u64).prop_flat_map(|(states, density, scale, least)| {
        let weight =
            (least..4, any::<bool>()).prop_map(move |(w, big)| if big { w * scale } else { w });
        (Just(states), prop::collection::vec((0..states, 0..states, weight), states * density))
    })
}

fn pairs_of(sources: &[State], targets: &[State]) -> Vec<(State, State)> {
    sources.iter().flat_map(|&source| targets.iter().map(move |&target| (source, target))).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_engine_writes_the_oracles_table((states, moves) in graphs()) {
        let (graph, oracle) = (graph_of(states, &moves), Oracle::new(states, &moves));
        let all: Vec<State> = graph.states().collect();
        let some: Vec<State> = graph.states().step_by(3).collect();
        for (generator, pairs) in [
            (Generator::new(), pairs_of(&all, &all)),
            (Generator::new().sources(some.clone()), pairs_of(&some, &all)),
            (Generator::new().targets(some.clone()), pairs_of(&all, &some)),
        ] {
            let bytes = on_threads(1, || generator.clone().engine(Engine::Plain).build(&graph))?;
            prop_assert!(on_threads(3, || generator.engine(Engine::Lanes).build(&graph))? == bytes);
            let (table, mut routes) = (Table::from_bytes(bytes)?, Vec::new());
            table.verify()?;
            table.routes(&pairs, |route| routes.push(names(route)))?;
            for (&pair, route) in pairs.iter().zip(routes) {
                prop_assert_eq!(table.weighted_distance(pair.0, pair.1)?, oracle.distance(pair));
                prop_assert_eq!(route, oracle.route(pair));
            }
            for &(source, target) in pairs.iter().step_by(37) {
                let count = oracle.count(source.index(), target.index());
                prop_assert_eq!(table.count(source, target)?, count.into());
            }
        }
    }

    #[test]
    fn the_solver_and_the_matrix_give_the_oracles_answers((states, moves) in graphs()) {
        let (graph, oracle) = (graph_of(states, &moves), Oracle::new(states, &moves));
        let solver = Solver::new(Graph::from_bytes(&graph.to_bytes()?)?);
        let all: Vec<State> = graph.states().rev().collect();
        let few = [all[0], all[states / 2], all[0]];
        for (sources, targets) in [(&all[..], &few[..]), (&few[..], &all[..])] {
            let (pairs, mut routes) = (pairs_of(sources, targets), Vec::new());
            let float = |&pair| oracle.distance(pair).map_or(f64::INFINITY, Weight::to_f64);
            let expected: Vec<f64> = pairs.iter().map(float).collect();
            let (mut matrix, mut floats) = (vec![0.0; pairs.len()], vec![0.0; pairs.len()]);
            DistanceMatrix::new(&graph).sources(sources).targets(targets).fill(&mut matrix)?;
            solver.distances_into(&pairs, &mut floats)?;
            prop_assert_eq!((&matrix, &floats), (&expected, &expected));
            solver.routes(&pairs, |route| routes.push(names(route)))?;
            prop_assert_eq!(routes, pairs.iter().map(|&pair| oracle.route(pair)).collect::<Vec<_>>());
            for &(source, target) in pairs.iter().step_by(7) {
                let count = oracle.count(source.index(), target.index());
                prop_assert_eq!(solver.count(source, target)?, count.into());
            }
        }
    }

    #[test]
    fn equal_weights_give_the_paths_of_no_weights((states, moves) in graphs(), weight in 0..2u64) {
        let moves: Moves = moves.into_iter().map(|(from, to, _)| (from, to, weight)).collect();
        let weighted = graph_of(states, &moves);
        let unweighted = Graph { weights: None, ..weighted.clone() };
        let [weighted, unweighted] = [weighted, unweighted]
            .map(|graph| Table::from_bytes(Generator::new().build(&graph).unwrap()).unwrap());
        let all: Vec<State> = weighted.states().collect();
        for (source, target) in pairs_of(&all, &all).into_iter().step_by(5) {
            prop_assert_eq!(weighted.moves(source, target)?, unweighted.moves(source, target)?);
        }
    }
}

/// Each state is joined both ways to the next `width`.
fn band(states: usize, width: usize, weight: impl Fn(usize, usize) -> u64) -> Graph {
    let edges = (0..states).flat_map(|a| (a + 1..states.min(a + width + 1)).map(move |b| (a, b)));
    let moves = edges.flat_map(|(a, b)| [(a, b, weight(a, b)), (b, a, weight(a, b))]);
    graph_of(states, &moves.collect())
}

fn plan(graph: &Graph, roots: u32, method: Option<Method>) -> Plan<'_> {
    let (weights, progress) = (graph.weights.as_ref().unwrap(), Progress::default());
    Plan::weighted(&graph.moves, weights, Direction::Backward, 0..roots, method, &progress).unwrap()
}

#[test]
fn each_instruction_set_finds_dijkstras_cells_through_a_core() {
    for scale in [1, 1 << 40] {
        let graph = band(120, 25, |a, b| (20 + (a * b) as u64 % 7) * scale);
        let weights = graph.weights.as_ref().unwrap();
        let rows = |method| {
            let (plan, mut rows) = (plan(&graph, 40, Some(method)), Vec::new());
            let mut search = plan.row_search(weights).unwrap();
            assert_eq!(search.settles(&[0], 1), method == Method::Plain, "there is a core");
            let mut keep = |_, row: &[u64]| {
                rows.push(row.to_vec());
                Ok(())
            };
            search.rows(&plan.roots, RowKind::Cells, &mut keep).unwrap();
            rows
        };
        let expected = rows(Method::Plain);
        Isa::available().for_each(|isa| assert!(rows(Method::Lanes(isa)) == expected, "{isa:?}"));
    }
}

#[test]
fn a_road_is_contracted_whole_and_swept_if_its_roots_are_many() {
    let road = band(300, 2, |a, b| (a + b) as u64 % 9 + 1);
    let (weights, progress) = (road.weights.as_ref().unwrap(), Progress::default());
    let lists = weights.lists(Direction::Forward);
    let core = |work| contract(lists, weights.bound, work, &progress.start(0)).unwrap().core_size();
    assert!(core(u64::MAX) == 0 && core(100) > 0);
    let methods = on_threads(2, || [300, 5].map(|roots| plan(&road, roots, None).method));
    assert_eq!(methods, [Method::Lanes(Isa::best()), Method::Plain]);
}

#[test]
fn lanes_are_chosen_for_a_star_and_a_long_band_and_not_for_small_parts() {
    let star = graph_of(500, &(1..500).flat_map(|leaf| [(0, leaf, 7), (leaf, 0, 7)]).collect());
    let band = band(600, 30, |a, b| (a * 7919 + b * b * 31) as u64 % 997 + 1);
    let parts = graph_of(500, &(0..500).map(|state| (state, state ^ 1, 7)).collect());
    let methods =
        on_threads(2, || [&star, &band, &parts].map(|graph| plan(graph, 64, None).method));
    assert_eq!(methods, [Method::Lanes(Isa::best()), Method::Lanes(Isa::best()), Method::Plain]);

    let (lists, progress) =
        (band.weights.as_ref().unwrap().lists(Direction::Forward), Progress::default());
    let kept = without_detours(lists, &progress.start(0)).unwrap();
    assert!(2 * kept.entries.len() < lists.entries.len());
    let mut search = super::Dijkstra::new(600).unwrap();
    let expected = search.row(lists, 5).unwrap().to_vec();
    assert_eq!(search.row(&kept, 5).unwrap(), expected);
}

#[test]
fn a_contraction_can_be_cancelled() {
    let road = band(6000, 3, |a, b| (a + b) as u64 % 9 + 1);
    // Only the contraction has no total.
    let progress = Progress::new(|_, total| {
        assert_eq!(total, 0);
        ControlFlow::Break(())
    });
    let outcome = Generator::new().engine(Engine::Lanes).progress(progress).build(&road);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn no_distance_is_given_in_units_or_cut_to_fit() {
    let (fractions, mut row) = (graph_of(2, &vec![(0, 1, 150)]), [0i32; 4]);
    let error = DistanceMatrix::new(&fractions).fill(&mut row).unwrap_err();
    assert!(matches!(error, Error::DoesNotFit(_)));
    assert!(matches!(
        Solver::new(fractions).distance(State(0), State(1)),
        Err(Error::DoesNotFit(_))
    ));

    let (mut builder, mut wide) = (GraphBuilder::new(), [0i64; 4]);
    builder.add_weighted_edge(0, 1, Weight::from(5_000_000_000)).unwrap();
    let whole = builder.build().unwrap();
    let error = DistanceMatrix::new(&whole).fill(&mut row).unwrap_err();
    assert!(matches!(error, Error::DoesNotFit(_)));
    DistanceMatrix::new(&whole).fill(&mut wide).unwrap();
    assert_eq!(wide, [0, 5_000_000_000, -1, 0]);
}

#[test]
fn an_estimate_says_which_decimals_would_narrow_the_cells() {
    let estimate = |hundredths| {
        let estimate =
            Generator::new().estimate(&graph_of(3, &vec![(0, 1, 9000), (1, 2, hundredths)]));
        estimate.map(|estimate| (estimate.cell_width, estimate.narrower_at_decimals)).unwrap()
    };
    // The second graph's least weight would round to 0.
    assert_eq!([estimate(125), estimate(25)], [(2, Some(0)), (2, None)]);
}
