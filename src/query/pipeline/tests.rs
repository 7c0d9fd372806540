//! Answers against a textbook search, by every path through the pipeline.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Outlet, run};
use crate::label::LabelList;
use crate::query::failover::Failover;
use crate::query::{Answerer, Field, Format, Style};
use crate::table::descent::UNCOUNTED;
use crate::testing::{bytes_of, graph, input, seeded};
use crate::text::Input;
use crate::text::spell::Syntax;
use crate::{Coverage, Generator, Label, State, Table};

/// A source, a target and the number of a name.
type Step = (u32, u32, u32);

const NAMES: [[&str; 3]; 4] = [
    ["a", "b", "c"],
    ["+", ";", "é"],
    ["go", "go on", "up"],
    ["\"", "=a", "a very long name indeed"],
];

#[derive(Debug, Clone)]
struct Puzzle {
    labels: LabelList,
    names: [&'static str; 3],
    moves: Vec<Step>,
    coverage: Coverage,
}

/// Random moves, with a chain for long paths and a hub for wide cells.
fn puzzles(most_states: u32) -> impl Strategy<Value = Puzzle> {
    let coverage = prop::sample::select(&[Coverage::Whole, Coverage::Sources, Coverage::Targets]);
    (2..most_states, 0..4u32, 0..3u32, 0..5, prop::sample::select(&NAMES), coverage).prop_flat_map(
        |(states, chain, hub, kind, names, coverage)| {
            prop::collection::vec((0..states, 0..states, 0..3u32), 0..3 * states as usize).prop_map(
                move |mut moves| {
                    moves.truncate(moves.len() / (1 + 9 * usize::from(chain == 3)));
                    moves.extend((1..states * chain / 3).map(|to| (to - 1, to, to % 3)));
                    moves.extend((0..states * hub / 2).map(|from| (from, states - 1, 0)));
                    let texts = |spell: fn(u32) -> String| {
                        let mut texts: Vec<String> = (0..states).map(spell).collect();
                        texts.sort();
                        LabelList::texts(texts)
                    };
                    let labels = match kind {
                        0 => LabelList::numbers(0..states.into()),
                        1 => LabelList::numbers((0..states.into()).map(|n: u64| n << 40)),
                        2 => texts(|n| format!("w{n}")),
                        3 => texts(|n| {
                            format!("{}{n}", ["a", "-", "b,", "\\", ";@"][n as usize % 5])
                        }),
                        _ => texts(|n| {
                            format!("a longer {}{n}", ["label", "\"one\""][usize::from(n % 7 == 0)])
                        }),
                    };
                    Puzzle { labels, names, moves, coverage }
                },
            )
        },
    )
}

impl Puzzle {
    fn table(&self) -> Table {
        let graph = graph(self.labels.clone(), &self.names, &self.moves);
        let generator = match self.coverage {
            Coverage::Whole => Generator::new(),
            Coverage::Sources => Generator::new().sources(graph.states().step_by(2)),
            Coverage::Targets => Generator::new().targets(graph.states().step_by(2)),
        };
        Table::from_bytes(generator.build(&graph).unwrap()).unwrap()
    }

    fn label(&self, state: u32) -> Label<'_> {
        self.labels.view().at(state as usize)
    }

    fn query(&self, (source, target): (u32, u32)) -> Vec<u8> {
        let mut line = Vec::new();
        for (state, end) in [(source, b' '), (target, b'\n')] {
            Syntax::Query.label(&mut line, self.label(state));
            line.push(end);
        }
        line
    }

    /// The moves of the path that a first-in-first-out search finds.
    fn textbook(&self, (source, target): (u32, u32)) -> Option<Vec<Step>> {
        let (mut last, mut queue) =
            (vec![None; self.labels.view().len()], VecDeque::from([source]));
        while let Some(state) = queue.pop_front() {
            for &step in self.moves.iter().filter(|step| step.0 == state && step.1 != source) {
                if last[step.1 as usize].is_none() {
                    last[step.1 as usize] = Some(step);
                    queue.push_back(step.1);
                }
            }
        }
        let back =
            std::iter::successors(last[target as usize], |step: &Step| last[step.0 as usize]);
        let path: Vec<Step> = back.collect();
        (source == target || !path.is_empty()).then(|| path.into_iter().rev().collect())
    }

