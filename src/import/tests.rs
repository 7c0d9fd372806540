//! Word lists and edge lists give the graph that was written, in whatever form, and never panic.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::edges::{self, LabelType, Options};
use super::words;
use crate::error::Result;
use crate::graph::Graph;
use crate::label::LabelList;
use crate::testing::{input, seeded};

/// Each move as `source>target` or `source>target:name`, by source and then in move order.
fn moves_of(graph: &Graph) -> Vec<String> {
    let label = |state: usize| graph.labels.view().at(state).to_string();
    let mut list = Vec::new();
    for from in 0..graph.moves.states() {
        for step in graph.moves.outgoing(from) {
            let name = graph
                .names
                .view()
                .iter()
                .nth(graph.moves.incoming(step.to as usize)[step.slot as usize].name as usize);
            list.push(format!(
                "{}>{}{}",
                label(from),
                label(step.to as usize),
                name.map_or(String::new(), |name| format!(":{name}"))
            ));
        }
    }
    list
}

/// The graph and the warnings.
fn read_edges(text: &[u8], options: Options) -> Result<(Graph, String)> {
    let mut warnings = String::new();
    let graph =
        edges::read(input(text, 7), options, &mut |warning| warnings += &warning.to_string())?;
    Ok((graph, warnings))
}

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
    #![proptest_config(seeded(600))]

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
        let (graph, _) = read_edges(&dress(&rows, form), Options { undirected, ..Options::default() }).unwrap();

        let both_ways = list.iter().flat_map(|(a, b)| [(a, b), (b, a)].into_iter().take(1 + usize::from(undirected)));
        let mut seen = BTreeSet::new();
        let mut expected: Vec<_> = both_ways.filter(|&edge| seen.insert(edge)).collect();
        expected.sort_by_key(|&(source, _)| (source.parse::<u64>().ok(), source));
        prop_assert_eq!(moves_of(&graph), expected.iter().map(|(a, b)| format!("{a}>{b}")).collect::<Vec<_>>());
    }

    #[test]
    fn a_word_list_gives_its_ladder_in_order(list in prop::collection::vec("[abAéÉяЯ]{1,3}", 1..60), form in 0..60usize) {
        let decomposed: Vec<String> = list.iter().map(|word| word.replacen('é', "e\u{301}", 1)).collect();
        let graph = words::read(input(&dress(&decomposed, form), 7), None).unwrap();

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

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_text_gives_a_sound_graph_or_a_clean_message(
        text in "(source|to|from|move|weight|sep=|1|01|1\\.0|a|b2|\\{|\\}|'weight':|[ ,;\t\"#\n\n\n\r\u{a0}\u{1b}\u{feff}]){0,24}",
        (undirected, ignore_weights, labels) in (any::<bool>(), any::<bool>(), prop::option::of(prop::sample::select(&LabelType::ALL))),
    ) {
        let from_edges = read_edges(text.as_bytes(), Options { undirected, ignore_weights, labels }).map(|read| read.0);
        for outcome in [from_edges, words::read(input(text.as_bytes(), 7), None)] {
            match outcome {
                Ok(graph) => prop_assert!(crate::Table::from_bytes(crate::testing::bytes_of(&graph)).is_ok()),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }
}

#[test]
fn edge_lists_of_other_tools_are_read() {
    let cases = [
        ("# FromNodeId\tToNodeId\n0\t5000000000\n", "0>5000000000", ""),
        ("a b {}\nb c {'weight': np.float64(1.0)}\n", "a>b b>c", ""),
        (",source,target,move\n0,a,b,up\n1,a,b,over\n", "a>b:up a>b:over", ""),
        ("\tfrom\tto\n0\tNew York\tParis, TX\n", "New York>Paris, TX", ""),
        ("sep=|\nfrom|to\na,1|b\n", "a,1>b", ""),
        ("My graph\nsource target\n1 2 # first\n", "1>2", ""),
        ("Roads from A to B\nto,from\nx,y\n", "y>x", ""),
        ("Oslo,Rome\nOSLO.,Rome\n", "OSLO.>Rome Oslo>Rome", "line 2: `OSLO.` and `Oslo` are two"),
        ("u,v,weight\nx,y,1\n", "x>y", ""),
        ("0202 0201\n", "0202>0201", ""),
        ("start a\na end\nstart end\n", "a>end start>a start>end", ""),
        ("from,to,source\na,b,book\n", "a>b", ""),
        ("u,v\n1,2\n", "1>2", "line 1: this line is read as a header"),
        ("3 2\n1 2\n2 3\n", "1>2 2>3 3>2", "line 1: `3 2` is read as an edge"),
        ("1 2\nNaN 3\n", "1>2 NaN>3", "line 2: `NaN` is not in plain digits"),
        ("a #b\n#b c\n", "a>#b", "line 2: this is read as a comment"),
    ];
    for (text, moves, warning) in cases {
        let (graph, warnings) = read_edges(text.as_bytes(), Options::default()).unwrap();
        assert_eq!(moves_of(&graph).join(" "), moves, "{text:?}");
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{text:?}: {warnings}"
        );
    }
}

#[test]
fn doubtful_edge_lists_are_refused_at_their_line() {
    let cases = [
        ("1 2\n2 3 5\n", "line 2: `5` is a weight other than 1"),
        ("a b {'weight': 0.5}\n", "line 1: `0.5` is a weight other than 1"),
        ("to,from,cost\na,b,2\n", "line 2: `2` is a weight"),
        ("a;b;1,000\n", "line 1: `1,000` is a weight other than 1"),
        ("a b up\n", "header `move`"),
        ("01 2\n001 3\n", "line 2: `001` and `01` are the same number"),
        ("1 2\n2.0 3\n", "line 2: `2.0` and `2` are the same number"),
        ("3\n1 2\n", "line 1: `3` lacks a source or a target"),
        ("from,to,move\na,b,\n", "line 2: `a,b,` has no move name"),
        ("from,to\n#N/A,b\n", "line 2: `#N/A` is a spreadsheet's error"),
        ("from,to\na,b\nfrom,to\n", "line 3: the header is repeated"),
        ("start end\nstart a\n", "line 1: this line reads as a header"),
        ("a b\nsource target\nc d\n", "line 2: this looks like a header"),
        ("a b\nc,d e\n", "line 2: `c,d e` mixes separators"),
        ("a b\x1b[0m\n", "line 1: the label `b\\u{1b}[0m` has a control character"),
        ("source,target\n", "has no edges"),
    ];
    for (text, expected) in cases {
        let message = read_edges(text.as_bytes(), Options::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn a_spreadsheets_declaration_is_not_a_word() {
    let graph = words::read(input(b"sep=;\ncold;\n\"cord\"\n", 7), None).unwrap();
    assert_eq!(graph.labels, LabelList::folded(["cold", "cord"]));
}

#[test]
fn options_settle_labels_and_weights() {
    let read = |labels| {
        let options = Options { labels: Some(labels), ignore_weights: true, ..Options::default() };
        moves_of(&read_edges(b"01 2 7.5 x\n001 10\n", options).unwrap().0).join(" ")
    };
    assert_eq!(read(LabelType::Number), "1>2 1>10");
    assert_eq!(read(LabelType::Text), "001>10 01>2");
}
