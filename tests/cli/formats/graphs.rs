//! The flags for graph formats, weights and word lists, and the advice that names them.

use crate::support::Scratch;

const GENERATE: &str = "hoptable generate --force -o t";
const GML: &str = r#"graph [ node [ id 1 label "a" code "x" ] node [ id 2 label "a" code "y" ]
                     edge [ source 1 target 2 km 2.5 ] ]"#;

/// Each file, read with its first flags, ends with the status and names the advice. Read with that
/// advice in their place, it answers the query so.
#[test]
fn advice_once_followed_gives_the_right_graph() {
    let roads = "p sp 3 2\na 1 2 1.26\na 2 3 0.04\n";
    let cases = [
        (roads, "", 2, "--weighted", "1 3", "1.3"),
        (roads, "", 2, "--ignore-weights", "1 3", "2"),
        ("a b 1.4\nb c 1e15\n", "--weighted", 2, "--decimals 0 --weighted", "a b", "1"),
        ("from;to;km\na;b;1.200\n", "--along km", 2, "--decimals 3 --along km", "a b", "1"),
        ("4 3\n2\n1 3\n2 4\n3\n", "--adjacency", 2, "--input-format metis", "4 1", "3"),
        ("0 1 0\n0 0 1\n0 0 0\n", "--ignore-weights", 2, "--input-format matrix", "0 2", "2"),
        ("0 1 2\n1 0 2\n2 3 0\n", "", 2, "--input-format rows --ignore-weights", "0 1", "1"),
        (GML, "", 0, "--weight km", "2 1", "2.5"),
        (GML, "--weighted", 2, "--weight km", "2 1", "2.5"),
        (GML, "", 0, "--node-label code", "y x", "1"),
    ];
    for (file, flags, status, advice, query, answer) in cases {
        let scratch = Scratch::empty();
        scratch.write("in", file);
        let flag = advice.split(' ').next().unwrap();
        scratch.ends(&format!("{GENERATE} --edges in {flags}"), status, flag);
        let answered = scratch.ok(&format!("{GENERATE} --edges in {advice} && hopq t {query}"));
        assert_eq!(answered.trim_end(), answer, "{file:?} {advice}");
    }
}

#[test]
fn a_format_is_read_gzipped_from_a_pipe_and_on_one_long_line() {
    let scratch = Scratch::empty();
    let edges: String = (0..5000)
        .map(|id| format!("<edge source='{}' target='{}'/>", id % 9, id % 9 + 1))
        .collect();
    scratch
        .write("in", format!("<graphml><graph edgedefault='directed'>{edges}</graph></graphml>"));
    assert_eq!(scratch.ok(&format!("gzip < in | {GENERATE} --edges - && hopq t 0 9")), "9\n");
    scratch.ends(&format!("gzip < in | head -c -4 | {GENERATE} --edges -"), 2, "cut short");
}

#[test]
fn xml_in_a_legacy_encoding_asks_for_its_name() {
    let scratch = Scratch::empty();
    scratch.write(
        "in",
        b"<gexf><graph><edges><edge source='K\xf6ln' target='a'/></edges></graph></gexf>",
    );
    scratch.ends(&format!("{GENERATE} --edges in"), 2, "--encoding");
    assert_eq!(
        scratch.ok(&format!("{GENERATE} --edges in --encoding latin1 && hopq t a Köln")),
        "1\n"
    );
}

#[test]
fn a_ladder_keeps_off_possessives_unless_all_words_are_asked_for() {
    let scratch = Scratch::empty();
    scratch.write("in", "sheds\nshe's\nshews\nshe'd\nshewd\n");
    scratch.ends(&format!("{GENERATE} --words in"), 0, "--all-words");
    scratch.ends("hopq t \"she's\" sheds", 2, "not a state");
    let answer =
        scratch.ok(&format!("{GENERATE} --words in --all-words && hopq t \"she's\" sheds"));
    assert_eq!(answer, "1\n");
}

#[test]
fn a_flag_needs_what_it_applies_to() {
    let scratch = Scratch::empty();
    scratch.ends(&format!("{GENERATE} --edges in --decimals 2"), 2, "goes with --weighted");
    scratch.ends(&format!("{GENERATE} --words in --weighted"), 2, "goes with --edges");
    scratch.ends(
        &format!("{GENERATE} --edges in --weighted --ignore-weights"),
        2,
        "cannot be used",
    );
}
