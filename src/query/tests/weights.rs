//! Weighted answers against trying every path, from each kind of table and by search.

use super::*;
use crate::graph::GraphBuilder;
use crate::query::Answerer;
use crate::search::Solver;
use crate::testing::seeded;

const STATES: u32 = 6;
/// In hundredths. They make ties, free moves, and sums whose last digits are zeros.
const WEIGHTS: [u64; 6] = [0, 25, 50, 75, 100, 123_456_789_000];

fn decimal(hundredths: u64) -> String {
    let text = format!("{}.{:02}", hundredths / 100, hundredths % 100);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// The numbers of the moves of every path that avoids `visited`, in move order.
fn paths(moves: &[Step], (from, target): (u32, u32), visited: u32) -> Vec<Vec<usize>> {
    if from == target {
        return vec![Vec::new()];
    }
    let (mut found, visited) = (Vec::new(), visited | 1 << from);
    for (number, step) in moves.iter().enumerate() {
        if step.0 == from && visited >> step.1 & 1 == 0 {
            let rests = paths(moves, (step.1, target), visited);
            found.extend(rests.into_iter().map(|rest| [vec![number], rest].concat()));
        }
    }
    found
}

/// The cheapest paths that have the fewest free moves, and their weight.
fn shortest(moves: &[Step], weights: &[u64], pair: (u32, u32)) -> (Vec<Vec<Step>>, u64) {
    let rank = |path: &Vec<usize>| {
        let each = path.iter().map(|&number| weights[number]);
        (each.clone().sum::<u64>(), each.filter(|&weight| weight == 0).count())
    };
    let all = paths(moves, pair, 0);
    let least = all.iter().map(rank).min().unwrap_or_default();
    let best = all.iter().filter(|path| rank(path) == least);
    (best.map(|path| path.iter().map(|&number| moves[number]).collect()).collect(), least.0)
}

fn expected(puzzle: &Puzzle, weights: &[u64], pair: (u32, u32), style: &Style) -> String {
    let (best, weight) = shortest(&puzzle.moves, weights, pair);
    let is_json = style.format == Format::Jsonl;
    let spell = |value: Value| match style.format {
        Format::Jsonl => value.to_string(),
        format => plain(&value, if format == Format::Text { "-" } else { "" }),
    };
    let value = |field| match (field, best.first()) {
        (Field::Count, _) => best.len().to_string(),
        (_, None) => spell(Value::Null),
        (Field::Distance, _) => decimal(weight),
        (Field::Moves, _) if style.all.is_some() => {
            spell(best.iter().map(|path| puzzle.value(field, pair.0, path)).collect())
        }
        (_, Some(path)) => spell(puzzle.value(field, pair.0, path)),
    };
    if style.format == Format::Text {
        let lines = style.fields.iter().map(|&field| value(field) + "\n").collect();
        let has_lines = !best.is_empty() || style.fields == [Field::Count];
        return if has_lines { lines } else { "Impossible\n".into() };
    }
    let mut named = vec![("source", pair.0.to_string()), ("target", pair.1.to_string())];
    named.extend(style.written_fields().into_iter().map(|field| (field.name(), value(field))));
    let cells = named
        .into_iter()
        .map(|(name, text)| if is_json { format!("\"{name}\":{text}") } else { text });
    let row = cells.collect::<Vec<_>>().join(",");
    if is_json { format!("{{{row}}}\n") } else { row + "\n" }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_field_in_every_format_is_that_of_trying_every_path(
        weighted in prop::collection::btree_map((0..STATES, 0..STATES, 0..3u32), prop::sample::select(&WEIGHTS), 1..14),
        fields in prop::sample::subsequence(Vec::from_iter(Field::ALL.iter().copied().filter(|&field| field != Field::Along)), 1..3).prop_shuffle(),
        format in prop::sample::select(Format::ALL),
        lists: bool,
        kind in 0..4,
    ) {
        let (moves, weights): (Vec<Step>, Vec<u64>) = weighted.into_iter().unzip();
        let mut builder = GraphBuilder::new();
        for state in 0..u64::from(STATES) {
            builder.add_state(state).unwrap();
        }
        for (&(from, to, name), &weight) in moves.iter().zip(&weights) {
            let name = Some(NAMES[0][name as usize]);
            builder.link(from as usize, to as usize, name, decimal(weight).parse().ok(), &[]).unwrap();
        }
        let graph = builder.build().unwrap();
        let generator = match kind {
            0 => Generator::new().sources(graph.states()),
            1 => Generator::new().targets(graph.states()),
            _ => Generator::new(),
        };
        let table = Table::from_bytes(generator.build(&graph).unwrap()).unwrap();
        let solver = Solver::new(graph);
        let lists = lists && format == Format::Jsonl && fields.contains(&Field::Moves) && !fields.contains(&Field::Path);
        let style = Style { fields, format, all: lists.then_some(1000), ..Style::default() };
        let puzzle = Puzzle { labels: LabelList::numbers(0..STATES.into()), names: NAMES[0], moves, coverage: Coverage::Whole };
        let pairs = (0..STATES * STATES).map(|pair| (pair / STATES, pair % STATES));
        let queries: Vec<u8> = pairs.clone().flat_map(|pair| puzzle.query(pair)).collect();
        let right: String = pairs.map(|pair| expected(&puzzle, &weights, pair, &style)).collect();
        // Thirty copies are bulk input, whose answers come from a template.
        for copies in [1, 30] {
            let answerer = if kind == 3 { Answerer::new(&solver) } else { Answerer::new(&table) };
            let answerer = answerer.show(style.fields.clone()).format(format);
            let answerer = if lists { answerer.all(1000) } else { answerer };
            let out = crate::testing::run(answerer, false, input(&queries.repeat(copies), usize::MAX));
            prop_assert_eq!(out.error, None);
            let answers = if format == Format::Csv { out.answers.split_once('\n').unwrap().1 } else { &out.answers };
            prop_assert_eq!(&answers[..right.len().min(answers.len())], &right);
            prop_assert!(answers == right.repeat(copies));
        }
    }
}
