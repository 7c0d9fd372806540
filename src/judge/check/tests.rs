//! The judge against every answer that could be given on small graphs.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Checker, Verdict};
use crate::graph::GraphBuilder;
use crate::label::LabelList;
use crate::query::Field;
use crate::search::Solver;
use crate::testing::{graph, input, seeded};
use crate::{Generator, Graph, State, Table};

const STATES: u32 = 5;
/// A move's source, target, name and weight.
type Step = (u32, u32, u32, u64);

/// Every shortest sequence of moves, found by trying all that repeat no state. They are compared by
/// their weight, and then by their free moves.
fn shortest(moves: &[Step], source: u32, target: u32) -> Vec<Vec<Step>> {
    let (mut walks, mut found) = (vec![Vec::<Step>::new()], Vec::new());
    while let Some(walk) = walks.pop() {
        let end = walk.last().map_or(source, |step| step.1);
        let is_new = |state| state != end && walk.iter().all(|step| step.0 != state);
        let steps = moves.iter().filter(|step| step.0 == end && is_new(step.1));
        walks.extend(steps.map(|&step| [&walk, &[step][..]].concat()));
        found.extend((end == target).then_some(walk));
    }
    let rank = |walk: &Vec<Step>| (weight(walk), walk.iter().filter(|step| step.3 == 0).count());
    let best = found.iter().map(rank).min();
    found.into_iter().filter(|walk| Some(rank(walk)) == best).collect()
}

fn weight(walk: &[Step]) -> u64 {
    walk.iter().map(|step| step.3).sum()
}

/// Every line of up to `most` of `words`.
fn all_lines(words: &[&str], gap: &str, most: usize) -> BTreeSet<String> {
    let mut lines = BTreeSet::from([String::new()]);
    for _ in 0..most {
        let longer = |line: &String| {
            words.iter().map(|word| format!("{line}{gap}{word}").trim().into()).collect::<Vec<_>>()
        };
        lines.extend(lines.clone().iter().flat_map(longer));
    }
    lines
}

/// The whole table, and each kind of partial one that holds the pair.
fn tables(graph: &Graph, source: u32, target: u32) -> [Table; 3] {
    let new = Generator::new;
    [new(), new().sources([State(source)]), new().targets([State(target)])]
        .map(|generator| Table::from_bytes(generator.build(graph).unwrap()).unwrap())
}

fn check(table: &Table, field: Field, cases: &str, output: &str) -> Verdict {
    let [cases, output] = [cases, output].map(|text| input(text.as_bytes(), 3));
    Checker::new().show([field]).check(table, cases, output).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    /// Names repeat among a state's moves, and in one set a name is two others side by side.
    #[test]
    fn every_shortest_answer_is_accepted_and_nothing_else(
        moves in prop::collection::vec((0..STATES, 0..STATES, 0..3u32, 0..3u64), 3..14),
        is_weighted: bool,
        (source, target) in (0..STATES, 0..STATES),
        (names, gap) in prop::sample::select(&[(["a", "b", "é"], ""), (["go", "go on", "on"], " ")]),
        labels in prop::sample::select(&[["1", "10", "11", "2", "3"], ["a", "a b", "b", "c", "d"]]),
        kind in 0..4usize,
    ) {
        // Only the first of two moves that are alike but for their weights is kept.
        let (mut moves, mut seen) = (moves, BTreeSet::new());
        moves.retain(|step| seen.insert((step.0, step.1, step.2)));
        let mut builder = GraphBuilder::new();
        for label in labels {
            builder.add_state(label).unwrap();
        }
        for step in &mut moves {
            let (from, to, name) = (labels[step.0 as usize], labels[step.1 as usize], names[step.2 as usize]);
            if is_weighted {
                builder.add_weighted_move(from, to, name, step.3.into()).unwrap();
            } else {
                builder.add_move(from, to, name).unwrap();
                step.3 = 1;
            }
        }
        let graph = builder.build().unwrap();
        // The builder knows only the names that are used, which settles how they are spaced.
        prop_assume!((0..3).all(|name| moves.iter().any(|step| step.2 == name)));
        let [from, to] = [source, target].map(|state| graph.state(labels[state as usize]).unwrap().0);
        let (tables, solver) = (tables(&graph, from, to), Solver::new(graph));
        let query = format!("\"{}\",\"{}\"", labels[source as usize], labels[target as usize]);
        let walks = shortest(&moves, source, target);
        for &show in &Field::ALL[..7] {
            let spell = |walk: &Vec<Step>| match show {
                Field::Distance => weight(walk).to_string(),
                Field::Steps => walk.len().to_string(),
                Field::Moves => walk.iter().map(|step| names[step.2 as usize]).collect::<Vec<_>>().join(gap),
                Field::Path => walk.iter().fold(labels[source as usize].into(), |line, step| format!("{line} {}", labels[step.1 as usize])),
                Field::Predecessor => walk.last().map_or("-", |step| labels[step.0 as usize]).into(),
                Field::Next => walk.first().map_or("-", |step| labels[step.1 as usize]).into(),
                Field::Count | Field::Along => walks.len().to_string(),
            };
            let no_path = if show == Field::Count { "0" } else { "Impossible" };
            let right: BTreeSet<String> = walks.iter().map(spell).chain(walks.is_empty().then(|| no_path.into())).collect();
            let mut lines = match show {
                Field::Distance => (0..9).map(|weight| weight.to_string()).collect(),
                Field::Steps | Field::Count | Field::Along => all_lines(&["0", "1", "2", "3", "4", "-"], "", 2),
                Field::Moves => all_lines(&names, gap, 4),
                Field::Path => all_lines(&labels, " ", 3),
                Field::Predecessor | Field::Next => all_lines(&labels, " ", 1),
            };
            lines.extend(right.iter().cloned().chain(["Impossible".into(), "-".into()]));
            for line in lines {
                let output = format!("{line}\r\n");
                let verdict = tables.get(kind).map(|table| check(table, show, &query, &output)).unwrap_or_else(|| {
                    let [cases, output] = [&query, &output].map(|text| input(text.as_bytes(), 3));
                    Checker::new().show([show]).check(&solver, cases, output).unwrap()
                });
                prop_assert_eq!(verdict.is_accepted(), right.contains(&line), "{:?} {:?}: {:?}", show, line, verdict);
            }
        }
    }
}

#[test]
fn many_readings_of_one_line_still_find_the_right_one() {
    // Every move has one name, and the first two levels fan out past the limit on readings.
    let fan =
        (1..=40).flat_map(|middle| [(0, middle, 0), (middle, middle + 40, 0), (middle, 0, 0)]);
    let moves: Vec<_> = fan.chain([(77, 81, 0)]).collect();
    for table in tables(&graph(LabelList::numbers(0..82), &["a"], &moves), 0, 81) {
        for length in 0..9 {
            let verdict = check(&table, Field::Moves, "0 81", &"a".repeat(length));
            assert_eq!(verdict.is_accepted(), length == 3);
        }
    }
}

#[test]
fn a_crowded_answer_that_is_not_the_tables_own_is_accepted() {
    let fan = (1..=40).map(|middle| (0, middle, 0));
    let moves: Vec<_> = fan.chain([(3, 41, 0), (39, 41, 1), (41, 0, 2)]).collect();
    for table in tables(&graph(LabelList::numbers(0..42), &["a", "b", "c"], &moves), 0, 41) {
        for (answer, is_right) in [("aa", true), ("ab", true), ("ac", false), ("ba", false)] {
            assert_eq!(check(&table, Field::Moves, "0 41", answer).is_accepted(), is_right);
        }
    }
}
