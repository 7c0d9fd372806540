//! Counts and lists of every shortest path.

use super::*;
use crate::testing::{bytes_of, seeded};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn counts_and_lists_are_those_of_trying_every_sequence(puzzle in puzzles(8), limit in prop_oneof![1..4u64, Just(1000)]) {
        let table = puzzle.table();
        let pairs = held_pairs(&table, 12);
        let mut together = vec![u64::MAX; pairs.len()];
        table.find_counts(&Vec::from_iter(pairs.iter().map(|pair| (State(pair.0), State(pair.1)))), &mut together).unwrap();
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

#[test]
fn pairs_that_crowd_a_level_are_all_counted() {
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
    let mut counts = [0; 3];
    table.find_counts(&[(State(0), State(201)); 3], &mut counts).unwrap();
    assert_eq!(counts, [10_000; 3]);
    let style = Style { fields: vec![Field::Count], ..Style::default() };
    let answers = stream(&table, &style, 1, &b"0 201\n1 201\n201 0\n".repeat(50)).0;
    assert_eq!(answers, "10000\n100\n0\n".repeat(50));
}

#[test]
fn a_count_is_exact_past_every_machine_word() {
    let style = Style { fields: vec![Field::Count], ..Style::default() };
    let expected =
        [40, 41, 200].map(|steps| format!("{}\n", num_bigint::BigUint::from(3u8).pow(steps)));
    assert_eq!(stream(&BRAID, &style, 1, b"0 40\n0 41\n0 200\n").0, expected.concat());
}
