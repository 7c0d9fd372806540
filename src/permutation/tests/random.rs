//! Holds random small puzzles against a plain search.

use std::collections::HashMap;

use proptest::prelude::*;

use super::oracle::{Places, Toy, toys};
use crate::permutation::search::SearchMethod;
use crate::permutation::transitions::RowShape;
use crate::permutation::{Definition, Metric, PermutationPuzzle};
use crate::simd::Isa;
use crate::testing::seeded;
use crate::{Error, Progress, Table};

const MOST_STATES: usize = 1500;
/// The positions of each puzzle that are asked about.
const SAMPLE: usize = 24;

type Steps = [(String, Places)];
type Distances = HashMap<Places, u32>;

/// The table of `puzzle`, which every method of search must give.
fn table_of(puzzle: &PermutationPuzzle) -> Result<Table, Error> {
    let build = |method| PermutationPuzzle { method, ..puzzle.clone() }.build(&Progress::default());
    let bytes = build(SearchMethod::Plain)?;
    for shape in RowShape::all(&puzzle.model.index, puzzle.move_names().len()) {
        for isa in Isa::available().take(2) {
            assert!(build(SearchMethod::Rows(shape, isa))? == bytes, "{shape:?} {isa:?}");
        }
    }
    Table::from_bytes(bytes)
}

/// The names and the positions of the first shortest path.
fn solution(
    toy: &Toy,
    steps: &Steps,
    distances: &Distances,
    start: &Places,
) -> (Vec<String>, Vec<Places>) {
    let (mut names, mut path) = (Vec::new(), vec![start.clone()]);
    for left in (0..distances[start]).rev() {
        let next = steps.iter().map(|(name, step)| (name, toy.after(&path[path.len() - 1], step)));
        let (name, next) = { next }.find(|(_, next)| distances[next] == left).unwrap();
        names.push(name.clone());
        path.push(next);
    }
    (names, path)
}

fn sample(distances: &Distances) -> Vec<&Places> {
    let mut positions: Vec<_> = distances.keys().collect();
    positions.sort();
    positions.into_iter().step_by(distances.len().div_ceil(SAMPLE)).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn answers_are_those_of_a_plain_search(
        toy in toys(false),
        metric in prop::sample::select(Metric::ALL),
        notation in 0..3usize,
        has_room in prop::bool::weighted(0.75),
    ) {
        let (steps, (text, first)) = (toy.steps(metric), toy.definition(notation));
        prop_assume!(!steps.is_empty());
        let distances = toy.distances(&steps, std::slice::from_ref(&toy.solved), MOST_STATES);
        prop_assume!(distances.is_some());
        let distances = distances.unwrap();
        let definition = Definition::parse(&text)?.with_metric(metric);
        let puzzle = if has_room { definition.puzzle()? } else { definition.puzzle_within(|_| 0)? };
        prop_assert!(puzzle.move_names().iter().eq(steps.iter().map(|step| &step.0)));
        prop_assert_eq!(puzzle.state_count(), distances.len() as u64);
        let mut histogram = vec![0; *distances.values().max().unwrap() as usize + 1];
        distances.values().for_each(|&distance| histogram[distance as usize] += 1);
        prop_assert_eq!(puzzle.histogram(&Progress::default())?, histogram);

        let table = table_of(&puzzle)?;
        let solved = table.state("solved")?;
        let state = |position: &Places| table.state(&toy.spelled(position, first)[..]).unwrap();
        let positions = sample(&distances);
        let other = positions[positions.len() / 2];
        let to_other = toy.distances(&steps, std::slice::from_ref(other), MOST_STATES).unwrap();
        for (seed, position) in positions.into_iter().enumerate() {
            for (target, distances) in [(solved, &distances), (state(other), &to_other)] {
                if table.holds(state(position), target) {
                    let (names, path) = solution(&toy, &steps, distances, position);
                    prop_assert_eq!(table.moves(state(position), target)?.unwrap(), names);
                    let labels = table.path(state(position), target)?.unwrap();
                    let labels = labels.into_iter().map(|state| table.label(state).unwrap());
                    prop_assert!(labels.eq(path.iter().map(|it| toy.spelled(it, first))));
                } else {
                    prop_assert!(target != solved && !toy.is_distinct());
                }
            }
            let tampered = toy.tampered(position, seed);
            prop_assert_eq!(table.distance(state(&tampered), solved)?, distances.get(&tampered).copied());
            let scramble = [seed, seed / 2, seed / 3, 0].map(|at| &steps[at % steps.len()]);
            let scrambled = scramble.iter().fold(toy.solved.clone(), |at, it| toy.after(&at, &it.1));
            prop_assert_eq!(table.state(&scramble.map(|it| &it.0[..]).join(" ")[..])?, state(&scrambled));
        }
    }

    #[test]
    fn any_orientation_is_the_nearest_of_the_rotations(toy in toys(true), notation in 0..3usize) {
        let (steps, (text, first)) = (toy.steps(Metric::Quarter), toy.definition(notation));
        let rotations = toy.powers(&toy.moves[toy.moves.len() - 1].1);
        prop_assume!(!steps.is_empty() && !rotations.is_empty());
        let mut goals: Vec<_> = rotations.iter().map(|it| toy.after(&toy.solved, it)).collect();
        goals.push(toy.solved.clone());
        let mut every_move = steps.clone();
        every_move.push(toy.moves[toy.moves.len() - 1].clone());
        let all = toy.distances(&every_move, &goals, MOST_STATES);
        prop_assume!(all.is_some());
        let (all, distances) = (all.unwrap(), toy.distances(&steps, &goals, MOST_STATES).unwrap());
        let definition = Definition::parse(&text)?.with_metric(Metric::Quarter);
        match table_of(&definition.with_any_orientation(true).puzzle()?) {
            Err(_) => prop_assert!(distances.len() < all.len() && !toy.is_distinct()),
            Ok(table) => for position in sample(&all) {
                let pair = (table.state(&toy.spelled(position, first)[..])?, table.state("solved")?);
                let names = distances.get(position).map(|_| solution(&toy, &steps, &distances, position).0);
                let moves = table.moves(pair.0, pair.1)?;
                prop_assert_eq!(moves.map(|it| it.join(" ")), names.as_ref().map(|it| it.join(" ")));
                prop_assert_eq!(table.count(pair.0, pair.1)? == 0.into(), names.is_none());
            },
        }
    }
}
