//! Distances alone: the matrix and the census.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use proptest::prelude::*;

use super::{methods, numbered, on_threads, random_moves, textbook};
use crate::error::Error;
use crate::format::Direction;
use crate::search::lanes::LANES;
use crate::search::{Distance, DistanceCounts, DistanceMatrix, Method, Plan, Purpose, matrix};
use crate::testing::seeded;
use crate::{Graph, NO_PATH, Progress, Puzzle, State};

fn distances(states: u32, moves: &[(u32, u32)]) -> Vec<Vec<Option<u32>>> {
    textbook(states, moves).map(|row| row.into_iter().map(|cell| cell.0).collect()).collect()
}

fn distance_matrix<T: Distance>(
    graph: &Graph,
    sources: &[State],
    rows: &mut [T],
) -> Result<(), Error> {
    DistanceMatrix::new(graph).sources(sources).fill(rows)
}

fn chain(states: u32) -> Graph {
    numbered(states, &(1..states).map(|to| (to - 1, to)).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_method_fills_the_textbook_matrix(
        (states, moves) in random_moves(),
        sources in prop::collection::vec(0..2000u32, 1..1500),
        targets in prop::collection::vec(0..2000u32, 1..600),
    ) {
        let (graph, all) = (numbered(states, &moves), distances(states, &moves));
        let [sources, targets] = [sources, targets]
            .map(|list| list.into_iter().map(|state| state % states).collect::<Vec<_>>());
        let cell = |source: u32, target: u32| all[source as usize][target as usize].unwrap_or(NO_PATH);
        let expected: Vec<u32> =
            sources.iter().flat_map(|&from| targets.iter().map(move |&to| cell(from, to))).collect();
        let roots = sources.iter().copied();
        let mut plan = Plan::new(Purpose::Distances, &graph.moves, Direction::Forward, roots).unwrap();
        for (method, threads) in methods().zip([1, 3].into_iter().cycle()) {
            plan.method = method;
            let mut found = vec![7; expected.len()];
            let fill = || matrix::fill(&plan, &sources, &targets, &Progress::default(), &mut found);
            on_threads(threads, fill).unwrap();
            prop_assert!(found == expected, "{:?}", method);
        }
    }

    #[test]
    fn every_method_takes_the_textbook_census((states, moves) in random_moves()) {
        let (graph, mut histogram) = (numbered(states, &moves), vec![0; states as usize]);
        let (mut unreachable, mut farthest) = (0, (0, Reverse((State(0), State(0)))));
        for (source, row) in graph.states().zip(distances(states, &moves)) {
            for (target, distance) in graph.states().zip(row) {
                *distance.map_or(&mut unreachable, |at| &mut histogram[at as usize]) += 1;
                farthest = farthest.max((distance.unwrap_or(0), Reverse((source, target))));
            }
        }
        histogram.truncate(farthest.0 as usize + 1);
        let expected = DistanceCounts { histogram, unreachable, farthest: farthest.1.0 };
        for direction in [Direction::Forward, Direction::Backward] {
            let mut plan = Plan::new(Purpose::Counts, &graph.moves, direction, 0..states).unwrap();
            for (method, threads) in methods().zip([3, 1].into_iter().cycle()) {
                plan.method = method;
                let census = on_threads(threads, || DistanceCounts::by(&plan, &Progress::default()));
                prop_assert_eq!(&census.unwrap(), &expected);
            }
        }
    }
}

/// What every method gives from the start of a chain, and from its end, to `targets`.
fn along_chain<T: Distance + PartialEq>(states: u32, targets: &[u32]) -> Option<Vec<T>> {
    let (graph, sources) = (chain(states), [0, states - 1]);
    let mut plan =
        Plan::new(Purpose::Distances, &graph.moves, Direction::Forward, sources.into_iter())
            .unwrap();
    let mut results = methods().map(|method| {
        plan.method = method;
        let mut found = vec![T::NO_PATH; 2 * targets.len()];
        match matrix::fill(&plan, &sources, targets, &Progress::default(), &mut found) {
            Err(Error::DoesNotFit(_)) => None,
            other => other.map(|()| Some(found)).unwrap(),
        }
    });
    let first = results.next().unwrap();
    assert!(results.all(|other| other == first));
    first
}

#[test]
fn a_type_is_too_narrow_only_for_a_distance_in_the_matrix() {
    assert_eq!(along_chain::<i8>(300, &[127]), Some(vec![127, -1]));
    assert_eq!(along_chain::<i8>(300, &[128]), None);
    assert_eq!(along_chain::<i16>(256, &[255, 1]), Some(vec![255, 1, 0, -1]));
    assert_eq!(along_chain::<i16>(40_000, &[32_767]), Some(vec![32_767, -1]));
    assert_eq!(along_chain::<i16>(40_000, &[32_768]), None);
    assert_eq!(along_chain::<i32>(65_536, &[65_535, 3]), Some(vec![65_535, 3, 0, -1]));
    assert_eq!(along_chain::<i64>(9, &[5]), Some(vec![5, -1]));
    assert_eq!(along_chain::<f32>(9, &[5]), Some(vec![5.0, f32::INFINITY]));
    assert_eq!(along_chain::<f64>(9, &[5]), Some(vec![5.0, f64::INFINITY]));
}

#[test]
fn trial_searches_keep_to_the_matrix() {
    let graph = chain(300);
    let matrix = DistanceMatrix::new(&graph);
    assert_eq!(matrix.farthest_at_least().unwrap(), 299);
    assert_eq!(matrix.clone().sources(&[State(200)]).farthest_at_least().unwrap(), 99);
    assert_eq!(matrix.clone().targets(&[State(20)]).farthest_at_least().unwrap(), 20);
    assert_eq!(matrix.sources(&[]).farthest_at_least().unwrap(), 0);
}

#[test]
fn bad_arguments_and_cancellation_are_errors() {
    let graph = chain(3);
    distance_matrix::<i8>(&graph, &[], &mut []).unwrap();
    let short = distance_matrix(&graph, &[State(0)], &mut [0i8; 2]);
    assert!(matches!(short, Err(Error::BadInput(_))));
    assert!(matches!(
        distance_matrix(&graph, &[State(3)], &mut [0i8; 3]),
        Err(Error::ForeignState)
    ));
    let stop = Progress::new(|_, _| ControlFlow::Break(()));
    assert!(matches!(DistanceCounts::of(&graph.moves, &stop), Err(Error::Cancelled)));
    let cancelled = DistanceMatrix::new(&graph).progress(stop).fill(&mut [0i8; 9]);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn lanes_are_chosen_where_roots_share_their_visits() {
    fn plan(graph: &Graph) -> Plan<'_> {
        Plan::new(
            Purpose::Distances,
            &graph.moves,
            Direction::Forward,
            0..graph.moves.states() as u32,
        )
        .unwrap()
    }
    assert_eq!(plan(&chain(3000)).method, Method::Plain);
    assert_ne!(plan(&"primes".parse::<Puzzle>().unwrap().graph()).method, Method::Plain);
    // A strip of 16 by 400 squares, numbered so that neighbours are far apart.
    let number = |square: u32| square * 2719 % 6400;
    let steps = (0..6400).flat_map(|at| [(at, at + 16), (at, at / 16 * 16 + (at + 1) % 16)]);
    let steps = steps.filter(|step| step.1 < 6400).map(|(a, b)| (number(a), number(b)));
    let strip = numbered(6400, &steps.flat_map(|(a, b)| [(a, b), (b, a)]).collect::<Vec<_>>());
    let plan = plan(&strip);
    assert_ne!(plan.method, Method::Plain);
    assert!((0..400).all(|square| plan.roots[..LANES].contains(&number(square))));
}

/// The census of a puzzle, and the distances from `source` with their targets' labels.
fn survey(name: &str, source: u64) -> (DistanceCounts, Vec<(u64, i8)>) {
    let graph = name.parse::<Puzzle>().unwrap().graph();
    let mut row = vec![0; graph.states().len()];
    distance_matrix(&graph, &[graph.state(source).unwrap()], &mut row).unwrap();
    let labels =
        graph.states().map(|state| graph.label(state).unwrap().to_string().parse().unwrap());
    (DistanceCounts::of(&graph.moves, &Progress::default()).unwrap(), labels.zip(row).collect())
}

/// The facts of both prime tests are those of OEIS A353737, A158576 and A158124.
#[test]
fn five_digit_primes_match_the_published_facts() {
    let (census, row) = survey("primes-5", 88_259);
    assert_eq!((row.len(), census.histogram.len() - 1, census.unreachable), (8363, 10, 0));
    assert!(row.contains(&(99_721, 10)));
}

#[test]
#[ignore = "counts five billion pairs"]
fn six_digit_primes_match_the_published_facts() {
    let (census, row) = survey("primes-6", 440_497);
    assert_eq!((row.len(), census.histogram.len() - 1), (68_906, 12));
    assert!(row.contains(&(995_833, 12)));
    let apart: Vec<u64> = row.iter().filter(|cell| cell.1 < 0).map(|cell| cell.0).collect();
    assert_eq!(apart, [294_001, 505_447, 584_141, 604_171, 929_573, 971_767]);
    // Seven components: those six alone, and all the rest.
    assert_eq!(census.unreachable, 68_906u64.pow(2) - 68_900u64.pow(2) - 6);
}

#[test]
#[ignore = "counts ten billion pairs"]
fn five_digit_dslr_joins_every_pair() {
    let (census, row) = survey("dslr-5", 1);
    assert_eq!((row.len(), census.unreachable), (100_000, 0));
    assert_eq!([10, 10_000, 16].map(|target| row[target].1), [1, 1, 4]);
}
