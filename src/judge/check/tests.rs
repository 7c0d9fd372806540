//! The judge against every answer that could be given on small graphs.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::check::check;
use crate::Table;
use crate::label::LabelList;
use crate::query::Field as Show;
use crate::testing::{bytes_of, graph, input, seeded};

const STATES: u32 = 5;
type Step = (u32, u32, u32);

/// Every shortest sequence of moves, found by trying all sequences of each length in turn.
fn shortest(moves: &[Step], source: u32, target: u32) -> Vec<Vec<Step>> {
    let end = |walk: &Vec<Step>| walk.last().map_or(source, |step| step.1);
    let mut walks = vec![Vec::new()];
    for _ in 0..STATES {
        if walks.iter().any(|walk| end(walk) == target) {
            break;
        }
        let longer = |walk: &Vec<Step>| {
            moves
                .iter()
                .filter(|step| step.0 == end(walk))
                .map(|&step| [walk, &[step][..]].concat())
                .collect::<Vec<_>>()
        };
        walks = walks.iter().flat_map(longer).collect();
    }
    walks.into_iter().filter(|walk| end(walk) == target).collect()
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

proptest! {
    #![proptest_config(seeded(150))]

    /// Names repeat among a state's moves, and in one set a name is two others side by side.
    #[test]
    fn every_shortest_answer_is_accepted_and_nothing_else(
        moves in prop::collection::vec((0..STATES, 0..STATES, 0..3u32), 3..14),
        (source, target) in (0..STATES, 0..STATES),
        (names, gap) in prop::sample::select(&[(["a", "b", "é"], ""), (["go", "go on", "on"], " ")]),
        labels in prop::sample::select(&[["1", "10", "11", "2", "3"], ["a", "a b", "b", "c", "d"]]),
    ) {
        let table = Table::from_bytes(bytes_of(&graph(LabelList::texts(labels), &names, &moves))).unwrap();
        let query = format!("\"{}\",\"{}\"", labels[source as usize], labels[target as usize]);
        let walks = shortest(&moves, source, target);
        for &show in &Show::ALL[..4] {
            let spell = |walk: &Vec<Step>| match show {
                Show::Distance => walk.len().to_string(),
                Show::Moves => walk.iter().map(|step| names[step.2 as usize]).collect::<Vec<_>>().join(gap),
                Show::Path => walk.iter().fold(labels[source as usize].into(), |line, step| format!("{line} {}", labels[step.1 as usize])),
                _ => walk.last().map_or("-", |step| labels[step.0 as usize]).into(),
            };
            let right: BTreeSet<String> = walks.iter().map(spell).chain(walks.is_empty().then(|| "Impossible".into())).collect();
            let mut lines = match show {
                Show::Distance => all_lines(&["0", "1", "2", "3", "4", "-"], "", 2),
                Show::Moves => all_lines(&names, gap, 4),
                Show::Path => all_lines(&labels, " ", 3),
                _ => all_lines(&labels, " ", 1),
            };
            lines.extend(right.iter().cloned().chain(["Impossible".into(), "-".into()]));
            for line in lines {
                let output = input(format!("{line}\n").as_bytes(), 99);
                let verdict = check(&table, Some(show), input(query.as_bytes(), 99), output).unwrap();
                prop_assert_eq!(verdict.is_ok(), right.contains(&line), "{:?} {:?}: {:?}", show, line, verdict);
            }
        }
    }
}

#[test]
fn many_readings_of_one_line_still_find_the_right_one() {
    // Every move has one name, and the first two levels fan out past the limit on readings.
    let fan =
        (1..=40).flat_map(|middle| [(0, middle, 0), (middle, middle + 40, 0), (middle, 0, 0)]);
    let moves: Vec<Step> = fan.chain([(77, 81, 0)]).collect();
    let table =
        Table::from_bytes(bytes_of(&graph(LabelList::numbers(0..82), &["a"], &moves))).unwrap();
    for length in 0..9 {
        let verdict = check(
            &table,
            Some(Show::Moves),
            input(b"0 81", 9),
            input("a".repeat(length).as_bytes(), 9),
        );
        assert_eq!(verdict.unwrap().is_ok(), length == 3);
    }
}
