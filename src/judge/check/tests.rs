//! The judge against every answer that could be given on small graphs.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Checker, Verdict};
use crate::generate::TableLayout;
use crate::graph::GraphBuilder;
use crate::label::LabelList;
use crate::query::Field;
use crate::search::Solver;
use crate::testing::{graph, input, seeded};
use crate::{Generator, Graph, Pathfinder, State, Table};

const STATES: u32 = 5;
/// A move's source, target, name and weight.
type Step = (u32, u32, u32, u64);

/// Every shortest sequence of moves, found by trying all that repeat no state. They are compared by
/// their weight, and then by their free moves.
fn shortest(moves: &[Step], zone: Option<u32>, source: u32, target: u32) -> Vec<Vec<Step>> {
    let (mut walks, mut found) = (vec![Vec::<Step>::new()], Vec::new());
    while let Some(walk) = walks.pop() {
        let end = walk.last().map_or(source, |step| step.1);
        let is_new = |state| state != end && walk.iter().all(|step| step.0 != state);
        let goes_on = walk.is_empty() || zone != Some(end);
        let steps = moves.iter().filter(|step| goes_on && step.0 == end && is_new(step.1));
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

/// The second cost.
fn toll(walk: &[Step]) -> u64 {
    walk.iter().map(|step| u64::from((step.0 + 2 * step.1 + step.2) % 3)).sum()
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

/// The whole tables, and each kind of partial one that holds the pair.
fn tables(graph: &Graph, source: u32, target: u32) -> [Table; 4] {
    let new = Generator::new;
    [
        new(),
        new().layout(TableLayout::Hubs),
        new().sources([State(source)]),
        new().targets([State(target)]),
    ]
    .map(|generator| Table::from_bytes(generator.build(graph).unwrap()).unwrap())
}

fn check(table: &Table, field: Field, cases: &str, output: &str) -> Verdict {
    let [cases, output] = [cases, output].map(|text| input(text.as_bytes(), 3));
    Checker::new().show([field]).check(table, cases, output).unwrap()
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Names repeat among a state's moves, and in one set a name is two others side by side.
    #[test]
    fn every_shortest_answer_is_accepted_and_nothing_else(
        moves in prop::collection::vec((0..STATES, 0..STATES, 0..3u32, 0..3u64), 3..14),
        is_weighted: bool,
        (source, target) in (0..STATES, 0..STATES),
        (names, gap) in prop::sample::select(&[(["a", "b", "é"], ""), (["go", "go on", "on"], " ")]),
        labels in prop::sample::select(&[["1", "10", "11", "2", "3"], ["a", "a b", "b", "c", "d"]]),
        kind in 0..5usize,
        zone in prop::option::of(0..STATES),
    ) {
        // Only the first of two moves that are alike but for their weights is kept.
        let (mut moves, mut seen) = (moves, BTreeSet::new());
        moves.retain(|step| seen.insert((step.0, step.1, step.2)));
        let mut builder = GraphBuilder::new();
        builder.along(["toll"]).unwrap();
        for label in labels {
            builder.add_state(label).unwrap();
        }
        for step in &mut moves {
            let (name, weight) = (Some(names[step.2 as usize]), is_weighted.then(|| step.3.into()));
            builder.link(step.0 as usize, step.1 as usize, name, weight, &[toll(&[*step]).into()]).unwrap();
            step.3 = if is_weighted { step.3 } else { 1 };
        }
        let graph = builder.build().unwrap();
        let zones = zone.map(|zone| graph.state(labels[zone as usize]).unwrap());
        let graph = graph.with_zones(zones).unwrap();
        // The builder knows only the names that are used, which settles how they are spaced.
        prop_assume!((0..3).all(|name| moves.iter().any(|step| step.2 == name)));
        let [from, to] = [source, target].map(|state| graph.state(labels[state as usize]).unwrap().0);
        let (tables, solver) = (tables(&graph, from, to), Solver::new(graph));
        let query = format!("\"{}\",\"{}\"", labels[source as usize], labels[target as usize]);
        let walks = shortest(&moves, zone, source, target);
        let puzzle: &dyn Pathfinder = tables.get(kind).map_or(&solver, |table| &**table);
        let accepts = |show: &[Field], output: &str| {
            let [cases, output] = [&query[..], output].map(|text| input(text.as_bytes(), 3));
            Checker::new().show(show.iter().copied()).check(puzzle, cases, output).unwrap().is_accepted()
        };
        let spell = |show, walk: &Vec<Step>| match show {
            Field::Distance => weight(walk).to_string(),
            Field::Steps => walk.len().to_string(),
            Field::Moves => walk.iter().map(|step| names[step.2 as usize]).collect::<Vec<_>>().join(gap),
            Field::Path => walk.iter().fold(labels[source as usize].into(), |line, step| format!("{line} {}", labels[step.1 as usize])),
            Field::Predecessor => walk.last().map_or("-", |step| labels[step.0 as usize]).into(),
            Field::Next => walk.first().map_or("-", |step| labels[step.1 as usize]).into(),
            Field::Count => walks.len().to_string(),
            Field::Along => toll(walk).to_string(),
        };
        for &show in Field::ALL {
            let no_path = if show == Field::Count { "0" } else { "Impossible" };
            let right: BTreeSet<String> = walks.iter().map(|walk| spell(show, walk)).chain(walks.is_empty().then(|| no_path.into())).collect();
            let mut lines = match show {
                Field::Distance | Field::Along => (0..9).map(|weight| weight.to_string()).collect(),
                Field::Steps | Field::Count => all_lines(&["0", "1", "2", "3", "4", "-"], "", 2),
                Field::Moves => all_lines(&names, gap, 4),
                Field::Path => all_lines(&labels, " ", 3),
                Field::Predecessor | Field::Next => all_lines(&labels, " ", 1),
            };
            lines.extend(right.iter().cloned().chain(["Impossible".into(), "-".into()]));
            for line in lines {
                prop_assert_eq!(accepts(&[show], &format!("{line}\r\n")), right.contains(&line), "{:?} {:?}", show, line);
            }
        }
        // Two fields must be true of one path. A name may fork, so only the path itself tells which.
        let others = [Field::Steps].into_iter().chain((labels[0] == "1").then_some(Field::Path));
        for (other, (one, two)) in others.flat_map(|other| walks.iter().flat_map(|one| walks.iter().map(move |two| (one, two))).map(move |both| (other, both))) {
            let [sum, rest] = [spell(Field::Along, one), spell(other, two)];
            let is_right = walks.iter().any(|walk| spell(Field::Along, walk) == sum && spell(other, walk) == rest);
            prop_assert_eq!(accepts(&[Field::Along, other], &format!("{sum}\n{rest}\n")), is_right);
            prop_assert_eq!(accepts(&[other, Field::Along], &format!("{rest}\n{sum}\n")), is_right);
        }
    }
}

/// Moves of 1 and of `long` along a chain cost as much as they go, so every path ties.
#[test]
fn the_steps_of_tied_paths_are_judged_without_trying_each() {
    const LAST: u64 = 3000;
    for long in [2, 3] {
        let mut builder = GraphBuilder::new();
        for (state, length) in (0..LAST).flat_map(|state| [(state, 1), (state, long)]) {
            builder.add_weighted_edge(state, state + length, length.into()).unwrap();
        }
        let generator = Generator::new().targets([State(LAST as u32)]);
        let table = Table::from_bytes(generator.build(&builder.build().unwrap()).unwrap()).unwrap();
        // A search that knew only the bounds would pass its limit on the odd ones.
        for steps in [999, 1000, 1499, 1500, 2001, 2002, 3000, 3001] {
            let is_right =
                (LAST / long..=LAST).contains(&steps) && (LAST - steps).is_multiple_of(long - 1);
            let verdict = check(&table, Field::Steps, "0 3000", &steps.to_string());
            assert_eq!(verdict.is_accepted(), is_right, "{long}, {steps}");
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
