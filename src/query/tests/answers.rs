//! Answers against a textbook search, by every path through the pipeline.

use super::*;
use crate::testing::seeded;

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_few_pairs_and_a_flood_get_the_textbook_answers(
        puzzle in prop_oneof![puzzles(30), puzzles(700)],
        fields in prop::sample::subsequence(vec![Field::Distance, Field::Moves, Field::Path, Field::Predecessor, Field::Next, Field::Steps], 1..3).prop_shuffle(),
        format in prop::sample::select(Format::ALL),
        threads in 1..4usize,
    ) {
        let table = puzzle.table();
        let pairs = held_pairs(&table, 60);
        let queries: Vec<u8> = pairs.iter().flat_map(|&pair| puzzle.query(pair)).collect();
        let expected: String = pairs.iter().map(|&pair| puzzle.answer(pair, &fields, format)).collect();
        let moves: usize = pairs.iter().filter_map(|&pair| puzzle.textbook(pair)).map(|path| path.len()).sum();
        let style = Style { fields, format, ..Style::default() };
        prop_assert_eq!(stream(&table, &style, threads, &queries), (expected.clone(), FastPaths::default()));

        let copies = 40_000 / (pairs.len() + moves / 10);
        let (answers, rounds) = stream(&table, &style, threads, &queries.repeat(copies));
        prop_assert!(answers == expected.repeat(copies));
        let is_dense = moves * copies * 8 > table.as_bytes().len() && moves > pairs.len();
        prop_assert!(rounds.sorted || rounds.expanded || !is_dense || !style.fields.iter().any(|field| field.is_list()));
    }
}

/// A walk by rows keeps its moves and its paths in the narrowest of several forms.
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
    // Labels from 1,000 up are all of one length, and paths of those are spelled another way.
    for ((states, hub, names), least) in
        sizes.into_iter().flat_map(|size| [(size, 0), (size, 1000)])
    {
        // Ten states that only a chain reaches make paths of more than a run, and pairs with none.
        let mixed = (0..states - 10)
            .flat_map(|from| [1, 7].map(|by| (from, (from * by + 1) % (states - 10))));
        let moves = mixed
            .chain((states - 11..states - 1).map(|from| (from, from + 1)))
            .chain((0..hub).map(|from| (from, 0)));
        let moves: Vec<Step> =
            (0..).zip(moves).map(|(n, (from, to))| (from, to, n % names.len() as u32)).collect();
        let graph = graph(
            LabelList::numbers((least..least + states).map(u64::from)),
            &Vec::from_iter(names.iter().map(|name| &**name)),
            &moves,
        );
        let all = (0..states).map(State);
        let kinds =
            [(Generator::new(), Field::Next), (Generator::new().targets(all), Field::Predecessor)];
        for (generator, beside_root) in kinds {
            let table = Table::from_bytes(generator.build(&graph).unwrap()).unwrap();
            let queries: String = (0..250)
                .map(|n| {
                    format!("{} {}\n", least + n * 37 % states, least + states - 1 - n * n % states)
                })
                .collect();
            for fields in
                [&[Field::Moves][..], &[Field::Path], &[Field::Moves, Field::Path], &[beside_root]]
            {
                let style = Style { fields: fields.into(), ..Style::default() };
                let (expected, unsorted) = stream(&table, &style, 1, queries.as_bytes());
                let (answers, rounds) = stream(&table, &style, 2, queries.repeat(100).as_bytes());
                // The flood has more than half as many pairs as the smaller tables have cells.
                let expanded = states <= 200;
                assert!(!unsorted.sorted && !unsorted.expanded);
                assert_eq!((rounds.sorted, rounds.expanded), (!expanded, expanded), "{states}");
                assert!(answers == expected.repeat(100), "{states} states, {fields:?}");
            }
        }
    }
}

/// A ring, whose paths have any length.
fn ring(states: u32) -> Puzzle {
    let moves = (0..states).map(|from| (from, (from + 1) % states, from % 3)).collect();
    let labels = LabelList::numbers(100..100 + u64::from(states));
    Puzzle { labels, names: NAMES[0], moves, coverage: Coverage::Whole }
}

#[test]
fn paths_that_are_longer_than_those_sampled_are_still_whole() {
    let (short, long) = ((3, 5), (5, 3));
    for (states, field) in [(60, Field::Path), (200, Field::Moves), (200, Field::Next)] {
        let (puzzle, style) = (ring(states), Style { fields: vec![field], ..Style::default() });
        let text = |spell: &dyn Fn((u32, u32)) -> String| {
            spell(short).repeat(5000) + &(spell(long) + &spell(short).repeat(70)).repeat(20)
        };
        let queries = text(&|pair| String::from_utf8(puzzle.query(pair)).unwrap());
        let (answers, used) = stream(&puzzle.table(), &style, 2, queries.as_bytes());
        assert!(used.sorted || used.expanded);
        assert!(answers == text(&|pair| puzzle.answer(pair, &[field], Format::Text)));
    }
}