    /// Every sequence of `length` moves from `source` to `target`, in move order.
    fn walks(&self, (source, target): (u32, u32), length: usize) -> Vec<Vec<Step>> {
        if length == 0 {
            return Vec::from_iter((source == target).then(Vec::new));
        }
        let from = |&step: &Step| {
            self.walks((step.1, target), length - 1)
                .into_iter()
                .map(move |rest| [vec![step], rest].concat())
        };
        self.moves.iter().filter(|step| step.0 == source).flat_map(from).collect()
    }

    fn json_label(&self, state: u32) -> Value {
        match self.label(state) {
            Label::Number(number) => json!(number),
            Label::Text(text) => json!(text),
        }
    }

    fn value(&self, field: Field, source: u32, path: &[Step]) -> Value {
        let gap = if self.names.iter().all(|name| name.chars().count() == 1) { "" } else { " " };
        match field {
            Field::Moves => json!(
                path.iter().map(|step| self.names[step.2 as usize]).collect::<Vec<_>>().join(gap)
            ),
            Field::Path => [source]
                .into_iter()
                .chain(path.iter().map(|step| step.1))
                .map(|state| self.json_label(state))
                .collect(),
            Field::Predecessor => json!(path.last().map(|step| self.json_label(step.0))),
            Field::Next => json!(path.first().map(|step| self.json_label(step.1))),
            _ => json!(path.len()),
        }
    }

    fn answer(&self, pair: (u32, u32), fields: &[Field], format: Format) -> String {
        let path = self.textbook(pair);
        let value =
            |field| path.as_ref().map_or(Value::Null, |path| self.value(field, pair.0, path));
        let mut named = vec![
            ("source", self.json_label(pair.0)),
            ("target", self.json_label(pair.1)),
            ("distance", value(Field::Distance)),
        ];
        named.extend(
            fields
                .iter()
                .filter(|&&field| field != Field::Distance)
                .map(|&field| (field.name(), value(field))),
        );
        let cell = |value: &Value| {
            let mut cell = Vec::new();
            Syntax::Csv.text(&mut cell, &plain(value, ""));
            String::from_utf8(cell).unwrap()
        };
        let line = match format {
            Format::Text if path.is_none() => "Impossible".into(),
            Format::Text => {
                fields.iter().map(|&field| plain(&value(field), "-")).collect::<Vec<_>>().join("\n")
            }
            Format::Csv => named.iter().map(|(_, value)| cell(value)).collect::<Vec<_>>().join(","),
            Format::Jsonl => format!(
                "{{{}}}",
                named
                    .iter()
                    .map(|(name, value)| format!("\"{name}\":{value}"))
                    .collect::<Vec<_>>()
                    .join(",")
            ),
        };
        line + "\n"
    }
}

fn plain(value: &Value, null: &str) -> String {
    match value {
        Value::Null => null.into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            items.iter().map(|item| plain(item, null)).collect::<Vec<_>>().join(" ")
        }
        number => number.to_string(),
    }
}

/// The answers without a heading, and the pairs that were walked in order of row.
fn stream(table: &Table, style: &Style, threads: usize, queries: &[u8]) -> (String, usize) {
    let mut out = Vec::new();
    let sorted = run(
        &Failover::new(table),
        style,
        &Default::default(),
        Some(threads),
        input(queries, 50_000),
        Outlet::new(&mut out, None),
    )
    .unwrap();
    let out = String::from_utf8(out).unwrap();
    (if style.format == Format::Csv { out.split_once('\n').unwrap().1.into() } else { out }, sorted)
}

