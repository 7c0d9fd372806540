//! Word lists and edge lists give the graph that was written, in whatever form, and never panic.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::moves_of;
use crate::import::{EdgeList, LabelType, WordList};
use crate::label::LabelList;
use crate::testing::{exercise_import, input, seeded};

/// `rows` as a file, with a line end, an encoding and clutter that `form` picks.
fn dress(rows: &[String], form: usize) -> Vec<u8> {
    let clutter = ["", "  ", "# a, b", ",,", "```"][form % 5];
    let lines: Vec<&str> = rows.iter().flat_map(|row| [clutter, row]).collect();
    let text = lines.join(["\n", "\r\n", "\r"][form % 3]);
    let marked = format!("\u{feff}{text}");
    match form % 4 {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

fn edge_lists() -> impl Strategy<Value = Vec<(String, String)>> {
    let list = |label: &'static str| prop::collection::vec((label, label), 1..130);
    prop_oneof![
        list("(0|[1-9][0-9]?|18446744073709551615)"),
        list("[abé日𝒳]{1,2}"),
        list("[ab][ ,;\"#{]?[ab]")
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_edge_list_gives_its_edges_in_order(
        list in edge_lists(),
        separator in prop::sample::select(&[" ", "\t", ",", ";", ", "]),
        (layout, form, undirected, quote_all) in (0..6, 0..60usize, any::<bool>(), any::<bool>()),
    ) {
        let cell = |text: &str| if quote_all || text.contains([' ', ',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.into() };
        let row = |cells: &[&str]| cells.iter().map(|text| cell(text)).collect::<Vec<_>>().join(separator);
        let mut rows = match layout {
            0 => vec![row(&["Source", "Target"])],
            1 => vec!["Edges".into(), row(&["note", "TO", "weight", "from"])],
            _ => Vec::new(),
        };
        rows.extend(list.iter().map(|(a, b)| match layout {
            1 => row(&["x", b, "1", a]),
            2 => row(&[a, b, "1.0"]),
            3 => row(&[a, b]) + separator + "{'weight': 1, 'colour': 'red'}",
            _ => row(&[a, b]),
        }));
        let are_text = list[0].0.parse::<u64>().is_err();
        let reader = EdgeList::new().undirected(undirected).directed(!undirected);
        let reader = reader.header(layout < 2).labels(are_text.then_some(LabelType::Text));
        let graph = reader.read(input(&dress(&rows, form), 7)).unwrap().graph;

        let both_ways = list.iter().flat_map(|(a, b)| [(a, b), (b, a)].into_iter().take(1 + usize::from(undirected)));
        let mut seen = BTreeSet::new();
        let mut expected: Vec<_> = both_ways.filter(|&edge| seen.insert(edge)).collect();
        expected.sort_by_key(|&(source, _)| (source.parse::<u64>().ok(), source));
        prop_assert_eq!(moves_of(&graph), expected.iter().map(|(a, b)| format!("{a}>{b}")).collect::<Vec<_>>());
    }

    #[test]
    fn a_word_list_gives_its_ladder_in_order(list in prop::collection::vec("[abAéÉяЯ]{1,3}", 1..60), form in 0..60usize) {
        let decomposed: Vec<String> = list.iter().map(|word| word.replacen('é', "e\u{301}", 1)).collect();
        let graph = WordList::new().all_words(true).read(input(&dress(&decomposed, form), 7)).unwrap().graph;

        let folded: BTreeSet<String> = list.iter().map(|word| word.to_lowercase()).collect();
        let mut expected = Vec::new();
        for word in &folded {
            for place in 0..word.chars().count() {
                for letter in ['a', 'b', 'é', 'я'] {
                    let next: String = word.chars().enumerate().map(|(at, old)| if at == place { letter } else { old }).collect();
                    expected.extend((next != *word && folded.contains(&next)).then(|| format!("{word}>{next}")));
                }
            }
        }
        prop_assert_eq!(&graph.labels, &LabelList::folded(folded));
        prop_assert_eq!(moves_of(&graph), expected);
    }
}

const OPENINGS: &str = "(%%MatrixMarket matrix coordinate (pattern|real) (general|symmetric)\n3 3 1\n|\
                        % (sym|bip) dynamic\n|p (sp|edge) 2 1\n|from,to,Type\n|\
                        id,from,to,cost,reverse_cost\n|a;b;directed\n|# Undirected graph\n|3\n|||||)";
const PIECES: &str = "(source|to|from|move|weight|sep=|1|1 2|01|1\\.0|1e\\+05|NA|a|e |b2|Undirected|'weight':|\
                      -1|inf|[{}()%/'|~ ,,;\t\"#\n\n\n\r\u{a0}\u{1b}\u{feff}]){0,20}";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_gives_a_sound_graph_or_a_clean_message(options in any::<[u8; 4]>(), opening in OPENINGS, text in PIECES) {
        exercise_import(&[&options[..], &[63], opening.as_bytes(), text.as_bytes()].concat());
    }
}
