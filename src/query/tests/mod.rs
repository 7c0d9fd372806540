//! Seeded puzzles and their textbook answers, for the tests of queries.

mod answers;
mod columns;
mod counts;
mod reading;
mod streaming;
mod weights;

use std::collections::VecDeque;
use std::sync::LazyLock;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::output::Destination;
use super::run::run;
use crate::label::LabelList;
use crate::query::{Field, Format, Style};
use crate::testing::{graph, input};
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
        let [source, target] = [source, target].map(|state| match self.label(state) {
            Label::Text(text) if text.contains([' ', ',', ';', '"']) => quoted(text),
            Label::Text(text) => text.into(),
            Label::Number(number) => number.to_string(),
        });
        format!("{source} {target}\n").into()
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
        let cell = |value: &Value| csv_cell(&plain(value, ""));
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

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The manual's rule for CSV, written out with none of the library's code.
fn csv_cell(text: &str) -> String {
    if text.parse::<i64>().is_ok() && !text.starts_with('+') {
        return text.into();
    }
    let guard = |(place, part): (usize, &str)| {
        let blanks: &[char] = if place == 0 { &[' ', '\''] } else { &[' ', '\'', '"'] };
        let is_formula = part.trim_start_matches(blanks).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.into() }
    };
    let guarded = text.split(';').enumerate().map(guard).collect::<Vec<_>>().join(";");
    if text.contains([',', ';', '"']) { quoted(&guarded) } else { guarded }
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

#[derive(Debug, Default, PartialEq)]
struct FastPaths {
    sorted: bool,
    expanded: bool,
}

/// The answers without a heading, and the faster ways that were taken.
fn stream(table: &Table, style: &Style, threads: usize, queries: &[u8]) -> (String, FastPaths) {
    let mut out = Vec::new();
    let used = run(
        &**table,
        style,
        &Default::default(),
        Some(threads),
        input(queries, 50_000),
        Destination::new(&**table, &mut out, None),
    )
    .unwrap();
    let used = FastPaths {
        sorted: used.sorted.into_inner() > 0,
        expanded: used.expanded.into_inner() > 0,
    };
    let out = String::from_utf8(out).unwrap();
    (if style.format == Format::Csv { out.split_once('\n').unwrap().1.into() } else { out }, used)
}

fn held_pairs(table: &Table, count: u32) -> Vec<(u32, u32)> {
    let states = table.states().len() as u32;
    let pairs = (0..count).map(|n| (n * 37 % states, n * n / 3 % states));
    pairs.filter(|pair| table.holds(State(pair.0), State(pair.1))).collect()
}

/// Each of 200 steps has three moves side by side.
static BRAID: LazyLock<Table> = LazyLock::new(|| {
    let moves = (0..200).flat_map(|from| (0..3).map(move |name| (from, from + 1, name))).collect();
    Puzzle { labels: LabelList::numbers(0..201), names: NAMES[0], moves, coverage: Coverage::Whole }
        .table()
});