fn held_pairs(table: &Table, count: u32) -> Vec<(u32, u32)> {
    let states = table.states().len() as u32;
    let pairs = (0..count).map(|n| (n * 37 % states, n * n / 3 % states));
    pairs.filter(|pair| table.holds(State(pair.0), State(pair.1))).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_few_pairs_and_a_flood_get_the_textbook_answers(
        puzzle in prop_oneof![puzzles(30), puzzles(700)],
        fields in prop::sample::subsequence(&Field::ALL[..5], 1..3).prop_shuffle(),
        format in prop::sample::select(Format::ALL),
        threads in 1..4usize,
    ) {
        let table = puzzle.table();
        let pairs = held_pairs(&table, 60);
        let queries: Vec<u8> = pairs.iter().flat_map(|&pair| puzzle.query(pair)).collect();
        let expected: String = pairs.iter().map(|&pair| puzzle.answer(pair, &fields, format)).collect();
        let moves: usize = pairs.iter().filter_map(|&pair| puzzle.textbook(pair)).map(|path| path.len()).sum();
        let style = Style { fields, format, ..Style::default() };
        prop_assert_eq!(stream(&table, &style, threads, &queries), (expected.clone(), 0));

        let copies = 40_000 / (pairs.len() + moves / 10);
        let (answers, sorted) = stream(&table, &style, threads, &queries.repeat(copies));
        prop_assert!(answers == expected.repeat(copies));
        let is_dense = moves * copies * 8 > table.as_bytes().len() && moves > pairs.len();
        prop_assert!(sorted > 0 || !is_dense || !style.fields.iter().any(|field| field.is_list()));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn counts_and_lists_are_those_of_trying_every_sequence(puzzle in puzzles(8), limit in prop_oneof![1..4u64, Just(1000)]) {
        let table = puzzle.table();
        let (pairs, mut together) = (held_pairs(&table, 12), Vec::new());
        table.find_counts(&Vec::from_iter(pairs.iter().map(|pair| (State(pair.0), State(pair.1)))), &mut together).unwrap();
        prop_assert_eq!(together.len(), pairs.len());
        for (pair, together) in pairs.into_iter().zip(together) {
            let walks = puzzle.textbook(pair).map(|path| puzzle.walks(pair, path.len()));
            let count = walks.as_ref().map_or(0, Vec::len);
            prop_assert_eq!(together, count as u64);
            let list = |field| walks.as_ref().map(|walks| {
                let mut list: Vec<Value> = Vec::new();
                for value in walks.iter().map(|walk| puzzle.value(field, pair.0, walk)) {
                    list.extend((field == Field::Moves || !list.contains(&value)).then_some(value));
                }
                list.into_iter().take(limit as usize).collect::<Vec<_>>()
            });
            let ask = |fields: &[Field], format, all| {
                stream(&table, &Style { fields: fields.into(), format, all, ..Style::default() }, 1, &puzzle.query(pair)).0
            };
            prop_assert_eq!(table.count(State(pair.0), State(pair.1)).unwrap().to_u64(), Some(count as u64));
            prop_assert_eq!(ask(&[Field::Count], Format::Text, None), format!("{count}\n"));
            let object: Value = serde_json::from_str(&ask(&[Field::Moves, Field::Path], Format::Jsonl, Some(limit))).unwrap();
            prop_assert_eq!(json!([object["moves"], object["path"], object["count"]]), json!([list(Field::Moves), list(Field::Path), count]));
            let tabbed = list(Field::Path).map(|paths| paths.iter().map(|path| plain(path, "")).collect::<Vec<_>>().join("\t"));
            prop_assert_eq!(ask(&[Field::Path], Format::Text, Some(limit)), tabbed.unwrap_or("Impossible".into()) + "\n");
        }
    }
}

/// The sorted walk keeps its steps and its trails in the narrowest of several forms.
#[test]
fn every_width_of_name_and_state_is_walked_in_order_of_row() {
    let letters: Vec<String> = ('A'..='z').map(String::from).collect();
    let words: Vec<String> = (100..400).map(|number| format!("m{number}")).collect();
    let sizes = [
        (90, 0, &letters[..4]),
        (200, 0, &letters[..9]),
        (300, 0, &letters[..]),
        (300, 0, &words[..]),
        (1100, 1100, &letters[..2]),
    ];
    for (states, hub, names) in sizes {
        // Ten states that only a chain reaches make paths of more than a run, and pairs with none.
        let mixed = (0..states - 10)
            .flat_map(|from| [1, 7].map(|by| (from, (from * by + 1) % (states - 10))));
        let moves = mixed
            .chain((states - 11..states - 1).map(|from| (from, from + 1)))
            .chain((0..hub).map(|from| (from, 0)));
        let moves: Vec<Step> =
            (0..).zip(moves).map(|(n, (from, to))| (from, to, n % names.len() as u32)).collect();
        let graph = graph(
            LabelList::numbers(0..states.into()),
            &Vec::from_iter(names.iter().map(|name| &**name)),
            &moves,
        );
        let all = (0..states).map(State);
        for generator in [Generator::new(), Generator::new().targets(all)] {
            let table = Table::from_bytes(generator.to_bytes(&graph).unwrap()).unwrap();
            let queries: String = (0..250)
                .map(|n| format!("{} {}\n", n * 37 % states, (states - 1) - n * n % states))
                .collect();
            for fields in [&[Field::Moves][..], &[Field::Path], &[Field::Moves, Field::Path]] {
                let style = Style { fields: fields.into(), ..Style::default() };
                let (expected, unsorted) = stream(&table, &style, 1, queries.as_bytes());
                let (answers, sorted) = stream(&table, &style, 2, queries.repeat(100).as_bytes());
                assert!(unsorted == 0 && sorted > 0, "{states} states, {fields:?}");
                assert!(answers == expected.repeat(100), "{states} states, {fields:?}");
            }
        }
    }
}

/// Each of 200 steps has three moves side by side.
fn braid() -> Table {
    let moves = (0..200).flat_map(|from| (0..3).map(move |name| (from, from + 1, name))).collect();
    Puzzle { labels: LabelList::numbers(0..201), names: NAMES[0], moves, coverage: Coverage::Whole }
        .table()
}

#[test]
fn pairs_that_crowd_a_level_are_counted_one_by_one() {
    // From 0 through two layers of a hundred to 201, with every move between neighbouring layers.
    let layers = [0..1, 1..101, 101..201, 201..202];
    let moves = layers.windows(2).flat_map(|pair| {
        pair[0].clone().flat_map(|from| pair[1].clone().map(move |to| (from, to, 0)))
    });
    let table = Table::from_bytes(bytes_of(&graph(
        LabelList::numbers(0..202),
        &[],
        &Vec::from_iter(moves),
    )))
    .unwrap();
    let mut counts = Vec::new();
    table.find_counts(&[(State(0), State(201)); 3], &mut counts).unwrap();
    assert_eq!(counts, [10_000, 10_000, UNCOUNTED]);
    let style = Style { fields: vec![Field::Count], ..Style::default() };
    let answers = stream(&table, &style, 1, &b"0 201\n1 201\n201 0\n".repeat(50)).0;
    assert_eq!(answers, "10000\n100\n0\n".repeat(50));
}

#[test]
fn a_count_is_exact_past_every_machine_word() {
    let style = Style { fields: vec![Field::Count], ..Style::default() };
    let expected =
        [40, 41, 200].map(|steps| format!("{}\n", num_bigint::BigUint::from(3u8).pow(steps)));
    assert_eq!(stream(&braid(), &style, 1, b"0 40\n0 41\n0 200\n").0, expected.concat());
}

/// Takes writes until it has had `left` bytes, and notes the largest.
struct Gauge {
    left: usize,
    largest: usize,
}

impl Write for Gauge {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.largest = self.largest.max(bytes.len());
        self.left = self.left.checked_sub(bytes.len()).ok_or(std::io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_list_with_no_end_in_sight_streams() {
    let mut gauge = Gauge { left: 10 << 20, largest: 0 };
    let outcome =
        Answerer::new(&braid()).show([Field::Moves]).all(u64::MAX).pair("0", "200", &mut gauge);
    assert_eq!(outcome.unwrap_err().io_kind(), Some(std::io::ErrorKind::BrokenPipe));
    assert!(gauge.largest < 2 << 20);
}

#[test]
fn long_answers_are_held_by_their_bytes() {
    let labels = LabelList::texts((0..200).map(|state| format!("{state:01000}")));
    let moves = (1..200).map(|to| (to - 1, to, 0)).collect();
    let puzzle = Puzzle { labels, names: NAMES[0], moves, coverage: Coverage::Whole };
    let (queries, mut gauge) =
        (puzzle.query((0, 199)).repeat(400), Gauge { left: 400 * 200_200, largest: 0 });
    Answerer::new(&puzzle.table())
        .show([Field::Path])
        .threads(16)
        .stream(input(&queries, 1 << 20), &mut gauge)
        .unwrap();
    assert_eq!(gauge.left, 0);
    assert!(gauge.largest <= super::HELD_OUTPUT / 2 + 200_200, "{}", gauge.largest);
}

#[test]
fn a_callers_pipe_that_stays_open_keeps_nothing_waiting() {
    let table = Table::open("data/primes-4.hop").unwrap();
    let ((reader, mut writer), (sender, receiver)) = (io::pipe().unwrap(), mpsc::channel());
    writer.write_all(("1033 8179\n".repeat(1000) + "1033 x\n").as_bytes()).unwrap();
    thread::spawn(move || {
        let mut answers = Vec::new();
        let outcome =
            Answerer::new(&table).threads(4).stream(Input::new("in", reader), &mut answers);
        sender.send((outcome.is_err(), answers))
    });
    let ended = receiver.recv_timeout(Duration::from_secs(60));
    assert_eq!(ended, Ok((true, b"6\n".repeat(1000))));
}
