//! Following the first advice of each refusal gives the graph that a file was made from.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::{column, moves_of};
use crate::error::{Error, Problem, Remedy};
use crate::import::{EdgeList, InputFormat};
use crate::testing::{input, seeded};

/// A graph, with each edge once and from its lower end or its higher.
#[derive(Debug)]
struct Source {
    labels: Vec<String>,
    edges: Vec<(usize, usize, u32)>,
    two_way: bool,
}

/// A file, what only its writer knows, and the moves that it stands for.
struct Written {
    text: String,
    ends: &'static str,
    weighted: bool,
    moves: BTreeSet<String>,
}

impl Source {
    /// A tree over all the states, and then some edges more.
    fn new(picks: &[(usize, u32)], states: usize, style: usize, two_way: bool) -> Self {
        let label = |state: usize| match style {
            0 => (state + 1).to_string(),
            1 => format!("{}ow", char::from(b'a' + state as u8)),
            _ => format!("Kö{}n", char::from(b'a' + state as u8)),
        };
        let mut edges = BTreeMap::new();
        for (place, &(pick, weight)) in
            picks.iter().cycle().take(picks.len().max(states)).enumerate()
        {
            let high = 1 + place % (states - 1);
            edges.entry((pick % high, high)).or_insert(weight);
        }
        let turned = |((low, high), weight)| {
            if weight % 3 == 0 { (high, low, weight) } else { (low, high, weight) }
        };
        Self {
            labels: (0..states).map(label).collect(),
            edges: edges.into_iter().map(turned).collect(),
            two_way,
        }
    }

    fn write(&self, form: usize, gap: &str) -> Written {
        // In a row, S and T are the ends, W the weight, and N the row's number.
        let (top, row, ends) = [
            ("", "S T", ""),
            ("", "S T W", ""),
            ("", "N S T W", "2,3"),
            ("", "S rel T", "1,3"),
            ("COUNTS", "S T", ""),
            ("COUNTS", "S T W", ""),
            ("from to weight", "S T W", ""),
            ("link_id tail head cost", "N S T W", "2,3"),
            ("id left right", "N S T", "2,3"),
            ("line here there length", "red S T W", "2,3"),
            ("from to DIR_CODE", "S T CODE", ""),
            ("source target both_ways", "S T TRUTH", ""),
            ("from to car car_reverse", "S T W BACK", ""),
            ("Roads 2024\nsource target", "S T", ""),
            ("ADJACENCY", "", "1,2"),
            ("JSON", "S T", ""),
        ][form];
        let (labels, two_way) = (&self.labels, self.two_way);
        let cells = |(number, &(from, to, weight)): (usize, &(usize, usize, u32))| {
            let cell = |name| match name {
                "S" => labels[from].clone(),
                "T" => labels[to].clone(),
                "W" => weight.to_string(),
                "N" => number.to_string(),
                "CODE" => if two_way { "B" } else { "FT" }.into(),
                "TRUTH" => two_way.to_string(),
                "BACK" => {
                    if two_way {
                        weight.to_string()
                    } else {
                        "-1".into()
                    }
                }
                other => String::from(other),
            };
            row.split(' ').map(cell).collect::<Vec<_>>()
        };
        let rows = self.edges.iter().enumerate().map(cells);
        let text = match top {
            "ADJACENCY" => String::from_iter((0..labels.len()).map(|from| {
                let targets =
                    self.edges.iter().filter(|edge| edge.0 == from).map(|edge| &*labels[edge.1]);
                Vec::from_iter([&*labels[from]].into_iter().chain(targets)).join(gap) + "\n"
            })),
            "JSON" => {
                let link = |ends: Vec<String>| {
                    format!(r#"{{"source": "{}", "target": "{}"}}"#, ends[0], ends[1])
                };
                format!(r#"{{"links": [{}]}}"#, Vec::from_iter(rows.map(link)).join(","))
            }
            _ => {
                let top = top.replace("COUNTS", &format!("{} {}", labels.len(), self.edges.len()));
                top.replace(' ', gap)
                    + "\n"
                    + &String::from_iter(rows.map(|row| row.join(gap) + "\n"))
            }
        };
        let weighted = row.contains('W') && !(top.is_empty() && row.starts_with('N'));
        let mut moves = BTreeSet::new();
        for &(from, to, weight) in &self.edges {
            let weight = if weighted { format!("={weight}") } else { String::new() };
            moves.insert(format!("{}>{}{weight}", labels[from], labels[to]));
            moves.extend(two_way.then(|| format!("{}>{}{weight}", labels[to], labels[from])));
        }
        Written { text, ends, weighted, moves }
    }
}

/// The first remedy, but for the direction of a whole file, which only the user knows.
fn advice(problem: &Problem, two_way: bool) -> &Remedy {
    let first = problem.remedies.first().unwrap_or_else(|| panic!("no advice: {problem}"));
    &problem.remedies[usize::from(first.options[0].0 == "undirected" && !two_way)]
}

fn with(list: EdgeList, option: &str, value: &str, file: &Written) -> EdgeList {
    match option {
        "undirected" => list.undirected(true),
        "directed" => list.directed(true),
        "direction" => list.direction(column(value)),
        "reverse-weight" => list.reverse_weight(column(value)),
        "weight" => list.weight(column(value)),
        "weighted" => list.weighted(file.weighted),
        "header" => list.header(true),
        "adjacency" => list.adjacency(true),
        "columns" => {
            list.columns(Some(if value == "S,T" { file.ends } else { value }.parse().unwrap()))
        }
        "input-format" => {
            list.input_format(InputFormat::ALL.iter().copied().find(|own| own.name() == value))
        }
        other => panic!("unexpected advice: {other}"),
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_first_advice_gives_the_graph_that_the_file_was_made_from(
        picks in prop::collection::vec((0..26usize, 2..60u32), 1..40),
        (states, style, two_way) in (11..26usize, 0..3usize, any::<bool>()),
        (form, gap) in (0..16usize, prop::sample::select(&[" ", "\t", ",", ";"])),
    ) {
        // A contest counts numbered states.
        let style = if [4, 5].contains(&form) { 0 } else { style };
        let file = Source::new(&picks, states, style, two_way).write(form, gap);
        let is_latin = style == 2;
        let bytes: Vec<u8> = file.text.chars().map(|letter| letter as u8).collect();
        let (mut list, mut encoding, mut refusals) = (EdgeList::new(), "utf-8".to_string(), 0);
        let graph = loop {
            let problems = match list.read(input(&bytes, 999).encoding(encoding.parse().unwrap())) {
                Ok(read) => break read.graph,
                Err(Error::BadInput(problems)) => problems,
                Err(other) => panic!("{other}"),
            };
            refusals += 1;
            // Until the ends are known, no label is read and no edge is seen.
            let needs_ends = !file.ends.is_empty() || form == 13;
            let most = 1 + usize::from(needs_ends) + usize::from(is_latin);
            prop_assert!(refusals <= most, "{}{problems:?}", file.text);
            for (option, value) in problems.iter().flat_map(|problem| &advice(problem, two_way).options) {
                let value = value.as_deref().unwrap_or_default();
                match *option {
                    "encoding" => encoding = value.into(),
                    _ => list = with(list, option, value, &file),
                }
            }
        };
        prop_assert_eq!(BTreeSet::from_iter(moves_of(&graph)), file.moves, "{}{:?}", file.text, list);
    }
}
