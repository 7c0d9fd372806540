//! The pipeline gives one result however input is cut, and whichever path and thread takes a line.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use crate::label::LabelList;
use crate::limits::MAX_LINE_BYTES;
use crate::query::Answerer;
use crate::query::read::batch::QueryBatch;
use crate::query::read::careful::LineParser;
use crate::query::read::dialect::Reading;
use crate::query::read::{Scanner, preamble};
use crate::simd::Isa;
use crate::testing::{bytes_of, exercise_queries, graph, input, run, seeded};
use crate::{Puzzle, State, Table};

static DSLR_3: LazyLock<Arc<[u8]>> =
    LazyLock::new(|| bytes_of(&"dslr-3".parse::<Puzzle>().unwrap().graph()));

/// Mostly clean lines, so that the fast path runs, among near misses of every kind.
fn lines() -> impl Strategy<Value = Vec<u8>> {
    let number = "(1|7|13|11|97|0{0,7}13|99999999|[0-9]{1,2})";
    let line = prop_oneof![
        30 => proptest::string::string_regex(&format!("{number}[ ,;\t]{number}")).unwrap(),
        3 => "[0-9]{0,9}[ ,;\t:./]{0,2}[0-9]{0,9}[ ,#]?",
        2 => "(to,from|id;source;target|sep=;|Title|```|# note|a,b|\"7\" 1.0|#a TO|\"a b\",É|\u{feff}1 7|\u{1b}\0)",
    ];
    let text = prop::collection::vec((line, "(\n|\n|\r\n|\r)"), 0..60);
    (text, 0..8).prop_map(|(lines, encoding)| {
        let text: String = lines.into_iter().flat_map(<[String; 2]>::from).collect();
        let marked = format!("\u{feff}{text}");
        match encoding {
            0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => marked.into_bytes(),
            _ => text.into_bytes(),
        }
    })
}

/// Rows of one width and separator, whose cells are mostly labels of one table or another.
fn rows() -> impl Strategy<Value = Vec<u8>> {
    let cell = prop_oneof![
        20 => "(1|\"1\"| 1)",
        10 => "(7|13|\"13\"|013|18446744073709551615|to|\"to\"|é|=b|#a|a b|\"a b\")",
        2 => "(|\"\"|\"1,7\"|\"1\n7\"|\"a,\"\"\"|\"1\" |1\"|\"1|# 1|```|\u{feff}1|1\u{a0}7|1\u{b}7|1,033|x{70})",
        1 => "[1 ,;\t\"#]{1,3}",
    ];
    let row = (prop::collection::vec(cell, 4), "(\n|\n|\r\n|\r)");
    let header = "(|||from,to\n|id,to,from\n|from;to;a;b\n)";
    (header, prop::collection::vec(row, 0..40), 2..5usize, "[ ,;\t]").prop_map(
        |(header, rows, width, gap)| {
            let rows = rows.iter().map(|(cells, end)| cells[..width].join(&gap) + end);
            (header + &rows.collect::<String>()).into_bytes()
        },
    )
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn both_paths_agree_wherever_chunks_are_cut(options: [u8; 3], text in prop_oneof![lines(), rows()]) {
        exercise_queries(&[&options[..], &text[..]].concat());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn line_numbers_are_exact_with_threads(
        bad in prop::collection::btree_set(1..=60_000usize, 1..5),
        piece in 5000..100_000usize,
        threads in 2..6usize,
        end in "(\n|\r\n|\r)",
    ) {
        let table = Table::from_bytes(DSLR_3.clone()).unwrap();
        let (mut text, mut answers) = (String::new(), Vec::new());
        for line in 1..=60_000 {
            let (source, target) = (line as u32 * 7 % 1000, line as u32 % 997);
            if bad.contains(&line) {
                text += "1000 1";
                answers.push("Invalid\n".into());
            } else if line % 101 != 0 {
                text += &format!("{source} {target}");
                answers.push(table.moves(State(source), State(target)).unwrap().unwrap().concat() + "\n");
            }
            text += &end;
        }
        let stopped = run(Answerer::new(&table).threads(threads), false, input(text.as_bytes(), piece));
        let first = format!("in, line {}: `1000`", bad.first().unwrap());
        prop_assert!(stopped.error.unwrap().starts_with(&first));
        prop_assert!(stopped.answers == answers.concat().split("Invalid").next().unwrap());

        let went_on = run(Answerer::new(&table).threads(threads), true, input(text.as_bytes(), piece));
        let named = went_on.messages.lines().map(|message| message.split([' ', ':']).nth(2).unwrap().parse::<usize>().unwrap());
        prop_assert!(named.eq(bad));
        prop_assert!(went_on.answers == answers.concat());
    }
}

#[test]
fn the_line_limit_is_exact_wherever_chunks_are_cut() {
    let table = Table::from_bytes(DSLR_3.clone()).unwrap();
    for piece in [1000, 4097, MAX_LINE_BYTES + 5, MAX_LINE_BYTES + 6, usize::MAX] {
        for (length, answer) in [
            (MAX_LINE_BYTES, "D"),
            (MAX_LINE_BYTES + 1, "Invalid"),
            (5 * MAX_LINE_BYTES, "Invalid"),
        ] {
            let text = format!("1 0\n1{}2\r\n1 10\n1 x", " ".repeat(length - 2));
            let outcome =
                run(Answerer::new(&table).threads(2), true, input(text.as_bytes(), piece));
            assert_eq!(outcome.answers, format!("S\n{answer}\nL\nInvalid\n"));
            assert!(outcome.messages.contains("line 4: `x`"), "{}", outcome.messages);
        }
    }
}

#[test]
fn the_fast_path_takes_every_usual_form_and_returns_after_a_stray_line() {
    let long = "https://example.org/".repeat(5);
    let tables = [
        (LabelList::numbers([7, 1234]), ["7", "1234"]),
        (LabelList::numbers([7, 1 << 40]), ["7", "1099511627776"]),
        (LabelList::texts(["cold", "warm"]), ["cold", "warm"]),
        (LabelList::texts(["cold", "wärm"]), ["cold", "wärm"]),
        (LabelList::texts(["a", &long]), ["a", &long]),
    ];
    let forms = [
        ("", "S T\n"),
        ("", "S\tT\r\n"),
        ("", "S, T\n"),
        ("", "\"S\";\"T\"\r"),
        ("id to from\n", "1 T S\n"),
        ("id,from,to,note\n", "17,\"S\",\"T\",ok\n"),
        (",to,note,from,more\n", ",T,\"a, b; c\",S,\r\n"),
    ];
    for (labels, [source, target]) in tables {
        let table = Table::from_bytes(bytes_of(&graph(labels, &[], &[(0, 1, 0)]))).unwrap();
        for ((header, row), isa) in
            forms.iter().flat_map(|form| Isa::available().map(move |isa| (form, isa)))
        {
            let rows = row.replace('S', source).replace('T', target).repeat(1000);
            let top = input((header.to_string() + &rows).as_bytes(), usize::MAX);
            let dialect = preamble::read(top, &*table, &Reading::default()).unwrap().dialect;
            let (text, mut batch) = (format!("{rows}# a note\n{rows}"), QueryBatch::default());
            let parser = LineParser::new(&*table, dialect).for_bulk().unwrap();
            let mut scanner = Scanner::on(isa, parser, text.as_bytes());
            scanner.fill(&mut batch, 9999);
            assert!(batch.pairs == [(State(0), State(1)); 2000], "{row:?}");
            assert_eq!(scanner.careful_lines, 1, "{row:?} with {target}");
        }
    }
}
